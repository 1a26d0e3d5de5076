//! The stand-ins that dotbsp can generate, and how a texture with no row finds one.

use crate::cells::{Cells, NOT_NEGATIVE, POSITIVE, SHARE};
use dotbsp_formats::Result;
use dotbsp_formats::tsv::{self, Row};
use dotbsp_manifest::SurfaceKind;
use dotbsp_manifest::space::{Bounds, to_srgb};
use glam::Vec3;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// How far apart two colours may be, in sRGB from 0 to 1, to count as one material.
const NEAR_COLOUR: f32 = 0.1;

/// The kinds of sky.
pub const SKIES: [&str; 5] = ["day", "overcast", "dusk", "night", "space"];

pub struct Library {
    /// The first is `flat`, the fallback.
    pub textures: Vec<Texture>,
    /// The first is `neutral`, the fallback.
    pub sounds: Vec<Sound>,
    pub shapes: BTreeMap<String, Vec<Part>>,
}

pub struct Texture {
    pub id: String,
    /// The width of one tile in map units; `None` keeps the original's repeat.
    pub size: Option<f32>,
    pub colour: Vec3,
    pub surface: String,
    pub friction: Option<f32>,
    /// How it is drawn when nothing else says.
    pub kind: SurfaceKind,
    /// Its opacity when it is drawn translucent.
    pub alpha: Option<f32>,
    /// Of its surface: from 0 for a mirror to 1, and how deep its pattern is, from 0 for flat.
    pub roughness: f32,
    pub depth: f32,
    by_colour: bool,
    words: Vec<Word>,
}

struct Word {
    text: String,
    /// Written `^word`: it does not count straight after a letter, as `ice` in `office`.
    starts_a_part: bool,
    /// Written `?word`: it ranks below every other word.
    is_weak: bool,
}

pub struct Sound {
    pub id: String,
    pub pitch: f32,
    pub noise: f32,
    pub cutoff: f32,
    pub pulse: f32,
    pub seconds: f32,
}

/// A convex part of a shape, inside the unit cube.
pub struct Part {
    pub form: Form,
    pub bounds: Bounds,
    pub texture: Option<String>,
    pub colour: Option<Vec3>,
    pub solid: bool,
}

#[derive(Debug, Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Box,
    Ball,
    Cone,
    /// Cylinders along Z, X and Y.
    Drum,
    Wheel,
    Log,
}

impl Library {
    pub fn get() -> &'static Self {
        static LIBRARY: LazyLock<Library> =
            LazyLock::new(|| Library::read().expect("the library's tables are tested"));
        &LIBRARY
    }

    /// The texture with this id, or `flat` if there is none.
    pub fn texture(&self, id: &str) -> &Texture {
        self.textures
            .iter()
            .find(|texture| texture.id == id)
            .unwrap_or(&self.textures[0])
    }

    /// The sound with this id, or `neutral` if there is none.
    pub fn sound(&self, id: &str) -> &Sound {
        self.sounds
            .iter()
            .find(|sound| sound.id == id)
            .unwrap_or(&self.sounds[0])
    }

    /// The stand-ins whose words occur in a name, best first: words in the file's name
    /// from left to right, then words in its folders, then the weak words.
    pub fn by_name(&self, name: &str) -> Vec<&Texture> {
        let file_start = name.rfind('/').map_or(0, |slash| slash + 1);
        let mut found = Vec::new();
        for texture in &self.textures {
            for word in &texture.words {
                let fits = |&at: &usize| {
                    !(word.starts_a_part && name[..at].ends_with(char::is_alphabetic))
                };
                let places = name
                    .match_indices(&word.text)
                    .map(|(at, _)| at)
                    .filter(fits);
                found.extend(places.map(|at| {
                    (
                        (word.is_weak, at < file_start, at, Reverse(word.text.len())),
                        texture,
                    )
                }));
            }
        }
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, texture)| texture).collect()
    }

    pub fn by_colour(&self, colour: Vec3) -> Option<&Texture> {
        let distance =
            |texture: &Texture| texture.colour.map(to_srgb).distance(colour.map(to_srgb));
        let near = self
            .textures
            .iter()
            .filter(|texture| texture.by_colour && distance(texture) < NEAR_COLOUR);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(crate) fn texture_ids(&self) -> Vec<&str> {
        self.textures
            .iter()
            .map(|texture| texture.id.as_str())
            .collect()
    }

    pub(crate) fn sound_ids(&self) -> Vec<&str> {
        self.sounds.iter().map(|sound| sound.id.as_str()).collect()
    }

    pub(crate) fn shape_ids(&self) -> Vec<&str> {
        self.shapes.keys().map(String::as_str).collect()
    }

    fn read() -> Result<Self> {
        let textures = tsv::read(
            include_bytes!("../../../rules/stand_ins/textures.tsv"),
            &[
                "id",
                "size",
                "colour",
                "surface",
                "friction",
                "kind",
                "alpha",
                "roughness",
                "depth",
                "by_colour",
                "words",
            ],
        )?;
        let sounds = tsv::read(
            include_bytes!("../../../rules/stand_ins/sounds.tsv"),
            &["id", "pitch", "noise", "cutoff", "pulse", "seconds"],
        )?;
        let parts = tsv::read(
            include_bytes!("../../../rules/stand_ins/shapes.tsv"),
            &["shape", "part", "from", "to", "texture", "colour", "solid"],
        )?;
        let mut library = Self {
            textures: textures.iter().map(Texture::parse).collect::<Result<_>>()?,
            sounds: sounds.iter().map(Sound::parse).collect::<Result<_>>()?,
            shapes: BTreeMap::new(),
        };
        for row in &parts {
            let part = Part::parse(row, &library.texture_ids())?;
            let shape = row.require("shape")?.to_owned();
            let shape_parts = library.shapes.entry(shape).or_default();
            if let Some(part) = part {
                shape_parts.push(part);
            }
        }
        Ok(library)
    }
}

impl Texture {
    fn parse(row: &Row) -> Result<Self> {
        let word = |text: &str| Word {
            text: text.trim_start_matches(['^', '?']).to_owned(),
            starts_a_part: text.starts_with('^'),
            is_weak: text.starts_with('?'),
        };
        Ok(Self {
            id: row.require("id")?.to_owned(),
            size: row.number("size", POSITIVE)?,
            colour: row.colour("colour")?.unwrap_or_default(),
            surface: row.require("surface")?.to_owned(),
            friction: row.number("friction", SHARE)?,
            kind: row.choice("kind")?.unwrap_or_default(),
            alpha: row.number("alpha", SHARE)?,
            roughness: row.number("roughness", SHARE)?.unwrap_or(0.9),
            depth: row.number("depth", NOT_NEGATIVE)?.unwrap_or(0.0),
            by_colour: row.switch("by_colour")?.unwrap_or(false),
            words: row.require("words")?.split(' ').map(word).collect(),
        })
    }
}

impl Sound {
    fn parse(row: &Row) -> Result<Self> {
        let number = |column| {
            Ok::<_, dotbsp_formats::Error>(row.number(column, NOT_NEGATIVE)?.unwrap_or(0.0))
        };
        Ok(Self {
            id: row.require("id")?.to_owned(),
            pitch: number("pitch")?,
            noise: number("noise")?,
            cutoff: number("cutoff")?,
            pulse: number("pulse")?,
            seconds: number("seconds")?,
        })
    }
}

impl Part {
    /// `None` for the row of a shape with no parts.
    fn parse(row: &Row, textures: &[&str]) -> Result<Option<Self>> {
        let Some(form) = row.choice("part")? else {
            return Ok(None);
        };
        Ok(Some(Self {
            form,
            bounds: Bounds(
                row.vector("from", SHARE)?.unwrap_or(Vec3::ZERO),
                row.vector("to", SHARE)?.unwrap_or(Vec3::ONE),
            ),
            texture: row.one_of("texture", textures)?,
            colour: row.colour("colour")?,
            solid: row.switch("solid")?.unwrap_or(true),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_from_the_file_outward() {
        let cases = [
            ("x/blendgrassdirt01", "grass dirt"),
            ("wood/old_metal_wall", "metal wood plaster"),
            ("x/sandstone2", "stone sand stone"),
            ("x/office_service", ""),
            ("x/thin_ice", "ice"),
        ];
        for (name, ids) in cases {
            let found: Vec<_> = Library::get()
                .by_name(name)
                .iter()
                .map(|texture| texture.id.as_str())
                .collect();
            assert_eq!(found.join(" "), ids, "{name}");
        }
    }
}
