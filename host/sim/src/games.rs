//! The games of a world's plugins: telling them what happens, and what they publish.

use crate::World;
use crate::deferred::Deferred;
use dotbsp_plugin::component::{Call, Damage, EntityId, Internals, Players, Pose, Site, Value};
use dotbsp_plugin::game::{GameInstance, HookCall};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// By subject, which is `None` for the game, and then by name.
pub(crate) type Facts = Arc<BTreeMap<Option<EntityId>, BTreeMap<String, Fact>>>;

/// State that a plugin has published.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub value: Value,
    /// It is meant for its own player alone.
    pub is_secret: bool,
}

impl World {
    /// What plugins have published of an entity, or with `None` of the game.
    pub fn facts(&self, subject: Option<EntityId>) -> impl Iterator<Item = (&str, &Fact)> {
        let facts = self.state.facts.get(&subject).into_iter().flatten();
        facts.map(|(name, fact)| (name.as_str(), fact))
    }

    /// A value as text, in which an entity is its label, and a player with no name is `player 1` and so on.
    pub fn describe(&self, value: &Value) -> String {
        let Value::Entity(id) = value else {
            return value.to_string();
        };
        match (
            self.entity(*id),
            self.state.players.iter().position(|player| player == id),
        ) {
            (Some(entity), Some(at)) if entity.name.is_empty() => format!("player {}", at + 1),
            (entity, _) => entity.map_or("", |entity| entity.label()).to_owned(),
        }
    }

    /// The first failure of a plugin. The run cannot be trusted after one.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Tells every game, once nothing else is running.
    pub(crate) fn tell_games(&mut self, hook: impl FnOnce() -> HookCall) {
        if !self.games.is_empty() {
            self.defer(Deferred::Games(Box::new(hook())));
        }
    }

    pub(crate) fn run_game(&mut self, slot: usize, hook: HookCall) {
        if let Some(mut game) = self.games[slot].take() {
            game.run(self, hook);
            self.games[slot] = Some(game);
        }
    }

    /// One at a time, so that each finds done what the one before has set off.
    pub(crate) fn tick_games(&mut self) {
        for slot in 0..self.games.len() {
            self.depth += 1;
            self.run_game(slot, HookCall::Tick);
            self.depth -= 1;
            self.settle();
        }
    }

    pub(crate) fn forget_facts(&mut self, id: EntityId) {
        if self.state.facts.contains_key(&Some(id)) {
            Arc::make_mut(&mut self.state.facts).remove(&Some(id));
        }
    }

    fn write_fact(&mut self, subject: Option<EntityId>, name: &str, fact: Fact) {
        let known = self
            .state
            .facts
            .get(&subject)
            .and_then(|facts| facts.get(name));
        let is_withdrawn = fact.value == Value::None;
        if subject.is_some_and(|id| self.entity(id).is_none())
            || known == (!is_withdrawn).then_some(&fact)
        {
            return;
        }
        let facts = Arc::make_mut(&mut self.state.facts)
            .entry(subject)
            .or_default();
        match is_withdrawn {
            true => facts.remove(name),
            false => facts.insert(name.to_owned(), fact),
        };
    }
}

impl Players for World {
    fn sites(&self, role: &str) -> Vec<Site> {
        self.sites_of(role)
    }

    fn respawn(&mut self, player: EntityId, at: Option<Pose>) {
        if let Some(spawn) = at.or(self.spawn_of(player)) {
            Self::respawn(self, player, spawn);
        }
    }

    fn apply_damage(&mut self, damage: Damage) {
        Self::apply_damage(self, &damage);
    }

    fn set_health(&mut self, player: EntityId, health: i32, max_health: i32) {
        Self::set_health(self, player, health, max_health);
    }

    fn kill_body(&mut self, player: EntityId, killer: Option<EntityId>) {
        Self::kill_body(self, player, killer);
    }

    fn set_run_speed(&mut self, player: EntityId, speed: f32) {
        Self::set_run_speed(self, player, speed);
    }

    fn set_size(&mut self, player: EntityId, width: f32, height: f32) {
        let size =
            crate::bodies::tame(Vec3::new(width, height, 0.0)).clamp(Vec3::ONE, Vec3::splat(512.0));
        self.edit_body(player, |body| {
            let walker = &mut body.walker;
            (walker.size, walker.is_crouched, walker.crouch) = (Some([size.x, size.y]), false, 0.0);
        });
        self.free_body(player);
    }

    fn restart_round(&mut self) {
        Self::restart_round(self);
    }

    fn pass_on(&mut self, call: Call) {
        self.call_program(call);
    }

    fn set_fact(&mut self, subject: Option<EntityId>, name: &str, value: Value) {
        self.write_fact(
            subject,
            name,
            Fact {
                value,
                is_secret: false,
            },
        );
    }

    fn set_secret(&mut self, player: EntityId, name: &str, value: Value) {
        self.write_fact(
            Some(player),
            name,
            Fact {
                value,
                is_secret: true,
            },
        );
    }

    fn fact(&self, subject: Option<EntityId>, name: &str) -> Value {
        let fact = self
            .state
            .facts
            .get(&subject)
            .and_then(|facts| facts.get(name));
        fact.map(|fact| fact.value.clone()).unwrap_or_default()
    }
}

impl Internals for World {
    fn game_slot(&mut self, slot: usize) -> Option<&mut Option<Box<dyn GameInstance>>> {
        self.games.get_mut(slot)
    }

    fn fail(&mut self, why: &str) {
        self.fault.get_or_insert_with(|| why.to_owned());
    }
}
