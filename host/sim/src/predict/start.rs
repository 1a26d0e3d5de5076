//! What the authority tells a client, beyond its records, so that it can move its own body.

use crate::Sim;
use crate::bodies::{self, Locomotion};
use crate::display::Viewer;
use crate::space;
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{EntityId, Ladder};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The keys of a player that the usual filters read.
const FILTERED_KEYS: [&str; 3] = ["targetname", "classname", "TeamNum"];
/// A client is told of the bodies that block it within this distance.
const BLOCKER_REACH: f64 = 128.0;

/// What changes with every step.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BodySnapshot {
    pub(super) locomotion: Locomotion,
    /// The volumes that it is in.
    pub(super) touching: Vec<EntityId>,
    /// The corners of the other bodies that stand in its way.
    pub(super) blockers: Vec<[DVec3; 2]>,
}

/// What seldom changes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Circumstances {
    pub profile: Movement,
    pub(super) keys: Vec<(String, String)>,
    /// Each entity that stops only some players, and whether it stops this one.
    pub(super) barriers: Vec<(EntityId, bool)>,
    pub(super) ladders: Vec<(EntityId, Ladder)>,
}

impl BodySnapshot {
    pub fn of(sim: &Sim, player: EntityId) -> Option<Self> {
        let body = bodies::body(sim, player)?;
        let reach = body.hull(bodies::profile(sim));
        let reach = reach.grown(DVec3::splat(BLOCKER_REACH));
        let mut blockers = Vec::new();
        for (_, hull) in space::blockers_of(sim, player) {
            if hull.touches(&reach) {
                blockers.push([hull.low, hull.high]);
            }
        }
        Some(Self {
            locomotion: body.locomotion(),
            touching: sim.entity(player)?.space.touching().to_vec(),
            blockers,
        })
    }
}

impl Circumstances {
    pub fn of(sim: &Sim, player: EntityId) -> Option<Self> {
        let entity = sim.entity(player)?;
        let viewer = Viewer::of(sim, Some(player));
        let key = |name: &str| (name.into(), entity.key(name).unwrap_or_default().into());
        let barriers = sim.space.barriers();
        Some(Self {
            profile: *bodies::profile(sim),
            keys: FILTERED_KEYS.map(key).into(),
            barriers: barriers.map(|(id, it)| (id, viewer.is_in(it))).collect(),
            ladders: space::ladders(sim).to_vec(),
        })
    }
}
