//! What a game's `damage` and `move_body` can have done to a body.

use super::tame;
use crate::World;
use crate::collide::Region;
use dotbsp_plugin::component::{
    Call, Damage, EntityId, Event, Hook, Motion, Roles, Value, World as _,
};
use glam::{DVec3, Vec3};

impl World {
    /// Takes damage off a body's health, and kills it at 0. Negative damage heals, up to its most.
    pub fn apply_damage(&mut self, damage: &Damage) {
        let Some(body) = self.body_mut(damage.victim).filter(|body| body.is_alive) else {
            return;
        };
        if damage.amount < 0.0 {
            body.health = body
                .health
                .saturating_sub(damage.amount as i32)
                .min(body.max_health.max(body.health));
        } else if body.camera.is_none() {
            body.owed += damage.amount;
            body.health = body.health.saturating_sub(body.owed as i32);
            body.owed = if body.owed.is_finite() {
                body.owed.fract()
            } else {
                0.0
            };
            if body.health <= 0 {
                self.kill_body(damage.victim, damage.attacker);
            }
        }
    }

    /// Writes its health and its most. Even 0 does not kill.
    pub fn set_health(&mut self, id: EntityId, health: i32, max_health: i32) {
        if let Some(body) = self.body_mut(id) {
            (body.health, body.max_health) = (health, max_health);
        }
    }

    /// It lies where it is until it is respawned. The game hears of it as the event `died`.
    pub fn kill_body(&mut self, id: EntityId, killer: Option<EntityId>) {
        let Some(body) = self.body_mut(id).filter(|body| body.is_alive) else {
            return;
        };
        (
            body.is_alive,
            body.health,
            body.walker.velocity,
            body.walker.ground,
        ) = (false, body.health.min(0), DVec3::ZERO, None);
        self.use_named("game_playerdie", id);
        if let Some(killer) =
            killer.filter(|&killer| killer != id && self.state.players.contains(&killer))
        {
            self.use_named("game_playerkill", killer);
        }
        self.call(Call::Event(
            Event::new("died", Some(id)).with("killer", killer.map_or(Value::None, Value::Entity)),
        ));
    }

    /// Instead of the profile's, until it respawns.
    pub fn set_run_speed(&mut self, id: EntityId, speed: f32) {
        if let Some(body) = self.body_mut(id) {
            body.walker.run_speed = Some(f64::from(tame(Vec3::splat(speed)).x.max(0.0)));
        }
    }

    /// Carries out a motion on a body. Any other entity has its component told.
    pub fn apply_motion(&mut self, id: EntityId, motion: Motion) {
        /// At a larger time step, friction and gravity would no longer make sense.
        const FASTEST: f32 = 16.0;
        let (blueprint, profile) = (self.blueprint.clone(), self.state.profile);
        let Some(hull) = self.walker(id).map(|walker| walker.hull(&profile)) else {
            self.run_hook(id, Roles::default(), Hook::Pushed(motion));
            return;
        };
        let overhead = matches!(motion, Motion::Push(_))
            .then(|| self.gather(&blueprint, &Region::Box(hull.swept(DVec3::Z * 2.0))));
        let exact = |vector: Vec3| tame(vector).as_dvec3();
        self.edit_body(id, |body| match motion {
            Motion::Velocity(velocity) => body.walker.velocity = exact(velocity),
            Motion::Impulse(velocity) => body.walker.velocity += exact(velocity),
            Motion::Push(velocity) => {
                body.walker
                    .push(exact(velocity), &overhead.unwrap_or_default(), &profile)
            }
            Motion::BaseVelocity(velocity) => body.walker.base_velocity = exact(velocity),
            Motion::Teleport { origin, angles } => {
                body.jump_to(origin);
                if let Some(angles) = angles {
                    (body.walker.view, body.command.look) = (tame(angles).with_z(0.0), None);
                }
            }
            Motion::Gravity(scale) => body.walker.gravity = exact(Vec3::splat(scale)).x,
            Motion::Speed { scale, suppress } => {
                (body.time_scale, body.suppressed) =
                    (tame(Vec3::splat(scale)).x.clamp(0.0, FASTEST), suppress)
            }
            Motion::Freeze(is_frozen) => body.is_frozen = is_frozen,
            Motion::Camera(camera) => body.camera = camera,
            _ => {}
        });
        if matches!(motion, Motion::Teleport { .. }) {
            self.free_body(id);
        }
    }
}
