//! The room of games: the plugins' games and their hooks, the four callables, facts and roles.

mod callables;
mod facts;
mod kept;
mod questions;
mod sites;

pub use callables::{Callable, Callables, events};
pub use facts::{Fact, describe, facts, is_fact_for};
pub use kept::{kept, kept_changes};
pub use questions::{ask_intent, ask_to_respawn};
pub use sites::Zone;

pub(crate) use callables::{call, call_game, pass_on};
pub(crate) use facts::{Facts, Published, all_facts, fact, remove_entity, set_fact};
pub(crate) use kept::keep;
pub(crate) use questions::{amend_damage, may_pick_up, note_intent};
pub(crate) use sites::{
    are_zones_known, forget_kept_sites, keep_site, keep_sites_of_missing_volumes, sites,
    visit_zones, zones,
};

use crate::deferred::{self, Work};
use crate::{Components, Sim};
use dotbsp_plugin::component::EntityId;
use dotbsp_plugin::game::{GameInstance, HookCall, Intent};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Holds a plugin's game. It is empty while that game runs.
pub(crate) type Slot = Option<Box<dyn GameInstance>>;

pub(crate) struct Games {
    /// In the order of their plugins.
    slots: Vec<Slot>,
    callables: Callables,
    /// The first failure of a plugin.
    fault: Option<String>,
    /// The answer of the game that is being asked about a bot.
    intent: Option<Intent>,
    state: GamesState,
}

/// What a snapshot holds of this room, apart from each game's own state.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct GamesState {
    facts: Facts,
    /// For each kind of event that has been raised: how often, and the values of the last.
    events: BTreeMap<String, (u64, String)>,
    /// The places in the map of the volumes whose roles stay in force once they have gone.
    kept_sites: BTreeSet<u32>,
    #[serde(default)]
    kept: kept::Kept,
}

/// The first failure of a plugin. The run cannot be trusted after one.
pub fn fault(sim: &Sim) -> Option<&str> {
    sim.games.fault.as_deref()
}

/// Calls a hook of every game, once nothing else is running. With no game it is never made.
pub(crate) fn call_hook(sim: &mut Sim, hook: impl FnOnce() -> HookCall) {
    if !sim.games.slots.is_empty() {
        deferred::add(sim, Work::GameHook(Box::new(hook())));
    }
}

/// For [`deferred`], when a hook's turn has come.
pub(crate) fn run_hook_now(sim: &mut Sim, hook: &HookCall) {
    for slot in 0..sim.games.slots.len() {
        with_game(sim, slot, |game, sim| game.run(sim, hook));
    }
}

/// The games tick one at a time, so that each finds done what the one before has set off.
pub(crate) fn tick(sim: &mut Sim) {
    for slot in 0..sim.games.slots.len() {
        deferred::hold_during(sim, |sim| {
            with_game(sim, slot, |game, sim| game.run(sim, &HookCall::Tick));
        });
        deferred::run_waiting(sim);
    }
}

/// An entity has fired an output. The games hear of it if the entity has a role.
#[inline]
pub(crate) fn note_output(sim: &mut Sim, id: EntityId, output: &str, activator: Option<EntityId>) {
    if !sim.games.slots.is_empty() && role(sim, id).is_some() {
        call_hook(sim, || HookCall::Fired(id, output.to_owned(), activator));
    }
}

pub(crate) fn role(sim: &Sim, id: EntityId) -> Option<&str> {
    sim.blueprint.text_of(sim.entity(id)?)?.role.as_deref()
}

impl Games {
    pub fn new(components: &Components, callables: Callables) -> Self {
        let games = components.games.iter().map(|game| game.create());
        Self::restored(GamesState::default(), games.collect(), callables)
    }

    pub fn restored(
        state: GamesState,
        games: Vec<Box<dyn GameInstance>>,
        callables: Callables,
    ) -> Self {
        Self {
            slots: games.into_iter().map(Some).collect(),
            callables,
            fault: None,
            intent: None,
            state,
        }
    }

    pub fn fork(&self, callables: Callables) -> Self {
        let copy = |slot: &Slot| Some(slot.as_ref()?.duplicate());
        Self {
            slots: self.slots.iter().map(copy).collect(),
            callables,
            fault: self.fault.clone(),
            intent: None,
            state: self.state.clone(),
        }
    }

    pub fn state(&self) -> &GamesState {
        &self.state
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// For a plugin's component, which borrows its own plugin's game.
    pub fn slot_mut(&mut self, slot: usize) -> Option<&mut Slot> {
        self.slots.get_mut(slot)
    }

    /// Notes that a plugin has failed, unless one has before.
    pub fn fail(&mut self, why: &str) {
        self.fault.get_or_insert_with(|| why.to_owned());
    }
}

/// `None` if that game is running already.
fn with_game<T>(
    sim: &mut Sim,
    slot: usize,
    work: impl FnOnce(&mut dyn GameInstance, &mut Sim) -> T,
) -> Option<T> {
    let mut game = sim.games.slots[slot].take()?;
    let result = work(&mut *game, sim);
    sim.games.slots[slot] = Some(game);
    Some(result)
}
