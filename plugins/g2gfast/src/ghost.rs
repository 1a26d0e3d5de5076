//! The ghost of the map's record, which sets out beside each runner and which only they see.

use crate::records;
use crate::settings::GHOST;
use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

const COLOUR: [u8; 3] = [190, 235, 255];
const SAMPLES_A_SECOND: f64 = 10.0;
/// Half an hour. The ghost of a longer run stops there.
const MOST_SAMPLES: usize = 18_000;
/// A longer step from one sample to the next is a teleport.
const LONGEST_STEP: f32 = 400.0;

/// Where a runner has been: their feet and their yaw, at even times and in whole units.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trail(Vec<[i16; 4]>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ghosts(BTreeMap<EntityId, Ghost>);

#[derive(Clone, Serialize, Deserialize)]
struct Ghost {
    entity: EntityId,
    began: f64,
    trail: Arc<Trail>,
}

impl Trail {
    /// Call it in each tick of a run.
    pub fn follow(&mut self, world: &dyn World, player: EntityId, began: f64) {
        let due = ((world.time() - began) * SAMPLES_A_SECOND) as usize + 1;
        if self.0.len() < due.min(MOST_SAMPLES)
            && let Some(body) = world.body(player)
        {
            let sample = body.origin.extend(body.view.y).round().to_array();
            self.0
                .resize(due.min(MOST_SAMPLES), sample.map(|part| part as i16));
        }
    }

    pub fn to_text(&self) -> String {
        Vec::from_iter(self.0.as_flattened().iter().map(i16::to_string)).join(" ")
    }

    fn from_text(text: &str) -> Self {
        let numbers = Vec::from_iter(text.split(' ').map_while(|word| word.parse().ok()));
        Self(numbers.as_chunks().0.to_vec())
    }

    /// `None` once it has ended.
    fn pose_at(&self, seconds: f64) -> Option<Pose> {
        let sample = |at: usize| {
            let [x, y, z, yaw] = self.0.get(at)?.map(f32::from);
            Some((Vec3::new(x, y, z), yaw))
        };
        let at = seconds * SAMPLES_A_SECOND;
        let (from, yaw) = sample(at as usize)?;
        let to = sample(at as usize + 1).map(|(to, _)| to);
        let to = to.filter(|to| to.distance(from) < LONGEST_STEP);
        let origin = from.lerp(to.unwrap_or(from), at.fract() as f32);
        Some(Pose::new(origin, Vec3::Y * yaw))
    }
}

impl Ghosts {
    /// For a run that begins now.
    pub fn release(&mut self, world: &mut dyn World, player: EntityId) {
        self.dismiss(world, player);
        if !GHOST.get(world) || world.is_bot(player) {
            return;
        }
        let trail = Trail::from_text(&world.kept(records::TRAIL).to_string());
        let keys = [("targetname", "ghost")];
        let start = trail.pose_at(0.0);
        let Some(entity) = start.and_then(|at| world.spawn_entity("info_target", &keys, at)) else {
            return;
        };
        world.set_appearance(entity, Character::new(COLOUR).into());
        world.set_seen_by(entity, player.into());
        world.show(
            player,
            "ghost",
            Marker::above(entity, 80.0, "Ghost", COLOUR),
        );
        let ghost = Ghost {
            entity,
            began: world.time(),
            trail: Arc::new(trail),
        };
        self.0.insert(player, ghost);
    }

    pub fn dismiss(&mut self, world: &mut dyn World, player: EntityId) {
        if let Some(ghost) = self.0.remove(&player) {
            world.kill(ghost.entity);
        }
    }

    /// A ghost that has finished waits there.
    pub fn advance(&self, world: &mut dyn World) {
        for ghost in self.0.values() {
            if let Some(pose) = ghost.trail.pose_at(world.time() - ghost.began) {
                world.set_pose(ghost.entity, pose);
            }
        }
    }
}
