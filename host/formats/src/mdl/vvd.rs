//! A model's vertices, in the order in which its most detailed level numbers them.

use super::Weights;
use super::fields::Fields;
use crate::Result;
use crate::bsp::Vertex;
use glam::{Vec2, Vec3};

pub(super) const VERTEX_SIZE: usize = 48;

pub(super) fn read(bytes: &[u8], checksum: u32) -> Result<Vec<(Vertex, Weights)>> {
    let file = Fields::of(bytes, "its .vvd file");
    if !bytes.starts_with(b"IDSV") || file.read::<u32>(8)? != checksum {
        return Err(file.damaged("is not that of this model"));
    }
    let stored = file.follow(56)?.records(file.number(16)?, VERTEX_SIZE)?;
    let stored: Vec<_> = stored.into_iter().map(vertex).collect::<Result<_>>()?;
    // A model with several levels stores its vertices by level, and lists the runs that restore the order.
    let runs = file.list(48, 12)?;
    if runs.is_empty() {
        return Ok(stored);
    }
    let mut vertices = Vec::new();
    for run in runs {
        let (first, count) = (run.number(4)?, run.number(8)?);
        match stored.get(first..first + count) {
            Some(run) if vertices.len() + count <= stored.len() => vertices.extend_from_slice(run),
            _ => return Err(file.damaged("names vertices that it does not have")),
        }
    }
    Ok(vertices)
}

fn vertex(record: Fields) -> Result<(Vertex, Weights)> {
    let [position, normal] = record.read::<[Vec3; 2]>(16)?;
    let uv = Vec2::from(record.read::<[f32; 2]>(40)?);
    if !(position.length() < super::FARTHEST && uv.is_finite()) {
        return Err(record.damaged("has a vertex that is no place"));
    }
    let vertex = Vertex {
        position,
        normal: normal.normalize_or(Vec3::Z),
        uv,
        ..Vertex::default()
    };
    let (shares, [bones @ .., count]) = (record.read::<[f32; 3]>(0)?, record.read::<[u8; 4]>(12)?);
    let weight = |at: usize| {
        if at < count.into() && shares[at] > 0.0 {
            (bones[at], shares[at].min(1.0))
        } else {
            (0, 0.0)
        }
    };
    Ok((vertex, [0, 1, 2].map(weight)))
}
