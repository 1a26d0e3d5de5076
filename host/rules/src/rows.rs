//! The rows of the five tables that are matched by name, and their columns.

use crate::cells::{Cells, NOT_NEGATIVE, POSITIVE, SHARE};
use crate::library::Library;
use crate::own_file::{IMAGES, MODELS, OwnFile, SOUNDS};
use crate::table::sound_pattern;
use dotbsp_formats::Result;
use dotbsp_formats::assets::material_name;
use dotbsp_formats::text::game_path;
use dotbsp_formats::tsv::Row;
use dotbsp_manifest::{Collision, Physics, SurfaceKind, Treatment};
use glam::Vec3;
use std::path::Path;

/// The sound stand-in that plays nothing.
pub const SILENCE: &str = "silence";

#[derive(Debug)]
pub struct TextureRow {
    pub stand_in: Option<String>,
    pub blend_to: Option<String>,
    pub tint: Option<Vec3>,
    /// The width of one tile, or of a decal, in map units.
    pub size: Option<f32>,
    pub image: Option<OwnFile>,
}

#[derive(Debug, Default)]
pub struct MaterialRow {
    pub kind: Option<SurfaceKind>,
    pub alpha: Option<f32>,
    pub two_sided: Option<bool>,
    pub emissive: Option<bool>,
    pub water: Option<bool>,
    pub sky: Option<bool>,
    pub nodraw: Option<bool>,
    pub glass: Option<bool>,
    pub reflective: Option<bool>,
    pub footstep: Option<String>,
    pub impact: Option<String>,
    pub friction: Option<f32>,
    pub climbable: Option<bool>,
}

#[derive(Debug, Default)]
pub struct ModelRow {
    pub shape: Option<String>,
    /// The id by which a pack replaces it, before its shape.
    pub stand_in: Option<String>,
    pub fit: Option<Fitting>,
    pub size: Option<Vec3>,
    pub anchor: Option<Anchor>,
    pub texture: Option<String>,
    pub colour: Option<Vec3>,
    pub glb: Option<OwnFile>,
    pub scale: Option<f32>,
    pub collision: Option<Collision>,
    pub physics: Option<Physics>,
    pub mass: Option<f32>,
    pub health: Option<f32>,
    pub gibs: Option<String>,
}

/// What in a map tells the size and the facing of a model whose file is not at hand.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fitting {
    /// It spans the opening that it stands in.
    Opening,
    /// It reaches to the next of its kind, or else spans an opening.
    Line,
    /// It stands on the ground, however high its origin is.
    Ground,
}

/// Where a model's origin lies in its box.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    #[default]
    Base,
    #[serde(alias = "center")]
    Centre,
    Top,
    /// Half-way up one edge, as on a door.
    Hinge,
}

#[derive(Debug)]
pub struct SoundRow {
    pub stand_in: Option<String>,
    pub volume: Option<f32>,
    pub radius: Option<f32>,
    pub file: Option<OwnFile>,
}

#[derive(Debug)]
pub struct ClassRow {
    pub treatment: Treatment,
    pub component: Option<String>,
    /// The engine resets its angles.
    pub upright: bool,
    pub hidden_by: Option<HiddenBy>,
    /// What it is drawn as if it names no model itself.
    pub model: Option<String>,
    /// The key in which it names one, if that is not `model`.
    pub model_key: Option<String>,
    pub reason: Option<String>,
}

/// What makes an entity of a class start unseen.
#[derive(Debug)]
pub enum HiddenBy {
    Key(String),
    Flag(i32),
}

pub(crate) trait RowKind: Sized {
    const COLUMNS: &'static [&'static str];

    /// Brings a pattern into the form that names are looked up in.
    fn normalise(pattern: &str) -> String {
        game_path(pattern)
    }

    /// `folder` is what the names of the game's own files are relative to.
    fn parse(row: &Row, folder: &Path) -> Result<Self>;

    fn own_file(&self) -> Option<&OwnFile> {
        None
    }
}

impl RowKind for TextureRow {
    const COLUMNS: &[&str] = &[
        "match", "stand_in", "blend_to", "tint", "size", "image", "author", "licence", "note",
    ];

    fn normalise(pattern: &str) -> String {
        material_name(pattern)
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        let ids = Library::get().texture_ids();
        Ok(Self {
            stand_in: row.one_of("stand_in", &ids)?,
            blend_to: row.one_of("blend_to", &ids)?,
            tint: row.colour("tint")?,
            size: row.number("size", POSITIVE)?,
            image: OwnFile::read_credited(row, "image", IMAGES, folder)?,
        })
    }

    fn own_file(&self) -> Option<&OwnFile> {
        self.image.as_ref()
    }
}

impl RowKind for MaterialRow {
    const COLUMNS: &[&str] = &[
        "match",
        "kind",
        "alpha",
        "two_sided",
        "emissive",
        "water",
        "sky",
        "nodraw",
        "glass",
        "reflective",
        "footstep",
        "impact",
        "friction",
        "climbable",
        "note",
    ];

    fn normalise(pattern: &str) -> String {
        material_name(pattern)
    }

    fn parse(row: &Row, _: &Path) -> Result<Self> {
        Ok(Self {
            kind: row.choice("kind")?,
            alpha: row.number("alpha", SHARE)?,
            two_sided: row.switch("two_sided")?,
            emissive: row.switch("emissive")?,
            water: row.switch("water")?,
            sky: row.switch("sky")?,
            nodraw: row.switch("nodraw")?,
            glass: row.switch("glass")?,
            reflective: row.switch("reflective")?,
            footstep: row.name("footstep")?,
            impact: row.name("impact")?,
            friction: row.number("friction", NOT_NEGATIVE)?,
            climbable: row.switch("climbable")?,
        })
    }
}

impl RowKind for ModelRow {
    const COLUMNS: &[&str] = &[
        "match",
        "shape",
        "stand_in",
        "fit",
        "size",
        "anchor",
        "texture",
        "colour",
        "glb",
        "scale",
        "collision",
        "physics",
        "mass",
        "health",
        "gibs",
        "author",
        "licence",
        "note",
    ];

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        let library = Library::get();
        Ok(Self {
            shape: row.one_of("shape", &library.shape_ids())?,
            stand_in: row.name("stand_in")?,
            fit: row.choice("fit")?,
            size: row.vector("size", POSITIVE)?,
            anchor: row.choice("anchor")?,
            texture: row.one_of("texture", &library.texture_ids())?,
            colour: row.colour("colour")?,
            glb: OwnFile::read_credited(row, "glb", MODELS, folder)?,
            scale: row.number("scale", POSITIVE)?,
            collision: row.choice("collision")?,
            physics: row.choice("physics")?,
            mass: row.number("mass", POSITIVE)?,
            health: row.number("health", NOT_NEGATIVE)?,
            gibs: row.name("gibs")?,
        })
    }

    fn own_file(&self) -> Option<&OwnFile> {
        self.glb.as_ref()
    }
}

impl RowKind for SoundRow {
    const COLUMNS: &[&str] = &[
        "match", "stand_in", "volume", "radius", "file", "author", "licence", "note",
    ];

    fn normalise(pattern: &str) -> String {
        sound_pattern(pattern)
    }

    fn parse(row: &Row, folder: &Path) -> Result<Self> {
        let ids = [Library::get().sound_ids(), vec![SILENCE]].concat();
        Ok(Self {
            stand_in: row.one_of("stand_in", &ids)?,
            volume: row.number("volume", SHARE)?,
            radius: row.number("radius", NOT_NEGATIVE)?,
            file: OwnFile::read_credited(row, "file", SOUNDS, folder)?,
        })
    }

    fn own_file(&self) -> Option<&OwnFile> {
        self.file.as_ref()
    }
}

impl RowKind for ClassRow {
    const COLUMNS: &[&str] = &[
        "match",
        "treatment",
        "component",
        "upright",
        "hidden_by",
        "model",
        "model_key",
        "reason",
        "note",
    ];

    fn parse(row: &Row, _: &Path) -> Result<Self> {
        let treatment = row.choice("treatment")?.unwrap_or_default();
        if treatment == Treatment::Dropped {
            row.require("reason")?;
        }
        Ok(Self {
            treatment,
            component: row.name("component")?,
            upright: row.switch("upright")?.unwrap_or(false),
            hidden_by: row
                .name("hidden_by")?
                .map(|cell| cell.parse().map_or(HiddenBy::Key(cell), HiddenBy::Flag)),
            model: row.parsed("model", |path| match game_path(path) {
                path if path.ends_with(".mdl") => Ok(path),
                _ => Err("name a model, such as models/items/healthkit.mdl".into()),
            })?,
            model_key: row.name("model_key")?,
            reason: row.get("reason").map(str::to_owned),
        })
    }
}
