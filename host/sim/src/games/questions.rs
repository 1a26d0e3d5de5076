//! The hooks that have an answer. Each game is asked at once, unless it is running already.

use super::with_game;
use crate::{Sim, deferred};
use dotbsp_plugin::component::{DamageReport, EntityId, Value};
use dotbsp_plugin::game::{Bot, HookCall, Intent};

/// Tells the games that a player wants to respawn. Returns false if none has dealt with it.
pub fn ask_to_respawn(sim: &mut Sim, player: EntityId) -> bool {
    let hook = HookCall::AskedToRespawn(player);
    let is_answered = sim.bodies.is_player(player)
        && (0..sim.games.slots.len()).any(|slot| ask(sim, slot, &hook) == Value::Bool(true));
    deferred::run_waiting(sim);
    is_answered
}

/// What the first game that has an answer wants a bot to do.
pub fn ask_intent(sim: &mut Sim, bot: Bot) -> Option<Intent> {
    let hook = HookCall::Bot(Box::new(bot));
    sim.games.intent = None;
    (0..sim.games.slots.len()).find_map(|slot| {
        ask(sim, slot, &hook);
        sim.games.intent.take()
    })
}

pub(crate) fn note_intent(sim: &mut Sim, intent: Intent) {
    sim.games.intent = Some(intent);
}

pub(crate) fn may_pick_up(sim: &mut Sim, player: EntityId, item: EntityId) -> bool {
    let hook = HookCall::MayPickUp(player, item);
    (0..sim.games.slots.len()).all(|slot| ask(sim, slot, &hook) != Value::Bool(false))
}

/// Lets each game change the amount. Returns false if one has stopped the damage.
pub(crate) fn amend_damage(sim: &mut Sim, report: &mut DamageReport) -> bool {
    for slot in 0..sim.games.slots.len() {
        match ask(sim, slot, &HookCall::BeforeDamage(Box::new(report.clone()))) {
            Value::None => {}
            Value::Float(amount) if amount.is_finite() => report.damage.amount = amount,
            _ => return false,
        }
    }
    true
}

fn ask(sim: &mut Sim, slot: usize, hook: &HookCall) -> Value {
    let answer = deferred::hold_during(sim, |sim| {
        with_game(sim, slot, |game, sim| game.run(sim, hook))
    });
    answer.unwrap_or_default()
}
