//! A model's triangles, at its most detailed level.

use super::fields::Fields;
use crate::Result;

/// The most records, vertices and corners that are read of one model.
const MOST_ITEMS: usize = 1 << 23;
/// Each group costs a list of materials, however small it is.
const MOST_GROUPS: usize = 1 << 14;

/// Some triangles of one mesh.
pub(super) struct Group {
    /// The numbers of its body part, of the model in that, and of the mesh in that.
    pub mesh: [usize; 3],
    /// Each a number among the mesh's vertices.
    pub vertices: Vec<u16>,
    /// Counter-clockwise.
    pub triangles: Vec<[u32; 3]>,
}

pub(super) fn read(bytes: &[u8], version: u32, checksum: u32) -> Result<Vec<Group>> {
    let file = Fields::of(bytes, "its .vtx file");
    if file.read::<u32>(0)? != 7 || file.read::<u32>(16)? != checksum {
        return Err(file.damaged("is not that of this model"));
    }
    // Most compilers of version 49 write two more fields for each group, and the file does not say so.
    if version >= 49
        && let Ok(groups) = groups(file, 33)
    {
        return Ok(groups);
    }
    groups(file, 25)
}

fn groups(file: Fields, group_size: usize) -> Result<Vec<Group>> {
    // Lists may overlap, so a small file could name any number of items.
    let mut items = 0;
    let mut list = |record, field, size| {
        let found = Fields::list(record, field, size)?;
        items += found.len();
        if items > MOST_ITEMS {
            return Err(file.damaged(&format!("has more than {MOST_ITEMS} items")));
        }
        Ok(found)
    };
    let mut groups = Vec::new();
    for (part_number, part) in list(file, 28, 8)?.into_iter().enumerate() {
        for (model_number, model) in list(part, 0, 8)?.into_iter().enumerate() {
            let Some(&level) = list(model, 0, 12)?.first() else {
                continue;
            };
            for (mesh_number, mesh) in list(level, 0, 9)?.into_iter().enumerate() {
                for group in list(mesh, 0, group_size)? {
                    if groups.len() == MOST_GROUPS {
                        return Err(file.damaged(&format!("has more than {MOST_GROUPS} groups")));
                    }
                    let mesh = [part_number, model_number, mesh_number];
                    groups.push(Group::read(mesh, &list(group, 0, 9)?, &list(group, 8, 2)?)?);
                }
            }
        }
    }
    Ok(groups)
}

impl Group {
    fn read(mesh: [usize; 3], vertices: &[Fields], corners: &[Fields]) -> Result<Self> {
        let corner = |record: &Fields| match record.read::<u16>(0)? {
            number if usize::from(number) < vertices.len() => Ok(u32::from(number)),
            _ => Err(record.damaged("names a vertex that it does not have")),
        };
        let triangles = corners.as_chunks().0.iter();
        let triangles = triangles.map(|[a, b, c]| Ok([corner(a)?, corner(c)?, corner(b)?]));
        Ok(Self {
            mesh,
            vertices: vertices
                .iter()
                .map(|it| it.read(4))
                .collect::<Result<_>>()?,
            triangles: triangles.collect::<Result<_>>()?,
        })
    }
}
