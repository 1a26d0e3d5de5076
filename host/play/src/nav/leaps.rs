//! Plain leaps: from the edge of what has been reached to a place, a teleport or the goal nearby.
//! Each is a guess until the light body has made it, and the link goes to wherever that body ends.

use super::features::Effect;
use super::light::{Assumptions, Ending, LightBody, Stage};
use super::links::{Link, LinkId, Way};
use super::marks::Mark;
use super::places::{Place, PlaceId};
use super::steps::HEALTH_COST;
use super::{Nav, Quest};
use crate::pilot::{Arrival, Crouch, Footing, Leap, Move, time_to_fall};
use dotbsp_sim::collide::Aabb;
use glam::DVec3;

/// In units of running: what a leap costs over a walk of its length.
const LEAP_COST: f32 = 80.0;

impl Nav<'_> {
    /// Has the light body try a leap in a few plain ways. Returns the link that the first good one makes.
    pub(super) fn try_leap(
        &mut self,
        id: PlaceId,
        mark: Mark,
        quest: &mut Quest,
    ) -> Option<LinkId> {
        let from = self.place(id).clone();
        let aim = self.aim_at(&from, mark, quest);
        if !self.is_worth_trying(&from, mark, aim, quest) {
            return None;
        }
        let approach = self.approach(&from, mark, aim)?;
        let is_clear = self.has_clear_arc(from.at, aim);
        match mark {
            Mark::Place(_) => self.tried.note(&approach, is_clear),
            Mark::Teleport(_) | Mark::Goal(_) => quest.tried.note(&approach, is_clear),
        }
        if !is_clear {
            return None;
        }
        self.counts.leaps += 1;
        let mut assumptions = Assumptions::default();
        let mut footing = Footing::Ground;
        match mark {
            Mark::Place(to) => {
                assumptions.floors[1] = self.place(to).floor;
                footing = self.place(to).footing;
            }
            Mark::Teleport(feature) => {
                assumptions.teleport = Some(self.survey.feature(feature).entity)
            }
            Mark::Goal(_) => {}
        }
        for are_gates_open in [false, true] {
            if are_gates_open && !self.has_gates_between(from.at, aim) {
                break;
            }
            assumptions.are_gates_open = are_gates_open;
            // The way to what lies straight below a floor that can go is through that floor.
            let is_through_floor =
                are_gates_open && aim.z < from.at.z && (aim - from.at).truncate().length() < 32.0;
            assumptions.floors[0] = if is_through_floor { None } else { from.floor };
            for (leap, speed) in self.plain_ways(&from, aim, footing) {
                if let Some((link, is_teleported)) =
                    self.make_leap(id, leap, speed, assumptions, quest)
                    && self.is_on_mark(&link, is_teleported, mark)
                {
                    return Some(self.add_for(link, quest));
                }
            }
        }
        None
    }

    /// A link to wherever a leap ends, and whether a teleport took it there. `None` if that is nowhere.
    fn make_leap(
        &mut self,
        from: PlaceId,
        leap: Leap,
        speed: f64,
        assumptions: Assumptions,
        quest: &Quest,
    ) -> Option<(Link, bool)> {
        let mut stage = Stage::new(&self.survey, &self.physics, &quest.target, assumptions);
        let mut body = LightBody::at(self.place(from), &self.model);
        stage.put_down(&mut body);
        let heading = (leap.aim - body.walker.origin)
            .with_z(0.0)
            .normalize_or_zero();
        body.walker.velocity = heading * speed;
        // A leap that takes much longer than its fall has missed.
        let height = leap.aim.z - body.walker.origin.z;
        let fall = time_to_fall(
            self.physics.profile.jump_speed,
            height.min(0.0),
            self.gravity(),
        );
        let is_wet = self.place(from).footing == Footing::Water;
        let seconds = fall.unwrap_or(0.0) + if speed == 0.0 || is_wet { 2.0 } else { 0.6 };
        let action = Move::leap(leap).cut_to(self.physics.ticks(seconds));
        let mut ending = stage.perform(&mut body, action, false);
        let is_teleported = ending == Ending::Teleported;
        if is_teleported {
            ending = stage.land(&mut body);
        }
        self.effort += stage.effort;
        let link = self.link_to(from, &body, ending, Way::Leap(Box::new(leap)))?;
        Some((link, is_teleported))
    }

    /// A link from a place to where a light body has ended.
    pub(super) fn link_to(
        &mut self,
        from: PlaceId,
        body: &LightBody,
        ending: Ending,
        way: Way,
    ) -> Option<Link> {
        let to = match ending {
            Ending::Arrived => None,
            Ending::Done => Some(self.locate_or_add(&body.walker)?),
            _ => return None,
        };
        let seconds = f64::from(body.ticks) * self.physics.seconds;
        Some(Link {
            from,
            to,
            cost: (seconds * self.run_speed()) as f32
                + body.damage as f32 * HEALTH_COST
                + LEAP_COST,
            damage: body.damage as f32,
            gate: body.gate.or(to.and_then(|to| self.place(to).gate)),
            way,
            doubts: 0,
        })
    }

    /// Whether a leap did what it was meant to. Notes where a teleport leads.
    fn is_on_mark(&mut self, link: &Link, is_teleported: bool, mark: Mark) -> bool {
        let Some(to) = link.to else {
            return true;
        };
        match mark {
            Mark::Place(wanted) if !is_teleported => {
                let [from, to, wanted] = [link.from, to, wanted].map(|id| self.place(id));
                let miss = to.at.distance(wanted.at);
                let is_one_pool = to.footing == Footing::Water && wanted.footing == Footing::Water;
                (miss < 48.0 || is_one_pool) && miss < from.at.distance(wanted.at)
            }
            Mark::Teleport(feature) if is_teleported => {
                self.exits.insert(feature, to);
                true
            }
            _ => false,
        }
    }

    /// The likeliest first, each with the speed that it starts at.
    fn plain_ways(&self, from: &Place, aim: DVec3, footing: Footing) -> Vec<(Leap, f64)> {
        let offset = aim - from.at;
        let distance = offset.truncate().length();
        let is_afoot = from.footing == Footing::Ground;
        // A little beyond the nearest place is farther from the edge.
        let beyond = if footing == Footing::Ground { 6.0 } else { 0.0 };
        let jump = Leap::to(
            aim + offset.with_z(0.0).normalize_or_zero() * beyond,
            footing,
        );
        let step_off = Leap {
            jump_within: None,
            ..jump
        };
        let speed = if is_afoot {
            self.takeoff_speed(from).min(distance * 4.0)
        } else {
            0.0
        };
        let fall = time_to_fall(0.0, offset.z, self.gravity()).unwrap_or(0.0);
        let is_a_drop = offset.z < 1.0 && distance < fall * self.run_speed() + 64.0;

        let mut ways = Vec::new();
        if !from.is_hasty && (is_a_drop || !is_afoot || footing != Footing::Ground) {
            let arrival = if footing == Footing::Ground {
                Arrival::Timed
            } else {
                Arrival::Early
            };
            ways.push((
                Leap {
                    arrival,
                    ..step_off
                },
                speed.min(self.run_speed()),
            ));
        }
        ways.push((jump, speed));
        if is_afoot && offset.z > -32.0 {
            ways.push((
                Leap {
                    crouch: Crouch::Always,
                    ..jump
                },
                speed,
            ));
        }
        ways
    }

    fn has_gates_between(&self, from: DVec3, aim: DVec3) -> bool {
        let bounds = Aabb::around([from, aim])
            .grown(DVec3::splat(16.0))
            .swept(DVec3::Z * 64.0);
        self.survey.features_in(bounds).into_iter().any(|id| {
            let feature = self.survey.feature(id);
            feature.is_solid()
                || matches!(
                    feature.effect,
                    Effect::Hurt { may_stop: true, .. } | Effect::Teleport { may_stop: true, .. }
                )
        })
    }
}
