//! The world's methods for players and their bodies.

use super::World;
use crate::{Command, Damage, EntityId, Motion, Movement, Pose, Report};
use dotbsp_sim::bodies::{self, Control};
use dotbsp_sim::games;

/// Players and their bodies.
impl World {
    /// Adds a player with the reference body, which [`command`](Self::command) moves.
    pub fn add_body(&mut self, team: i32, spawn: Pose) -> EntityId {
        bodies::join(&mut self.sim, team, spawn, Control::Commanded, None)
    }

    /// The same, for one who asks for the side that spawns at this role. A game's plugin may seat a player elsewhere.
    pub fn add_body_as(&mut self, role: &str, team: i32, spawn: Pose) -> EntityId {
        bodies::join(&mut self.sim, team, spawn, Control::Commanded, Some(role))
    }

    /// As [`add_body`](Self::add_body), for a person with a name and an id that stays the same each time
    /// they join. Either may be empty. The game knows both from the start, and clients are sent the name.
    pub fn add_named_body(&mut self, id: &str, name: &str, team: i32, spawn: Pose) -> EntityId {
        bodies::join_named(&mut self.sim, team, spawn, id, name)
    }

    /// Sets what a player is called. The name is cut to 24 characters on one line, and gains a number if
    /// another player has it. An empty one is `Player 1` and so on.
    pub fn set_player_name(&mut self, player: EntityId, name: &str) {
        bodies::set_player_name(&mut self.sim, player, name);
    }

    /// Tells the game that a player has pressed the respawn key. Returns false if it has no answer.
    pub fn ask_to_respawn(&mut self, player: EntityId) -> bool {
        games::ask_to_respawn(&mut self.sim, player)
    }

    /// Adds a player whose body the game moves, and [reports](Self::report_body) on.
    pub fn add_player(&mut self, team: i32, spawn: Pose) -> EntityId {
        bodies::join(&mut self.sim, team, spawn, Control::Reported, None)
    }

    /// Adds a player that is nowhere: links reach it, and it touches nothing.
    pub fn add_spectator(&mut self, team: i32) -> EntityId {
        bodies::join(&mut self.sim, team, Pose::default(), Control::Absent, None)
    }

    /// The player leaves. Their entity is freed as the next tick ends.
    pub fn remove_player(&mut self, id: EntityId) {
        bodies::remove_player(&mut self.sim, id);
    }

    /// Sets what a player does, from the next tick until the next command.
    pub fn command(&mut self, id: EntityId, command: Command) {
        bodies::command(&mut self.sim, id, command);
    }

    /// Says where a game's own body is. It touches what lies between its last report and this one.
    pub fn report_body(&mut self, id: EntityId, report: Report) {
        bodies::report_body(&mut self.sim, id, report);
    }

    /// The spawn points that are enabled: those with a role, or else all.
    pub fn spawns(&self, role: Option<&str>) -> Vec<Pose> {
        bodies::spawns(&self.sim, role)
    }

    /// Revives a player with full health. Their entity keeps its name, as in the original.
    /// A body that the game moves hears of it through `move_body`.
    pub fn respawn(&mut self, id: EntityId, spawn: Pose) {
        bodies::respawn(&mut self.sim, id, spawn);
    }

    /// Where a player last spawned.
    pub fn spawn_of(&self, id: EntityId) -> Option<Pose> {
        bodies::spawn_of(&self.sim, id)
    }

    /// Takes damage off a body's health, and kills it at 0. Negative damage heals, up to its maximum health.
    pub fn apply_damage(&mut self, damage: &Damage) {
        bodies::apply_damage(&mut self.sim, damage);
    }

    /// Carries out a motion on a body. For any other entity, its component's `pushed` is called.
    pub fn apply_motion(&mut self, id: EntityId, motion: Motion) {
        bodies::apply_motion(&mut self.sim, id, motion);
    }

    /// Sets a player's health and maximum health. Even 0 does not kill.
    pub fn set_health(&mut self, id: EntityId, health: i32, max_health: i32) {
        bodies::set_health(&mut self.sim, id, health, max_health);
    }

    /// Kills a player, who stays dead until respawned. It raises the event `died`.
    pub fn kill_body(&mut self, id: EntityId, killer: Option<EntityId>) {
        bodies::kill_body(&mut self.sim, id, killer);
    }

    /// Sets a player's run speed, in place of the profile's, until they respawn.
    pub fn set_run_speed(&mut self, id: EntityId, speed: f32) {
        bodies::set_run_speed(&mut self.sim, id, speed);
    }

    /// What the use key would pick if a player pressed it now.
    pub fn use_target(&self, player: EntityId) -> Option<EntityId> {
        bodies::use_target(&self.sim, player)
    }

    /// Sends `Use` to an entity, as a player's use key does.
    pub fn use_entity(&mut self, player: EntityId, target: EntityId) {
        bodies::use_entity(&mut self.sim, player, target);
    }

    /// The constants of the reference body.
    pub fn profile(&self) -> &Movement {
        bodies::profile(&self.sim)
    }

    /// Changes them. The error says why no body could move by these.
    pub fn set_profile(&mut self, profile: Movement) -> Result<(), &'static str> {
        bodies::set_profile(&mut self.sim, profile)
    }
}
