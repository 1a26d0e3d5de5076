//! A model's mesh in its bind pose, from its three files.

use super::fields::Fields;
use super::{bones, vtx, vvd};
use crate::assets::material_name;
use crate::bsp::Vertex;
use crate::{Error, Result};
use glam::Affine3A;
use std::ops::RangeInclusive;

const VERSIONS: RangeInclusive<u32> = 44..=49;
/// The most of each that the engine's compiler writes is 32.
const MOST_SKINS_AND_FOLDERS: usize = 256;

pub struct Studio {
    /// For each material, the names that it may have, in the order in which they are tried.
    pub materials: Vec<Vec<String>>,
    pub pieces: Vec<Piece>,
    /// By name: the step from a bone's space to the model's.
    pub(super) bones: Vec<(String, Affine3A)>,
}

/// The bones that move a vertex, each with its share.
pub type Weights = [(u8, f32); 3];

/// Triangles of one material.
pub struct Piece {
    pub body: BodyChoice,
    /// For each skin, a number among the model's materials.
    pub materials: Vec<usize>,
    pub vertices: Vec<Vertex>,
    /// For each vertex.
    pub weights: Vec<Weights>,
    /// Counter-clockwise.
    pub triangles: Vec<[u32; 3]>,
}

/// One of the alternatives of a body group. An entity's `body` holds a choice for every group.
#[derive(Debug, Clone, Copy)]
pub struct BodyChoice {
    base: usize,
    count: usize,
    number: usize,
}

impl BodyChoice {
    pub fn is_in(self, body: usize) -> bool {
        body / self.base.max(1) % self.count.max(1) == self.number
    }
}

impl Studio {
    pub fn read(mdl: &[u8], vvd: &[u8], vtx: &[u8]) -> Result<Self> {
        let file = Fields::of(mdl, "the model");
        if !mdl.starts_with(b"IDST") {
            return Err(Error::damaged("not an MDL model of a PC"));
        }
        let [version, checksum] = file.read::<[u32; 2]>(4)?;
        if !VERSIONS.contains(&version) {
            let cause = format!("an MDL of version {version}; 44 to 49 are read");
            return Err(Error::Foreign(cause));
        }
        let stance = bones::stance(file).unwrap_or_default();
        let mut vertices = vvd::read(vvd, checksum)?;
        for (vertex, _) in &mut vertices {
            vertex.position = stance.transform_point3(vertex.position);
            vertex.normal = stance.transform_vector3(vertex.normal).normalize();
        }
        let materials = materials(file)?;
        let groups = vtx::read(vtx, version, checksum)?.into_iter();
        let pieces = groups.map(|group| piece(file, &vertices, materials.len(), group));
        let bones = bones::bind_poses(file)?.into_iter();
        Ok(Self {
            pieces: pieces.collect::<Result<_>>()?,
            materials,
            bones: bones.map(|(name, pose)| (name, stance * pose)).collect(),
        })
    }
}

fn materials(file: Fields) -> Result<Vec<Vec<String>>> {
    let (folders, materials) = (file.list(212, 4)?, file.list(204, 64)?);
    if folders.len().max(materials.len()) > MOST_SKINS_AND_FOLDERS {
        return Err(file.damaged("has too many materials or folders"));
    }
    let folders = folders.iter().map(|it| Ok(file.skip(it.number(0)?).name()));
    let mut folders: Vec<String> = folders.collect::<Result<_>>()?;
    folders.push(String::new());
    let names = |material: Fields| {
        let name = material.follow(0)?.name();
        let inside = |folder| material_name(&format!("{folder}/{name}"));
        Ok(folders.iter().map(inside).collect())
    };
    materials.into_iter().map(names).collect()
}

fn piece(
    file: Fields,
    all: &[(Vertex, Weights)],
    materials: usize,
    group: vtx::Group,
) -> Result<Piece> {
    let [part_number, model_number, mesh_number] = group.mesh;
    let mismatch = || file.damaged("does not match its .vtx and .vvd files");
    let part = file.follow(236)?.skip(16 * part_number);
    let model = part.follow(12)?.skip(148 * model_number);
    let mesh = model.follow(76)?.skip(116 * mesh_number);
    let counts = [file.number(232)?, part.number(4)?, model.number(72)?];
    if group
        .mesh
        .iter()
        .zip(counts)
        .any(|(&at, count)| at >= count)
    {
        return Err(mismatch());
    }
    let first = model.number(84)? / vvd::VERTEX_SIZE + mesh.number(12)?;
    let vertices = group.vertices.iter();
    let vertices = vertices.map(|&number| all.get(first + usize::from(number)).copied());

    let (slots, skins) = (file.number(220)?, file.number(224)?);
    let slot = file.follow(228)?.skip(2 * mesh.number(0)?);
    let material = |skin: usize| match usize::from(slot.read::<u16>(2 * slots * skin)?) {
        number if number < materials => Ok(number),
        _ => Err(file.damaged("has a skin that names no material")),
    };
    let skins = 0..skins.clamp(1, MOST_SKINS_AND_FOLDERS);
    let (vertices, weights) = vertices.collect::<Option<_>>().ok_or_else(mismatch)?;
    Ok(Piece {
        body: BodyChoice {
            base: part.number(8)?,
            count: counts[1],
            number: model_number,
        },
        materials: skins.map(material).collect::<Result<_>>()?,
        vertices,
        weights,
        triangles: group.triangles,
    })
}
