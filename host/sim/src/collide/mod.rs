//! Collision: boxes and lines swept against brushes, terrain and props.
//!
//! The arithmetic is in 64 bits, so that a body that slides along a plane stays off it.

mod clip;
mod nearby;
mod piece;
mod scenery;
mod shortlist;

pub use nearby::{Nearby, Sweep};
pub use piece::{Mask, Piece, SKIN};
pub(crate) use piece::{Shape, Solid};
pub(crate) use scenery::PICKUP;
pub use scenery::Scenery;
pub(crate) use shortlist::Shortlist;

use glam::DVec3;
use parry3d::partitioning::Bvh;

/// A box along the axes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Aabb {
    pub low: DVec3,
    pub high: DVec3,
}

impl Aabb {
    #[inline]
    pub fn point(point: DVec3) -> Self {
        Self {
            low: point,
            high: point,
        }
    }

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points
            .into_iter()
            .map(Self::point)
            .reduce(Self::join)
            .unwrap_or_default()
    }

    #[inline]
    pub fn centre(&self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    #[inline]
    pub fn half(&self) -> DVec3 {
        (self.high - self.low) / 2.0
    }

    #[must_use]
    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    #[must_use]
    #[inline]
    pub fn moved(self, by: DVec3) -> Self {
        Self {
            low: self.low + by,
            high: self.high + by,
        }
    }

    #[must_use]
    #[inline]
    pub fn grown(self, by: DVec3) -> Self {
        Self {
            low: self.low - by,
            high: self.high + by,
        }
    }

    /// All that it passes through on a move.
    #[must_use]
    #[inline]
    pub fn swept(self, by: DVec3) -> Self {
        self.join(self.moved(by))
    }

    /// The box around this one once it has been turned about the origin.
    #[must_use]
    pub fn turned(self, turn: &glam::DMat3) -> Self {
        Self::point(*turn * self.centre()).grown(turn.abs() * self.half())
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        // With no early exit: which side decides cannot be predicted, and a wrong guess costs more.
        let [below, above] = [self.low - other.high, other.low - self.high];
        below.max(above).max_element() <= 0.0
    }

    /// How far along a move from `start` a point enters the box, from 0 to 1.
    pub fn entered(&self, start: DVec3, by: DVec3) -> Option<f64> {
        // A part of 0 would make a NaN of a start that lies on a side.
        let by = by.map(|part| if part == 0.0 { 1e-30 } else { part });
        let at_low = (self.low - start) / by;
        let at_high = (self.high - start) / by;
        let enter = at_low.min(at_high).max_element().max(0.0);
        let leave = at_low.max(at_high).min_element().min(1.0);
        (enter <= leave).then_some(enter)
    }

    pub fn to_tree(self) -> parry3d::bounding_volume::Aabb {
        // Wide enough to cover the rounding to 32 bits.
        let [low, high] = self.grown(DVec3::ONE).into();
        parry3d::bounding_volume::Aabb::new(low, high)
    }
}

impl From<[glam::Vec3; 2]> for Aabb {
    fn from([low, high]: [glam::Vec3; 2]) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }
}

impl From<Aabb> for [glam::Vec3; 2] {
    fn from(aabb: Aabb) -> Self {
        [aabb.low.as_vec3(), aabb.high.as_vec3()]
    }
}

/// Where a query looks.
#[derive(Clone, Copy)]
pub(crate) enum Region {
    Box(Aabb),
    /// A start and a move.
    Line(DVec3, DVec3),
}

impl Region {
    #[inline]
    pub fn touches(&self, other: &Aabb) -> bool {
        match *self {
            Self::Box(aabb) => aabb.touches(other),
            Self::Line(start, by) => other.grown(DVec3::ONE).entered(start, by).is_some(),
        }
    }

    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Box(aabb) => aabb,
            Self::Line(start, by) => Aabb::point(start).swept(by),
        }
    }

    /// The leaves that it touches, in rising order, so that the shape of the tree cannot change a result.
    pub fn leaves(&self, tree: &Bvh) -> Vec<u32> {
        let mut found = Vec::with_capacity(32);
        match self {
            Self::Box(aabb) => found.extend(tree.intersect_aabb(&aabb.to_tree())),
            Self::Line(..) => {
                found.extend(tree.leaves(|node| self.touches(&[node.mins(), node.maxs()].into())))
            }
        }
        found.sort_unstable();
        found
    }
}

/// The rotation of a pose, or `None` if it is not turned.
pub(crate) fn turn_of(pose: &dotbsp_plugin::component::Pose) -> Option<glam::DMat3> {
    pose.is_turned().then(|| {
        glam::DMat3::from_quat(glam::DQuat::from_array(pose.rotation().map(f64::from)).normalize())
    })
}
