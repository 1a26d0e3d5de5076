//! Tries single steps, by sweeping a hull among the solids around one place.

use super::steps::{LONGEST_LEAP, STRIDE, Step, Walker};
use crate::collide::{Aabb, Mask, Nearby, Piece};
use crate::space;
use dotbsp_plugin::component::{Gait, Ladder};
use glam::{DVec2, DVec3};

/// How far to the side a step is tried again, for an opening that lies between two lines of the grid.
const SIDESTEPS: [f64; 4] = [4.0, -4.0, 7.5, -7.5];
/// The least upward part of the normal of a floor.
const FLOOR: f64 = 0.7;
/// In units of walking.
const JUMP_COST: f32 = 64.0;
const OBSTACLE_COST: f32 = 48.0;

/// The solids around one place. With `passes`, those that yield are not counted.
pub(super) struct Terrain<'a> {
    pub walker: &'a Walker<'a>,
    pub near: &'a Nearby<'a>,
    pub passes: bool,
}

impl Terrain<'_> {
    fn stops(&self, piece: &Piece) -> bool {
        let is_passed = self.passes && piece.owner.is_some_and(|it| self.walker.yields(it));
        piece.mask.meets(Mask::PLAYER) && !is_passed
    }

    /// How much of a move a hull can make. `None` if it starts inside a solid.
    fn share(&self, hull: &Aabb, from: DVec3, by: DVec3) -> Option<f64> {
        let sweep = self
            .near
            .sweep_among(&hull.moved(from), by, |piece| self.stops(piece));
        (!sweep.is_stuck).then_some(sweep.share)
    }

    pub fn stride_or_sidestep(&self, from: DVec3, to: DVec2, way: DVec2) -> Option<Step> {
        if let Some(step) = self.stride(from, to) {
            return Some(step);
        }
        if way.length_squared() > 1.0 {
            return None;
        }
        let side = way.perp();
        let own = (from.truncate() - to).dot(side);
        let offsets = [own].into_iter().filter(|&own| own != 0.0).chain(SIDESTEPS);
        offsets.into_iter().find_map(|offset| {
            let by = (side * (offset - own)).extend(0.0);
            if self.share(&self.walker.crouched, from, by)? < 1.0 {
                return None;
            }
            self.stride(from + by, to + side * offset)
        })
    }

    /// To the next cell, by the easiest gait that gets there.
    fn stride(&self, from: DVec3, to: DVec2) -> Option<Step> {
        let walker = self.walker;
        let ways = [
            (Gait::Walk, &walker.standing, walker.step_height),
            (Gait::Walk, &walker.standing, 0.0),
            (Gait::Crouch, &walker.crouched, 0.0),
            (Gait::Crouch, &walker.crouched, walker.step_height),
            (Gait::Jump, &walker.crouched, walker.jump_height),
        ];
        ways.into_iter().find_map(|(gait, hull, rise)| {
            let above = self.cross(from, to, hull, rise)?;
            self.land(from, above, hull, gait)
        })
    }

    /// Over a gap, to the first floor beyond it that is about as high.
    pub fn leap(&self, from: DVec3, centre: DVec2, way: DVec2) -> Option<Step> {
        let Walker {
            crouched,
            jump_height,
            step_height,
            ..
        } = self.walker;
        if self.share(crouched, from, DVec3::NEG_Z)? == 1.0 {
            return None;
        }
        let longest = (f64::from(LONGEST_LEAP) / way.length()) as u32;
        for cells in 2..=longest {
            let to = centre + way * STRIDE * f64::from(cells);
            let above = self.cross(from, to, crouched, jump_height / 2.0)?;
            let step = self.land(from, above, crouched, Gait::Jump);
            let is_level = |step: &Step| f64::from(step.place.z) >= from.z - step_height;
            if step.as_ref().is_some_and(is_level) {
                return step;
            }
        }
        None
    }

    /// Up by as much of `rise` as there is room for, and then across. Returns where that ends.
    fn cross(&self, from: DVec3, to: DVec2, hull: &Aabb, rise: f64) -> Option<DVec3> {
        let raised = from + DVec3::Z * rise * self.share(hull, from, DVec3::Z * rise)?;
        let above = to.extend(raised.z);
        (self.share(hull, raised, above - raised)? == 1.0).then_some(above)
    }

    /// Lets a hull down on to a floor, a ladder or water.
    pub fn land(&self, from: DVec3, above: DVec3, hull: &Aabb, gait: Gait) -> Option<Step> {
        let depth = above.z - from.z + self.walker.safe_drop;
        let fall = DVec3::NEG_Z * depth;
        let start = hull.moved(above);
        let sweep = self.near.sweep_among(&start, fall, |it| self.stops(it));
        if sweep.is_stuck {
            return None;
        }
        let floor = above + fall * sweep.share;
        let is_a_drop = floor.z < from.z - self.walker.step_height;
        if is_a_drop && self.is_at_ladder(above.with_z(from.z - STRIDE)) {
            return Some(self.step(from, above.with_z(from.z - STRIDE), Gait::Climb));
        }
        if let Some(afloat) = self.afloat(above.with_z(from.z.min(above.z)), floor.z) {
            return Some(self.step(from, afloat, Gait::Swim));
        }
        let avoid = self.walker.avoid;
        let is_avoided = sweep.piece?.owner.is_some_and(|it| avoid.contains(&it));
        (sweep.normal.z >= FLOOR && !is_avoided).then(|| self.step(from, floor, gait))
    }

    /// Up and down a ladder or in water.
    pub fn vertical_steps(&self, from: DVec3) -> Vec<Step> {
        let mut steps = Vec::new();
        for by in [DVec3::Z * STRIDE, DVec3::NEG_Z * STRIDE] {
            let to = from + by * self.share(&self.walker.crouched, from, by).unwrap_or(0.0);
            if self.is_at_ladder(from) && self.is_at_ladder(to - DVec3::Z * STRIDE / 2.0) {
                steps.push(self.step(from, to, Gait::Climb));
            } else if self
                .afloat(from, to.z - 1.0)
                .is_some_and(|it| it.z >= to.z.min(from.z))
                && self.afloat(to, to.z - 1.0) == Some(to)
            {
                steps.push(self.step(from, to, Gait::Swim));
            }
        }
        for (_, ladder) in space::ladders(self.walker.sim) {
            if let Ladder::Line(ends) = *ladder {
                let [one, other] = ends.map(DVec3::from);
                for (near, far) in [(one, other), (other, one)] {
                    if near.distance(from) <= 2.0 * STRIDE {
                        steps.push(self.step(from, far, Gait::Climb));
                    }
                }
            }
        }
        steps
    }

    fn is_at_ladder(&self, place: DVec3) -> bool {
        let reach = DVec3::new(STRIDE, STRIDE, 0.0);
        let hands = self.walker.crouched.moved(place).grown(reach);
        self.near.overlap(&hands, Mask::LADDER).is_some()
    }

    /// The highest place, from `top` down to the height `lowest`, at which a body is in water to its waist.
    fn afloat(&self, top: DVec3, lowest: f64) -> Option<DVec3> {
        let waist = self.walker.standing.centre().z;
        let liquids = self.near.pieces.iter();
        let liquids = liquids.filter(|piece| piece.mask.meets(Mask::LIQUID));
        let places = liquids.filter_map(|piece| {
            let place = top.with_z(top.z.min(piece.bounds.high.z - waist - 1.0));
            let is_inside = piece.overlaps(&Aabb::point(place + DVec3::Z * waist));
            (is_inside && place.z > lowest).then_some(place)
        });
        places.max_by(|a, b| a.z.total_cmp(&b.z))
    }

    fn step(&self, from: DVec3, to: DVec3, gait: Gait) -> Step {
        // Rounded up, so that the ways to one floor all end at one place.
        let place = to.with_z((to.z * 4.0).ceil() / 4.0);
        let mut obstacle = None;
        if self.passes {
            let way = self.walker.standing.moved(from).swept(place - from);
            let in_the_way = |piece: &&Piece| {
                piece.mask.meets(Mask::PLAYER) && !self.stops(piece) && piece.overlaps(&way)
            };
            obstacle = self.near.pieces.iter().find(in_the_way);
        }
        let length = from.distance(place) as f32;
        let cost = match gait {
            Gait::Walk => length,
            Gait::Jump => length + JUMP_COST,
            _ => length * 2.0,
        };
        Step {
            place: place.as_vec3(),
            gait,
            obstacle: obstacle.and_then(|piece| piece.owner),
            cost: cost + obstacle.map_or(0.0, |_| OBSTACLE_COST),
        }
    }
}
