//! A body's share of a tick: it moves, touches, acts and breathes.

use super::{Body, Control, body, body_mut, edit_body, hands, soft_solids};
use crate::collide::{Aabb, Mask};
use crate::deferred::{self, Work};
use crate::movement::{self, Hold, Moved, Surroundings, Walker};
use crate::{Sim, display, games, space, weapons};
use dotbsp_plugin::component::{Buttons, Command, Contact, Damage, EntityId};
use dotbsp_plugin::game::HookCall;
use glam::DVec3;

/// Each body takes its turn, in the order in which they joined.
pub(crate) fn move_and_touch(sim: &mut Sim) {
    for (turn, id) in sim.bodies.players.clone().into_iter().enumerate() {
        take_choices(sim, id);
        run_body(sim, id, turn);
    }
}

/// Frees the bodies that a solid has appeared around in this tick.
pub(crate) fn free_stuck(sim: &mut Sim) {
    if sim.space.take_solid_change() {
        for id in sim.bodies.players.clone() {
            free_if_stuck(sim, id);
        }
    }
}

/// Moves a body that is inside a solid to the nearest free spot. The original leaves it
/// stuck, but here a stand-in prop may stand where its model left room.
pub(super) fn free_if_stuck(sim: &mut Sim, id: EntityId) {
    let hull = match body(sim, id) {
        Some(body) if body.is_alive && body.control == Control::Commanded => {
            body.hull(&sim.bodies.profile)
        }
        _ => return,
    };
    if space::nearby_for(sim, id, hull)
        .overlap(&hull, Mask::PLAYER)
        .is_none()
    {
        return;
    }
    let way_out = [64.0, 512.0].into_iter().find_map(|reach| {
        space::nearby_for(sim, id, hull.grown(DVec3::splat(reach))).free_spot(&hull, reach)
    });
    if let Some(by) = way_out {
        edit_body(sim, id, |body| {
            body.walker.origin += by;
            body.tested_at = body.walker.origin;
        });
    }
}

/// What a player can do even when dead or frozen: answer a menu, pick a weapon, and look through other eyes.
fn take_choices(sim: &mut Sim, id: EntityId) {
    display::follow_living(sim, id);
    let (before, buttons) = match body(sim, id) {
        Some(body) if body.last_buttons != body.command.buttons => {
            (body.last_buttons, body.command.buttons)
        }
        _ => return,
    };
    if let Some(body) = body_mut(sim, id) {
        body.last_buttons = buttons;
    }
    if buttons.without(before).has(Buttons::ATTACK) {
        display::watch_next(sim, id);
    }
    if let Some(place) = buttons.chosen_weapon() {
        weapons::choose(sim, id, place);
    }
    if let Some(choice) = buttons.chosen()
        && before.chosen() != Some(choice)
    {
        display::answer_menu(sim, id, choice);
    }
}

fn run_body(sim: &mut Sim, id: EntityId, turn: usize) {
    let seconds = sim.clock.tick_length();
    let Some(body) = body_mut(sim, id) else {
        return;
    };
    if !body.is_present() {
        return space::touch(sim, id, Vec::new());
    }
    let mut command = body.command;
    body.command.look = None;
    // A body with a size of its own cannot crouch.
    let no_crouch = Buttons::CROUCH.when(body.walker.size.is_some());
    let mut held = command.buttons.keys().without(body.suppressed | no_crouch);
    let mut pressed = held.without(body.held);
    body.held = held;
    command.buttons = held;
    if body.is_frozen && body.keeps_buttons {
        command.forward = 0.0;
        command.side = 0.0;
    } else if body.is_frozen {
        let hands = Buttons::USE | Buttons::ATTACK | Buttons::ATTACK2 | Buttons::DROP;
        held = held.without(hands);
        pressed = pressed.without(hands);
        command = Command {
            look: command.look,
            ..Command::default()
        };
    }
    let mut walker = body.walker;
    let is_reported = body.control == Control::Reported;
    let step_seconds = seconds * f64::from(body.time_scale);

    let held_before = walker.hold;
    follow_ground(sim, &mut walker);
    let reach = reach(sim, &walker, step_seconds);
    space::focus(sim, turn, reach);
    if !is_reported {
        let yaw = command.look.map_or(walker.view.y, |[_, yaw]| yaw);
        soft_solids::steer_out(sim, walker.hull(&sim.bodies.profile), yaw, &mut command);
    }
    let command = (!is_reported).then_some(command);
    let moved = step(sim, id, &mut walker, reach, command, step_seconds);
    let is_swept = is_reported || sim.blueprint.mechanics.touches_along_move;
    arrive(sim, id, &walker, moved.floor_gap, is_swept);
    touch_solids(sim, id, held_before, &walker, &moved);
    if is_reported {
        soft_solids::push_out(sim, id, seconds);
    }
    soft_solids::bump(sim, id);
    if moved.fall_damage > 0.0 {
        hurt_by_world(sim, id, moved.fall_damage as f32, Damage::FALL);
    }
    hands::use_and_attack(sim, id, held, pressed);
    if pressed != Buttons::NONE && super::body(sim, id).is_some_and(|body| body.is_alive) {
        games::call_hook(sim, || HookCall::Pressed(id, pressed));
    }
    if !is_reported {
        breathe(sim, id, seconds);
    }
}

/// What a body stands on may have started or stopped since the last tick.
fn follow_ground(sim: &Sim, walker: &mut Walker) {
    if let Some(ground) = &mut walker.ground
        && let Some(entity) = ground.entity.and_then(|id| sim.entity(id))
    {
        ground.velocity = space::velocity(sim, entity);
    }
}

/// A box around all that a body's step can touch.
fn reach(sim: &Sim, walker: &Walker, seconds: f64) -> Aabb {
    let extra = movement::extra_reach(space::ladders(sim), walker.origin);
    let reach = walker.reach(&sim.bodies.profile, &sim.blueprint.mechanics, seconds);
    reach.grown(DVec3::splat(extra))
}

/// Runs the movement code. With no command, the game has moved the body, and it only finds its
/// ground, its water and the solids beside it.
fn step(
    sim: &Sim,
    id: EntityId,
    walker: &mut Walker,
    reach: Aabb,
    command: Option<Command>,
    seconds: f64,
) -> Moved {
    let profile = &sim.bodies.profile;
    let mut nearby = space::nearby_for(sim, id, reach);
    space::add_blockers(sim, id, &walker.hull(profile), &mut nearby);
    let around = Surroundings {
        nearby: &nearby,
        ladders: space::ladders(sim),
        profile,
        mechanics: &sim.blueprint.mechanics,
    };
    match command {
        Some(command) => walker.step(command, around, seconds),
        None => walker.feel(around),
    }
}

/// Puts a body where its step has ended, and has it touch the zones along the way. It touches
/// the volumes that it is now in and, if `is_swept`, those that it has passed through.
fn arrive(sim: &mut Sim, id: EntityId, walker: &Walker, floor_gap: f64, is_swept: bool) {
    let mut travelled = DVec3::ZERO;
    edit_body(sim, id, |body| {
        travelled = walker.origin - body.tested_at;
        body.walker = *walker;
        body.tested_at = walker.origin;
    });
    let hull = walker.hull(&sim.bodies.profile);
    // A body that hovers above its floor still touches a thin volume that lies on it.
    let hull = hull.swept(DVec3::NEG_Z * floor_gap);
    let swept = if is_swept { travelled } else { DVec3::ZERO };
    let volumes = space::volumes_touched(sim, &hull, swept);
    games::visit_zones(sim, id, &hull.swept(-travelled), &volumes);
    space::touch(sim, id, volumes);
}

/// Calls the solids that a body has run into or stands on, and the ladders that it has taken or left.
fn touch_solids(sim: &mut Sim, id: EntityId, held: Option<Hold>, after: &Walker, moved: &Moved) {
    for &(solid, speed) in &moved.bumped {
        space::call_touched(sim, solid, id, Contact::Bumped(speed as u32));
    }
    if let Some(ground) = after.ground.and_then(|ground| ground.entity) {
        space::call_touched(sim, ground, id, Contact::StoodOn);
    }
    if held == after.hold {
        return;
    }
    if let Some(Hold::Line(ladder)) = held {
        space::call_touched(sim, ladder, id, Contact::Dismounted);
    }
    if let Some(Hold::Line(ladder)) = after.hold {
        space::call_touched(sim, ladder, id, Contact::Mounted);
    }
}

/// Once its air is spent a body loses 3, 4, then 5 health each second, and gets that back after surfacing.
fn breathe(sim: &mut Sim, id: EntityId, seconds: f64) {
    let is_dry = |it: &Body| it.walker.water_level < 3 && it.submerged == 0.0 && it.drowned == 0.0;
    if body(sim, id).is_none_or(is_dry) {
        return;
    }
    let breath = sim.bodies.profile.breath;
    let Some(body) = body_mut(sim, id) else {
        return;
    };
    if body.walker.water_level < 3 {
        body.submerged = 0.0;
        let lost = std::mem::take(&mut body.drowned);
        if lost != 0.0 {
            hurt_by_world(sim, id, -lost, Damage::DROWN_RECOVERY);
        }
        return;
    }
    // Which second without air it is in; 0 or less while it has some.
    let second_before = (body.submerged - breath).ceil();
    body.submerged += seconds;
    let second = (body.submerged - breath).ceil();
    if second > second_before.max(0.0) {
        let lost = (2.0 + second as f32).min(5.0);
        body.drowned += lost;
        hurt_by_world(sim, id, lost, Damage::DROWN);
    }
}

fn hurt_by_world(sim: &mut Sim, victim: EntityId, amount: f32, kind: i32) {
    let damage = Damage {
        victim,
        amount,
        kind,
        attacker: None,
    };
    deferred::add(sim, Work::Damage(damage));
}
