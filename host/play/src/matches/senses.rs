//! What a bot has seen and heard. Its game and its hands learn of other players only from here.

use super::scene::Scene;
use crate::dice::Dice;
use dotbsp_plugin::component::{Appearance, BodyState, EntityId, direction};
use dotbsp_plugin::game::{Blow, Bot, Noise, Sighting};
use dotbsp_world::{Looks as _, Navigation as _, Services, Space as _, World};
use glam::Vec3;
use std::collections::BTreeMap;

/// The cosine of half the field of view. What is within an arm's length is noticed all round.
const IN_VIEW: f32 = 0.5;
const ARMS_LENGTH: f32 = 56.0;
/// How far it makes out players, and things.
const PLAYER_RANGE: f32 = 3000.0;
const THING_RANGE: f32 = 900.0;
/// How many things it takes in at a glance, and how many its game is told of.
const THINGS_A_GLANCE: usize = 24;
const THINGS_TOLD: usize = 40;
/// A worn prop that moves faster is seen to be a player.
const TELLING_SPEED: f32 = 40.0;
/// How far off a sound seems, as a share of its distance.
const MISHEARING: f64 = 0.12;
/// In seconds: how long it remembers a player, a thing, a sound, and that it is done with something.
const PLAYER_MEMORY: f64 = 8.0;
const THING_MEMORY: f64 = 90.0;
const NOISE_MEMORY: f64 = 30.0;
const DONE_MEMORY: f64 = 40.0;
/// It forgets a sound so many seconds after it has come this near to its place.
const NOISE_LOOK: (f64, f32) = (5.0, 150.0);

#[derive(Default)]
pub(super) struct Senses {
    players: BTreeMap<EntityId, Track>,
    /// Each with its middle, and when it was seen.
    things: BTreeMap<EntityId, (Vec3, f64)>,
    /// The last sound of each player, and when it will be forgotten.
    noises: BTreeMap<EntityId, (Noise, f64, f64)>,
    blows: Vec<Blow>,
    markers: Vec<Vec3>,
    done: BTreeMap<EntityId, f64>,
    /// Something that it has just heard or felt, and will turn to.
    pub startled_by: Option<Vec3>,
}

/// What it knows of one other player.
#[derive(Clone, Copy)]
pub(super) struct Track {
    pub place: Vec3,
    pub velocity: Vec3,
    pub known_at: f64,
    pub is_in_sight: bool,
    /// When it has reacted to them, or will have.
    pub reacts_at: f64,
}

impl Senses {
    /// What it knows of a player whom it has reacted to.
    pub fn track(&self, player: EntityId, now: f64) -> Option<&Track> {
        self.players
            .get(&player)
            .filter(|track| track.reacts_at <= now)
    }

    /// Where it believes the middle of something to be. It knows where the map's own fittings are.
    pub fn place_of(&self, world: &World, entity: EntityId) -> Option<Vec3> {
        if world.body(entity).is_none() {
            return middle(world, entity).filter(|_| world.is_alive(entity));
        }
        let as_a_player = self.players.get(&entity).map(|track| track.place);
        as_a_player.or(self.things.get(&entity).map(|(place, _)| *place))
    }

    pub fn be_done_with(&mut self, entity: EntityId, now: f64) {
        self.done.insert(entity, now);
    }

    /// For a place that it has found no way to, or has found nobody at.
    pub fn give_up_on(&mut self, place: Vec3) {
        let (_, near) = NOISE_LOOK;
        self.noises
            .retain(|_, (noise, ..)| noise.place.distance(place) > near);
    }

    /// Takes in the sounds and blows of this tick.
    pub fn hear(
        &mut self,
        world: &World,
        me: EntityId,
        body: &BodyState,
        scene: &Scene,
        dice: &mut Dice,
    ) {
        let now = world.time();
        for sound in &scene.sounds {
            let distance = sound.place.distance(body.eyes);
            if sound.maker != me
                && distance < sound.radius
                && world.is_in_audience(me, &sound.audience)
            {
                let astray = dice.direction() * dice.between(0.0, MISHEARING * f64::from(distance));
                let place = sound.place + astray.extend(0.0).as_vec3();
                let noise = Noise::new(sound.name.clone(), place, 0.0);
                self.noises
                    .insert(sound.maker, (noise, now, now + NOISE_MEMORY));
                self.startled_by = Some(place);
            }
        }
        for &blow in &scene.blows {
            let sees =
                |other| other == me || self.players.get(&other).is_some_and(|it| it.is_in_sight);
            let parties = [blow.attacker, blow.victim];
            // The shot's tracer leads the eye from one of the two to the other.
            let is_witness = blow.attacker == me
                || (parties.into_iter().any(sees) && can_see_player(world, body, blow.attacker));
            if !is_witness {
                continue;
            }
            if !self.blows.contains(&blow) {
                self.blows.push(blow);
            }
            let other = if blow.attacker == me {
                blow.victim
            } else {
                blow.attacker
            };
            if let Some(place) = middle(world, other) {
                let track = self
                    .players
                    .entry(other)
                    .or_insert(Track::new(place, now + 0.3));
                (track.place, track.known_at) = (place, now);
                self.startled_by = Some(place);
            }
        }
    }

    /// `reaction` is the seconds that it takes to act on somebody who comes into sight.
    pub fn look_for_players(
        &mut self,
        world: &World,
        me: EntityId,
        body: &BodyState,
        reaction: f64,
    ) {
        let (now, outlook) = (world.time(), world.outlook(me));
        self.players.retain(|&other, track| {
            track.is_in_sight = false;
            let is_here = track.place.distance(body.origin.midpoint(body.eyes)) < ARMS_LENGTH;
            let memory = if is_here { 1.0 } else { PLAYER_MEMORY };
            now - track.known_at < memory && <dyn Services>::is_living(world, other)
        });
        self.markers.clear();
        for marker in &outlook.markers {
            match marker.entity.map(|id| (id, middle(world, id))) {
                Some((id, _)) if id == me => {}
                Some((id, Some(place))) if world.body(id).is_some() => {
                    let track = self
                        .players
                        .entry(id)
                        .or_insert(Track::new(place, now + reaction));
                    (track.place, track.known_at) = (place, now);
                }
                Some((_, place)) => self.markers.extend(place),
                None => self.markers.push(marker.place),
            }
        }
        for &other in world.players() {
            let (Some(state), Some(place)) = (world.body(other), middle(world, other)) else {
                continue;
            };
            let is_there = other != me && state.is_alive && !outlook.concealed.contains(&other);
            if !is_there
                || !is_in_view(body, place, PLAYER_RANGE)
                || !can_see_player(world, body, other)
            {
                continue;
            }
            let is_disguised = matches!(world.appearance(other), Some(Appearance::Prop(_)));
            if is_disguised
                && state.velocity.length() < TELLING_SPEED
                && !self.players.contains_key(&other)
            {
                self.things.insert(other, (place, now));
                continue;
            }
            self.things.remove(&other);
            let track = self
                .players
                .entry(other)
                .or_insert(Track::new(place, now + reaction));
            *track = Track {
                place,
                velocity: state.velocity,
                known_at: now,
                is_in_sight: true,
                ..*track
            };
        }
    }

    pub fn look_for_things(
        &mut self,
        world: &World,
        me: EntityId,
        body: &BodyState,
        scene: &Scene,
    ) {
        let (now, outlook) = (world.time(), world.outlook(me));
        if outlook.is_blind {
            return;
        }
        let shown = scene
            .things
            .iter()
            .filter(|id| !outlook.concealed.contains(id));
        let mut in_view = Vec::from_iter(shown.filter_map(|&id| {
            let place = middle(world, id).filter(|&place| is_in_view(body, place, THING_RANGE))?;
            world.is_enabled(id).then_some((id, place))
        }));
        in_view.sort_by_key(|(_, place)| place.distance(body.eyes).to_bits());
        for &(id, place) in in_view.iter().take(THINGS_A_GLANCE) {
            let [low, high] = world.bounds(id).unwrap_or([place; 2]);
            if world.has_sight(body.eyes, body.eyes.max(low - 2.0).min(high + 2.0)) {
                self.things.insert(id, (place, now));
            }
        }
        self.things.retain(|&id, &mut (place, seen_at)| {
            let is_there = world.is_enabled(id)
                && world.body(id).is_none_or(|body| body.is_alive)
                && middle(world, id).is_some_and(|now| now.distance(place) < ARMS_LENGTH);
            let would_notice =
                || is_in_view(body, place, THING_RANGE) && world.has_sight(body.eyes, place);
            now - seen_at < THING_MEMORY
                && (is_there
                    || !(place.distance(body.origin) < 2.0 * ARMS_LENGTH || would_notice()))
        });
        self.done.retain(|_, since| now - *since < DONE_MEMORY);
        self.noises.retain(|_, (noise, _, until)| {
            let (seconds, near) = NOISE_LOOK;
            if noise.place.distance(body.eyes) < near {
                *until = until.min(now + seconds);
            }
            now < *until
        });
    }

    /// Fills in what a game is told.
    pub fn tell(&self, bot: &mut Bot, here: Vec3, now: f64) {
        let sighting = |id: EntityId, place: Vec3, seconds_ago: f64| {
            Sighting::new(id, place, place.distance(here), seconds_ago as f32)
        };
        for (&id, track) in self.players.iter().filter(|(_, it)| it.reacts_at <= now) {
            let age = if track.is_in_sight {
                0.0
            } else {
                (now - track.known_at).max(0.01)
            };
            bot.players.push(sighting(id, track.place, age));
        }
        bot.players
            .sort_by_key(|it| (!it.is_in_sight(), it.distance.to_bits()));
        let things = self
            .things
            .iter()
            .filter(|(id, _)| !self.done.contains_key(id));
        bot.things.extend(
            things.map(|(&id, &(place, at))| sighting(id, place, (now - at - 0.5).max(0.0))),
        );
        bot.things.sort_by_key(|it| it.distance.to_bits());
        bot.things.truncate(THINGS_TOLD);
        for (noise, heard_at, _) in self.noises.values() {
            bot.noises.push(Noise::new(
                noise.sound.clone(),
                noise.place,
                (now - heard_at) as f32,
            ));
        }
        bot.noises
            .sort_by_key(|it| it.place.distance(here).to_bits());
        bot.blows.clone_from(&self.blows);
        bot.markers.clone_from(&self.markers);
        bot.markers.sort_by_key(|it| it.distance(here).to_bits());
        bot.done_with.extend(self.done.keys());
    }
}

impl Track {
    fn new(place: Vec3, reacts_at: f64) -> Self {
        Self {
            place,
            velocity: Vec3::ZERO,
            known_at: 0.0,
            is_in_sight: false,
            reacts_at,
        }
    }
}

pub(super) fn middle(world: &World, entity: EntityId) -> Option<Vec3> {
    <dyn Services>::middle(world, entity)
}

fn is_in_view(body: &BodyState, place: Vec3, range: f32) -> bool {
    let (way, distance) = (place - body.eyes).normalize_and_length();
    distance < ARMS_LENGTH || (distance < range && way.dot(direction(body.view)) >= IN_VIEW)
}

/// Whether its middle or its top is not hidden, whichever way the viewer looks.
fn can_see_player(world: &World, viewer: &BodyState, other: EntityId) -> bool {
    world.bounds(other).is_some_and(|[low, high]| {
        let middle = low.midpoint(high);
        world.has_sight(viewer.eyes, middle)
            || world.has_sight(viewer.eyes, middle.with_z(high.z - 2.0))
    })
}
