//! Ropes: a sagging line from each rope entity to the next.

use crate::map::{FAR, Map};
use crate::mesh::Mesh;
use dotbsp_formats::bsp::Vertex;
use dotbsp_manifest::{Rope, Treatment};
use glam::Vec3;
use std::collections::BTreeMap;

const SEGMENTS: u8 = 12;
/// The original simulates a stretchy rope. Taking this share of `Slack` as extra
/// length makes the editor's default of 25 a gentle curve.
const SLACK_SHARE: f32 = 0.25;

pub(crate) fn hang(map: &Map) -> Vec<Rope> {
    let named = map
        .entities
        .iter()
        .rev()
        .filter_map(|entity| Some((entity.name()?.to_ascii_lowercase(), entity.origin)));
    let places: BTreeMap<String, Vec3> = named.collect();
    let ropes = map.entities_of(Treatment::Rope).filter_map(|entity| {
        let next = entity.keys.filled("NextKey")?.to_ascii_lowercase();
        let start = entity.origin;
        let end = *places.get(&next)?;
        let extra = entity.keys.float("Slack").unwrap_or(0.0).clamp(0.0, FAR) * SLACK_SHARE;
        // The depth of a parabola that is `extra` longer than its span.
        let sag = (3.0 * (end - start).truncate().length() * extra / 8.0).sqrt();
        let point = |step: u8| {
            let along = f32::from(step) / f32::from(SEGMENTS);
            start.lerp(end, along) - Vec3::Z * (4.0 * sag * along * (1.0 - along))
        };
        if start == end {
            return None;
        }
        Some(Rope {
            entity: entity.index,
            width: entity.keys.float("Width").unwrap_or(2.0).clamp(0.1, 64.0),
            points: (0..=SEGMENTS).map(point).collect(),
        })
    });
    ropes.collect()
}

/// A four-sided tube, relative to `origin`.
pub(crate) fn tube(rope: &Rope, origin: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for ends in rope.points.windows(2) {
        let along = (ends[1] - ends[0]).normalize_or(Vec3::Z);
        let side = along.cross(Vec3::Z).normalize_or(Vec3::X);
        let around = [side, along.cross(side), -side, side.cross(along), side];
        for edge in around.windows(2) {
            let corner = |end: usize, normal: Vec3| Vertex {
                position: ends[end] - origin + normal * rope.width / 2.0,
                normal: normal.normalize_or(Vec3::Z),
                ..Vertex::default()
            };
            mesh.add_polygon([
                corner(0, edge[0]),
                corner(0, edge[1]),
                corner(1, edge[1]),
                corner(1, edge[0]),
            ]);
        }
    }
    mesh
}
