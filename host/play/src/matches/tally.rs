//! Watches a match, and gathers its report.

use super::report::{Death, Finish, Report, RoundResult, StuckPlace, UnreachedPickup};
use dotbsp_manifest::Treatment;
use dotbsp_plugin::component::{Call, Damage, EntityId, Event, Value};
use dotbsp_plugin::kinds::events::KnownEvent;
use dotbsp_world::{Players as _, Services, Space as _, World};
use glam::Vec3;
use std::cmp::Reverse;

/// Places this near to each other count as one.
const ONE_PLACE: f32 = 160.0;
/// A body this near to a pickup has reached it, on the level and in height.
const AT_A_PICKUP: [f32; 2] = [40.0, 72.0];

#[derive(Default)]
pub(super) struct Tally {
    pub report: Report,
    /// When play last began; `None` outside it.
    play_began: Option<f64>,
    /// When a player was last put out, and whether one has finished in this round.
    last_exit: Option<f64>,
    has_one_finished: bool,
    unreached: Vec<(Vec3, UnreachedPickup)>,
    stuck: Vec<(Vec3, usize)>,
}

impl Tally {
    pub fn begin(&mut self, world: &World, players: usize) {
        self.report.seed = world.settings().seed;
        self.report.players = players;
        self.report.paths = vec![Vec::new(); players];
        for entity in world.entities() {
            let text = entity
                .source
                .map(|it| &world.blueprint().entities[it as usize]);
            if entity.enabled
                && text.is_some_and(|it| it.treatment == Treatment::Pickup && !it.skybox)
            {
                let pickup = UnreachedPickup {
                    class: entity.class.clone(),
                    name: entity.name.clone(),
                    at: rounded(entity.pose.origin),
                };
                self.unreached.push((entity.pose.origin, pickup));
            }
        }
        self.report.pickups = self.unreached.len();
    }

    /// Call it after each tick.
    pub fn follow(&mut self, world: &World, bots: &[EntityId], stuck_places: Vec<Vec3>) {
        if world.fact(None, "phase").as_text() != Some("playing") {
            self.play_began = None;
        } else if self.play_began.is_none() {
            self.play_began = world.fact(None, "phase_began").as_float().map(f64::from);
            self.play_began.get_or_insert(world.time());
            self.has_one_finished = false;
        }
        for (path, &bot) in self.report.paths.iter_mut().zip(bots) {
            let Some(feet) = world.body(bot).filter(|it| it.is_alive).map(|it| it.origin) else {
                continue;
            };
            if path.last() != Some(&feet) {
                path.push(feet);
                self.unreached.retain(|(place, _)| {
                    let offset = (*place - feet).abs();
                    offset.x.max(offset.y) > AT_A_PICKUP[0] || offset.z > AT_A_PICKUP[1]
                });
            }
        }
        for place in stuck_places {
            match self
                .stuck
                .iter_mut()
                .find(|(known, _)| known.distance(place) < ONE_PLACE)
            {
                Some((_, times)) => *times += 1,
                None => self.stuck.push((place, 1)),
            }
        }
    }

    /// For each call that the game passes on.
    pub fn observe(&mut self, world: &World, call: &Call) {
        let Call::Event(event) = call else { return };
        let now = world.time();
        let (round, seconds) = (
            self.report.rounds.len() + 1,
            hundredths(now - self.play_began.unwrap_or(now)),
        );
        let player = || {
            event
                .player
                .map(|it| world.player_name(it))
                .unwrap_or_default()
        };
        match event.known() {
            Some(KnownEvent::RoundOver(over)) => {
                let winner = match over.winner {
                    Value::Entity(player) => world.player_name(player),
                    side => side.to_string(),
                };
                *self.report.wins.entry(winner.clone()).or_default() += 1;
                let reason = over
                    .reason
                    .unwrap_or_else(|| self.likely_reason(world).to_owned());
                self.report.rounds.push(RoundResult {
                    winner,
                    seconds,
                    reason,
                });
                self.play_began = None;
            }
            _ if self.play_began.is_none() => {}
            Some(KnownEvent::Died(_)) => {
                self.last_exit = Some(now);
                self.report
                    .deaths
                    .extend(death(world, event, round, seconds));
            }
            Some(KnownEvent::Tagged(_) | KnownEvent::Infected(_)) => self.last_exit = Some(now),
            Some(KnownEvent::Finished(_)) => {
                self.has_one_finished = true;
                let player = player();
                self.report.finishes.push(Finish {
                    round,
                    seconds,
                    player,
                });
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> Report {
        self.stuck.sort_by_key(|&(_, times)| Reverse(times));
        let stuck = self.stuck.into_iter();
        Report {
            stuck: stuck
                .map(|(place, times)| StuckPlace {
                    at: rounded(place),
                    times,
                })
                .collect(),
            unreached_pickups: self
                .unreached
                .into_iter()
                .map(|(_, pickup)| pickup)
                .collect(),
            ..self.report
        }
    }

    /// For a game that does not say why its round is over.
    fn likely_reason(&self, world: &World) -> &'static str {
        /// In seconds.
        const JUST_NOW: f64 = 0.1;
        let has_clock_run_out = |&player: &EntityId| {
            let deadlines = world.outlook(player).deadlines;
            deadlines
                .iter()
                .any(|time| (world.time() - time).abs() < JUST_NOW)
        };
        if self
            .last_exit
            .is_some_and(|time| world.time() - time < JUST_NOW)
        {
            "elimination"
        } else if !self.has_one_finished && world.players().iter().any(has_clock_run_out) {
            "time"
        } else {
            "objective"
        }
    }
}

fn death(world: &World, event: &Event, round: usize, seconds: f64) -> Option<Death> {
    let victim = event.player?;
    let report = world.last_damage(victim);
    let attacker = report
        .as_ref()
        .and_then(|it| world.entity(it.damage.attacker?));
    let cause = match (
        report.as_ref().map(|it| (&it.weapon, it.damage.kind)),
        attacker,
    ) {
        (Some((Some(weapon), _)), _) => weapon.clone(),
        (_, Some(attacker)) if attacker.name.is_empty() => attacker.class.clone(),
        (_, Some(attacker)) => format!("{} ({})", attacker.name, attacker.class),
        (Some((_, Damage::FALL)), _) => "a fall".into(),
        (Some((_, Damage::DROWN)), _) => "drowning".into(),
        _ => "the game".into(),
    };
    Some(Death {
        round,
        seconds,
        player: world.player_name(victim),
        at: rounded(world.pose(victim)?.origin),
        cause,
        killer: <dyn Services>::killer(world, victim).map(|it| world.player_name(it)),
    })
}

fn rounded(place: Vec3) -> [i32; 3] {
    place.round().as_ivec3().into()
}

fn hundredths(seconds: f64) -> f64 {
    (seconds * 100.0).round() / 100.0
}
