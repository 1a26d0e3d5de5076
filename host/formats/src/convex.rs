//! Convex solids and polygons from planes: the shape of a brush.

use glam::DVec3;

/// Far larger than any map, so a side is bounded only by the other sides.
const REACH: f64 = 1_048_576.0;
/// Nearer than this to a plane is on it.
const ON_PLANE: f64 = 1e-4;
/// Corners nearer than this are one corner.
const WELD: f64 = 0.01;

/// The points with `normal · p <= distance`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HalfSpace {
    pub normal: DVec3,
    pub distance: f64,
}

impl HalfSpace {
    pub fn through(normal: DVec3, point: DVec3) -> Self {
        let normal = normal.normalize_or_zero();
        let distance = normal.dot(point);
        Self { normal, distance }
    }

    /// The six sides of a box, in the order -X, +X, -Y, +Y, -Z, +Z.
    pub fn of_box(mins: DVec3, maxs: DVec3) -> Vec<Self> {
        let pair = |axis: DVec3| {
            [
                Self::through(DVec3::ZERO - axis, mins),
                Self::through(axis, maxs),
            ]
        };
        DVec3::AXES.into_iter().flat_map(pair).collect()
    }

    /// How far outside `point` lies; negative inside.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub fn flipped(&self) -> Self {
        Self {
            normal: DVec3::ZERO - self.normal,
            distance: 0.0 - self.distance,
        }
    }

    /// Cuts away the part of a convex polygon that lies outside.
    pub fn clip(&self, polygon: &mut Vec<DVec3>) {
        clip_by(
            polygon,
            |&point| self.height(point),
            |a, b, t| a.lerp(*b, t),
        );
    }
}

/// Cuts a convex polygon down to where `height` is not positive.
pub fn clip_by<T: Copy>(
    polygon: &mut Vec<T>,
    height: impl Fn(&T) -> f64,
    mix: impl Fn(&T, &T, f64) -> T,
) {
    if polygon.iter().all(|corner| height(corner) <= ON_PLANE) {
        return;
    }
    // The new corners are pushed after the old ones, which are removed at the end. That way one
    // allocation serves many cuts.
    let count = polygon.len();
    let mut from = height(&polygon[0]);
    for at in 0..count {
        let here = polygon[at];
        let next = polygon[if at + 1 < count { at + 1 } else { 0 }];
        let to = height(&next);
        if from <= ON_PLANE {
            polygon.push(here);
        }
        if (from < -ON_PLANE && to > ON_PLANE) || (to < -ON_PLANE && from > ON_PLANE) {
            polygon.push(mix(&here, &next, from / (from - to)));
        }
        from = to;
    }
    polygon.drain(..count);
    if polygon.len() < 3 {
        polygon.clear();
    }
}

/// A convex solid.
#[derive(Debug, Clone, Default)]
pub struct Convex {
    pub sides: Vec<Side>,
}

#[derive(Debug, Clone)]
pub struct Side {
    /// Which of the given planes it lies on.
    pub index: usize,
    pub plane: HalfSpace,
    /// Counter-clockwise, seen from outside.
    pub corners: Vec<DVec3>,
}

impl Side {
    pub fn area(&self) -> f64 {
        area(&self.corners)
    }
}

impl Convex {
    /// The solid inside all the planes. It has no sides if they leave nothing
    /// or do not close.
    pub fn new(planes: &[HalfSpace]) -> Self {
        let mut sides: Vec<Side> = Vec::with_capacity(planes.len());
        let mut corners = Vec::with_capacity(16);
        for (index, &plane) in planes.iter().enumerate() {
            let repeated = sides.iter().any(|side| side.plane == plane);
            if repeated || (plane.normal.length_squared() - 1.0).abs() > 0.1 {
                continue;
            }
            corners.clear();
            corners.extend(sheet(plane));
            for other in planes.iter().filter(|&&other| other != plane) {
                other.clip(&mut corners);
            }
            if !corners
                .iter()
                .all(|corner| corner.length_squared() < REACH * REACH / 4.0)
            {
                return Self::default();
            }
            if !corners.is_empty() {
                sides.push(Side {
                    index,
                    plane,
                    corners: corners.clone(),
                });
            }
        }
        if sides.len() < 4 {
            sides.clear();
        }
        Self { sides }
    }

    /// Each corner once.
    pub fn corners(&self) -> Vec<DVec3> {
        let mut corners: Vec<DVec3> = Vec::with_capacity(8);
        for &corner in self.sides.iter().flat_map(|side| &side.corners) {
            if !corners.iter().any(|known| known.abs_diff_eq(corner, WELD)) {
                corners.push(corner);
            }
        }
        corners
    }

    pub fn volume(&self) -> f64 {
        let Some(apex) = self.sides.first().map(|side| side.corners[0]) else {
            return 0.0;
        };
        let pyramid = |side: &Side| side.area() * -side.plane.height(apex) / 3.0;
        self.sides.iter().map(pyramid).sum::<f64>().max(0.0)
    }
}

/// The area of a flat polygon.
pub fn area(corners: &[DVec3]) -> f64 {
    let Some((&first, rest)) = corners.split_first() else {
        return 0.0;
    };
    let fan = rest
        .windows(2)
        .map(|edge| (edge[0] - first).cross(edge[1] - first));
    fan.sum::<DVec3>().length() / 2.0
}

/// A square on the plane that reaches past every map.
fn sheet(plane: HalfSpace) -> [DVec3; 4] {
    // A stored normal is of unit length only to 32-bit precision.
    let centre = plane.normal * plane.distance / plane.normal.length_squared();
    let across = plane.normal.any_orthogonal_vector().normalize() * REACH;
    let along = plane.normal.cross(across);
    [
        centre + across,
        centre + along,
        centre - across,
        centre - along,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube() -> Vec<HalfSpace> {
        HalfSpace::of_box(DVec3::ZERO, DVec3::splat(4.0))
    }

    #[test]
    fn a_cut_cube_has_half_the_volume() {
        let mut planes = cube();
        planes.push(HalfSpace::through(
            DVec3::new(1.0, 0.0, 1.0),
            DVec3::X * 4.0,
        ));
        let wedge = Convex::new(&planes);
        assert_eq!((wedge.sides.len(), wedge.corners().len()), (5, 6));
        assert!((wedge.volume() - 32.0).abs() < 1e-6);
    }

    #[test]
    fn a_repeated_plane_counts_once() {
        let solid = Convex::new(&[cube(), cube()].concat());
        assert!((solid.volume() - 64.0).abs() < 1e-6);
    }

    #[test]
    fn planes_that_do_not_close_give_nothing() {
        assert!(Convex::new(&cube()[..5]).sides.is_empty());
    }
}
