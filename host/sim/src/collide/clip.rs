//! The move of a box, clipped against the planes of one convex piece.

use super::piece::Meeting;
use super::{Aabb, SKIN};
use glam::DVec3;
use std::ops::ControlFlow;

/// A box that is flush with a surface is not inside it.
const FLUSH: f64 = 1e-4;
/// A move that comes no nearer to a plane than this runs along it.
const PARALLEL: f64 = 1e-9;

/// The normals of the first six planes of a compiled brush.
pub(super) const SIDES: [DVec3; 6] = [
    DVec3::NEG_X,
    DVec3::X,
    DVec3::NEG_Y,
    DVec3::Y,
    DVec3::NEG_Z,
    DVec3::Z,
];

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
        let gap = normal.dot(self.centre) - distance - normal.abs().dot(self.half);
        self.against_gap(normal, gap, -normal.dot(self.by))
    }

    /// As [`against`](Self::against) for each of [`SIDES`] in turn, with a fraction of the arithmetic.
    #[inline(always)]
    pub fn against_sides(&mut self, sides: &Aabb) -> ControlFlow<()> {
        let below = sides.low - self.centre - self.half;
        let above = self.centre - sides.high - self.half;
        self.against_gap(DVec3::NEG_X, below.x, self.by.x)?;
        self.against_gap(DVec3::X, above.x, -self.by.x)?;
        self.against_gap(DVec3::NEG_Y, below.y, self.by.y)?;
        self.against_gap(DVec3::Y, above.y, -self.by.y)?;
        self.against_gap(DVec3::NEG_Z, below.z, self.by.z)?;
        self.against_gap(DVec3::Z, above.z, -self.by.z)
    }

    /// `gap` is how far the box is in front of the plane, and `closing` how much nearer the move brings it.
    #[inline(always)]
    fn against_gap(&mut self, normal: DVec3, gap: f64, closing: f64) -> ControlFlow<()> {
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
