//! What bots want. An innocent goes only by what it has seen, and never asks for another's role.

use crate::role::Role;
use crate::settings::pacing;
use crate::{MurderMystery, loot};
use dotbsp_plugin::prelude::*;

/// In seconds of play: the earliest and the latest that a traitor begins to kill.
const PATIENCE: [f32; 2] = [10.0, 50.0];
/// With less than this share of the round left, a traitor no longer minds witnesses.
const HASTE: f32 = 0.3;
/// A traitor gets this near before the first shot.
const STRIKE_WITHIN: f32 = 220.0;
/// Nobody goes farther for ammunition or to a body.
const FETCH_WITHIN: f32 = 600.0;
/// A bot with this many shots wants no more.
const ENOUGH_SHOTS: i32 = 24;

impl MurderMystery {
    pub fn intent(&self, world: &dyn World, bot: &Bot) -> Intent {
        let is_traitor = Role::of(world, bot.player) == Some(Role::Traitor);
        let plan = if is_traitor {
            self.murder(world, bot)
        } else {
            let killer = bot.player_where(|other| is_seen_to_kill(bot, other));
            killer.map(|killer| Intent::attack(killer.entity))
        };
        plan.or_else(|| fetch(world, bot)).unwrap_or_else(|| {
            match bot.thing_where(|thing| self.bodies.is_unidentified(thing)) {
                Some(body) if !is_traitor && body.distance < FETCH_WITHIN => {
                    Intent::use_entity(body.entity)
                }
                _ => Intent::roam(),
            }
        })
    }

    fn murder(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        let is_prey = |other| Role::of(world, other) != Some(Role::Traitor);
        let has_fought = |other| {
            let mut pairs = bot.blows.iter().map(|blow| [blow.attacker, blow.victim]);
            pairs.any(|pair| pair.contains(&bot.player) && pair.contains(&other))
        };
        if let Some(enemy) = bot.player_where(|other| is_prey(other) && has_fought(other)) {
            return Some(Intent::attack(enemy.entity));
        }
        let seconds = self.referee.round.seconds(world);
        let is_in_haste = seconds > pacing(world).play * (1.0 - HASTE);
        let is_ready = seconds > PATIENCE[0] + bot.whim(0) * (PATIENCE[1] - PATIENCE[0])
            && loot::shots_left(world, bot.player) > 0;
        if !is_ready && !is_in_haste {
            return None;
        }
        let Some(prey) = bot.quarry(is_prey) else {
            let button = bot.markers.first().filter(|_| bot.whim(1) < 0.5)?;
            return Some(Intent::wait().watching(*button).pressing(Buttons::USE));
        };
        let has_witness = bot.players.iter().any(|other| {
            let is_about = other.is_in_sight() || other.distance < STRIKE_WITHIN;
            other.entity != prey.entity && is_about && is_prey(other.entity)
        });
        if has_witness && !is_in_haste {
            return None;
        }
        Some(if prey.is_in_sight() && prey.distance < STRIKE_WITHIN {
            Intent::attack(prey.entity)
        } else {
            Intent::approach(prey.entity)
        })
    }
}

/// Whether a bot has seen a player strike first.
fn is_seen_to_kill(bot: &Bot, player: EntityId) -> bool {
    bot.blows.iter().enumerate().any(|(at, blow)| {
        let mut earlier = bot.blows[..at].iter();
        let is_in_defence = earlier.any(|earlier| earlier.attacker == blow.victim);
        blow.attacker == player && (blow.victim == bot.player || !is_in_defence)
    })
}

fn fetch(world: &dyn World, bot: &Bot) -> Option<Intent> {
    let shots = loot::shots_left(world, bot.player);
    let item = if shots == 0 {
        bot.thing_where(|thing| loot::is_weapon(world, thing))?
    } else {
        bot.thing_where(|thing| world.role(thing) == Some("loot_spawn"))
            .filter(|item| shots < ENOUGH_SHOTS && item.distance < FETCH_WITHIN)?
    };
    Some(Intent::touch(item.entity))
}
