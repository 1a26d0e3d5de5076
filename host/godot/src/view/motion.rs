//! Where each entity that moves is shown in a frame.

use super::track::Track;
use dotbsp_world::replicate::{EntityState, Position, Replica};
use dotbsp_world::{EntityId, Pose};
use std::collections::{BTreeMap, BTreeSet};

/// What is to be shown in a frame. The ticks may lie between two.
pub struct Moment {
    pub seconds: f64,
    /// The tick for what follows a trajectory.
    pub movers: f64,
    /// The tick for what is placed anew in each tick, such as other players.
    pub others: f64,
    /// The player at this machine, and where their body is shown.
    pub own: Option<(EntityId, Pose)>,
}

#[derive(Default)]
pub struct Motion {
    /// Those that may move before the next record.
    moving: BTreeSet<EntityId>,
    tracks: BTreeMap<EntityId, Track>,
}

impl Motion {
    /// For each entity that a packet of this tick has changed.
    pub fn note(&mut self, id: EntityId, state: &EntityState, tick: f64) {
        self.moving.insert(id);
        if let Position::Still(pose) = state.position
            && state.parent.is_none()
        {
            self.tracks.entry(id).or_default().add(tick, pose);
        } else {
            self.tracks.remove(&id);
        }
    }

    pub fn forget(&mut self, id: EntityId) {
        self.moving.remove(&id);
        self.tracks.remove(&id);
    }

    /// Those that may have moved since the last call.
    pub fn poses(&mut self, replica: &Replica, moment: &Moment) -> Vec<(EntityId, Pose)> {
        let mut moving = std::mem::take(&mut self.moving);
        moving.extend(moment.own.map(|(id, _)| id));
        let pose = |&id: &EntityId| Some((id, self.pose(id, replica, moment)?));
        let poses = moving.iter().filter_map(pose).collect();
        moving.retain(|&id| self.is_under_way(id, replica, moment));
        self.moving = moving;
        poses
    }

    /// A child goes with its oldest ancestor, wherever that is shown.
    fn pose(&self, id: EntityId, replica: &Replica, moment: &Moment) -> Option<Pose> {
        let pose = replica.pose(id, moment.movers)?;
        let ancestors = std::iter::successors(Some(id), |id| replica.things().get(id)?.parent);
        let root = ancestors.take(replica.things().len()).last()?;
        let shown = match moment.own {
            Some((own, pose)) if own == root => Some(pose),
            _ => self.on_track(root, moment),
        };
        let Some(shown) = shown else {
            return Some(pose);
        };
        Some(shown.place(&pose.relative_to(&replica.pose(root, moment.movers)?)))
    }

    fn is_under_way(&self, id: EntityId, replica: &Replica, moment: &Moment) -> bool {
        let state = replica.things().get(&id);
        state.is_some_and(|it| it.parent.is_some() || matches!(it.position, Position::Moving(_)))
            || self.on_track(id, moment).is_some()
    }

    fn on_track(&self, id: EntityId, moment: &Moment) -> Option<Pose> {
        self.tracks.get(&id)?.at(moment.others)
    }
}
