//! The volumes that act on a team's players: respawn rooms, their barriers, and resupply.

use crate::team::Team;
use crate::wiring::{act, component, named_by, number};
use crate::{Objectives, equip};
use dotbsp_plugin::component::Solidity;
use dotbsp_plugin::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

const RESUPPLY_SECONDS: f64 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Zones {
    /// Each zone with each player who has touched it in this tick.
    pub touches: BTreeSet<(EntityId, EntityId)>,
    resupplied: BTreeMap<EntityId, f64>,
}

component!(Zone = "team_zone",
    keys: ["associatedmodel", "spawnflags"],
    outputs: ["OnCapture", "OnCapTeam*", "OnStartTouchFlag", "OnEndTouchFlag", "OnDroppedFlag", "OnPickedUpFlag"],
    inputs: [],
    const WRAPS: Option<&str> = Some("plain_volume");

    fn prepare(cx: &mut Context) {
        admit_players(cx);
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        note_touch(cx, contact);
    }
);

component!(Barrier = "barrier",
    keys: ["respawnroomname", "solid_to_enemies", "StartDisabled"],
    outputs: [],
    inputs: [
        Input::void("Enable", |_, cx| switch_barrier(cx, true)),
        Input::void("Disable", |_, cx| switch_barrier(cx, false)),
        Input::void("Toggle", |_, cx| switch_barrier(cx, !cx.is_enabled())),
        Input::bool("SetSolid", |_, cx, is_solid| switch_barrier(cx, is_solid)),
    ],
    fn activate(&mut self, cx: &mut Context) {
        cx.world.set_solidity(cx.me, Solidity::Volume);
        let is_solid = number(cx.world, cx.me, "solid_to_enemies", 1.0) != 0.0;
        switch_barrier(cx, is_solid && cx.is_enabled());
    }
);

/// The original's zones admit players whatever their flags say.
pub fn admit_players(cx: &mut Context) {
    let flags = cx.int("spawnflags") | 1;
    cx.world.set_key(cx.me, "spawnflags", &flags.to_string());
}

pub fn note_touch(cx: &mut Context, contact: Contact) {
    cx.wrapped().touched(contact);
    if let Some(player) = cx.player().filter(|_| contact == Contact::Held) {
        act(cx, |game, _, zone| {
            game.zones.touches.insert((zone, player))
        });
    }
}

fn switch_barrier(cx: &mut Context, is_on: bool) {
    cx.set_enabled(is_on);
    bar_enemies(cx.world, cx.me);
}

/// A barrier belongs to the team of its room, which may change hands.
fn bar_enemies(world: &mut dyn World, barrier: EntityId) {
    let team =
        named_by(world, barrier, "respawnroomname").and_then(|room| team_of_room(world, room));
    let enemies = team.map(|it| Audience::AllBut(it.faction().name.to_owned()));
    world.set_solid_to(barrier, enemies.filter(|_| world.is_enabled(barrier)));
}

/// A room with no team of its own has that of a spawn in it.
fn team_of_room(world: &dyn World, room: EntityId) -> Option<Team> {
    let [low, high] = world.bounds(room)?;
    let holds = |site: &Site| site.pose.origin.clamp(low, high).distance(site.pose.origin) < 16.0;
    let has_a_spawn = |team: &Team| world.sites(team.faction().spawn).iter().any(holds);
    Team::of(world, room).or_else(|| Team::ALL.into_iter().find(has_a_spawn))
}

impl Zones {
    /// The zones of a class that a player is in.
    pub fn around(&self, world: &dyn World, player: EntityId, class: &str) -> Vec<EntityId> {
        let own = self.touches.iter().filter(|(zone, toucher)| {
            *toucher == player
                && world
                    .class(*zone)
                    .is_some_and(|it| it.eq_ignore_ascii_case(class))
        });
        own.map(|&(zone, _)| zone).collect()
    }

    pub fn players_in(&self, zone: EntityId) -> impl Iterator<Item = EntityId> {
        let own = self.touches.range((zone, EntityId(0))..);
        own.map_while(move |&(touched, player)| (touched == zone).then_some(player))
    }
}

/// Whether a zone serves a team: it is that team's, or nobody's.
pub fn serves(world: &dyn World, zone: EntityId, team: Option<Team>) -> bool {
    world.is_enabled(zone) && Team::of(world, zone).is_none_or(|own| Some(own) == team)
}

impl Objectives {
    pub fn tick_zones(&mut self, world: &mut dyn World) {
        let now = world.time();
        self.zones
            .resupplied
            .retain(|_, time| now - *time < RESUPPLY_SECONDS);
        for player in world.players().to_vec() {
            let mut lockers = self
                .zones
                .around(world, player, "func_regenerate")
                .into_iter();
            if let Some(locker) = lockers.find(|&it| serves(world, it, Team::of(world, player)))
                && !self.zones.resupplied.contains_key(&player)
            {
                self.zones.resupplied.insert(player, now);
                resupply(world, player, locker);
            }
        }
        if world.is_every(1.0) {
            for barrier in world.of_class("func_respawnroomvisualizer") {
                bar_enemies(world, barrier);
            }
        }
    }
}

fn resupply(world: &mut dyn World, player: EntityId, locker: EntityId) {
    world.heal(player, crate::HEALTH as f32);
    world.take_weapon(player, None);
    equip(world, player);
    world.hint(player, "You have been resupplied.");
    if let Some(model) = named_by(world, locker, "associatedmodel") {
        for (sequence, delay) in [("open", 0.0), ("close", 2.0)] {
            world.send_with(
                model,
                "SetAnimation",
                sequence.into(),
                delay,
                Roles::default(),
            );
        }
    }
}
