//! Who made a map and on what terms, and the table that gives this for many maps.

use crate::error::At;
use crate::{Error, GameName, MapId, Result};
use dotbsp_formats::tsv;
use dotbsp_manifest::document::Document;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// An entry's `credit.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Credit {
    #[serde(flatten)]
    pub terms: Terms,
    /// The games that ship it.
    pub games: BTreeSet<GameName>,
    /// The day on which the map was first stored.
    pub imported: String,
    /// Each field and value that a later one replaced: credit is never erased.
    pub superseded: Vec<(String, String)>,
}

impl Document for Credit {
    const FORMAT: &str = "dot-bsp-credit";
    const VERSION: u32 = 1;
}

macro_rules! terms {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// Who made a map and on what terms, as given on the command line or in a credits file.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Terms {
            $($(#[$doc])* pub $field: Option<String>,)*
        }

        const COLUMNS: &[&str] = &["map", "game", $(stringify!($field)),*];

        impl Terms {
            fn fields(&mut self) -> impl Iterator<Item = (&'static str, &mut Option<String>)> {
                [$((stringify!($field), &mut self.$field)),*].into_iter()
            }
        }
    };
}

terms! {
    /// One name or several.
    author,
    page,
    /// As published.
    licence,
    /// When the page was checked for a request not to share the map.
    no_share_date,
    /// What that check found.
    no_share_wording,
    download_url,
    archive_member,
    /// Where the author can ask for the map to be taken down.
    removal_contact,
    /// Who has allowed the art that the map packs to be shipped, and where.
    art_permission,
}

impl Terms {
    /// Takes the fields that `newer` fills, and returns the values that they replace.
    pub(crate) fn update(&mut self, mut newer: Terms) -> Vec<(String, String)> {
        let mut replaced = Vec::new();
        for ((name, field), (_, new)) in self.fields().zip(newer.fields()) {
            let new = new.as_deref().map(str::trim).filter(|new| !new.is_empty());
            if let Some(new) = new
                && let Some(old) = field.replace(new.to_owned())
                && old != new
            {
                replaced.push((name.to_owned(), old));
            }
        }
        replaced
    }
}

impl Credit {
    pub(crate) fn new() -> Self {
        let now = humantime::format_rfc3339(std::time::SystemTime::now()).to_string();
        Self {
            imported: now[..10].to_owned(),
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, terms: Terms) {
        let replaced = self.terms.update(terms);
        self.supersede(replaced);
    }

    pub(crate) fn supersede(&mut self, values: Vec<(String, String)>) {
        for replaced in values {
            if !self.superseded.contains(&replaced) {
                self.superseded.push(replaced);
            }
        }
    }
}

/// A credits file. A map that several games ship has a row for each.
#[derive(Debug, Default)]
pub struct Credits {
    rows: BTreeMap<MapId, Vec<(Option<GameName>, Terms)>>,
    /// Of columns that were passed over.
    pub warnings: Vec<String>,
}

impl Credits {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).at(path)?;
        Self::parse(path, &bytes).map_err(|error| Error::Refused(error.in_file(path.display())))
    }

    pub fn has(&self, id: &MapId) -> bool {
        self.rows.contains_key(&id.portable())
    }

    pub(crate) fn of(&self, id: &MapId) -> &[(Option<GameName>, Terms)] {
        self.rows.get(&id.portable()).map_or(&[], Vec::as_slice)
    }

    fn parse(path: &Path, bytes: &[u8]) -> dotbsp_formats::Result<Self> {
        let mut credits = Self::default();
        let mut lines = BTreeMap::new();
        let sheet = tsv::read_sheet(bytes, COLUMNS, &[])?;
        credits.warnings = sheet.warnings(path.display());
        for row in sheet.rows {
            let id = MapId::of_file(row.require("map")?).map_err(|why| row.error(why))?;
            let id = id.portable();
            let game = row
                .get("game")
                .map(str::parse)
                .transpose()
                .map_err(|why: String| row.error(why))?;
            if let Some(first) = lines.insert((id.clone(), game.clone()), row.line) {
                return Err(row.error(format!("{id} already has a row, on line {first}")));
            }
            let mut terms = Terms::default();
            for (column, field) in terms.fields() {
                *field = row.get(column).map(str::to_owned);
            }
            credits.rows.entry(id).or_default().push((game, terms));
        }
        Ok(credits)
    }
}
