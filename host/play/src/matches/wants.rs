//! From the destination that a game wants for a bot, to a goal for its legs.

use super::atlas::{Errand, goal_of_role};
use super::ground::Ground;
use super::hands::{Arm, has_line_of_fire};
use super::legs::Legs;
use super::senses::Senses;
use super::spots::{self, Footprints, Spot};
use crate::goal::Goal;
use dotbsp_plugin::component::EntityId;
use dotbsp_plugin::game::Destination;
use dotbsp_sim::Blueprint;
use dotbsp_sim::collide::Aabb;
use dotbsp_world::{Services as _, Space as _};
use glam::{DVec3, Vec3};
use std::mem::discriminant;

/// In seconds: how often a bot that flees looks for somewhere farther, and how long a lost one rests.
const FLIGHT_SECONDS: f64 = 1.5;
const REST_SECONDS: f64 = 1.0;
/// How near a place counts as at it.
const NEAR_PLACE: DVec3 = DVec3::new(12.0, 12.0, 40.0);
/// How near something that the use key does not pick counts as within reach.
const NEAR_THING: DVec3 = DVec3::new(12.0, 12.0, 8.0);

/// The destination that the legs are working on.
#[derive(Default)]
pub(super) struct Wants {
    destination: Destination,
    /// Where the goal was when the legs set out for it, and when that was.
    aim: Option<DVec3>,
    since: f64,
    footprints: Footprints,
}

impl Wants {
    /// Call it each time that the game has been asked.
    pub fn pursue<'a>(
        &mut self,
        destination: &Destination,
        ground: &mut Ground<'_, 'a>,
        legs: &mut Legs<'a>,
        senses: &mut Senses,
    ) {
        let now = ground.present.world.time();
        self.footprints.note(ground.body.origin, now);
        let is_alike = match (destination, &self.destination) {
            (
                Destination::Touching(new) | Destination::InRangeOf(new),
                Destination::Touching(old) | Destination::InRangeOf(old),
            ) => new == old,
            (Destination::InReachOf(_) | Destination::Role(_), old) => destination == old,
            (new, old) => discriminant(new) == discriminant(old),
        };
        let is_rested = legs.is_lost && now - self.since > REST_SECONDS;
        if !is_alike || is_rested {
            if is_rested {
                self.give_up(senses, now);
            }
            self.destination = destination.clone();
            self.aim = None;
        }
        let is_new = self.aim.is_none();
        match *destination {
            Destination::Here => self.halt(ground, legs),
            Destination::Anywhere if is_new || legs.has_arrived => {
                let spot = spots::to_roam(ground, legs, &mut self.footprints);
                self.go_to_spot(spot, ground, legs);
            }
            Destination::HiddenFrom(threat) if is_new => {
                let spot = spots::to_hide(ground, legs, threat.into());
                self.go_to_spot(spot, ground, legs);
            }
            Destination::AwayFrom(threat) if is_new || now - self.since > FLIGHT_SECONDS => {
                let spot = spots::to_flee(ground, legs, threat.into());
                self.go_to_spot(spot, ground, legs);
            }
            Destination::Anywhere | Destination::HiddenFrom(_) | Destination::AwayFrom(_) => {}
            Destination::Place(place) => self.go_to(around(place, NEAR_PLACE), ground, legs),
            Destination::Role(ref role) if is_new => self.go_to_role(role, ground, legs),
            Destination::Role(_) => {}
            Destination::Touching(entity) => self.touch(entity, ground, legs, senses),
            Destination::InReachOf(entity) => self.approach(entity, ground, legs, senses),
            Destination::InRangeOf(entity) => self.close_in(entity, ground, legs, senses),
        }
    }

    fn give_up(&self, senses: &mut Senses, now: f64) {
        match self.destination {
            Destination::Touching(id) | Destination::InReachOf(id) | Destination::InRangeOf(id) => {
                senses.be_done_with(id, now);
            }
            _ => {}
        }
        if let Some(aim) = self.aim {
            senses.give_up_on(aim.as_vec3());
        }
    }

    /// It does not stop where the floor sinks or hurts.
    fn halt<'a>(&mut self, ground: &mut Ground<'_, 'a>, legs: &mut Legs<'a>) {
        if self.aim.is_some() {
            return;
        }
        let nav = &mut ground.atlas.bot.nav;
        if nav
            .locate(&ground.body)
            .first()
            .is_none_or(|&place| nav.place(place).is_restful())
        {
            legs.head_for(None, None);
            self.aim = Some(ground.body.origin);
        }
    }

    fn go_to_spot<'a>(&mut self, spot: Option<Spot>, ground: &Ground, legs: &mut Legs<'a>) {
        self.since = ground.present.world.time();
        match spot {
            Some((feet, way)) => {
                self.aim = Some(feet);
                let goal = Goal::boxes(vec![
                    Aabb::point(feet + DVec3::Z * 4.0).grown(DVec3::splat(4.0)),
                ]);
                legs.head_for(Some(Errand::plain(goal)), Some(way));
            }
            None => {
                // A goal right overhead is never met, and the legs then shuffle about until they find ground.
                let goal = Goal::point(ground.body.origin + DVec3::Z * 400.0);
                self.aim = Some(ground.body.origin);
                legs.head_for(Some(Errand::plain(goal)), None);
                legs.is_lost = true;
            }
        }
    }

    fn go_to_role<'a>(&mut self, role: &str, ground: &mut Ground<'_, 'a>, legs: &mut Legs<'a>) {
        let blueprint: &'a Blueprint = ground.atlas.bot.nav.survey.blueprint;
        let studied = ground.atlas.courses.get(role).cloned();
        let errand = studied
            .or_else(|| goal_of_role(ground.present.world, blueprint, role).map(Errand::plain));
        let is_nowhere = errand.is_none();
        legs.head_for(errand, None);
        legs.is_lost = is_nowhere;
        (self.aim, self.since) = (Some(ground.body.origin), ground.present.world.time());
    }

    /// A goal that has moved only a little keeps its way.
    fn go_to<'a>(&mut self, goal: Goal<'a>, ground: &Ground, legs: &mut Legs<'a>) {
        let Some(centre) = goal.bounds().first().map(Aabb::centre) else {
            return;
        };
        let leeway = (centre.distance(ground.body.origin) * 0.3).max(64.0);
        let now = ground.present.world.time();
        let keeps_its_way = self
            .aim
            .is_some_and(|aim| aim.distance(centre) < leeway || now - self.since < 0.5);
        if keeps_its_way {
            legs.adjust(Errand::plain(goal));
        } else {
            legs.head_for(Some(Errand::plain(goal)), None);
            (self.aim, self.since) = (Some(centre), now);
        }
    }

    fn touch<'a>(
        &mut self,
        entity: EntityId,
        ground: &mut Ground<'_, 'a>,
        legs: &mut Legs<'a>,
        senses: &mut Senses,
    ) {
        let world = ground.present.world;
        let Some(place) = senses.place_of(world, entity) else {
            senses.be_done_with(entity, world.time());
            return legs.head_for(None, None);
        };
        if world.body(entity).is_some() {
            return self.go_to(around(place, DVec3::new(4.0, 4.0, 16.0)), ground, legs);
        }
        // What it has touched and is still there is not to be had.
        if legs.has_arrived && self.aim.is_some() {
            senses.be_done_with(entity, world.time());
        }
        let bounds = world
            .bounds(entity)
            .map_or(Aabb::point(place.into()), Aabb::from);
        self.go_to(
            Goal::boxes(vec![bounds.grown(-bounds.half().min(DVec3::splat(2.0)))]),
            ground,
            legs,
        );
    }

    fn approach<'a>(
        &mut self,
        entity: EntityId,
        ground: &mut Ground<'_, 'a>,
        legs: &mut Legs<'a>,
        senses: &mut Senses,
    ) {
        let world = ground.present.world;
        if world.body(entity).is_some() || !world.is_alive(entity) {
            return self.touch(entity, ground, legs, senses);
        }
        let origin = world.pose(entity).unwrap_or_default().origin;
        let bounds = world
            .bounds(entity)
            .map_or(Aabb::point(origin.into()), Aabb::from);
        if !world.entity(entity).is_some_and(|it| it.is_usable) {
            return self.go_to(Goal::boxes(vec![bounds.grown(NEAR_THING)]), ground, legs);
        }
        match world
            .role(entity)
            .filter(|role| ground.atlas.courses.contains_key(role))
        {
            Some(role) if self.aim.is_none() => self.go_to_role(role, ground, legs),
            Some(_) => {}
            None => self.go_to(Goal::Use(entity, bounds), ground, legs),
        }
    }

    /// With a gun and a clear shot it goes no nearer, and steps from side to side.
    fn close_in<'a>(
        &mut self,
        entity: EntityId,
        ground: &mut Ground<'_, 'a>,
        legs: &mut Legs<'a>,
        senses: &mut Senses,
    ) {
        /// It looks at a thing from near by before it shoots.
        const THING_DISTANCE: f32 = 160.0;
        let (world, player) = (ground.present.world, ground.player);
        let track = senses.track(entity, world.time()).copied();
        let mut comfort = Arm::of(world, player).map_or(0.0, |arm| arm.comfort);
        if track.is_none() {
            comfort = comfort.min(THING_DISTANCE);
        }
        let here = ground.body.origin.as_vec3();
        let is_a_good_shot = |place: &Vec3| {
            place.distance(here) < comfort
                && track.is_none_or(|track| track.is_in_sight)
                && has_line_of_fire(world, player, entity, *place)
        };
        let Some(place) = senses.place_of(world, entity).filter(is_a_good_shot) else {
            return self.touch(entity, ground, legs, senses);
        };
        self.aim = None;
        if legs.has_a_goal() {
            legs.head_for(None, None);
        }
        if track.is_some() && ground.dice.chance(0.5) {
            let aside =
                (place - here).truncate().perp().as_dvec2() * ground.dice.pick(&[1.0, -1.0]);
            legs.sidestep(ground, aside);
        }
    }
}

fn around<'a>(place: Vec3, reach: DVec3) -> Goal<'a> {
    Goal::boxes(vec![Aabb::point(place.into()).grown(reach)])
}
