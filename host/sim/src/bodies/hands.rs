//! What a body does to the world: the use key, and the attack.

use super::{Control, body, body_mut};
use crate::collide::{Aabb, Mask, Nearby, Piece, Region};
use crate::deferred::{self, Work};
use crate::{Entity, Sim, logic, space, weapons};
use dotbsp_plugin::component::{Buttons, Contact, Damage, EntityId, Roles, Value, direction};
use glam::{DVec3, Vec3};

const USE_REACH: f64 = 80.0;
/// Degrees below the view at which a wide probe is tried, when the straight line finds nothing.
const TILTS: [f32; 7] = [45.0, 30.0, 20.0, 15.0, 10.0, -10.0, -15.0];
/// The cosine of the angle from the view within which the last try looks.
const VIEW_CONE: f64 = 0.8;

/// What the use key would pick if a player pressed it now.
pub fn use_target(sim: &Sim, player: EntityId) -> Option<EntityId> {
    let walker = &body(sim, player)?.walker;
    let profile = &sim.bodies.profile;
    use_target_from(
        sim,
        walker.eyes(profile),
        walker.view,
        &walker.hull(profile),
    )
}

/// The same for a body that is anywhere and looks any way. It tries a straight line, then wide
/// probes above and below that, and then whatever is nearest to the middle of the view.
pub fn use_target_from(sim: &Sim, eyes: DVec3, view: Vec3, hull: &Aabb) -> Option<EntityId> {
    let around = hull
        .join(Aabb::point(eyes))
        .grown(DVec3::splat(USE_REACH + 16.0));
    let mut candidates = space::entities_in(sim, &Region::Box(around));
    candidates.retain(|entity| usable(sim, entity.id).is_some());
    if candidates.is_empty() {
        return None;
    }
    // What is not solid can still be used, so the candidates' hulls are made to stop a probe.
    let mut near = space::nearby(sim, around);
    for entity in &candidates {
        near.pieces.extend(
            space::pieces(&sim.blueprint, entity, around).map(|piece| Piece {
                mask: Mask::SHOT,
                ..piece
            }),
        );
    }
    let probe = |tilt: f32, half_width: f64, length: f64| {
        let by = direction(view + Vec3::X * tilt).as_dvec3() * length;
        let sweep = near.sweep(
            &Aabb::point(eyes).grown(DVec3::splat(half_width)),
            by,
            Mask::SHOT,
        );
        let target = usable(sim, sweep.piece?.owner?)?;
        // Height within the body's own hull does not count towards the reach.
        let hit = eyes + by * sweep.share;
        let level_with_hit = eyes.with_z(hit.z.clamp(hull.low.z, hull.high.z));
        (hit.distance(level_with_hit) < USE_REACH).then_some(target)
    };
    probe(0.0, 0.0, 1024.0)
        .or_else(|| TILTS.into_iter().find_map(|tilt| probe(tilt, 16.0, 72.0)))
        .or_else(|| usable(sim, most_central(&candidates, &near, eyes, view)?))
}

/// Sends `Use` to an entity, as a player's use key does.
pub fn use_entity(sim: &mut Sim, player: EntityId, target: EntityId) {
    let roles = Roles {
        activator: Some(player),
        caller: Some(player),
    };
    logic::send(sim, target, "Use", Value::None, 0.0, roles);
}

/// `pressed` are those of the `held` buttons that went down in this tick.
pub(super) fn use_and_attack(sim: &mut Sim, id: EntityId, held: Buttons, pressed: Buttons) {
    let target = if pressed.has(Buttons::USE) {
        press_use(sim, id)
    } else if held.has(Buttons::USE) {
        hold_use(sim, id)
    } else {
        None
    };
    let seconds = sim.clock.tick_length();
    let has_weapons = !sim.blueprint.weapons.is_empty();
    let Some(body) = body_mut(sim, id) else {
        return;
    };
    body.using = target;
    if has_weapons {
        if body.is_alive {
            weapons::handle(sim, id, held, pressed);
        }
        return;
    }
    body.reloading = (body.reloading - seconds).max(0.0);
    let is_loaded = body.reloading <= seconds / 2.0;
    if held.has(Buttons::ATTACK) && is_loaded && body.is_alive && body.control == Control::Commanded
    {
        shoot(sim, id);
    }
}

/// Returns what the key has picked.
fn press_use(sim: &mut Sim, id: EntityId) -> Option<EntityId> {
    let target = use_target(sim, id)?;
    use_entity(sim, id, target);
    Some(target)
}

/// Returns what the key is on now. That hears of it only if the key was on it in the last tick too.
fn hold_use(sim: &mut Sim, id: EntityId) -> Option<EntityId> {
    let former = body(sim, id)?.using?;
    let target = use_target(sim, id)?;
    if target == former {
        space::call_touched(sim, target, id, Contact::UseHeld);
    }
    Some(target)
}

/// The movement profile's attack, for a game with no weapons: one shot along the view.
fn shoot(sim: &mut Sim, id: EntityId) {
    let profile = sim.bodies.profile;
    let Some(body) = body_mut(sim, id) else {
        return;
    };
    body.reloading = profile.attack_interval;
    let eyes = body.walker.eyes(&profile).as_vec3();
    let end = eyes + direction(body.walker.view) * profile.attack_range as f32;
    if let Some(victim) = space::trace_line(sim, eyes, end, &[id]).and_then(|hit| hit.entity) {
        let damage = Damage {
            victim,
            amount: profile.attack_damage as f32,
            kind: Damage::BULLET,
            attacker: Some(id),
        };
        deferred::add(sim, Work::Damage(damage));
    }
}

/// Of the candidates that are in reach, in view and not hidden, the nearest to the line of sight.
fn most_central(
    candidates: &[&Entity],
    near: &Nearby,
    eyes: DVec3,
    view: Vec3,
) -> Option<EntityId> {
    let forward = direction(view).as_dvec3();
    let seen = candidates.iter().filter_map(|entity| {
        let bounds = entity.space.bounds()?;
        let to = eyes.clamp(bounds.low, bounds.high) - eyes;
        if to.length() >= USE_REACH || to.normalize_or(forward).dot(forward) < VIEW_CONE {
            return None;
        }
        let first_met = near.sweep(&Aabb::point(eyes), to, Mask::SHOT).piece;
        if first_met.is_some_and(|piece| piece.owner != Some(entity.id)) {
            return None;
        }
        Some((entity.id, to.reject_from_normalized(forward).length()))
    });
    let (nearest, _) = seen.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(nearest)
}

/// The entity if it can be used, or else the nearest of its ancestors that can.
fn usable(sim: &Sim, id: EntityId) -> Option<EntityId> {
    std::iter::successors(sim.entity(id), |entity| sim.entity(entity.parent?))
        .find(|entity| entity.is_usable)
        .map(|entity| entity.id)
}
