//! The rows of the five tables that are matched by name, and their columns.

use crate::cells::{Cells, NOT_NEGATIVE, POSITIVE, SHARE};
use crate::library::Library;
use crate::table::sound_pattern;
use dotbsp_formats::Result;
use dotbsp_formats::assets::material_name;
use dotbsp_formats::text::game_path;
use dotbsp_formats::tsv::Row;
use dotbsp_manifest::{Collision, Physics, SurfaceKind, Treatment};
use glam::Vec3;
use std::path::{Path, PathBuf};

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
    pub size: Option<Vec3>,
    pub anchor: Anchor,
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

/// Where a model's origin lies in its box.
#[derive(Debug, Clone, Copy, Default, serde::Deserialize)]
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
    pub reason: Option<String>,
}

/// What makes an entity of a class start unseen.
#[derive(Debug)]
pub enum HiddenBy {
    Key(String),
    Flag(i32),
}

/// A game's own image, glb or sound.
#[derive(Debug)]
pub struct OwnFile {
    /// As the row spells it, relative to the game's folder.
    pub name: String,
    pub extension: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub author: String,
    pub licence: String,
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
            image: OwnFile::read(row, "image", &["png", "jpg", "jpeg"], folder)?,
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
            size: row.vector("size", POSITIVE)?,
            anchor: row.choice("anchor")?.unwrap_or_default(),
            texture: row.one_of("texture", &library.texture_ids())?,
            colour: row.colour("colour")?,
            glb: OwnFile::read(row, "glb", &["glb"], folder)?,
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
            file: OwnFile::read(row, "file", &["wav", "ogg", "mp3"], folder)?,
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
            reason: row.get("reason").map(str::to_owned),
        })
    }
}

impl OwnFile {
    fn read(row: &Row, column: &str, extensions: &[&str], folder: &Path) -> Result<Option<Self>> {
        let Some(name) = row.get(column).map(|name| name.replace('\\', "/")) else {
            return Ok(None);
        };
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        if !extensions.contains(&extension.as_str()) {
            return Err(row.error(format!(
                "{column} cannot be \"{name}\"; use a file that ends in .{}",
                extensions.join(" or .")
            )));
        }
        let (Some(author), Some(licence)) = (row.get("author"), row.get("licence")) else {
            return Err(row.error(format!(
                "{name} needs an author and a licence, for CREDITS.md"
            )));
        };
        let path = folder.join(&name);
        Ok(Some(Self {
            bytes: std::fs::read(&path)
                .map_err(|error| row.error(format!("{}: {error}", path.display())))?,
            name,
            extension,
            path,
            author: author.to_owned(),
            licence: licence.to_owned(),
        }))
    }
}
