//! One convex thing in the world, and a box against it.
//!
//! A box against a hull is a point against the hull's planes, each moved out by the box.
//! That is exact only with bevel planes along the edges. A brush has the compiler's; for a
//! turned brush, a prop or a triangle they are worked out as they are needed.

use super::Aabb;
use super::clip::{Clip, SIDES};
use dotbsp_plugin::component::EntityId;
use glam::{DMat3, DVec3, Vec3};
use std::ops::ControlFlow;
use std::sync::OnceLock;

/// How far from a surface a sweep stops. As in the original, a sweep that ends nearer than this,
/// but short of the surface, has not hit it.
pub const SKIN: f64 = 1.0 / 32.0;

/// What a piece stops, and whether it can be climbed or swum in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mask(pub(crate) u8);

impl Mask {
    pub(crate) const NONE: Self = Self(0);
    pub const PLAYER: Self = Self(1);
    pub const SHOT: Self = Self(2);
    pub const LADDER: Self = Self(4);
    pub const LIQUID: Self = Self(8);
    pub const SLIME: Self = Self(16);
    /// It stops a rigid body.
    pub const THING: Self = Self(32);
    /// It can be seen through.
    pub(crate) const CLEAR: Self = Self(64);
    /// It stops everything, as terrain and solid props do.
    pub(crate) const WALL: Self = Self(Self::PLAYER.0 | Self::SHOT.0 | Self::THING.0);

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// With `other` added if the condition holds.
    #[must_use]
    pub(super) fn with_if(self, condition: bool, other: Self) -> Self {
        if condition {
            Self(self.0 | other.0)
        } else {
            self
        }
    }
}

/// A convex hull, in the space of whatever it belongs to.
#[derive(Debug)]
pub(crate) struct Solid {
    /// Each outward normal and its distance.
    pub planes: Vec<(DVec3, f64)>,
    pub points: Vec<Vec3>,
    pub bounds: Aabb,
    pub has_bevels: bool,
    /// The box that its first six planes make, if they lie along the axes as the compiler puts them.
    pub sides: Option<Aabb>,
    pub mask: Mask,
    pub grip: f32,
    /// Of a ladder that can be climbed on some sides only, the normals of those.
    pub climbable_sides: Vec<DVec3>,
    pub edges: OnceLock<Vec<DVec3>>,
}

pub(crate) type KeptPlanes = OnceLock<Vec<(DVec3, f64)>>;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape<'a> {
    Hull {
        solid: &'a Solid,
        offset: DVec3,
        turn: Option<DMat3>,
        /// For a prop that never moves: its planes in the world, once they have been needed.
        kept: Option<&'a KeptPlanes>,
    },
    Triangle([Vec3; 3]),
    /// Its bounds are all there is to it.
    Box,
}

#[derive(Debug, Clone, Copy)]
pub struct Piece<'a> {
    pub(crate) shape: Shape<'a>,
    pub bounds: Aabb,
    pub mask: Mask,
    /// Scales friction and acceleration on it, up to 1.
    pub grip: f32,
    /// `None` for the world and its static props.
    pub owner: Option<EntityId>,
    /// The velocity of its owner.
    pub velocity: Vec3,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Meeting {
    /// How far along the move, and the normal there.
    Hit(f64, DVec3),
    /// The box starts inside. The shortest way out has this length and direction.
    Inside(f64, DVec3),
}

impl Solid {
    pub fn placed(&self, offset: DVec3, turn: Option<DMat3>) -> Piece<'_> {
        let bounds = turn.map_or(self.bounds, |turn| {
            Aabb::around(self.points.iter().map(|point| turn * point.as_dvec3()))
        });
        Piece::new(
            Shape::Hull {
                solid: self,
                offset,
                turn,
                kept: None,
            },
            bounds.moved(offset),
            self.mask,
            self.grip,
        )
    }

    /// The directions in which two of its planes meet along an edge.
    fn edges(&self) -> &[DVec3] {
        self.edges.get_or_init(|| self.find_edges())
    }

    fn find_edges(&self) -> Vec<DVec3> {
        /// A hull with more edges than this is so round that its faces serve as bevels.
        const MOST_EDGES: usize = 16;
        const MOST_FACES: usize = 128;
        let faces: Vec<(DVec3, u128)> = self
            .planes
            .iter()
            .map(|&(normal, distance)| (normal, self.points_on(normal, distance)))
            .filter(|(_, points)| points.count_ones() >= 3)
            .take(MOST_FACES)
            .collect();
        let mut edges = Vec::<DVec3>::new();
        for (index, (normal, points)) in faces.iter().enumerate() {
            for (other_normal, other_points) in &faces[..index] {
                if (points & other_points).count_ones() >= 2
                    && let Some(edge) = normal.cross(*other_normal).try_normalize()
                    && edges.iter().all(|known| known.dot(edge).abs() < 1.0 - 1e-8)
                {
                    edges.push(edge);
                }
            }
        }
        if edges.len() > MOST_EDGES {
            edges.clear();
        }
        edges
    }

    /// Which of its first 128 points lie on a plane, as one bit each.
    fn points_on(&self, normal: DVec3, distance: f64) -> u128 {
        let mut set = 0;
        for (bit, point) in (0..u128::BITS).zip(&self.points) {
            if (normal.dot(point.as_dvec3()) - distance).abs() < 0.05 {
                set |= 1 << bit;
            }
        }
        set
    }
}

impl<'a> Piece<'a> {
    pub(crate) fn new(shape: Shape<'a>, bounds: Aabb, mask: Mask, grip: f32) -> Self {
        Self {
            shape,
            bounds,
            mask,
            grip,
            owner: None,
            velocity: Vec3::ZERO,
        }
    }

    /// A plain box that stops nothing.
    pub fn of_box(bounds: Aabb) -> Self {
        Self::new(Shape::Box, bounds, Mask::NONE, 1.0)
    }

    /// Where a box that is lowered on to this piece alone comes to rest, and the normal there.
    pub fn landing(&self, aabb: &Aabb) -> Option<(f64, DVec3)> {
        let top = self.bounds.high.z + 1.0;
        let depth = self.bounds.high.z - self.bounds.low.z + 2.0;
        let raised = aabb.moved(DVec3::Z * (top - aabb.low.z));
        match self.meet(&raised, DVec3::NEG_Z * depth)? {
            Meeting::Hit(share, normal) => Some((top - depth * share, normal)),
            Meeting::Inside(..) => None,
        }
    }

    /// For the crates of this workspace: its corners, in no order.
    #[doc(hidden)]
    pub fn corners(&self) -> Vec<DVec3> {
        match self.shape {
            Shape::Hull {
                solid,
                offset,
                turn,
                ..
            } => {
                let turn = turn.unwrap_or(DMat3::IDENTITY);
                let points = solid.points.iter();
                points
                    .map(|point| turn * point.as_dvec3() + offset)
                    .collect()
            }
            Shape::Triangle(corners) => corners.map(DVec3::from).to_vec(),
            Shape::Box => {
                let [low, high] = self.bounds.into();
                let corners = dotbsp_manifest::space::Bounds(low, high).corners();
                corners.map(DVec3::from).to_vec()
            }
        }
    }

    /// For the crates of this workspace: each outward normal and its distance, bevels included.
    #[doc(hidden)]
    pub fn planes(&self) -> Vec<(DVec3, f64)> {
        let mut planes = Vec::new();
        let _ = self.each_plane(|normal, distance| {
            planes.push((normal, distance));
            ControlFlow::Continue(())
        });
        planes
    }

    /// For the crates of this workspace: it is one triangle of terrain.
    #[doc(hidden)]
    pub fn is_terrain(&self) -> bool {
        matches!(self.shape, Shape::Triangle(_))
    }

    /// For the crates of this workspace: whether a ladder's side with this normal can be climbed.
    #[doc(hidden)]
    pub fn is_climbable_from(&self, normal: DVec3) -> bool {
        let Shape::Hull { solid, turn, .. } = self.shape else {
            return true;
        };
        let normal = turn.map_or(normal, |turn| turn.transpose() * normal);
        let sides = &solid.climbable_sides;
        sides.is_empty() || sides.iter().any(|side| side.dot(normal) > 0.999)
    }

    pub fn overlaps(&self, aabb: &Aabb) -> bool {
        self.bounds.touches(aabb) && self.meet(aabb, DVec3::ZERO).is_some()
    }

    /// Whether a box that begins outside goes into it on a move. Passing close by is not enough.
    pub fn is_crossed(&self, aabb: &Aabb, by: DVec3) -> bool {
        let slimmer = aabb.grown(DVec3::splat(-2.0 * SKIN));
        matches!(self.meet(&slimmer, by), Some(Meeting::Hit(..))) && !self.overlaps(aabb)
    }

    #[inline]
    pub(crate) fn meet(&self, aabb: &Aabb, by: DVec3) -> Option<Meeting> {
        // Most pieces are brushes that are not turned, and their planes need no work.
        if let Shape::Hull {
            solid,
            offset,
            turn: None,
            ..
        } = self.shape
            && solid.has_bevels
            && let Some(sides) = solid.sides
        {
            let mut clip = Clip::new(aabb, by);
            clip.against_sides(&sides.moved(offset)).continue_value()?;
            for &(normal, distance) in &solid.planes[SIDES.len()..] {
                clip.against(normal, distance + normal.dot(offset))
                    .continue_value()?;
            }
            return clip.meeting();
        }
        self.meet_with_bevels(aabb, by)
    }

    #[inline(never)]
    fn meet_with_bevels(&self, aabb: &Aabb, by: DVec3) -> Option<Meeting> {
        let mut clip = Clip::new(aabb, by);
        if let Shape::Hull {
            kept: Some(kept), ..
        } = self.shape
        {
            for &(normal, distance) in kept.get_or_init(|| self.planes()) {
                clip.against(normal, distance).continue_value()?;
            }
        } else {
            self.each_plane(|normal, distance| clip.against(normal, distance))
                .continue_value()?;
        }
        clip.meeting()
    }

    /// Visits each outward normal and its distance, bevels included.
    fn each_plane(&self, mut visit: impl FnMut(DVec3, f64) -> ControlFlow<()>) -> ControlFlow<()> {
        match self.shape {
            Shape::Hull {
                solid,
                offset,
                turn,
                ..
            } => {
                let turned = |direction: DVec3| turn.map_or(direction, |turn| turn * direction);
                for &(normal, distance) in &solid.planes {
                    let normal = turned(normal);
                    visit(normal, distance + normal.dot(offset))?;
                }
                if solid.has_bevels && turn.is_none() {
                    return ControlFlow::Continue(());
                }
                let reach = |normal: DVec3| {
                    let own = turn.map_or(normal, |turn| turn.transpose() * normal);
                    span(&solid.points, own).map(|end| end + normal.dot(offset))
                };
                self.each_bevel(solid.edges().iter().map(|&edge| turned(edge)), reach, visit)
            }
            Shape::Triangle(corners) => {
                let [a, b, c] = corners.map(DVec3::from);
                let normal = (b - a).cross(c - a).normalize_or(DVec3::Z);
                visit(normal, normal.dot(a))?;
                visit(-normal, -normal.dot(a))?;
                self.each_bevel(
                    [b - a, c - b, a - c].into_iter(),
                    |normal| span(&corners, normal),
                    visit,
                )
            }
            Shape::Box => self.each_bevel(std::iter::empty(), |_| [0.0; 2], visit),
        }
    }

    /// `reach` gives the least and the most that the shape measures along a direction.
    fn each_bevel(
        &self,
        edges: impl Iterator<Item = DVec3>,
        reach: impl Fn(DVec3) -> [f64; 2],
        mut visit: impl FnMut(DVec3, f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for axis in DVec3::AXES {
            visit(axis, axis.dot(self.bounds.high))?;
            visit(-axis, -axis.dot(self.bounds.low))?;
        }
        for edge in edges {
            for axis in DVec3::AXES {
                let across = edge.cross(axis);
                // A plane along an axis has been visited already.
                let parts = across.abs().cmpgt(DVec3::splat(1e-6));
                if parts.bitmask().count_ones() <= 1 {
                    continue;
                }
                let normal = across.normalize();
                let [least, most] = reach(normal);
                visit(normal, most)?;
                visit(-normal, -least)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// The least and the most that the points measure along a direction.
fn span(points: &[Vec3], along: DVec3) -> [f64; 2] {
    let measures = points.iter().map(|point| along.dot(point.as_dvec3()));
    measures.fold([f64::MAX, f64::MIN], |[least, most], measure| {
        [least.min(measure), most.max(measure)]
    })
}
