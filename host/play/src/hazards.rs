//! What a place holds for a body, as the world now stands.

use crate::nature::{Nature, has_flag, named_by, number};
use dotbsp_plugin::component::{EntityId, Space as _};
use dotbsp_sim::Entity;
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::movement::{WALKABLE, hull};
use dotbsp_world::World;
use glam::DVec3;

/// The flags by which a volume takes players.
const FOR_PLAYERS: i32 = 1 | 64;

/// Whether a body could be at a place: it has a floor if it needs one, and nothing solid or hurtful is there.
pub(crate) fn is_ready(world: &World, at: DVec3, needs_floor: bool) -> bool {
    /// The floor may lie this much higher or lower.
    const LEEWAY: f64 = 9.0;
    let body = hull(world.profile(), true).moved(at + DVec3::Z * LEEWAY);
    let down = DVec3::NEG_Z * 2.0 * LEEWAY;
    let near = world.nearby(body.swept(down).grown(DVec3::ONE));
    let below = near.sweep(&body, down, Mask::PLAYER);
    let has_floor = below.normal.z >= WALKABLE;
    let body = body.swept(down / 2.0);
    let is_sent_away = volumes_at(world, &body).any(|it| Nature::of(it) == Nature::Teleport);
    !below.is_stuck && (has_floor || !needs_floor) && !is_sent_away && threat(world, &body) == 0.0
}

/// What the next pulse of the hazards around a box would take.
pub(crate) fn threat(world: &World, hull: &Aabb) -> f32 {
    let hazards = volumes_at(world, hull).filter(|volume| Nature::of(volume) == Nature::Hazard);
    hazards
        .map(|hazard| number(hazard, "damage").max(0.0) / 2.0)
        .sum()
}

/// Whether a volume acts on every player, whatever their name or team.
pub(crate) fn takes_everyone(volume: &Entity) -> bool {
    volume.key("filtername").is_none_or(str::is_empty) && has_flag(volume, FOR_PLAYERS)
}

pub(crate) fn ends_of_beam<'w>(world: &'w World, beam: &'w Entity) -> Option<[&'w Entity; 2]> {
    let end = |key| world.entity(named_by(world, beam, key)?);
    let start = end("LightningStart").unwrap_or(beam);
    Some([start, end("LaserTarget").or(end("LightningEnd"))?])
}

/// Small boxes from one end of a beam towards the other, up to the first wall.
pub(crate) fn pieces_between(
    world: &World,
    ends: [&Entity; 2],
    ignore: &[EntityId],
) -> Vec<Piece<'static>> {
    const LENGTH: f32 = 24.0;
    let [from, to] = ends.map(|end| end.pose.origin);
    let to = world
        .trace_line(from, to, ignore)
        .map_or(to, |hit| hit.point);
    let count = (from.distance(to) / LENGTH).ceil().max(1.0);
    let point = |index: u32| from.lerp(to, index as f32 / count).as_dvec3();
    let boxes = (0..count as u32).map(|index| Aabb::around([point(index), point(index + 1)]));
    boxes
        .map(|bounds| Piece::of_box(bounds.grown(DVec3::splat(0.5))))
        .collect()
}

fn volumes_at<'w>(world: &'w World, hull: &Aabb) -> impl Iterator<Item = &'w Entity> + use<'w> {
    let touched = world.volumes_touched(hull, DVec3::ZERO).into_iter();
    touched
        .filter_map(|id| world.entity(id))
        .filter(|volume| takes_everyone(volume))
}
