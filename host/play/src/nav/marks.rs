//! Marks: what a leap from a place might reach, judged by distance and by sight alone.

use super::features::Effect;
use super::places::{Around, Place, PlaceId};
use super::survey::FeatureId;
use super::tried::Approach;
use super::{Nav, Quest};
use crate::pilot::{Footing, jump_range};
use dotbsp_sim::collide::Aabb;
use glam::DVec3;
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

    pub(super) fn nearest_of_each_cell<F: Fn(PlaceId) -> bool>(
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
}
