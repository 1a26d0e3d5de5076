//! A model's collision: convex pieces, in the model's space and in map units.

use super::Studio;
use super::fields::Fields;
use crate::Result;
use crate::keyvalues::Block;
use glam::Vec3;

const UNITS_PER_METRE: f32 = 1.0 / 0.0254;
/// Of one model.
const MOST_NODES: usize = 4096;
const MOST_TRIANGLES: usize = 1 << 17;

/// The triangles around one convex piece.
pub type Piece = Vec<[Vec3; 3]>;

pub fn read(bytes: &[u8], model: &Studio) -> Result<Vec<Piece>> {
    let file = Fields::of(bytes, "the collision");
    let mut next = file.skip(file.number(0)?);
    let mut surfaces = Vec::new();
    for _ in 0..file.number(8)?.min(MOST_NODES) {
        let has_header = next.read::<[u8; 4]>(4)? == *b"VPHY";
        surfaces.push(next.skip(if has_header { 32 } else { 4 }));
        next = next.skip(4 + next.number(0)?);
    }
    // One solid is in the model's own space. Each of several is in that of a bone, which the text
    // that follows names.
    let is_jointed = surfaces.len() > 1;
    let text = Block::parse(next.rest());
    let solids = text.blocks().filter(|(kind, _)| *kind == "solid");
    let mut names = solids.map(|(_, solid)| solid.text("name"));
    let (mut pieces, mut nodes, mut triangles) = (Vec::new(), 0, 0);
    for surface in surfaces {
        let name = names.next().flatten();
        let bone = model.bones.iter().find(|(own, _)| Some(&**own) == name);
        let pose = bone.filter(|_| is_jointed).map(|(_, pose)| *pose);
        let mut pending = vec![surface.follow(32)?];
        while let Some(node) = pending.pop() {
            nodes += 1;
            if nodes > MOST_NODES || triangles > MOST_TRIANGLES {
                return Err(file.damaged("has too many pieces"));
            }
            if node.number(0)? != 0 {
                pending.extend([node.follow(0)?, node.skip(28)]);
                continue;
            }
            let mut piece = piece(node.follow(4)?)?;
            for corner in piece.as_flattened_mut() {
                *corner = pose.unwrap_or_default().transform_point3(*corner);
                if !corner.abs().cmplt(Vec3::splat(super::FARTHEST)).all() {
                    return Err(file.damaged("has a corner that is no place"));
                }
            }
            triangles += piece.len();
            pieces.push(piece);
        }
    }
    Ok(pieces)
}

/// The physics engine has metres, and Y downward.
fn piece(record: Fields) -> Result<Piece> {
    let points = record.follow(0)?;
    let corner = |triangle: Fields, edge: usize| {
        let number = usize::from(triangle.read::<u16>(4 + 4 * edge)?);
        let point = points.read::<Vec3>(16 * number)?;
        Ok(Vec3::new(point.x, point.z, -point.y) * UNITS_PER_METRE)
    };
    let count = usize::from(record.read::<u16>(12)?);
    let triangles = record.skip(16).records(count, 16)?.into_iter();
    triangles
        .map(|it| Ok([corner(it, 0)?, corner(it, 1)?, corner(it, 2)?]))
        .collect()
}
