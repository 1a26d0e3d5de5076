//! The light body: the real movement code among the survey's pieces, with no world behind it.
//! Nothing moves there, and no logic runs, but volumes teleport, push, boost and hurt.

use super::features::{Boost, Carry, Change, Effect};
use super::places::Place;
use super::present::Present;
use super::survey::{FeatureId, Survey};
use crate::goal::End;
use crate::pilot::{Footing, Move, Physics, Senses, is_supported, ramp_under};
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::collide::{Aabb, Nearby};
use dotbsp_sim::movement::{Hold, Surroundings, Walker};
use glam::DVec3;

/// Pieces are gathered for a box that is this much larger than one tick needs.
const MARGIN: f64 = 40.0;
/// A hazard strikes as a body enters, and then twice a second.
pub(super) const PULSE: f64 = 0.5;
/// How many of a boost's changes can be waiting for their time.
const MOST_PENDING: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct LightBody {
    pub walker: Walker,
    pub damage: f64,
    pub ticks: u32,
    /// The first gate that it has passed through.
    pub gate: Option<EntityId>,
    /// A ramp, a push or a teleport has acted on it since it last had footing.
    pub is_flung: bool,
    /// For how many ticks it has stood on a floor that sinks or teleports. Only counted in the present.
    pub lingered: u32,
    is_in_hazard: bool,
    /// The boosting volume that it is in.
    booster: Option<FeatureId>,
    /// Each with the tick at which it is due.
    pending: [Option<(u32, Change)>; MOST_PENDING],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Done,
    Died,
    Arrived,
    Teleported,
    /// It has met a ramp or a push in the air, and was asked to stop there.
    Flung,
}

/// What is taken to be different from how the survey found it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Assumptions {
    /// These pieces are solid, ghosts included.
    pub floors: [Option<FeatureId>; 2],
    /// Other gates let the body through.
    pub are_gates_open: bool,
    /// This teleport is on.
    pub teleport: Option<EntityId>,
}

/// Where light bodies move. It keeps the pieces around the last one.
pub(super) struct Stage<'s, 'a> {
    survey: &'s Survey<'a>,
    physics: &'s Physics,
    pub target: &'s dyn End,
    assumptions: Assumptions,
    /// With it, the solids and the hazards are those of a running world, and not the survey's.
    pub present: Option<Present<'a>>,
    gathered: Option<Aabb>,
    solids: Nearby<'a>,
    volumes: Vec<FeatureId>,
    /// How many ticks it has run.
    pub effort: u64,
}

impl LightBody {
    pub fn new(walker: Walker) -> Self {
        Self {
            walker,
            damage: 0.0,
            ticks: 0,
            gate: None,
            is_flung: false,
            lingered: 0,
            is_in_hazard: false,
            booster: None,
            pending: [None; MOST_PENDING],
        }
    }

    /// A body like `model`, at rest at a place.
    pub fn at(place: &Place, model: &Walker) -> Self {
        let hold = match place.footing {
            Footing::Ladder(normal) => Some(Hold::Face(normal.extend(0.0))),
            Footing::Line(ladder) => Some(Hold::Line(ladder)),
            Footing::Ground | Footing::Water => None,
        };
        let walker = Walker {
            origin: place.at,
            hold,
            is_crouched: place.is_low,
            crouch: f64::from(u8::from(place.is_low)),
            ..*model
        };
        Self {
            is_in_hazard: place.harm > 0.0,
            ..Self::new(walker)
        }
    }

    fn schedule(&mut self, boosts: &[Boost], is_leaving: bool, physics: &Physics) {
        for boost in boosts
            .iter()
            .filter(|boost| boost.is_on_leaving == is_leaving)
        {
            if let Some(free) = self.pending.iter_mut().find(|slot| slot.is_none()) {
                *free = Some((self.ticks + physics.ticks(boost.delay), boost.change));
            }
        }
    }

    fn apply_due_changes(&mut self) {
        for slot in &mut self.pending {
            match slot.take_if(|(due, _)| *due <= self.ticks) {
                Some((_, Change::Launch(velocity))) => {
                    self.walker.base_velocity = velocity;
                    self.is_flung = true;
                }
                Some((_, Change::Gravity(scale))) => self.walker.gravity = scale,
                None => {}
            }
        }
    }
}

impl<'s, 'a> Stage<'s, 'a> {
    pub fn new(
        survey: &'s Survey<'a>,
        physics: &'s Physics,
        target: &'s dyn End,
        assumptions: Assumptions,
    ) -> Self {
        Self {
            survey,
            physics,
            target,
            assumptions,
            present: None,
            gathered: None,
            solids: Nearby::default(),
            volumes: Vec::new(),
            effort: 0,
        }
    }

    /// Has a body that was just put down find its ground and its water.
    pub fn put_down(&mut self, body: &mut LightBody) {
        self.gather(&body.walker);
        body.walker.feel(self.surroundings());
    }

    /// Runs a move to its end. With `stops_when_flung`, a ramp or a push ends it too.
    pub fn perform(
        &mut self,
        body: &mut LightBody,
        mut action: Move,
        stops_when_flung: bool,
    ) -> Ending {
        let was_flung = body.is_flung;
        loop {
            self.gather(&body.walker);
            let senses = Senses {
                body: &body.walker,
                near: &self.solids,
                physics: self.physics,
            };
            let Some(command) = action.next(&senses) else {
                return Ending::Done;
            };
            let is_through_portal = self.pass_portals(&mut body.walker);
            let before = body.walker.origin;
            let moved = body
                .walker
                .step(command, self.surroundings(), self.physics.seconds);
            self.effort += 1;
            body.ticks += 1;
            body.damage += moved.fall_damage;
            let is_on_ramp = ramp_under(&body.walker).is_some();
            body.is_flung = !is_supported(&body.walker) && (body.is_flung || is_on_ramp);

            if self.lingers_too_long(body) {
                return Ending::Died;
            }
            let has_arrived = self.target.would_hold(&body.walker);
            let is_teleported =
                self.touch_volumes(body, before, moved.floor_gap) || is_through_portal;
            if has_arrived && body.damage < self.physics.profile.health {
                return Ending::Arrived;
            }
            if body.damage >= self.physics.profile.health || body.walker.origin.z < -2e4 {
                return Ending::Died;
            }
            if is_teleported {
                self.free(&mut body.walker);
                body.is_flung = true;
                if self.target.would_hold(&body.walker) {
                    return Ending::Arrived;
                }
                return Ending::Teleported;
            }
            if stops_when_flung && body.is_flung && !was_flung && !is_supported(&body.walker) {
                return Ending::Flung;
            }
        }
    }

    /// Lets a body come down, through any teleports on its way.
    pub fn land(&mut self, body: &mut LightBody) -> Ending {
        const MOST_TELEPORTS: usize = 4;
        for _ in 0..MOST_TELEPORTS {
            let ending = self.perform(body, Move::land(), false);
            if ending != Ending::Teleported {
                return ending;
            }
        }
        Ending::Died
    }

    fn lingers_too_long(&self, body: &mut LightBody) -> bool {
        const MOST_TICKS: u32 = 3;
        let (Some(present), Some(ground)) = (&self.present, body.walker.ground) else {
            body.lingered = 0;
            return false;
        };
        let feet = body
            .walker
            .hull(&self.physics.profile)
            .swept(DVec3::NEG_Z * 2.0);
        let mut features = self.volumes.iter().map(|&id| self.survey.feature(id));
        let is_hasty = ground.entity.is_some_and(|floor| present.sinks(floor))
            || features.any(|it| it.effect == Effect::Trapdoor && it.piece.overlaps(&feet));
        body.lingered = if is_hasty { body.lingered + 1 } else { 0 };
        body.lingered > MOST_TICKS
    }

    fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            nearby: &self.solids,
            ladders: &self.survey.lines,
            profile: &self.physics.profile,
            mechanics: &self.physics.mechanics,
        }
    }

    /// A teleport may put a body a little way into the floor, and the world then frees it.
    fn free(&mut self, walker: &mut Walker) {
        const REACH: f64 = 32.0;
        self.gather(walker);
        let hull = walker.hull(&self.physics.profile);
        walker.origin += self.solids.free_spot(&hull, REACH).unwrap_or_default();
    }

    fn gather(&mut self, walker: &Walker) {
        let Physics {
            profile,
            mechanics,
            seconds,
        } = self.physics;
        let needed = walker.reach(profile, mechanics, *seconds);
        if self
            .gathered
            .is_some_and(|gathered| gathered.join(needed) == gathered)
        {
            return;
        }
        let bounds = needed
            .grown(DVec3::splat(MARGIN))
            .swept(walker.velocity * 0.1);
        self.gathered = Some(bounds);
        if let Some(present) = &self.present {
            self.solids = present.world.nearby(bounds);
            self.volumes = self.survey.features_in(bounds);
            self.volumes
                .retain(|&id| present.is_in_force(self.survey, id));
            return;
        }
        let near = self.survey.around(bounds);
        self.solids = near.fixed;
        self.volumes.clear();
        // Dense scenery costs more in every tick.
        self.effort += self.solids.pieces.len() as u64 / 2;
        for id in near.features {
            let feature = self.survey.feature(id);
            let is_floor = self.assumptions.floors.contains(&Some(id));
            if is_floor || (feature.is_solid() && !self.assumptions.are_gates_open) {
                let mut piece = feature.piece;
                piece.velocity = Default::default();
                self.solids.pieces.push(piece);
            } else if !matches!(
                feature.effect,
                Effect::Ghost | Effect::Soft | Effect::Trapdoor
            ) {
                self.volumes.push(id);
            }
        }
    }

    /// Returns true if it went through one.
    fn pass_portals(&mut self, walker: &mut Walker) -> bool {
        let has_passed = self
            .volumes
            .iter()
            .any(|&id| match self.survey.feature(id).effect {
                Effect::Teleport {
                    carry: Carry::Portal(portal),
                    ..
                } => portal.carry(walker, self.physics),
                _ => false,
            });
        if has_passed {
            self.free(walker);
        }
        has_passed
    }

    /// Returns true if it was teleported.
    fn touch_volumes(&self, body: &mut LightBody, before: DVec3, floor_gap: f64) -> bool {
        let hull = body
            .walker
            .hull(&self.physics.profile)
            .swept(DVec3::NEG_Z * floor_gap);
        let travelled = body.walker.origin - before;
        let passed = hull.swept(-travelled);
        let was_in_hazard = std::mem::take(&mut body.is_in_hazard);
        let mut booster = None;
        let mut teleport = None;
        let mut pusher = None;
        for &id in &self.volumes {
            let feature = self.survey.feature(id);
            let piece = &feature.piece;
            if !piece.bounds.touches(&passed) {
                continue;
            }
            let is_swept = self.physics.mechanics.touches_along_move;
            if !(piece.overlaps(&hull)
                || is_swept && piece.is_crossed(&hull.moved(-travelled), travelled))
            {
                continue;
            }
            let is_chosen =
                self.assumptions.teleport == Some(feature.entity) || self.present.is_some();
            let is_restless =
                || self.present.is_none() && self.survey.restless.contains(&feature.entity);
            match feature.effect {
                Effect::Teleport {
                    carry: Carry::Portal(_),
                    ..
                } => {}
                Effect::Teleport { carry, is_on, .. } if is_chosen => {
                    teleport = Some(carry);
                    if !is_on {
                        body.gate = Some(feature.entity);
                    }
                }
                Effect::Teleport { is_on: false, .. } => {}
                Effect::Hurt { may_stop: true, .. } | Effect::Teleport { may_stop: true, .. }
                    if self.assumptions.are_gates_open || is_restless() =>
                {
                    body.gate = body.gate.or(Some(feature.entity));
                }
                Effect::Teleport { carry, .. } => teleport = Some(carry),
                Effect::Hurt { per_second, .. } => {
                    let seconds = if was_in_hazard {
                        self.physics.seconds
                    } else {
                        PULSE
                    };
                    body.damage += per_second * seconds;
                    body.is_in_hazard = true;
                }
                // A volume of several pieces pushes once.
                Effect::Push(velocity) if pusher != Some(feature.entity) => {
                    pusher = Some(feature.entity);
                    body.walker
                        .push(velocity, &self.solids, &self.physics.profile);
                    body.is_flung = body.walker.ground.is_none();
                }
                Effect::Boost(_) => booster = Some(id),
                Effect::Gate | Effect::Yielding => body.gate = body.gate.or(Some(feature.entity)),
                _ => {}
            }
        }
        if let Some(present) = &self.present {
            let pulse = f64::from(present.threat(&hull));
            let pulses = if was_in_hazard {
                self.physics.seconds / PULSE
            } else {
                1.0
            };
            body.damage += pulse * pulses;
            body.is_in_hazard |= pulse > 0.0;
        }
        self.change_booster(body, booster);
        body.apply_due_changes();
        if let Some(carry) = teleport {
            carry.apply(&mut body.walker);
        }
        teleport.is_some()
    }

    fn change_booster(&self, body: &mut LightBody, now: Option<FeatureId>) {
        let before = std::mem::replace(&mut body.booster, now);
        let [left, entered] = [before, now].map(|id| Some(self.survey.feature(id?)));
        if left.map(|feature| feature.entity) == entered.map(|feature| feature.entity) {
            return;
        }
        for (feature, is_leaving) in [(left, true), (entered, false)] {
            if let Some(Effect::Boost(boosts)) = feature.map(|feature| &feature.effect) {
                body.schedule(boosts, is_leaving, self.physics);
            }
        }
    }
}
