//! The room of display: what games have said should be seen, and by whom.

mod looks;
mod outlook;
mod screen;
mod viewer;

pub use outlook::{Outlook, is_in_audience, outlook};

pub(crate) use looks::{
    Spectator, follow_living, set_appearance, set_blind, set_name_seen_by, set_seen_by,
    set_spectating, watch_next,
};
pub(crate) use screen::{answer_menu, set_hud, set_menu, set_prompt};
pub(crate) use viewer::Viewer;

use crate::Sim;
use dotbsp_plugin::component::{Appearance, Audience, EntityId, HudItem, Menu};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Forks share it until one of them changes it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Display {
    shown: Arc<Shown>,
    /// How often it has changed, by which replication knows when to look again.
    #[serde(skip)]
    revision: u64,
}

/// Audiences sort from the widest to the narrowest, so of those that include a player the last counts.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Shown {
    hud: BTreeMap<(String, Audience), Arc<HudItem>>,
    prompts: BTreeMap<EntityId, BTreeMap<Audience, String>>,
    menus: BTreeMap<EntityId, Menu>,
    appearances: BTreeMap<EntityId, Appearance>,
    /// These two hold only audiences other than all.
    seen_by: BTreeMap<EntityId, Audience>,
    name_seen_by: BTreeMap<EntityId, Audience>,
    /// Each blind player, and why.
    blind: BTreeMap<EntityId, String>,
    spectators: BTreeMap<EntityId, Spectator>,
}

impl Display {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// For a change outside this room that alters what is shown, such as a new name.
    pub fn note_change(&mut self) {
        self.revision += 1;
    }

    pub fn appearance(&self, id: EntityId) -> Option<&Appearance> {
        self.shown.appearances.get(&id)
    }

    pub fn menu(&self, player: EntityId) -> Option<&Menu> {
        self.shown.menus.get(&player)
    }

    pub fn blindness(&self, player: EntityId) -> Option<&str> {
        self.shown.blind.get(&player).map(String::as_str)
    }

    pub fn spectator(&self, player: EntityId) -> Option<&Spectator> {
        self.shown.spectators.get(&player)
    }

    /// Sets or removes one entry of one table. Returns whether that changed anything.
    fn put<K: Ord, V: PartialEq>(
        &mut self,
        read: fn(&Shown) -> &BTreeMap<K, V>,
        write: fn(&mut Shown) -> &mut BTreeMap<K, V>,
        key: K,
        value: Option<V>,
    ) -> bool {
        if read(&self.shown).get(&key) == value.as_ref() {
            return false;
        }
        let table = write(self.edit());
        match value {
            Some(value) => table.insert(key, value),
            None => table.remove(&key),
        };
        true
    }

    fn edit(&mut self) -> &mut Shown {
        self.revision += 1;
        Arc::make_mut(&mut self.shown)
    }
}

/// As [`Display::put`], for the table with this name.
macro_rules! put {
    ($sim:expr, $table:ident, $key:expr, $value:expr) => {
        $sim.display
            .put(|all| &all.$table, |all| &mut all.$table, $key, $value)
    };
}
use put;

/// For a new round.
pub(crate) fn clear_screens(sim: &mut Sim) {
    let shown = sim.display.edit();
    shown.hud.clear();
    shown.prompts.clear();
    shown.menus.clear();
}

/// For a player who respawns.
pub(crate) fn restore_view(sim: &mut Sim, player: EntityId) {
    put!(sim, blind, player, None);
    put!(sim, spectators, player, None);
}

/// For an entity that is about to be freed.
pub(crate) fn remove_entity(sim: &mut Sim, id: EntityId) {
    restore_view(sim, id);
    put!(sim, prompts, id, None);
    put!(sim, menus, id, None);
    put!(sim, appearances, id, None);
    put!(sim, seen_by, id, None);
    put!(sim, name_seen_by, id, None);
    let is_its = |(_, audience): &(String, Audience), item: &HudItem| {
        *audience == Audience::Player(id)
            || matches!(item, HudItem::Marker(marker) if marker.entity == Some(id))
    };
    let mut hud = sim.display.shown.hud.iter();
    if hud.any(|(key, item)| is_its(key, item)) {
        let hud = &mut sim.display.edit().hud;
        hud.retain(|key, item| !is_its(key, item));
    }
}
