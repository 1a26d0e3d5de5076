//! The tables of a pack, guessed from the names of its files.

use super::rows::{Art, CharacterArt, ModelArt, SkyArt, SoundArt, TextureArt};
use crate::base_game::files_under;
use crate::library::Library;
use crate::own_file::{IMAGES, MODELS, SOUNDS};
use crate::{Result, Tables};
use dotbsp_formats::tsv;
use dotbsp_manifest::glb::Glb;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

/// A guessed texture is tinted so far towards the original, which keeps a map's colours apart.
const TINT: &str = "0.5";

#[derive(Default)]
pub struct Guess {
    /// The name and the text of each table.
    pub tables: Vec<(&'static str, String)>,
    pub rows: usize,
    /// The files for which no free stand-in was found. Each has a row that is a comment.
    pub unplaced: Vec<String>,
}

/// A file, with the stand-ins that it might replace, the likeliest first.
struct Candidate {
    file: String,
    stem: String,
    ids: Vec<&'static str>,
    cells: BTreeMap<&'static str, String>,
}

/// `prefix` leads from the folder of the tables to `folder`. `credit` holds the cells that every row gets.
pub fn guess(folder: &Path, prefix: &str, credit: &[(&'static str, &str)]) -> Result<Guess> {
    let [
        mut images,
        mut models,
        mut skies,
        mut sounds,
        mut characters,
    ] = Default::default();
    for path in files_under(folder)? {
        let inside = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
        let file = format!("{prefix}{}", inside.replace('\\', "/"));
        let stem = words(&path.file_stem().unwrap_or_default().to_string_lossy());
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_one_of = |endings: &[&str]| endings.iter().any(|&it| extension == it);
        let candidate = |column, ids| Candidate {
            cells: BTreeMap::from([(column, file.clone())]),
            file: file.clone(),
            stem: stem.clone(),
            ids,
        };
        if is_one_of(IMAGES) && !meanings("is_sky", &words(&inside)).is_empty() {
            let ids = [meanings("sky", &stem), vec!["day"]].concat();
            Vec::push(&mut skies, candidate("image", ids));
        } else if is_one_of(IMAGES) {
            images.push(candidate("colour", Vec::new()));
        } else if is_one_of(SOUNDS) {
            sounds.push(candidate("file", sound_ids(&stem)));
        } else if is_one_of(MODELS) {
            match character_cells(
                &crate::read_at_most(&path, crate::MAX_ART_FILE)
                    .map_err(|error| crate::Error::at(&path, error))?,
            ) {
                Some(cells) => {
                    let mut character = candidate("glb", vec![super::PLAYER]);
                    character.cells.extend(cells);
                    characters.push(character);
                }
                None => {
                    let mut model = candidate("glb", model_ids(&stem));
                    let fit = meanings("fit", &stem).into_iter();
                    model.cells.extend(fit.map(|fit| ("fit", fit.to_owned())));
                    models.push(model);
                }
            }
        }
    }
    let mut guess = Guess::default();
    guess.add::<TextureArt>(materials(images), credit);
    guess.add::<ModelArt>(models, credit);
    guess.add::<SkyArt>(skies, credit);
    guess.add::<SoundArt>(sounds, credit);
    guess.add::<CharacterArt>(characters, credit);
    Ok(guess)
}

impl Guess {
    /// A file that is named as a stand-in gets that. The others get the first of theirs that is free.
    fn add<T: Art>(&mut self, mut candidates: Vec<Candidate>, credit: &[(&'static str, &str)]) {
        if candidates.is_empty() {
            return;
        }
        let ids = T::ids();
        candidates.sort_by_key(|it| (!ids.contains(&it.stem.as_str()), it.stem.len()));
        let mut free = BTreeSet::from_iter(ids.iter().copied());
        let (mut rows, mut comments) = (Vec::new(), Vec::new());
        for mut candidate in candidates {
            let mut wanted = [&*candidate.stem].into_iter().chain(candidate.ids.clone());
            let id = wanted.find_map(|id| free.take(id));
            let name = id.or(candidate.ids.first().copied()).unwrap_or("?");
            let credit = credit.iter().map(|&(column, text)| (column, text.into()));
            candidate.cells.extend(credit);
            candidate.cells.insert("match", name.to_owned());
            let cell = |column| candidate.cells.get(column).map_or("", String::as_str);
            let line = tsv::line(T::COLUMNS.iter().map(cell));
            if id.is_some() {
                rows.push(line);
            } else {
                comments.push(format!("# {line}"));
                self.unplaced.push(candidate.file);
            }
        }
        rows.sort();
        comments.sort();
        self.rows += rows.len();
        let header = format!("# The stand-ins: {}\n", ids.join(" "));
        let text = header + &tsv::line(T::COLUMNS.iter().copied());
        self.tables
            .push((T::FILE, text + &rows.concat() + &comments.concat()));
    }
}

/// In lower case, with `_` between them, and without those that only give a size or a format.
fn words(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let kept = words.filter(|word| !word.is_empty() && meanings("noise", word).is_empty());
    Vec::from_iter(kept).join("_")
}

/// What the words of a name mean, by the rows of one kind in `file_words.tsv`.
fn meanings(kind: &str, name: &str) -> Vec<&'static str> {
    static ROWS: LazyLock<Vec<tsv::Row>> = LazyLock::new(|| {
        let table = include_bytes!("../../../../rules/stand_ins/file_words.tsv");
        tsv::read(table, &["kind", "means", "words"]).expect("the table is tested")
    });
    let name = format!("_{name}_");
    let is_in_name = |word: &str| name.contains(&format!("_{word}_"));
    let rows = ROWS.iter().filter(|row| row.get("kind") == Some(kind));
    let rows = rows.filter(|row| {
        row.get("words")
            .is_some_and(|it| it.split(' ').any(is_in_name))
    });
    rows.filter_map(|row| row.get("means")).collect()
}

/// Joins each colour image with the other maps of its material, such as `brick_normal.png`.
fn materials(images: Vec<Candidate>) -> Vec<Candidate> {
    let split = |image: &Candidate| {
        let mut endings = image.stem.match_indices('_').map(|(at, _)| at);
        let ending = endings.find_map(|at| {
            let ending = image.stem[at + 1..].replace('_', "");
            Some((&image.stem[..at], *meanings("map", &ending).first()?))
        });
        let (material, column) = ending.unwrap_or((&image.stem, "colour"));
        (material.to_owned(), column)
    };
    let coloured = images.iter().map(split).filter(|(_, it)| *it == "colour");
    let coloured = BTreeSet::from_iter(coloured.map(|(material, _)| material));
    let mut materials = BTreeMap::<String, Candidate>::new();
    for image in images {
        // With no colour image beside it, `sheet_metal.png` is a material of its own.
        let (stem, column) = Some(split(&image))
            .filter(|(material, _)| coloured.contains(material))
            .unwrap_or((image.stem, "colour"));
        // What the later words suggest is no good: `wood_beams` is not a beam of light.
        let named = Library::get().by_name(&stem).into_iter().take(1);
        let ids = Vec::from_iter(named.map(|texture| texture.id.as_str()));
        let material = materials.entry(stem.clone()).or_insert(Candidate {
            cells: BTreeMap::from([("tint", TINT.to_owned())]),
            file: image.file.clone(),
            stem,
            ids,
        });
        material.cells.entry(column).or_insert(image.file);
    }
    materials.into_values().collect()
}

fn model_ids(stem: &str) -> Vec<&'static str> {
    let paths = [format!("models/{stem}.mdl"), format!("models/{stem}01.mdl")];
    let rules = paths
        .iter()
        .flat_map(|it| Tables::defaults().models.find(it));
    let ids = rules.filter_map(|rule| rule.row.stand_in.as_ref().or(rule.row.shape.as_ref()));
    let mut found = meanings("model", stem);
    found.extend(ids.map(String::as_str).filter(|&id| id != "box"));
    found
}

fn sound_ids(stem: &str) -> Vec<&'static str> {
    let rule = Tables::defaults().sounds.find(&format!("x/{stem}.wav"));
    let mut found = meanings("sound", stem);
    found.extend(rule.and_then(|rule| rule.row.stand_in.as_deref()));
    found
}

/// `None` unless the glb has a skin and animations.
fn character_cells(bytes: &[u8]) -> Option<BTreeMap<&'static str, String>> {
    let glb = Glb::parse(bytes).ok()?;
    let document = glb.document();
    if document.skins().len() == 0 || document.animations().len() == 0 {
        return None;
    }
    let animations = document.animations().filter_map(|it| it.name());
    let nodes = document.nodes().filter_map(|it| it.name());
    let named = animations.map(|it| ("motion", it));
    let mut named = Vec::from_iter(named.chain(nodes.map(|it| ("node", it))));
    // Of two names for one thing, the shorter is the plainer.
    named.sort_by_key(|(_, name)| name.len());
    let mut cells = BTreeMap::new();
    for (kind, name) in named {
        if let Some(&column) = meanings(kind, &words(name)).first() {
            cells.entry(column).or_insert(name.to_owned());
        }
    }
    let material = document.materials().next().and_then(|it| it.name());
    cells.extend(material.map(|name| ("side_material", name.to_owned())));
    Some(cells)
}
