//! Art packs: folders of tables and files that replace stand-ins.

mod guess;
mod rows;

pub use guess::{Guess, guess};
pub use rows::{CharacterArt, Facing, Fit, MOTIONS, ModelArt, SkyArt, SoundArt, TextureArt};

use crate::table::{Origin, Pattern, Rule, Table, Tier, alternatives};
use crate::{Error, Result};
use dotbsp_formats::text::suggestion;
use dotbsp_formats::tsv::{self, Row};
use rows::Art;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The one id of a character.
const PLAYER: &str = "player";

/// Any number of packs. Of two rows that are equally specific, the later pack's wins.
#[derive(Debug, Default)]
pub struct Packs {
    pub textures: ArtTable<TextureArt>,
    pub models: ArtTable<ModelArt>,
    pub skies: ArtTable<SkyArt>,
    pub sounds: ArtTable<SoundArt>,
    pub characters: ArtTable<CharacterArt>,
    /// Of columns that were passed over.
    pub warnings: Vec<String>,
    digest: Sha256,
}

#[derive(Debug)]
pub struct ArtTable<T>(Table<T>);

impl Packs {
    pub fn add(&mut self, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return Err(Error::at(
                folder,
                "there is no such pack: it is not a folder",
            ));
        }
        let (files, digest) = (crate::game::entries(folder)?, &mut self.digest);
        let found = [
            self.textures
                .add(folder, &files, digest, &mut self.warnings)?,
            self.models
                .add(folder, &files, digest, &mut self.warnings)?,
            self.skies.add(folder, &files, digest, &mut self.warnings)?,
            self.sounds
                .add(folder, &files, digest, &mut self.warnings)?,
            self.characters
                .add(folder, &files, digest, &mut self.warnings)?,
        ];
        if !found.contains(&true) {
            let cause = "it has none of a pack's tables; `dotbsp pack new` writes them";
            return Err(Error::at(folder, cause));
        }
        Ok(())
    }

    pub fn character(&self) -> Option<&Rule<CharacterArt>> {
        self.characters.find(PLAYER, &[PLAYER])
    }

    /// Changes whenever a row or one of its files does.
    pub(crate) fn fingerprint(&self) -> String {
        hex::encode(self.digest.clone().finalize())
    }
}

impl<T> Default for ArtTable<T> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<T> ArtTable<T> {
    /// The row for the original's name, or else for the first of its stand-in's ids that has one.
    pub fn find(&self, name: &str, ids: &[&str]) -> Option<&Rule<T>> {
        let by_id = || ids.iter().chain(&["*"]).find_map(|id| self.0.find_id(id));
        self.0.find_named(name).or_else(by_id)
    }

    pub fn rules(&self) -> &[Rule<T>] {
        &self.0.rules
    }

    /// Returns false if the pack has no such table.
    fn add(
        &mut self,
        folder: &Path,
        files: &BTreeMap<String, PathBuf>,
        digest: &mut Sha256,
        warnings: &mut Vec<String>,
    ) -> Result<bool>
    where
        T: Art,
    {
        let Some(path) = files.get(T::FILE) else {
            return Ok(false);
        };
        let within = |error| Error::within(path.display(), error);
        let mut lines = BTreeMap::new();
        let mut rules = Vec::new();
        let sheet = tsv::read_sheet(&crate::read(path)?, T::COLUMNS, &[]).map_err(within)?;
        warnings.extend(sheet.warnings(path.display()));
        for row in sheet.rows {
            let patterns = patterns::<T>(&row, &mut lines).map_err(within)?;
            let art = T::parse(&row, folder).map_err(within)?;
            digest.update(format!(
                "{} {:?}",
                T::FILE,
                BTreeMap::from_iter(row.cells())
            ));
            art.files().iter().for_each(|it| digest.update(it.digest));
            let rule = Rule {
                origin: Origin {
                    tier: Tier::Game,
                    file: crate::origin_file(path),
                    line: row.line,
                    pattern: row.get("match").unwrap_or_default().to_owned(),
                },
                row: art,
                content: [0; 32],
            };
            rules.push((patterns, rule));
        }
        self.0.extend(rules);
        Ok(true)
    }
}

/// A plain word must be a stand-in's id. `lines` has where each pattern of the file was seen.
fn patterns<T: Art>(
    row: &Row,
    lines: &mut BTreeMap<String, usize>,
) -> dotbsp_formats::Result<Vec<Pattern>> {
    let patterns = Vec::from_iter(alternatives(row.require("match")?, T::normalise));
    for Pattern { text, .. } in &patterns {
        if !text.contains(['*', '?', '/', '.']) && !T::ids().contains(&text.as_str()) {
            let advice = suggestion(text, &T::ids());
            return Err(row.error(format!("no stand-in is called \"{text}\"; {advice}")));
        }
        if let Some(line) = lines.insert(text.clone(), row.line) {
            return Err(row.error(format!("\"{text}\" already has a row, on line {line}")));
        }
    }
    Ok(patterns)
}
