//! What a player, a game and a mover can do to a body.

use super::roster::use_all_named;
use super::tick::free_if_stuck;
use super::{Control, Report, body, body_mut, edit_body};
use crate::collide::{Nearby, Region};
use crate::space::{self, tame, tame_number};
use crate::{Sim, games, logic};
use dotbsp_plugin::component::{Call, Command, Damage, EntityId, Event, Hook, Motion, Roles};
use dotbsp_plugin::kinds::events::Died;
use glam::{DVec3, Vec3};

/// At a larger time step, friction and gravity would no longer make sense.
const LARGEST_TIME_SCALE: f32 = 16.0;
const LARGEST_SIZE: f32 = 512.0;

/// Sets what a player does, from the next tick until the next command.
pub fn command(sim: &mut Sim, id: EntityId, command: Command) {
    if let Some(body) = body_mut(sim, id) {
        body.command = Command {
            forward: tame_number(command.forward).clamp(-1.0, 1.0),
            side: tame_number(command.side).clamp(-1.0, 1.0),
            look: command
                .look
                .filter(|look| look.iter().all(|angle| angle.is_finite())),
            buttons: command.buttons,
        };
    }
}

/// Whether a player's move keys do nothing.
pub fn is_frozen(sim: &Sim, id: EntityId) -> bool {
    body(sim, id).is_some_and(|body| body.is_frozen)
}

/// Says where a game's own body is. It touches what lies between its last report and this one.
pub fn report_body(sim: &mut Sim, id: EntityId, report: Report) {
    edit_body(sim, id, |body| {
        body.walker.origin = tame(report.origin).into();
        body.walker.velocity = tame(report.velocity).into();
        body.walker.view = tame(report.view);
        body.walker.is_crouched = report.is_crouched;
    });
}

/// Takes damage off a body's health, and kills it at 0. Negative damage heals, up to its maximum health.
pub fn apply_damage(sim: &mut Sim, damage: &Damage) {
    let Some(body) = body_mut(sim, damage.victim).filter(|body| body.is_alive) else {
        return;
    };
    if damage.amount < 0.0 {
        let healed = body.health.saturating_sub(damage.amount as i32);
        body.health = healed.min(body.max_health.max(body.health));
        return;
    }
    // A player who looks through a camera cannot be hurt.
    if body.camera.is_some() {
        return;
    }
    let owed = body.owed + damage.amount;
    body.health = body.health.saturating_sub(owed as i32);
    body.owed = if owed.is_finite() { owed.fract() } else { 0.0 };
    if body.health <= 0 {
        kill_body(sim, damage.victim, damage.attacker);
    }
}

/// Sets a player's health and maximum health. Even 0 does not kill.
pub fn set_health(sim: &mut Sim, id: EntityId, health: i32, max_health: i32) {
    if let Some(body) = body_mut(sim, id) {
        body.health = health;
        body.max_health = max_health;
    }
}

/// Kills a player, who stays dead until respawned. It raises the event `died`.
pub fn kill_body(sim: &mut Sim, id: EntityId, killer: Option<EntityId>) {
    let Some(body) = body_mut(sim, id).filter(|body| body.is_alive) else {
        return;
    };
    body.is_alive = false;
    body.health = body.health.min(0);
    body.walker.velocity = DVec3::ZERO;
    body.walker.ground = None;
    use_all_named(sim, "game_playerdie", id);
    if let Some(killer) = killer
        && killer != id
        && sim.bodies.is_player(killer)
    {
        use_all_named(sim, "game_playerkill", killer);
    }
    games::call(sim, Call::Event(Event::of(Some(id), Died::new(killer))));
}

/// Sets a player's run speed, in place of the profile's, until they respawn.
pub fn set_run_speed(sim: &mut Sim, id: EntityId, speed: f32) {
    if let Some(body) = body_mut(sim, id) {
        body.walker.run_speed = Some(tame_number(speed).max(0.0).into());
    }
}

/// Carries out a motion on a body. For any other entity, its component's `pushed` is called.
pub fn apply_motion(sim: &mut Sim, id: EntityId, motion: Motion) {
    let profile = sim.bodies.profile;
    let Some(hull) = body(sim, id).map(|body| body.hull(&profile)) else {
        logic::call_hook(sim, id, Roles::default(), Hook::Pushed(motion));
        return;
    };
    // An upward push lifts a body off the ground, as far as the ceiling lets it.
    let blueprint = sim.blueprint.clone();
    let overhead = match motion {
        Motion::Push(_) => space::gather(sim, &blueprint, &Region::Box(hull.swept(DVec3::Z * 2.0))),
        _ => Nearby::default(),
    };
    let exact = |vector: Vec3| tame(vector).as_dvec3();
    edit_body(sim, id, |body| match motion {
        Motion::Velocity(velocity) => body.walker.velocity = exact(velocity),
        Motion::Impulse(velocity) => body.walker.velocity += exact(velocity),
        Motion::Push(velocity) => body.walker.push(exact(velocity), &overhead, &profile),
        Motion::BaseVelocity(velocity) => body.walker.base_velocity = exact(velocity),
        Motion::Teleport { origin, angles } => {
            body.jump_to(origin);
            if let Some(angles) = angles {
                body.walker.view = tame(angles).with_z(0.0);
                body.command.look = None;
            }
        }
        Motion::Gravity(scale) => body.walker.gravity = tame_number(scale).into(),
        Motion::Speed { scale, suppress } => {
            body.time_scale = tame_number(scale).clamp(0.0, LARGEST_TIME_SCALE);
            body.suppressed = suppress;
        }
        Motion::Freeze(is_frozen) => {
            body.is_frozen = is_frozen;
            body.keeps_buttons = false;
        }
        Motion::UnfreezeButtons => body.keeps_buttons = true,
        Motion::Camera(camera) => body.camera = camera,
        _ => {}
    });
    if matches!(motion, Motion::Teleport { .. }) {
        free_if_stuck(sim, id);
    }
}

/// Gives a body this width and height until it respawns.
pub(crate) fn set_size(sim: &mut Sim, id: EntityId, width: f32, height: f32) {
    let size = [width, height].map(|length| tame_number(length).clamp(1.0, LARGEST_SIZE));
    edit_body(sim, id, |body| {
        body.walker.size = Some(size);
        body.walker.is_crouched = false;
        body.walker.crouch = 0.0;
    });
    free_if_stuck(sim, id);
}

/// For a mover that carries or shoves a body.
pub(crate) fn shift(sim: &mut Sim, id: EntityId, by: DVec3) {
    edit_body(sim, id, |body| body.walker.origin += by);
}

/// For a mover that turns under a body. A game's own controller decides that for itself.
pub(crate) fn turn_view(sim: &mut Sim, id: EntityId, degrees: f32) {
    edit_body(sim, id, |body| {
        if body.control == Control::Commanded {
            body.walker.view.y = (body.walker.view.y + degrees) % 360.0;
        }
    });
}
