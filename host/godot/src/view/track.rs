//! Where an entity that is placed anew in each tick has lately been, so that it can be shown between two ticks.

use crate::own::LONGEST_GLIDE;
use dotbsp_world::Pose;
use glam::Quat;
use std::collections::VecDeque;

const MOST_POSES: usize = 32;

/// Oldest first, each with its tick.
#[derive(Default)]
pub struct Track(VecDeque<(f64, Pose)>);

impl Track {
    pub fn add(&mut self, tick: f64, pose: Pose) {
        match self.0.back().copied() {
            Some((_, last)) if last == pose => return,
            Some((at, last)) if at < tick && last.origin.distance(pose.origin) <= LONGEST_GLIDE => {
                // No record comes while it rests, so it rested until the tick before.
                if at < tick - 1.0 {
                    self.0.push_back((tick - 1.0, last));
                }
            }
            _ => self.0.clear(),
        }
        self.0.push_back((tick, pose));
        self.0.drain(..self.0.len().saturating_sub(MOST_POSES));
    }

    /// `None` from its last pose on.
    pub fn at(&self, tick: f64) -> Option<Pose> {
        let next = self.0.iter().position(|&(at, _)| at > tick)?;
        let (end, after) = self.0[next];
        let (start, before) = self.0[next.saturating_sub(1)];
        if next == 0 {
            return Some(after);
        }
        let share = ((tick - start) / (end - start)) as f32;
        let [from, to] = [before, after].map(|pose| Quat::from_array(pose.rotation()));
        let origin = before.origin.lerp(after.origin, share);
        Some(Pose::turned(origin, from.slerp(to, share).into()))
    }
}
