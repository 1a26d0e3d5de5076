//! Collision: a convex hull for each brush, and the triangles of solid terrain.

use crate::map::{Map, Placement, model_bounds};
use crate::mesh::Mesh;
use crate::surfaces::Surfaces;
use dotbsp_formats::bsp::Brush;
use dotbsp_formats::bsp::flags::contents;
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{BrushModel, Hull, HullKind, Terrain, Treatment};
use glam::Vec3;

/// A brush of the source, with its shape and the kind of collision that it gives.
struct PlacedBrush<'a> {
    brush: Brush<'a>,
    placement: &'a Placement,
    points: Vec<Vec3>,
    kind: HullKind,
    solid: bool,
}

/// Every brush that the engine can meet and that has a shape.
fn placed_brushes<'a>(
    map: &'a Map,
    surfaces: &Surfaces,
) -> impl Iterator<Item = PlacedBrush<'a>> + use<'a> {
    let mut owners = vec![None; map.bsp.models().len()];
    for placement in &map.placements {
        owners[placement.model]
            .get_or_insert_with(|| (placement, treatment(map, surfaces, placement)));
    }
    map.bsp.brushes().filter_map(move |brush| {
        let (placement, treatment) = owners[brush.model()?]?;
        let points: Vec<Vec3> = brush.shape().corners().into_iter().map(tidy).collect();
        let bounds = Bounds::around(points.iter().copied())?;
        let in_skybox = match &map.skybox {
            Some(skybox) if placement.model == 0 => skybox.holds(bounds),
            _ => placement.in_skybox,
        };
        let kind = kind(treatment, brush.contents(), in_skybox);
        let blocks = matches!(kind, HullKind::Solid | HullKind::Clip | HullKind::Ladder);
        let solid = blocks && brush.contents() & contents::PLAYER_SOLID != 0;
        Some(PlacedBrush {
            brush,
            placement,
            points,
            kind,
            solid,
        })
    })
}

pub(crate) fn brush_models(map: &Map, surfaces: &Surfaces) -> Vec<BrushModel> {
    let empty = |model| BrushModel {
        bounds: model_bounds(map.bsp, model),
        hulls: Vec::new(),
    };
    let mut models: Vec<_> = (0..map.bsp.models().len()).map(empty).collect();
    for PlacedBrush {
        brush,
        placement,
        points,
        kind,
        solid,
    } in placed_brushes(map, surfaces)
    {
        let top = brush
            .real_sides()
            .max_by(|a, b| brush.plane(a).normal.z.total_cmp(&brush.plane(b).normal.z));
        let planes = brush.sides().iter().map(|side| brush.plane(side));
        models[placement.model].hulls.push(Hull {
            brush: brush.index as u32,
            kind,
            solid,
            contents: brush.contents(),
            material: top
                .and_then(|side| map.bsp.texture_of(side.texinfo))
                .map(|texture| surfaces.of_texture(texture)),
            planes: planes
                .map(|plane| (plane.normal.extend(plane.distance) + 0.0).into())
                .collect(),
            climbable: match kind {
                HullKind::Solid | HullKind::Clip => climbable_sides(map, surfaces, &brush),
                _ => Vec::new(),
            },
            points,
        });
    }
    models
}

fn climbable_sides(map: &Map, surfaces: &Surfaces, brush: &Brush) -> Vec<u32> {
    let mut climbable = Vec::new();
    for (index, side) in (0..).zip(brush.sides()) {
        let texture = map.bsp.texture_of(side.texinfo);
        if !side.is_bevel() && texture.is_some_and(|texture| surfaces.is_climbable(texture)) {
            climbable.push(index);
        }
    }
    climbable
}

pub(crate) fn terrain(map: &Map, surfaces: &Surfaces) -> Vec<Terrain> {
    let patches = map.bsp.faces_of(0).filter_map(|face| {
        let displacement = face
            .displacement()
            .filter(|displacement| displacement.blocks_players())?;
        if map.face_in_skybox(&map.placements[0], &face) {
            return None;
        }
        let mut mesh = Mesh::default();
        face.triangulate(&mut mesh.vertices, &mut mesh.triangles);
        Some(Terrain {
            displacement: displacement.index as u32,
            material: face.texture().map(|texture| surfaces.of_texture(texture)),
            points: mesh.vertices.iter().map(|vertex| vertex.position).collect(),
            triangles: mesh.triangles,
        })
    });
    patches.collect()
}

/// Rounds away the noise of clipping, so that a corner on the grid reads as one.
pub(crate) fn tidy(point: glam::DVec3) -> Vec3 {
    ((point * 1024.0).round() / 1024.0 + 0.0).as_vec3()
}

/// An unknown class that shows nothing is taken for a region, not for an unseen wall.
fn treatment(map: &Map, surfaces: &Surfaces, placement: &Placement) -> Treatment {
    let shows_nothing = || {
        map.bsp
            .faces_of(placement.model)
            .all(|face| surfaces.drawn_with(&face).is_none())
    };
    match placement.treatment {
        Treatment::Generic if shows_nothing() => Treatment::Volume,
        other => other,
    }
}

fn kind(treatment: Treatment, bits: u32, in_skybox: bool) -> HullKind {
    use Treatment::*;
    let has = |mask| bits & mask != 0;
    match treatment {
        Volume => HullKind::Trigger,
        _ if in_skybox => HullKind::Skybox,
        Water => HullKind::Water,
        Ladder => HullKind::Ladder,
        Generic | Solid | Breakable | Illusion | Prop | PhysicsProp
            if has(contents::LIQUID) && !has(contents::PLAYER_SOLID) =>
        {
            HullKind::Water
        }
        Generic | Solid | Breakable | Prop | PhysicsProp => {
            if has(contents::LADDER) {
                HullKind::Ladder
            } else if has(contents::PLAYER_SOLID & !contents::PLAYER_CLIP) {
                HullKind::Solid
            } else if has(contents::PLAYER_CLIP) {
                HullKind::Clip
            } else if has(contents::NPC_CLIP) {
                HullKind::NpcClip
            } else {
                HullKind::Open
            }
        }
        _ => HullKind::Open,
    }
}
