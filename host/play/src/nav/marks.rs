//! Marks: what a leap from a place might reach, judged by distance and by sight alone.

use super::features::Effect;
use super::outline::Outline;
use super::places::{Around, Place, PlaceId};
use super::survey::FeatureId;
use super::tried::Approach;
use super::{Nav, Quest};
use crate::pilot::{Footing, jump_range};
use dotbsp_sim::collide::{Aabb, Mask};
use dotbsp_sim::movement::{WALKABLE, hull};
use glam::{DVec2, DVec3, Vec3};
use std::collections::BTreeMap;

/// No plain leap is longer.
const FARTHEST: f64 = 420.0;
/// How far and how high a swimmer may get out of the water.
const OUT_OF_WATER: f64 = 100.0;
/// Of the places in a cell of this width, a leap aims only at the nearest.
pub(super) const CELL: f64 = 64.0;
/// In run speeds: what a good run-up gives, and what hopping from block to block does.
const RUN_UP_PACE: f64 = 1.08;
const HOPPING_PACE: f64 = 1.3;

/// What a leap is aimed at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    Place(PlaceId),
    Teleport(FeatureId),
    /// One of the goal's boxes.
    Goal(u32),
}

impl Nav<'_> {
    /// Whether a body cannot simply walk on in every direction.
    pub(super) fn is_at_an_edge(&self, id: PlaceId) -> bool {
        let place = self.place(id);
        let steps = place.steps.clone().unwrap_or_default();
        let open =
            steps.filter(|&step| self.link(step).gate == place.gate && self.link(step).doubts == 0);
        let is_by_a_bank = place.footing == Footing::Water && place.spacing < 64.0;
        place.is_on_rim || is_by_a_bank || open.count() < 8
    }

    /// What may be in reach from a place and has not been tried, each with its distance.
    pub(super) fn marks_from(
        &mut self,
        id: PlaceId,
        quest: &Quest,
        is_reached: impl Fn(PlaceId) -> bool,
    ) -> Vec<(Mark, f64)> {
        let from = self.place(id).clone();
        let mut marks = Vec::new();
        for (index, _) in (0..).zip(&quest.target.bounds) {
            marks.push(Mark::Goal(index));
        }
        if self.is_at_an_edge(id) {
            marks.extend(
                self.nearest_of_each_cell(&from, &is_reached)
                    .map(Mark::Place),
            );
            let around = Aabb::point(from.at)
                .grown(DVec3::splat(FARTHEST))
                .swept(DVec3::NEG_Z * 1e5);
            for feature in self.survey.features_in(around) {
                let is_teleport =
                    matches!(self.survey.feature(feature).effect, Effect::Teleport { .. });
                let leads_back = self
                    .exits
                    .get(&feature)
                    .is_some_and(|&exit| is_reached(exit));
                if is_teleport
                    && (!leads_back || quest.target.has_entity(self.survey.feature(feature).entity))
                {
                    marks.push(Mark::Teleport(feature));
                }
            }
        }
        let mut in_reach = Vec::new();
        for mark in marks {
            let aim = self.aim_at(&from, mark, quest);
            if self.is_worth_trying(&from, mark, aim, quest) {
                in_reach.push((mark, (aim - from.at).truncate().length()));
            }
        }
        in_reach
    }

    fn nearest_of_each_cell<F: Fn(PlaceId) -> bool>(
        &mut self,
        from: &Place,
        is_reached: &F,
    ) -> impl Iterator<Item = PlaceId> + use<F> {
        let radius = if from.footing == Footing::Water {
            OUT_OF_WATER
        } else {
            FARTHEST
        };
        // Only from a rim or a ladder is there a long way down.
        let is_at_a_drop = from.is_on_rim || from.spacing > 32.0 || from.footing != Footing::Ground;
        let deepest = if is_at_a_drop { f64::INFINITY } else { 300.0 };
        let fatal_fall = self.physics.fatal_speed().powi(2) / (2.0 * self.gravity());
        let around = Around {
            middle: from.at,
            radius,
            above: OUT_OF_WATER.max(self.physics.profile.jump_speed.powi(2) / self.gravity()),
            below: deepest.min(fatal_fall),
            below_if_wet: deepest,
        };
        let near = self.places_in_but(around, is_reached);
        self.effort += 4 + near.len() as u64 / 30;
        let mut nearest = BTreeMap::<[i32; 3], (f64, PlaceId)>::new();
        for id in near {
            let place = self.place(id);
            let is_fatal = place.at.z < from.at.z - fatal_fall && !place.is_wet;
            if is_fatal || place.is_walled_in || self.slack(from, place.at).is_none() {
                continue;
            }
            let distance = place.at.distance_squared(from.at);
            let best = nearest
                .entry(place.cell(CELL).into())
                .or_insert((distance, id));
            if distance < best.0 {
                *best = (distance, id);
            }
        }
        nearest.into_values().map(|(_, id)| id)
    }

    /// How much farther than to its aim a leap could carry. `None` if it falls short.
    fn slack(&self, from: &Place, aim: DVec3) -> Option<f64> {
        let offset = aim - from.at;
        let range = match from.footing {
            Footing::Water => (offset.z < OUT_OF_WATER).then_some(OUT_OF_WATER)?,
            // Leaving the top of a ladder at full speed is like a jump from a little higher.
            Footing::Ladder(_) | Footing::Line(_) => jump_range(
                &self.physics,
                self.gravity(),
                self.run_speed(),
                offset.z - 8.0,
            )?,
            Footing::Ground => {
                let speed = self.takeoff_speed(from) + f64::from(from.push.length());
                jump_range(&self.physics, self.gravity(), speed, offset.z)?
            }
        };
        let slack = range.min(FARTHEST) + 2.0 - offset.truncate().length();
        (slack >= 0.0).then_some(slack)
    }

    pub(super) fn takeoff_speed(&self, from: &Place) -> f64 {
        let is_hopping = from.is_hasty && self.physics.profile.auto_jump;
        self.run_speed()
            * if is_hopping {
                HOPPING_PACE
            } else {
                RUN_UP_PACE
            }
    }

    /// Where the feet must get to.
    pub(super) fn aim_at(&self, from: &Place, mark: Mark, quest: &Quest) -> DVec3 {
        let bounds = match mark {
            Mark::Place(id) => return self.place(id).at,
            Mark::Teleport(id) => self.survey.feature(id).piece.bounds,
            Mark::Goal(index) => quest.target.bounds[index as usize],
        };
        // Well inside it, as its shape may not fill its box.
        let inner = bounds.grown(-bounds.half().min(DVec3::new(24.0, 24.0, 4.0)));
        let lowest = inner.low - DVec3::Z * self.physics.profile.crouched_height;
        from.at.clamp(lowest, inner.high)
    }

    /// `None` if the aim is out of range.
    pub(super) fn approach(&self, from: &Place, mark: Mark, aim: DVec3) -> Option<Approach> {
        let subject = match mark {
            Mark::Place(id) => self.place(id).cell(CELL),
            // A large volume is many marks.
            Mark::Teleport(number) => (aim / (4.0 * CELL))
                .floor()
                .as_ivec3()
                .with_z(i32::MAX - number as i32),
            Mark::Goal(number) => (aim / (4.0 * CELL))
                .floor()
                .as_ivec3()
                .with_z(i32::MIN + number as i32),
        };
        Some(Approach {
            subject,
            from: from.cell(CELL / 2.0),
            offset: (aim - from.at).truncate(),
            slack: self.slack(from, aim)?,
        })
    }

    pub(super) fn is_worth_trying(
        &self,
        from: &Place,
        mark: Mark,
        aim: DVec3,
        quest: &Quest,
    ) -> bool {
        let tried = match mark {
            Mark::Place(_) => &self.tried,
            Mark::Teleport(_) | Mark::Goal(_) => &quest.tried,
        };
        self.approach(from, mark, aim)
            .is_some_and(|approach| tried.is_new(&approach))
    }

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
