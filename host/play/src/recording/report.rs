//! How far a replayed body strays from the recorded positions.

use super::Recording;
use dotbsp_plugin::component::{Command, EntityId, Space};
use dotbsp_sim::collide::Mask;
use dotbsp_world::World;
use glam::DVec3;
use serde::Serialize;

/// A body within this many units of the recorded position matches it.
pub const TOLERANCE: f64 = 2.0;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Replay {
    /// The rows that have a position to compare with.
    pub ticks: usize,
    /// How many of those lie within the tolerance.
    pub within: usize,
    pub largest_distance: f64,
    /// The first that does not.
    pub divergence: Option<Divergence>,
    /// The ticks in which a key was taken to be half pressed.
    pub half_presses: Vec<i64>,
    /// The body's feet in each row.
    #[serde(skip)]
    pub path: Vec<DVec3>,
    /// What the body was given for each row from the third on.
    #[serde(skip)]
    pub commands: Vec<Command>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Divergence {
    pub tick: i64,
    /// In the recording's file.
    pub line: usize,
    pub distance: f64,
    pub recorded: Recorded,
    pub body: Body,
}

#[derive(Debug, Clone, Serialize)]
pub struct Recorded {
    pub origin: DVec3,
    /// Over the step from the row before, if that has a position.
    pub velocity: Option<DVec3>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Body {
    pub origin: DVec3,
    /// Over the same step as the recorded one.
    pub velocity: DVec3,
    /// What it stands on.
    pub ground: Option<String>,
    pub is_crouched: bool,
    pub is_on_ladder: bool,
    pub is_alive: bool,
    pub was_teleported: bool,
    /// The solids, ladders and water beside it, and the volumes that it is in.
    pub touching: Vec<String>,
}

impl Replay {
    /// Adds the next row, with the body as it now is.
    pub(super) fn compare(&mut self, recording: &Recording, world: &World, player: EntityId) {
        let index = self.path.len();
        let row = &recording.rows[index];
        let origin = world.walker(player).unwrap_or_default().origin;
        self.path.push(origin);
        let Some(recorded) = row.origin else {
            return;
        };
        let distance = origin.distance(recorded);
        self.ticks += 1;
        self.largest_distance = self.largest_distance.max(distance);
        if distance <= TOLERANCE {
            self.within += 1;
        } else if self.divergence.is_none() {
            let before = recording.rows[index - 1].origin;
            let velocity = (origin - self.path[index - 1]) * recording.rate;
            self.divergence = Some(Divergence {
                tick: row.tick,
                line: row.line,
                distance,
                recorded: Recorded {
                    origin: recorded,
                    velocity: before.map(|before| (recorded - before) * recording.rate),
                },
                body: describe(world, player, velocity),
            });
        }
    }
}

fn describe(world: &World, player: EntityId, velocity: DVec3) -> Body {
    let walker = world.walker(player).unwrap_or_default();
    let hull = walker.hull(world.profile());
    let beside = hull.grown(DVec3::splat(TOLERANCE));
    let mut touching = Vec::new();
    for piece in &world.nearby(beside).pieces {
        if !piece.overlaps(&beside) {
            continue;
        }
        if piece.mask.meets(Mask::LIQUID) {
            touching.push("water".to_owned());
        } else if piece.mask.meets(Mask::LADDER) {
            touching.push("a ladder".to_owned());
        } else if piece.mask.meets(Mask::PLAYER) {
            touching.push(label(world, piece.owner));
        }
    }
    for volume in world.volumes_touched(&hull, DVec3::ZERO) {
        touching.push(label(world, Some(volume)));
    }
    touching.sort();
    touching.dedup();
    Body {
        origin: walker.origin,
        velocity,
        ground: walker.ground.map(|ground| label(world, ground.entity)),
        is_crouched: walker.is_crouched,
        is_on_ladder: walker.hold.is_some(),
        is_alive: world.body(player).is_some_and(|body| body.is_alive),
        was_teleported: walker.was_teleported,
        touching,
    }
}

/// Its class, its name if it has one, and its index in the manifest. `None` is the world.
fn label(world: &World, id: Option<EntityId>) -> String {
    let Some(entity) = id.and_then(|id| world.entity(id)) else {
        return "the world".to_owned();
    };
    let mut label = entity.class.clone();
    if !entity.name.is_empty() {
        label += &format!(" \"{}\"", entity.name);
    }
    if let Some(index) = entity.source {
        label += &format!(" (entity {index})");
    }
    label
}
