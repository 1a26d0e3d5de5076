//! The move of a box, clipped against the planes of one convex piece.

use super::piece::Meeting;
use super::{Aabb, SKIN};
use glam::DVec3;
use std::ops::ControlFlow;

/// A box that is flush with a surface is not inside it.
const FLUSH: f64 = 1e-4;
/// A move that comes no nearer to a plane than this runs along it.
const PARALLEL: f64 = 1e-9;

pub(super) struct Clip {
    centre: DVec3,
    half: DVec3,
    by: DVec3,
    last_entry: Option<(f64, DVec3)>,
    first_exit: f64,
    shallowest: (f64, DVec3),
}

impl Clip {
    #[inline]
    pub fn new(aabb: &Aabb, by: DVec3) -> Self {
        Self {
            centre: aabb.centre(),
            half: aabb.half(),
            by,
            last_entry: None,
            first_exit: 1.0,
            shallowest: (f64::MAX, DVec3::Z),
        }
    }

    /// Breaks off if the box stays in front of this plane, and so misses the piece.
    #[inline]
    pub fn against(&mut self, normal: DVec3, distance: f64) -> ControlFlow<()> {
        // How far the box is in front of the plane, and how much nearer the move brings it.
        let gap = normal.dot(self.centre) - distance - normal.abs().dot(self.half);
        let closing = -normal.dot(self.by);
        if gap > -FLUSH {
            if closing < gap || closing <= PARALLEL {
                return ControlFlow::Break(());
            }
            let share = (gap - SKIN) / closing;
            if self.last_entry.is_none_or(|(latest, _)| share > latest) {
                self.last_entry = Some((share, normal));
            }
        } else {
            if closing < gap {
                self.first_exit = self.first_exit.min(gap / closing);
            }
            if -gap < self.shallowest.0 {
                self.shallowest = (-gap, normal);
            }
        }
        ControlFlow::Continue(())
    }

    /// It hits if it has entered the last plane before it leaves the first.
    #[inline]
    pub fn meeting(&self) -> Option<Meeting> {
        match self.last_entry {
            Some((share, normal)) if share < self.first_exit => {
                Some(Meeting::Hit(share.max(0.0), normal))
            }
            Some(_) => None,
            None => Some(Meeting::Inside(self.shallowest.0, self.shallowest.1)),
        }
    }
}
