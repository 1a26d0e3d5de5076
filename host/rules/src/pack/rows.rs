//! The rows of a pack's five tables.

use crate::Tables;
use crate::cells::{Cells, POSITIVE, SHARE};
use crate::library::{Library, SKIES};
use crate::own_file::{IMAGES, MODELS, OwnFile, SOUNDS};
use crate::rows::Anchor;
use crate::table::sound_pattern;
use dotbsp_formats::Result;
use dotbsp_formats::assets::material_name;
use dotbsp_formats::text::game_path;
use dotbsp_formats::tsv::Row;
use glam::Vec3;
use std::collections::BTreeMap;
use std::path::Path;

/// What the animations of a character show.
pub const MOTIONS: [&str; 8] = [
    "idle",
    "aim",
    "walk",
    "run",
    "crouch",
    "crouch_walk",
    "jump",
    "dead",
];

#[derive(Debug)]
pub struct TextureArt {
    pub colour: OwnFile,
    pub normal: Option<OwnFile>,
    pub roughness: Option<OwnFile>,
    pub metal: Option<OwnFile>,
    pub emission: Option<OwnFile>,
    /// The width of one tile in map units.
    pub size: Option<f32>,
    /// How far it is tinted towards the original's mean colour, from 0 to 1.
    pub tint: f32,
}

#[derive(Debug)]
pub struct ModelArt {
    pub glb: OwnFile,
    pub facing: Option<Facing>,
    pub fit: Fit,
    /// Where it sits in bounds that it does not fill.
    pub anchor: Anchor,
    /// In map units.
    pub offset: Vec3,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// It fills the bounds on every axis.
    #[default]
    Stretch,
    /// It keeps its proportions, and is as large as fits.
    Contain,
    /// It fills the bounds with as many copies, side by side, as keep it nearest its proportions.
    Repeat,
}

/// The axis of a glb towards which a model's front points.
#[derive(Debug, Clone, Copy, Default)]
pub enum Facing {
    PlusX,
    MinusX,
    /// As glTF asks.
    #[default]
    PlusZ,
    MinusZ,
}

#[derive(Debug)]
pub struct SkyArt {
    pub image: OwnFile,
}

#[derive(Debug)]
pub struct SoundArt {
    pub file: OwnFile,
    pub volume: Option<f32>,
}

#[derive(Debug)]
pub struct CharacterArt {
    pub glb: OwnFile,
    pub facing: Facing,
    /// By one of [`MOTIONS`].
    pub animations: BTreeMap<String, String>,
    pub hand: Option<String>,
    pub side_material: Option<String>,
}

pub(super) trait Art: Sized {
    const FILE: &str;
    const COLUMNS: &[&str];

    /// The stand-ins that a row can name.
    fn ids() -> Vec<&'static str>;

    fn normalise(pattern: &str) -> String {
        game_path(pattern)
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self>;

    fn files(&self) -> Vec<&OwnFile>;
}

impl Facing {
    /// In degrees about the upright axis: the turn that has it face along +X, as a model of the map does.
    pub fn turn(self) -> f32 {
        match self {
            Self::PlusX => 0.0,
            Self::PlusZ => 90.0,
            Self::MinusX => 180.0,
            Self::MinusZ => 270.0,
        }
    }

    fn read(row: &Row) -> Result<Option<Self>> {
        row.parsed("facing", |text| {
            match text.to_lowercase().trim_start_matches('+') {
                "x" => Ok(Self::PlusX),
                "-x" => Ok(Self::MinusX),
                "z" => Ok(Self::PlusZ),
                "-z" => Ok(Self::MinusZ),
                _ => Err("write x, -x, z or -z".into()),
            }
        })
    }
}

fn required(row: &Row, column: &str, extensions: &[&str], folder: &Path) -> Result<OwnFile> {
    let file = OwnFile::read(row, column, extensions, folder)?;
    file.ok_or_else(|| row.error(format!("{column} must name a file")))
}

impl Art for TextureArt {
    const FILE: &str = "textures.tsv";
    const COLUMNS: &[&str] = &[
        "match",
        "colour",
        "normal",
        "roughness",
        "metal",
        "emission",
        "size",
        "tint",
        "author",
        "licence",
        "note",
    ];

    fn ids() -> Vec<&'static str> {
        Library::get().texture_ids()
    }

    fn normalise(pattern: &str) -> String {
        material_name(pattern)
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        let image = |column| OwnFile::read(row, column, IMAGES, folder);
        Ok(Self {
            colour: required(row, "colour", IMAGES, folder)?,
            normal: image("normal")?,
            roughness: image("roughness")?,
            metal: image("metal")?,
            emission: image("emission")?,
            size: row.number("size", POSITIVE)?,
            tint: row.number("tint", SHARE)?.unwrap_or(0.0),
        })
    }

    fn files(&self) -> Vec<&OwnFile> {
        let others = [&self.normal, &self.roughness, &self.metal, &self.emission];
        let others = others.into_iter().flatten();
        [&self.colour].into_iter().chain(others).collect()
    }
}

impl Art for ModelArt {
    const FILE: &str = "models.tsv";
    const COLUMNS: &[&str] = &[
        "match", "glb", "facing", "fit", "anchor", "offset", "author", "licence", "note",
    ];

    fn ids() -> Vec<&'static str> {
        let rows = Tables::defaults().models.rules.iter();
        let mut ids = Library::get().shape_ids();
        ids.extend(rows.filter_map(|rule| rule.row.stand_in.as_deref()));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        Ok(Self {
            glb: required(row, "glb", MODELS, folder)?,
            facing: Facing::read(row)?,
            fit: row.choice("fit")?.unwrap_or_default(),
            anchor: row.choice("anchor")?.unwrap_or_default(),
            offset: row.vector("offset", -1e4..=1e4)?.unwrap_or_default(),
        })
    }

    fn files(&self) -> Vec<&OwnFile> {
        vec![&self.glb]
    }
}

impl Art for SkyArt {
    const FILE: &str = "skies.tsv";
    const COLUMNS: &[&str] = &["match", "image", "author", "licence", "note"];

    fn ids() -> Vec<&'static str> {
        SKIES.into()
    }

    fn normalise(pattern: &str) -> String {
        material_name(pattern)
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        let image = required(row, "image", IMAGES, folder)?;
        Ok(Self { image })
    }

    fn files(&self) -> Vec<&OwnFile> {
        vec![&self.image]
    }
}

impl Art for SoundArt {
    const FILE: &str = "sounds.tsv";
    const COLUMNS: &[&str] = &["match", "file", "volume", "author", "licence", "note"];

    fn ids() -> Vec<&'static str> {
        Library::get().sound_ids()
    }

    fn normalise(pattern: &str) -> String {
        sound_pattern(pattern)
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        Ok(Self {
            file: required(row, "file", SOUNDS, folder)?,
            volume: row.number("volume", SHARE)?,
        })
    }

    fn files(&self) -> Vec<&OwnFile> {
        vec![&self.file]
    }
}

impl Art for CharacterArt {
    const FILE: &str = "characters.tsv";
    const COLUMNS: &[&str] = &[
        "match",
        "glb",
        "facing",
        "idle",
        "aim",
        "walk",
        "run",
        "crouch",
        "crouch_walk",
        "jump",
        "dead",
        "hand",
        "side_material",
        "author",
        "licence",
        "note",
    ];

    fn ids() -> Vec<&'static str> {
        vec![super::PLAYER]
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        let named = |motion: &&str| Some((motion.to_string(), row.get(motion)?.to_owned()));
        Ok(Self {
            glb: required(row, "glb", MODELS, folder)?,
            facing: Facing::read(row)?.unwrap_or_default(),
            animations: MOTIONS.iter().filter_map(named).collect(),
            hand: row.get("hand").map(str::to_owned),
            side_material: row.get("side_material").map(str::to_owned),
        })
    }

    fn files(&self) -> Vec<&OwnFile> {
        vec![&self.glb]
    }
}
