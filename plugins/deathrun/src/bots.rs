//! What bots want.

use crate::arms::is_armed;
use crate::traps::{Trap, Traps};
use crate::{ACTIVATOR, Deathrun, RUNNERS};
use dotbsp_plugin::prelude::*;

/// In seconds: the longest that a runner lets the others go first.
const LONGEST_HESITATION: f32 = 6.0;
/// A runner keeps this far behind another, but waits for no more seconds at a time.
const ELBOW_ROOM: f32 = 500.0;
const LONGEST_COURTESY: f32 = 4.0;
/// About how far a runner gets in a second.
const PACE: f32 = 240.0;
/// In seconds: what the activator needs to turn to a button, and the most by which they press too early.
const PRESSING: f32 = 0.3;
const MISJUDGING: f32 = 2.0;
/// The activator tries a trap only from this near to its button.
const AT_THE_BUTTON: f32 = 160.0;

impl Deathrun {
    pub fn intent(&self, world: &dyn World, bot: &Bot) -> Intent {
        let duel = self.duel.as_ref();
        if !ACTIVATOR.has(world, bot.player) {
            return if duel.is_some_and(|duel| duel.has(bot.player)) {
                fight(world, bot, |other| ACTIVATOR.has(world, other))
            } else if bot.age < bot.whim(0) * LONGEST_HESITATION
                || gives_way(world, bot)
                || self.is_wary(world, bot)
            {
                Intent::wait()
            } else {
                Intent::reach("finish")
            };
        }
        if let Some(duel) = duel.filter(|duel| duel.ends(world).is_some()) {
            return fight(world, bot, |other| duel.has(other));
        }
        let traps = self.traps.as_ref();
        let ambush = traps.and_then(|traps| ambush(world, bot, traps));
        ambush.unwrap_or_else(Intent::roam)
    }

    /// Where another has just died, the trap may still be at work.
    fn is_wary(&self, world: &dyn World, bot: &Bot) -> bool {
        self.last_death.is_some_and(|(place, time)| {
            let is_near = world
                .middle(bot.player)
                .is_some_and(|here| here.distance(place) < 2.0 * ELBOW_ROOM);
            is_near && ((world.time() - time) as f32) < LONGEST_COURTESY * (1.0 + bot.whim(1))
        })
    }
}

/// A trap that gets one runner of a crowd gets them all, so a runner lets one who has joined earlier go ahead.
fn gives_way(world: &dyn World, bot: &Bot) -> bool {
    let is_ahead = |other| other < bot.player && RUNNERS.has(world, other);
    let leader = bot.player_where(is_ahead);
    let is_crowded = leader.is_some_and(|it| it.is_in_sight() && it.distance < ELBOW_ROOM);
    is_crowded && bot.age % (2.0 * LONGEST_COURTESY) < LONGEST_COURTESY
}

/// Goes to the button whose trap the runners are nearest to, and presses it as one gets there.
fn ambush(world: &dyn World, bot: &Bot, traps: &Traps) -> Option<Intent> {
    let here = world.middle(bot.player)?;
    let from_runners = |trap: &Trap| {
        let runners = bot
            .players
            .iter()
            .filter(|it| RUNNERS.has(world, it.entity));
        let distances = runners.map(|runner| trap.distance_to(runner.place));
        distances.fold(1e5, f32::min)
    };
    let options = traps
        .unsprung()
        .filter(|it| !bot.done_with.contains(&it.button));
    let options = options.filter_map(|it| Some((it, world.middle(it.button)?.distance(here))));
    let (trap, walk) =
        options.min_by_key(|&(trap, walk)| (walk + 2.0 * from_runners(trap)).to_bits())?;
    let lead = trap.delay + PRESSING + bot.whim(trap.button.0) * MISJUDGING;
    Some(
        if walk < AT_THE_BUTTON && from_runners(trap) < lead.min(3.0) * PACE {
            Intent::use_entity(trap.button)
        } else {
            Intent::approach(trap.button)
        },
    )
}

/// With no weapon yet, it looks for one, or for the button or the door that chooses the duel.
fn fight(world: &dyn World, bot: &Bot, is_enemy: impl Fn(EntityId) -> bool) -> Intent {
    let weapon = bot.thing_where(|thing| world.role(thing) == Some("weapon"));
    let button = bot.thing_where(|thing| world.role(thing) == Some("button"));
    match (bot.player_where(is_enemy), weapon, button) {
        (Some(enemy), ..) if is_armed(world, bot.player) && !bot.is_lost => {
            Intent::attack(enemy.entity)
        }
        (_, Some(weapon), _) => Intent::touch(weapon.entity),
        (_, _, Some(button)) if RUNNERS.has(world, bot.player) => Intent::use_entity(button.entity),
        (Some(enemy), ..) if is_armed(world, bot.player) => Intent::roam().attacking(enemy.entity),
        _ => Intent::roam(),
    }
}
