//! The four callables: the only way out to a game.

use super::with_game;
use crate::deferred::{self, Work};
use crate::{Sim, replication, weapons};
use dotbsp_plugin::component::{Call, Damage, Effect, EntityId, Event, Motion, remove_address};
use std::collections::BTreeMap;

/// It may call back into the sim. What that sets off is delivered after it returns.
pub type Callable<T> = Option<Box<dyn FnMut(&mut Sim, T) + Send>>;

/// The program's callables. Where a plugin gives its own, these get what it passes on.
#[derive(Default)]
pub struct Callables {
    pub damage: Callable<Damage>,
    pub move_body: Callable<(EntityId, Motion)>,
    pub effect: Callable<Effect>,
    pub event: Callable<Event>,
}

/// For each kind of event that has been raised: how often, and the values of the last.
pub fn events(sim: &Sim) -> &BTreeMap<String, (u64, String)> {
    &sim.games.state.events
}

/// Makes a call to the game, once nothing else is running.
pub(crate) fn call(sim: &mut Sim, call: Call) {
    deferred::add(sim, Work::Call(call));
}

/// Makes it now: to the plugin that gives the callables, or else straight to the program.
pub(crate) fn call_game(sim: &mut Sim, call: Call) {
    if let Call::Event(event) = &call {
        count_event(sim, event);
    }
    match sim.components.callables_giver {
        Some(slot) => _ = with_game(sim, slot, |game, sim| game.call(sim, call)),
        None => pass_on(sim, call),
    }
}

/// Hands a call to the program, and to the peers. One that gives or takes weapons is carried out first.
pub(crate) fn pass_on(sim: &mut Sim, call: Call) {
    if let Call::Event(event) = &call {
        weapons::carry_out(sim, event);
    }
    replication::note_call(sim, &call);
    match call {
        Call::Damage(damage) => call_program(sim, "damage", |all| &mut all.damage, damage),
        Call::MoveBody(body, motion) => {
            call_program(sim, "move_body", |all| &mut all.move_body, (body, motion))
        }
        Call::Effect(effect) => call_program(sim, "effect", |all| &mut all.effect, effect),
        Call::Event(event) => call_program(sim, "event", |all| &mut all.event, event),
    }
}

fn count_event(sim: &mut Sim, event: &Event) {
    let mut data = event.data.clone();
    remove_address(&mut data);
    let values = data.iter().map(|(name, value)| format!("{name}={value}"));
    let (count, last) = sim
        .games
        .state
        .events
        .entry(event.kind.clone())
        .or_default();
    *count += 1;
    *last = Vec::from_iter(values).join(" ");
}

/// The callable is taken out while it runs, so that it can be given the whole sim.
fn call_program<T>(
    sim: &mut Sim,
    name: &str,
    slot: fn(&mut Callables) -> &mut Callable<T>,
    argument: T,
) {
    let Some(mut callable) = slot(&mut sim.games.callables).take() else {
        let why = "the game does not provide it";
        return sim.unhandled.add(&format!("callable {name}"), why);
    };
    callable(sim, argument);
    *slot(&mut sim.games.callables) = Some(callable);
}
