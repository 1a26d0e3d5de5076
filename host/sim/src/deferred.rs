//! What a component sets off outside itself. It waits until that component has
//! returned, so that neither a game nor another component finds it half-way through a call.

use crate::budget::CHAIN;
use crate::{Sim, games, logic, space};
use dotbsp_plugin::component::{Call, Damage, EntityId, Hook, Motion, Roles};
use dotbsp_plugin::game::HookCall;
use std::collections::VecDeque;

pub(crate) enum Work {
    Call(Call),
    Damage(Damage),
    Blow(Box<logic::Blow>),
    /// For an entity that physics moves.
    Push(EntityId, Motion),
    FindOccupants(EntityId),
    EndContacts(EntityId),
    GameHook(Box<HookCall>),
}

#[derive(Default)]
pub(crate) struct Deferred {
    waiting: VecDeque<Work>,
    depth: usize,
}

impl Deferred {
    /// How many components, games and callables are running, each inside the one before.
    pub fn depth(&self) -> usize {
        self.depth
    }
}

/// Does the work now, or if something is running, once that has returned.
pub(crate) fn add(sim: &mut Sim, work: Work) {
    sim.deferred.waiting.push_back(work);
    run_waiting(sim);
}

/// Runs a component or a game. What it sets off waits for the next [`run_waiting`].
#[inline]
pub(crate) fn hold_during<T>(sim: &mut Sim, call: impl FnOnce(&mut Sim) -> T) -> T {
    sim.deferred.depth += 1;
    let result = call(sim);
    sim.deferred.depth -= 1;
    result
}

/// Does nothing while a component or a callable is running.
#[inline]
pub(crate) fn run_waiting(sim: &mut Sim) {
    if sim.deferred.depth == 0 && !sim.deferred.waiting.is_empty() {
        hold_during(sim, run_within_budget);
    }
}

fn run_within_budget(sim: &mut Sim) {
    for _ in 0..sim.deferred.waiting.len() + CHAIN as usize {
        match sim.deferred.waiting.pop_front() {
            Some(Work::Call(call)) => games::call_game(sim, call),
            Some(Work::Damage(damage)) => _ = logic::deal_damage(sim, damage.into()),
            Some(Work::Blow(blow)) => logic::deal_blow(sim, *blow),
            Some(Work::Push(id, motion)) => {
                logic::call_hook(sim, id, Roles::default(), Hook::Pushed(motion));
            }
            Some(Work::FindOccupants(volume)) => space::find_occupants(sim, volume),
            Some(Work::EndContacts(volume)) => space::end_contacts(sim, volume),
            Some(Work::GameHook(hook)) => games::run_hook_now(sim, &hook),
            None => return,
        }
    }
    if !std::mem::take(&mut sim.deferred.waiting).is_empty() {
        let why = format!("one call may set off {CHAIN} more");
        sim.unhandled.add("runaway damage or calls", &why);
    }
}
