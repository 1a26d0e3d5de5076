//! The boxes in which something carries a player: ladders, water, pushes and the ways of movers.

use super::obstacles::Obstacle;
use super::{CELL, MARGIN, number, target_of, text};
use dotbsp_manifest::space::{self, Bounds};
use dotbsp_manifest::{Entity, Hull, HullKind, Manifest};
use dotbsp_plugin::component::direction;
use dotbsp_plugin::regions::Region;
use glam::{Affine3A, Vec3};

/// A region ends this far from a wall, at most.
const REACH: f32 = MARGIN + CELL / 2.0;
/// A narrower mover is a door, not a platform.
const PLATFORM_WIDTH: f32 = 32.0;
/// How far a player gets from the top of one lift to the bottom of the next.
const LARGEST_BREAK: f32 = 128.0;
/// A mover that goes less far, such as a block that sinks, takes a player nowhere.
const SHORTEST_RIDE: f32 = 64.0;
const GRAVITY: f32 = 800.0;
/// How high a volume that changes gravity is taken to let a player jump.
const FLOATING: f32 = 256.0;

pub(super) struct Lift {
    bounds: Bounds,
    /// The boxes beside it that may stand between it and a region.
    walls: Vec<Bounds>,
}

/// The lowest first.
pub(super) fn gather(manifest: &Manifest, obstacles: &[Obstacle]) -> Vec<Lift> {
    let mut lifts = Vec::new();
    if let Some(world) = manifest.brush_models.first() {
        lifts.extend(of_hulls(&world.hulls, Affine3A::IDENTITY));
    }
    for entity in manifest.entities.iter().filter(|entity| !entity.skybox) {
        lifts.extend(of_point(manifest, entity));
        if let Some(model) = entity.brush_model {
            let model = &manifest.brush_models[model as usize];
            let pose = space::pose(entity.origin, entity.angles);
            lifts.extend(of_hulls(&model.hulls, pose));
            lifts.extend(of_brush_entity(entity, model.bounds.moved(pose)));
        }
    }
    lifts.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    let walls = Vec::from_iter(obstacles.iter().filter_map(Obstacle::solid_box));
    Vec::from_iter(lifts.into_iter().map(|bounds| {
        let beside = walls
            .iter()
            .filter(|wall| wall.touches(&bounds.grown(REACH)));
        let walls = beside.copied().collect();
        Lift { bounds, walls }
    }))
}

/// From the bottom of the lowest lift in a region to the top of the last that it leads to.
pub(super) fn in_region(lifts: &[Lift], region: &Region) -> Option<[f32; 2]> {
    let room = Bounds(region.floor[0], region.floor[1].with_z(region.ceiling));
    let inside = lifts.iter().filter(|lift| lift.serves(&room));
    let heights = inside.map(|lift| [lift.bounds.0.z, lift.bounds.1.z]);
    heights.reduce(|[bottom, top], next| {
        let leads_on = next[0] <= top + LARGEST_BREAK;
        [bottom, if leads_on { top.max(next[1]) } else { top }]
    })
}

impl Lift {
    /// Whether it is within reach of a room, and not behind a pane of glass or a thin wall.
    fn serves(&self, room: &Bounds) -> bool {
        let Bounds(low, high) = self.bounds;
        let reach = Vec3::new(REACH, REACH, 0.0);
        if !Bounds(low - reach, high + reach).touches(room) {
            return false;
        }
        // Their overlap, or along an axis on which they have none, the gap between them.
        let (from, to) = (low.max(room.0), high.min(room.1));
        let is_clear = |share: f32| {
            let at = from.lerp(to, share);
            let is_gap = from.cmpgt(to);
            let way = Bounds(
                Vec3::select(is_gap, to + 0.1, at),
                Vec3::select(is_gap, from - 0.1, at),
            );
            self.walls.iter().all(|wall| !wall.touches(&way))
        };
        from.cmple(to).all() || is_clear(0.25) || is_clear(0.75)
    }
}

fn of_hulls(hulls: &[Hull], pose: Affine3A) -> impl Iterator<Item = Bounds> {
    let carries = |hull: &&Hull| {
        matches!(hull.kind, HullKind::Ladder | HullKind::Water) || !hull.climbable.is_empty()
    };
    let hulls = hulls.iter().filter(carries);
    hulls.filter_map(move |hull| Some(Bounds::around(hull.points.iter().copied())?.moved(pose)))
}

fn of_point(manifest: &Manifest, entity: &Entity) -> Option<Bounds> {
    match entity.component.as_str() {
        "ladder" => Bounds::around(["point0", "point1"].map(|key| vector(entity, key))),
        "path_track" | "path_corner" => {
            Bounds::around([entity.origin, target_of(manifest, entity)?.origin])
        }
        _ => None,
    }
}

fn of_brush_entity(entity: &Entity, Bounds(low, high): Bounds) -> Option<Bounds> {
    let size = high - low;
    let is_platform = size.x.min(size.y) >= PLATFORM_WIDTH.max(size.z / 2.0);
    let top = [low.with_z(high.z), high];
    let top_moved = |by: Vec3| {
        let corners = [top[0], top[1], top[0] + by, top[1] + by];
        Bounds::around(corners).filter(|_| by.length() >= SHORTEST_RIDE)
    };
    let way = direction(vector(entity, "movedir"));
    match entity.component.as_str() {
        "push_volume" if number(entity, "StartDisabled") == 0.0 => {
            let push = direction(vector(entity, "pushdir")) * number(entity, "speed");
            let thrown = push.z.max(0.0).powi(2) / (2.0 * GRAVITY);
            (thrown > 0.0).then_some(Bounds(low, high + Vec3::Z * thrown))
        }
        "gravity_volume" if number(entity, "gravity") < 1.0 => {
            Some(Bounds(low, high + Vec3::Z * FLOATING))
        }
        "door" if is_platform => top_moved(way * (size.dot(way.abs()) - number(entity, "lip"))),
        "move_linear" if is_platform => top_moved(way * number(entity, "MoveDistance")),
        "platform" => top_moved(Vec3::NEG_Z * number(entity, "height")),
        _ => None,
    }
}

fn vector(entity: &Entity, key: &str) -> Vec3 {
    dotbsp_formats::number::vector(text(entity, key))
}
