//! The game's scripts: surface properties, prop data, sounds and soundscapes.

use crate::assets::sound_name;
use crate::keyvalues::Block;
use crate::number;
use std::collections::BTreeMap;

/// `base` chains are two or three long in real scripts.
const MAX_BASES: usize = 16;

/// Script entries by lower-case name.
#[derive(Debug, Clone, Default)]
pub struct Scripts {
    surfaces: BTreeMap<String, Block>,
    prop_data: BTreeMap<String, Block>,
    sounds: BTreeMap<String, Block>,
    soundscapes: BTreeMap<String, Block>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SoundScript {
    pub files: Vec<String>,
    pub volume: Option<f32>,
    /// In decibels; 0 is heard everywhere.
    pub level: Option<f32>,
}

/// One sound of a soundscape.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub file: String,
    pub volume: f32,
    /// The seconds between plays of a random sound; `None` for a loop.
    pub every: Option<f32>,
}

#[derive(Clone, Copy)]
enum Kind {
    Surfaces,
    PropData,
    Sounds,
    Soundscapes,
}

impl Scripts {
    /// Whether the file at this game path is one of the four kinds of script.
    pub fn is_script(path: &str) -> bool {
        kind_of(path).is_some()
    }

    /// Adds a file's entries; a name that is already known keeps its first meaning.
    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        let Some(kind) = kind_of(path) else { return };
        let file = Block::parse(bytes);
        let (table, entries) = match kind {
            Kind::Surfaces => (&mut self.surfaces, &file),
            Kind::PropData => (
                &mut self.prop_data,
                file.blocks().next().map_or(&file, |(_, inner)| inner),
            ),
            Kind::Sounds => (&mut self.sounds, &file),
            Kind::Soundscapes => (&mut self.soundscapes, &file),
        };
        for (name, entry) in entries.blocks() {
            table
                .entry(name.to_ascii_lowercase())
                .or_insert_with(|| entry.clone());
        }
    }

    /// How many surfaces, prop-data entries, sound scripts and soundscapes are known.
    pub fn counts(&self) -> [usize; 4] {
        [
            &self.surfaces,
            &self.prop_data,
            &self.sounds,
            &self.soundscapes,
        ]
        .map(BTreeMap::len)
    }

    pub fn friction(&self, surface: &str) -> Option<f32> {
        let entry = self.surfaces.get(&surface.to_ascii_lowercase())?;
        inherited(&self.surfaces, entry, "friction").map(number::float)
    }

    /// `None` for a surface that no script describes.
    pub fn is_climbable(&self, surface: &str) -> Option<bool> {
        let entry = self.surfaces.get(&surface.to_ascii_lowercase())?;
        let value = inherited(&self.surfaces, entry, "climbable");
        Some(value.is_some_and(|value| number::float(value) >= 1.0))
    }

    /// A key of a model's prop data, or of the entries that it is based on.
    pub fn prop_value<'a>(&'a self, prop_data: &'a Block, key: &str) -> Option<&'a str> {
        inherited(&self.prop_data, prop_data, key)
    }

    pub fn sound(&self, name: &str) -> Option<SoundScript> {
        let entry = self.sounds.get(&name.to_ascii_lowercase())?;
        Some(SoundScript {
            files: waves(entry),
            volume: entry.text("volume").map(volume),
            level: entry.text("soundlevel").map(level),
        })
    }

    pub fn soundscape(&self, name: &str) -> Option<Vec<Layer>> {
        let mut layers = Vec::new();
        let mut pending = vec![(self.soundscapes.get(&name.to_ascii_lowercase())?, 1.0)];
        for _ in 0..MAX_BASES {
            let Some((entry, gain)) = pending.pop() else {
                break;
            };
            for (rule, block) in entry.blocks() {
                let volume = gain * block.text("volume").map_or(1.0, volume);
                let nested = block
                    .text("name")
                    .and_then(|name| self.soundscapes.get(&name.to_ascii_lowercase()));
                if let Some(nested) = nested {
                    pending.push((nested, volume));
                }
                let every = if rule.eq_ignore_ascii_case("playrandom") {
                    Some(block.text("time").map_or(10.0, middle))
                } else {
                    None
                };
                if let Some(file) = waves(block).into_iter().next() {
                    layers.push(Layer {
                        file,
                        volume,
                        every,
                    });
                }
            }
        }
        Some(layers)
    }
}

fn kind_of(path: &str) -> Option<Kind> {
    let name = path.rsplit('/').next()?.to_ascii_lowercase();
    let name = name.strip_suffix(".txt")?;
    if name.contains("manifest") {
        return None;
    }
    let kinds = [
        ("surfaceproperties", Kind::Surfaces),
        ("propdata", Kind::PropData),
        ("soundscape", Kind::Soundscapes),
        ("sounds", Kind::Sounds),
    ];
    kinds
        .iter()
        .find(|(word, _)| name.contains(word))
        .map(|&(_, kind)| kind)
}

fn inherited<'a>(
    table: &'a BTreeMap<String, Block>,
    entry: &'a Block,
    key: &str,
) -> Option<&'a str> {
    let base = |entry: &&Block| table.get(&entry.text("base")?.to_ascii_lowercase());
    std::iter::successors(Some(entry), base)
        .take(MAX_BASES)
        .find_map(|entry| entry.text(key))
}

fn waves(entry: &Block) -> Vec<String> {
    let choices = entry.block("rndwave").into_iter().flat_map(Block::texts);
    let waves = entry
        .texts()
        .chain(choices)
        .filter(|(key, _)| key.eq_ignore_ascii_case("wave"));
    waves.map(|(_, file)| sound_name(file)).collect()
}

/// A number, or the middle of a range such as `0.5, 0.7`.
fn middle(text: &str) -> f32 {
    let (low, high) = text.split_once(',').unwrap_or((text, text));
    number::float(low).midpoint(number::float(high))
}

fn volume(text: &str) -> f32 {
    if text.eq_ignore_ascii_case("VOL_NORM") {
        1.0
    } else {
        middle(text)
    }
}

fn level(text: &str) -> f32 {
    let text = text.to_ascii_lowercase();
    match text.strip_prefix("sndlvl_").unwrap_or(&text) {
        "none" => 0.0,
        "idle" => 60.0,
        "static" => 66.0,
        "norm" => 75.0,
        "talking" => 80.0,
        "gunfire" => 140.0,
        decibels => middle(decibels),
    }
}
