//! What bots want.

use crate::supplies::is_of_use;
use crate::{HUMANS, ZOMBIES};
use dotbsp_plugin::game::Sighting;
use dotbsp_plugin::prelude::*;

/// A human backs away from a zombie that is this near.
const BACK_AWAY_WITHIN: f32 = 300.0;
/// The share of humans who stay with another, and how near.
const SOCIABLE: f32 = 0.7;
const TOGETHER_WITHIN: f32 = 220.0;
/// A human goes no farther for supplies.
const FETCH_WITHIN: f32 = 700.0;
/// In seconds: the longest that a human looks for a gun before taking up a position.
const LONGEST_SEARCH: f32 = 40.0;

pub fn intent(world: &dyn World, bot: &Bot) -> Intent {
    if ZOMBIES.has(world, bot.player) {
        hunt(world, bot).breaking_through()
    } else {
        survive(world, bot)
    }
}

fn hunt(world: &dyn World, bot: &Bot) -> Intent {
    if let Some(human) = bot.quarry(|other| HUMANS.has(world, other)) {
        return Intent::attack(human.entity);
    }
    let mut shots = bot.noises.iter().filter(|it| it.sound.contains("shot"));
    shots
        .next()
        .map_or(Intent::roam(), |shot| Intent::go_to(shot.place))
}

fn survive(world: &dyn World, bot: &Bot) -> Intent {
    match bot.player_where(|other| ZOMBIES.has(world, other)) {
        Some(zombie) if zombie.distance < BACK_AWAY_WITHIN => {
            return Intent::flee(zombie.place).attacking(zombie.entity);
        }
        Some(zombie) if zombie.is_in_sight() => return Intent::wait().attacking(zombie.entity),
        _ => {}
    }
    let has_a_gun = world.loadout(bot.player).shots_left() > 0;
    let is_wanted = |item| match world.role(item) {
        Some("weapon") => !has_a_gun,
        Some("ammo") => has_a_gun,
        Some("health") => is_of_use(world, bot.player, item),
        _ => false,
    };
    match bot.thing_where(is_wanted) {
        Some(item) if item.distance < FETCH_WITHIN => Intent::touch(item.entity),
        _ if let Some(leader) = leader(world, bot) => {
            if leader.distance < TOGETHER_WITHIN && leader.seconds_ago < 3.0 {
                Intent::wait()
            } else {
                Intent::approach(leader.entity)
            }
        }
        _ if !has_a_gun && bot.age < LONGEST_SEARCH * bot.whim(0) => Intent::roam(),
        _ => Intent::hide(ZOMBIES.home(world)),
    }
}

/// A lone human seldom stops a zombie, so most follow the one of those around who has joined first.
fn leader<'b>(world: &dyn World, bot: &'b Bot) -> Option<&'b Sighting> {
    let others = bot.players.iter().filter(|other| {
        other.entity < bot.player
            && HUMANS.has(world, other.entity)
            && !bot.done_with.contains(&other.entity)
    });
    others
        .min_by_key(|other| other.entity)
        .filter(|_| bot.whim(1) < SOCIABLE)
}
