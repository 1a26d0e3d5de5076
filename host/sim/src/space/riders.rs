//! What a moving solid does to bodies: it carries those who stand on it, and shoves those in its way.

use super::gather;
use super::hierarchy::{family, move_to};
use super::touch::touch_as_mover;
use crate::collide::{Aabb, Mask, Piece, Region, turn_of};
use crate::{Sim, bodies};
use dotbsp_plugin::component::{Carried, EntityId, Pose, Solidity};
use glam::{DMat3, DVec3};

/// How far a body may be pushed beyond the move of its middle. A turning face can need that.
const EXTRA_PUSH: f64 = 16.0;

/// A body's move out of a mover's way, or along with it.
struct Shift {
    body: EntityId,
    is_rider: bool,
    by: DVec3,
    /// The body had no room, and may now be inside a solid.
    is_forced: bool,
}

pub(crate) fn set_unblockable(sim: &mut Sim, id: EntityId, is_unblockable: bool) {
    sim.entities
        .edit(id, |entity| entity.space.is_unblockable = is_unblockable);
}

/// Turns the view of those who stand on a mover, or on what moves with it.
pub(super) fn turn_riders(sim: &mut Sim, mover: EntityId, degrees: f32) {
    let mut riders = Vec::new();
    for (body, walker) in bodies::living_walkers(sim) {
        if let Some(ground) = walker.ground.and_then(|ground| ground.entity)
            && family(sim, mover).any(|member| member.id == ground)
        {
            riders.push(body);
        }
    }
    for rider in riders {
        bodies::turn_view(sim, rider, degrees);
    }
}

/// Moves an entity a short way at once, as a mover would.
pub(crate) fn carry(sim: &mut Sim, id: EntityId, to: Pose) -> Carried {
    let is_finite = to.origin.is_finite() && to.rotation().iter().all(|part| part.is_finite());
    let before = match sim.entity(id) {
        Some(entity) if is_finite && entity.body.is_none() => entity.pose,
        _ => return Carried::Moved(Vec::new()),
    };
    move_to(sim, id, to);
    match carry_bodies(sim, id, &before) {
        Ok(shoved) => {
            touch_as_mover(sim, id);
            Carried::Moved(shoved)
        }
        Err(blocker) => {
            move_to(sim, id, before);
            Carried::Blocked(blocker)
        }
    }
}

/// For a mover that has just left the pose `before`. Either every body makes way, and those that
/// were shoved are returned; or none moves, and the error is the one that has no room.
pub(super) fn carry_bodies(
    sim: &mut Sim,
    mover: EntityId,
    before: &Pose,
) -> Result<Vec<EntityId>, EntityId> {
    let mut shoved = Vec::new();
    for shift in plan_shifts(sim, mover, before)? {
        bodies::shift(sim, shift.body, shift.by);
        if shift.is_forced {
            sim.space.note_solid_change();
        }
        if !shift.is_rider {
            shoved.push(shift.body);
        }
    }
    Ok(shoved)
}

fn plan_shifts(sim: &Sim, mover: EntityId, before: &Pose) -> Result<Vec<Shift>, EntityId> {
    let solids: Vec<_> = family(sim, mover)
        .filter(|member| member.solidity == Solidity::Solid && !member.is_dying)
        .filter_map(|member| Some((member.id, member.space.bounds?)))
        .collect();
    let Some(whole) = solids.iter().map(|(_, bounds)| *bounds).reduce(Aabb::join) else {
        return Ok(Vec::new());
    };
    let is_part = |id: Option<EntityId>| solids.iter().any(|(part, _)| Some(*part) == id);
    let after = sim.entity(mover).map_or(*before, |entity| entity.pose);

    let is_unblockable = sim
        .entity(mover)
        .is_some_and(|entity| entity.space.is_unblockable);
    let mut shifts = Vec::new();
    for (body, walker) in bodies::living_walkers(sim) {
        let hull = walker.hull(bodies::profile(sim));
        let is_rider = is_part(walker.ground.and_then(|ground| ground.entity));
        let is_in_the_way =
            || whole.touches(&hull) && solids.iter().any(|(_, bounds)| bounds.touches(&hull));
        if !is_rider && !is_in_the_way() {
            continue;
        }
        let anchor = if is_rider {
            walker.origin
        } else {
            hull.centre()
        };
        let carried = displacement(before, &after, anchor);
        let way = make_way(sim, &hull, carried, is_rider, |piece| is_part(piece.owner));
        if way.is_none() && !is_unblockable {
            return Err(body);
        }
        if way != Some(DVec3::ZERO) {
            shifts.push(Shift {
                body,
                is_rider,
                by: way.unwrap_or(carried),
                is_forced: way.is_none(),
            });
        }
    }
    Ok(shifts)
}

/// The move that takes a body along with a mover and clear of it; `None` if there is no room.
fn make_way(
    sim: &Sim,
    hull: &Aabb,
    carried: DVec3,
    is_rider: bool,
    is_mover: impl Fn(&Piece) -> bool,
) -> Option<DVec3> {
    let reach = hull.swept(carried).grown(DVec3::splat(EXTRA_PUSH));
    let near = gather(sim, &sim.blueprint, &Region::Box(reach));
    let pushes = |piece: &Piece| piece.mask.meets(Mask::PLAYER) && is_mover(piece);
    let stops = |piece: &Piece| piece.mask.meets(Mask::PLAYER) && !is_mover(piece);
    if !is_rider && near.way_out(hull, pushes).is_none() {
        return Some(DVec3::ZERO);
    }
    // Axis by axis, so that a wall in the way of one does not hold up the others.
    let move_on = |mut moved: DVec3, by: DVec3| {
        for axis in [DVec3::Z, DVec3::X, DVec3::Y] {
            moved += by * axis * near.sweep_among(&hull.moved(moved), by * axis, stops).share;
        }
        moved
    };
    let mut moved = move_on(DVec3::ZERO, carried);
    let mut pushed = 0.0;
    for _ in 0..4 {
        let Some(out) = near.way_out(&hull.moved(moved), pushes) else {
            return Some(moved);
        };
        pushed += out.length();
        if pushed >= EXTRA_PUSH {
            return None;
        }
        moved = move_on(moved, out);
    }
    None
}

/// How far a point that is fixed to a mover has gone.
fn displacement(before: &Pose, after: &Pose, point: DVec3) -> DVec3 {
    let [from, to] = [before, after].map(|pose| turn_of(pose).unwrap_or(DMat3::IDENTITY));
    let arm = point - before.origin.as_dvec3();
    let swing = if from == to {
        DVec3::ZERO
    } else {
        to * (from.transpose() * arm) - arm
    };
    after.origin.as_dvec3() - before.origin.as_dvec3() + swing
}
