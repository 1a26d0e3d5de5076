//! Compiled maps: VBSP versions 19 to 21.
//!
//! [`Bsp::read`] borrows each lump from the file where it can and checks every
//! index once, so the handles that it gives out cannot fail.

pub mod flags;
pub mod records;

mod brush;
mod check;
mod detail_props;
mod directory;
mod displacement;
mod face;
mod game_lump;
mod identify;
mod light;
mod overlay;
mod static_props;
mod tree;
mod unused;

pub use brush::Brush;
pub use detail_props::{DetailProp, DetailSprite};
pub(crate) use directory::replace_lump;
pub use directory::{HEADER_SIZE, LUMP_COUNT, Lump};
pub use displacement::Displacement;
pub use face::{Face, Vertex};
pub use game_lump::GameLump;
pub use light::{Lighting, Lightmap, WorldLight};
pub use overlay::Overlay;
pub use static_props::StaticProp;

use crate::cursor::until_nul;
use crate::entities::{self, Entity};
use crate::pak::Pak;
use crate::{Result, limits};
use directory::Directory;
use glam::Vec3;
use records::ByteOrder;
use std::borrow::Cow;

pub struct Bsp<'a> {
    directory: Directory<'a>,
    entity_text: Cow<'a, [u8]>,
    planes: Cow<'a, [records::Plane]>,
    vertices: Cow<'a, [Vec3]>,
    edges: Cow<'a, [[u16; 2]]>,
    surfedges: Cow<'a, [i32]>,
    faces: Cow<'a, [records::Face]>,
    primitives: Cow<'a, [records::Primitive]>,
    primitive_indices: Cow<'a, [u16]>,
    normals: face::Normals<'a>,
    texinfo: Cow<'a, [records::TexInfo]>,
    textures: Vec<Texture>,
    /// Those whose name lies outside the table of names, in order.
    nameless_textures: Vec<usize>,
    models: Cow<'a, [records::Model]>,
    nodes: Cow<'a, [records::Node]>,
    leaves: Cow<'a, [records::Leaf]>,
    leaf_faces: Cow<'a, [u16]>,
    leaf_brushes: Cow<'a, [u16]>,
    brushes: Cow<'a, [records::Brush]>,
    brush_sides: Cow<'a, [records::BrushSide]>,
    brush_models: Vec<Option<u32>>,
    terrain: displacement::Lumps<'a>,
    lighting_lump: Lump,
    cubemaps: Cow<'a, [records::Cubemap]>,
    overlays: Vec<Overlay>,
    water_overlays: Vec<Overlay>,
    world_lights: Vec<WorldLight>,
    game_lumps: Vec<GameLump<'a>>,
    static_props: Vec<StaticProp>,
    clusters: u32,
    pak: Pak<'a>,
    warnings: Vec<String>,
}

/// A material as the compiler saw it.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Texture {
    /// As the map spells it.
    pub name: String,
    /// The mean colour, linear.
    pub reflectivity: Vec3,
    pub size: [i32; 2],
}

impl<'a> Bsp<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let directory = Directory::read(file)?;
        let (face_lump, lighting_lump) = light::choose_lumps(&directory);
        let faces = directory.records(face_lump)?;
        let game_lumps = game_lump::read(&directory)?;
        let mut warnings = Vec::new();
        let static_props = static_props::read(&game_lumps, &directory, &mut warnings)?;
        let pak = read_pak(&directory, &mut warnings);
        let (textures, nameless_textures) = read_textures(&directory)?;
        let mut bsp = Self {
            entity_text: directory.bytes(Lump::Entities)?,
            planes: directory.records(Lump::Planes)?,
            vertices: directory.records(Lump::Vertices)?,
            edges: directory.records(Lump::Edges)?,
            surfedges: directory.records(Lump::SurfEdges)?,
            normals: face::Normals::read(&directory, &faces)?,
            faces,
            primitives: directory.records(Lump::Primitives)?,
            primitive_indices: directory.records(Lump::PrimitiveIndices)?,
            texinfo: directory.records(Lump::TexInfo)?,
            textures,
            nameless_textures,
            models: directory.records(Lump::Models)?,
            nodes: directory.records(Lump::Nodes)?,
            leaves: tree::read_leaves(&directory)?,
            leaf_faces: directory.records(Lump::LeafFaces)?,
            leaf_brushes: directory.records(Lump::LeafBrushes)?,
            brushes: directory.records(Lump::Brushes)?,
            brush_sides: directory.records(Lump::BrushSides)?,
            brush_models: Vec::new(),
            terrain: displacement::Lumps::read(&directory)?,
            lighting_lump,
            cubemaps: directory.records(Lump::Cubemaps)?,
            overlays: overlay::read(&directory, Lump::Overlays)?,
            water_overlays: overlay::read(&directory, Lump::WaterOverlays)?,
            world_lights: light::read_world_lights(&directory)?,
            game_lumps,
            static_props,
            clusters: directory.first_word(Lump::Visibility)?,
            pak,
            warnings,
            directory,
        };
        if let Err(fault) = bsp.check() {
            bsp.blank_unused();
            bsp.check()?;
            bsp.warnings
                .push(format!("{fault}; nothing uses it, so it is passed over"));
        }
        bsp.brush_models = bsp.find_brush_models();
        Ok(bsp)
    }

    /// How long a map says that it is, from its first [`HEADER_SIZE`] bytes.
    pub fn length(header: &[u8]) -> Result<usize> {
        Ok(Directory::header(header)?.length())
    }

    pub fn version(&self) -> u32 {
        self.directory.version
    }

    pub fn revision(&self) -> i32 {
        self.directory.revision
    }

    pub fn byte_order(&self) -> ByteOrder {
        self.directory.order
    }

    /// Parses the entity text; keep the result.
    pub fn entities(&self) -> Result<Vec<Entity<'_>>> {
        let entities = entities::parse(&self.entity_text)?;
        self.check_use(&entities)?;
        Ok(entities)
    }

    pub fn planes(&self) -> &[records::Plane] {
        &self.planes
    }

    pub fn texinfo(&self) -> &[records::TexInfo] {
        &self.texinfo
    }

    pub fn textures(&self) -> &[Texture] {
        &self.textures
    }

    /// Model 0 is the world; the others belong to brush entities.
    pub fn models(&self) -> &[records::Model] {
        &self.models
    }

    pub fn cubemaps(&self) -> &[records::Cubemap] {
        &self.cubemaps
    }

    pub fn overlays(&self) -> &[Overlay] {
        &self.overlays
    }

    pub fn water_overlays(&self) -> &[Overlay] {
        &self.water_overlays
    }

    pub fn world_lights(&self) -> &[WorldLight] {
        &self.world_lights
    }

    pub fn game_lumps(&self) -> &[GameLump<'a>] {
        &self.game_lumps
    }

    pub fn static_props(&self) -> &[StaticProp] {
        &self.static_props
    }

    /// How many visibility clusters there are; 0 if visibility was not compiled.
    pub fn clusters(&self) -> u32 {
        self.clusters
    }

    pub fn pak(&self) -> &Pak<'a> {
        &self.pak
    }

    /// Whether the file ends inside its pak.
    pub fn is_cut_off(&self) -> bool {
        self.directory.stored(Lump::Pak).len() < self.directory.entry(Lump::Pak).length
    }

    /// What was read only in part.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The index of the texture that a texinfo index leads to, if it leads to one.
    pub fn texture_of(&self, texinfo: i16) -> Option<usize> {
        let info = self.texinfo.get(usize::try_from(texinfo).ok()?)?;
        usize::try_from(info.texdata).ok()
    }
}

/// Authors break the pak on purpose to protect their art, and downloads break off in it. The map is still whole.
fn read_pak<'a>(directory: &Directory<'a>, warnings: &mut Vec<String>) -> Pak<'a> {
    let (stored, length) = (
        directory.stored(Lump::Pak),
        directory.entry(Lump::Pak).length,
    );
    if stored.len() < length {
        let pak = Pak::salvage(stored);
        warnings.push(format!(
            "cut off in its pak, which lacks {} bytes; the geometry is whole, and {} packed files are",
            length - stored.len(),
            pak.entries().len()
        ));
        return pak;
    }
    Pak::read(stored).unwrap_or_else(|error| {
        warnings.push(error.to_string());
        Pak::default()
    })
}

/// Also returns which have no name.
fn read_textures(directory: &Directory) -> Result<(Vec<Texture>, Vec<usize>)> {
    /// The engine's own limit is 128.
    const MAX_NAME: usize = 1024;
    let offsets = directory.records::<u32>(Lump::NameTable)?;
    let names = directory.bytes(Lump::NameData)?;
    let texdata = directory.records::<records::TexData>(Lump::TexData)?;
    limits::within(texdata.len(), limits::RECORDS_OF_A_KIND, "textures")?;
    let mut nameless = Vec::new();
    let texture = |(index, record): (usize, &records::TexData)| {
        let offset = offsets.get(record.name as usize);
        let name = offset.and_then(|&offset| names.get(offset as usize..));
        nameless.extend(name.is_none().then_some(index));
        let name = name.unwrap_or_default();
        Texture {
            name: until_nul(&name[..name.len().min(MAX_NAME)]).into_owned(),
            reflectivity: record.reflectivity,
            size: record.size,
        }
    };
    Ok((texdata.iter().enumerate().map(texture).collect(), nameless))
}

/// The `count` items from `first` on.
fn span(first: impl Into<u32>, count: impl Into<u32>) -> std::ops::Range<usize> {
    let first = first.into() as usize;
    first..first.saturating_add(count.into() as usize)
}
