//! What there is to see from a place that might call for a stunt.

use super::Nav;
use super::outline::Outline;
use super::places::{Place, PlaceId};
use crate::pilot::Footing;
use dotbsp_sim::collide::{Aabb, Mask};
use dotbsp_sim::movement::{WALKABLE, hull};
use glam::{DVec2, DVec3, Vec3};

impl Nav<'_> {
    /// The places that have not been reached and that a skilful leap might reach: those nearly
    /// in range, with a free way there that may bend round a corner.
    pub(super) fn temptations(
        &mut self,
        id: PlaceId,
        is_reached: impl Fn(PlaceId) -> bool,
    ) -> Vec<PlaceId> {
        /// How far out of its line a leap may bend.
        const BENDS: [f64; 5] = [0.0, 40.0, -40.0, 90.0, -90.0];
        const LONGEST_TURN_BACK: f64 = 160.0;
        /// The speed that skill adds to a takeoff. Ranges are worked out as if a push gave it.
        const SKILL: f32 = 80.0;
        let from = Place {
            push: Vec3::X * SKILL,
            ..self.place(id).clone()
        };
        let mut found = Vec::from_iter(self.nearest_of_each_cell(&from, &is_reached));
        let middle = DVec3::Z * self.physics.profile.crouched_height;
        let ends = found.iter().map(|&id| self.place(id).at);
        let near = self
            .survey
            .around(Aabb::around(ends.chain([from.at])).grown(DVec3::splat(100.0)));
        self.effort += (found.len() * near.fixed.pieces.len()) as u64 / 40;
        let slim = Aabb::default().grown(DVec3::new(12.0, 12.0, 4.0));
        let is_clear = |a: DVec3, b: DVec3| {
            near.fixed
                .sweep(&slim.moved(a), b - a, Mask::PLAYER)
                .piece
                .is_none()
        };
        found.retain(|&id| {
            let [start, end] = [from.at, self.place(id).at].map(|feet| feet + middle);
            let aside = (end - start)
                .truncate()
                .normalize_or(DVec2::X)
                .perp()
                .extend(0.0);
            let top = start.midpoint(end).with_z(start.z.max(end.z));
            let is_open = |way: &[DVec3]| way.windows(2).all(|leg| is_clear(leg[0], leg[1]));
            let bends_once = |bend: f64| is_open(&[start, top + aside * bend, end]);
            // Round the end of a wall, to its other side.
            let turns_back = |bend: f64| {
                let [out, back] = [start, end].map(|point| point.with_z(top.z) + aside * bend);
                start.distance(end) < LONGEST_TURN_BACK && is_open(&[start, out, back, end])
            };
            self.place(id).gate.is_none()
                && BENDS
                    .into_iter()
                    .any(|bend| bends_once(bend) || turns_back(bend))
        });
        found
    }

    /// Whether there is more around a place than floor and walls: a drop, a ladder, water, or an entity that acts.
    pub(super) fn has_an_outlook(&mut self, id: PlaceId) -> bool {
        const REACH: f64 = 96.0;
        const LEAST_DROP: f64 = 40.0;
        let place = self.place(id);
        let profile = &self.physics.profile;
        let body = hull(profile, true).moved(place.at);
        let around = body.grown(DVec3::new(REACH, REACH, 1.0));
        if place.footing != Footing::Ground || !self.survey.around(around).features.is_empty() {
            return true;
        }
        let near = self
            .survey
            .around(around.grown(DVec3::Z * LEAST_DROP))
            .fixed;
        let lifted = body.moved(DVec3::Z * profile.step);
        let down = DVec3::NEG_Z * (profile.step + LEAST_DROP);
        let has_drop = [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y]
            .into_iter()
            .any(|way| {
                let share = near.sweep(&lifted, way * REACH, Mask::PLAYER).share;
                let floor = near.sweep(&lifted.moved(way * REACH * share), down, Mask::PLAYER);
                !floor.is_stuck && floor.normal.z < WALKABLE
            });
        self.effort += 4 + near.pieces.len() as u64 / 2;
        has_drop
            || near
                .pieces
                .iter()
                .any(|piece| piece.mask.meets(Mask::LADDER))
    }

    /// The corners by which a leap gets round the first wall in its line, on one side and `clearance` away from it.
    pub(super) fn corners_to_round(
        &self,
        from: DVec3,
        aim: DVec3,
        is_to_left: bool,
        clearance: f64,
    ) -> [Option<DVec2>; 2] {
        let profile = &self.physics.profile;
        let line = (aim - from).with_z(0.0);
        let body = hull(profile, true).moved(from.with_z(from.z.max(aim.z) + profile.step));
        let near = self.survey.around(body.swept(line));
        let Some(wall) = near.fixed.sweep(&body, line, Mask::PLAYER).piece else {
            return [None; 2];
        };
        let onward = line.truncate().normalize_or(DVec2::X);
        let aside = if is_to_left {
            onward.perp()
        } else {
            -onward.perp()
        };
        let mut corners = Outline::of_all(wall, profile.width / 2.0 + clearance).corners;
        corners.retain(|&corner| (corner - from.truncate()).dot(aside) > 0.0);
        corners.sort_by(|a, b| a.dot(onward).total_cmp(&b.dot(onward)));
        match corners[..] {
            [] => [None; 2],
            [only] => [Some(only), None],
            [first, .., last] => [Some(first), Some(last)],
        }
    }
}
