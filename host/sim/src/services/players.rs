//! The services of players, rounds and facts.

use crate::games::{self, Published};
use crate::{Sim, bodies, tick};
use dotbsp_plugin::component::{Call, Damage, EntityId, Players, Pose, Site, Value};

impl Players for Sim {
    fn respawn(&mut self, player: EntityId, at: Option<Pose>) {
        if let Some(spawn) = at.or(bodies::spawn_of(self, player)) {
            bodies::respawn(self, player, spawn);
        }
    }

    fn apply_damage(&mut self, damage: Damage) {
        bodies::apply_damage(self, &damage);
    }

    fn set_health(&mut self, player: EntityId, health: i32, max_health: i32) {
        bodies::set_health(self, player, health, max_health);
    }

    fn kill_body(&mut self, player: EntityId, killer: Option<EntityId>) {
        bodies::kill_body(self, player, killer);
    }

    fn set_run_speed(&mut self, player: EntityId, speed: f32) {
        bodies::set_run_speed(self, player, speed);
    }

    fn set_size(&mut self, player: EntityId, width: f32, height: f32) {
        bodies::set_size(self, player, width, height);
    }

    fn sites(&self, role: &str) -> Vec<Site> {
        games::sites(self, role)
    }

    fn keep_site(&mut self, volume: EntityId) {
        games::keep_site(self, volume);
    }

    fn restart_round(&mut self) {
        tick::restart_round(self);
    }

    fn pass_on(&mut self, call: Call) {
        games::pass_on(self, call);
    }

    fn set_fact(&mut self, subject: Option<EntityId>, name: &str, value: Value) {
        games::set_fact(self, subject, name, Published::public(value));
    }

    fn set_secret(&mut self, player: EntityId, name: &str, value: Value) {
        games::set_fact(self, Some(player), name, Published::secret(value));
    }

    fn fact(&self, subject: Option<EntityId>, name: &str) -> Value {
        games::fact(self, subject, name).map_or(Value::None, |fact| fact.value.clone())
    }

    fn is_secret(&self, player: EntityId, name: &str) -> bool {
        games::fact(self, Some(player), name).is_some_and(|fact| fact.is_secret)
    }
}
