//! All that a game can ask of its players, its roles and its rounds.

use super::{Call, Damage, EntityId, Pose, Value};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A place with a role, as it is now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// As a row of `roles.tsv` gives it.
    pub role: String,
    /// Its place among [`Map::places`](crate::map::Map::places).
    pub number: usize,
    /// `None` for a box from the map's own rules, or for a trigger that has spent itself.
    pub entity: Option<EntityId>,
    /// For a volume or a box, the middle of its floor.
    pub pose: Pose,
    /// The lowest and highest corner, if it takes up room.
    pub bounds: Option<[Vec3; 2]>,
}

/// Players, roles, rounds and published state. Acting on what is no player does nothing.
pub trait Players {
    /// The boxes with this role, and the entities that have it and are switched on.
    fn sites(&self, role: &str) -> Vec<Site>;
    /// Keeps a volume's role in force, where the map put it, once the volume has been removed. A
    /// trigger that fires only once calls it, so that the second player still reaches the finish.
    fn keep_site(&mut self, _volume: EntityId) {}

    /// Revives a player with full health, at a pose or else where they last spawned.
    fn respawn(&mut self, player: EntityId, at: Option<Pose>);
    /// Takes damage off a player's health, and kills them at 0. Negative damage heals.
    fn apply_damage(&mut self, damage: Damage);
    /// Sets a player's health and maximum health. Even 0 does not kill.
    fn set_health(&mut self, player: EntityId, health: i32, max_health: i32);
    /// Kills a player, who stays dead until respawned. It raises the event `died`.
    fn kill_body(&mut self, player: EntityId, killer: Option<EntityId>);
    /// Sets a player's run speed, in place of the movement profile's, until they respawn.
    fn set_run_speed(&mut self, player: EntityId, speed: f32);
    /// Gives a body this width and height until it respawns. Meanwhile it cannot crouch.
    fn set_size(&mut self, player: EntityId, width: f32, height: f32);

    /// As the tick ends, rebuilds all but the kept classes from the map, and respawns every player.
    fn restart_round(&mut self);
    /// Hands a call to the program that runs the map, at once. It moves the bodies, and draws,
    /// plays and shows things.
    fn pass_on(&mut self, call: Call);

    /// Publishes state of an entity, or with `None` of the game. It is saved with the world, seen by
    /// golden traces and routes, and meant for every client. [`Value::None`] withdraws it.
    fn set_fact(&mut self, subject: Option<EntityId>, name: &str, value: Value);
    /// As [`set_fact`](Self::set_fact), but meant for that player's client alone.
    fn set_secret(&mut self, player: EntityId, name: &str, value: Value);
    /// A fact or a secret; [`Value::None`] if there is none.
    fn fact(&self, subject: Option<EntityId>, name: &str) -> Value;
    /// Whether a player has a fact of this name that [`set_secret`](Self::set_secret) set.
    fn is_secret(&self, _player: EntityId, _name: &str) -> bool {
        false
    }
}
