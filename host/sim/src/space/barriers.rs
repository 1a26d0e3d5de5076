//! What stops some players and not others: a side's barrier, and other bodies.

use super::{nearby, pieces};
use crate::collide::{Aabb, Mask, Nearby, Piece, Shape};
use crate::display::Viewer;
use crate::{Sim, bodies};
use dotbsp_plugin::component::{Audience, EntityId};

pub(crate) fn set_solid_to(sim: &mut Sim, id: EntityId, players: Option<Audience>) {
    match players {
        Some(players) if sim.entity(id).is_some() => sim.space.barriers.insert(id, players),
        _ => sim.space.barriers.remove(&id),
    };
    sim.space.note_solid_change();
}

pub(crate) fn set_blocking(sim: &mut Sim, player: EntityId, is_blocking: bool) {
    if is_blocking && sim.bodies.is_player(player) {
        sim.space.blocking.insert(player);
    } else {
        sim.space.blocking.remove(&player);
    }
}

/// As [`nearby`], with the barriers that stop this player.
pub(crate) fn nearby_for(sim: &Sim, player: EntityId, bounds: Aabb) -> Nearby<'_> {
    let mut found = nearby(sim, bounds);
    for (&id, audience) in &sim.space.barriers {
        if let Some(barrier) = sim.entities.living(id)
            && barrier.space.bounds.is_some_and(|it| it.touches(&bounds))
            && Viewer::of(sim, Some(player)).is_in(audience)
        {
            let own = pieces(&sim.blueprint, barrier, bounds);
            found.pieces.extend(own.map(|piece| Piece {
                mask: Mask::PLAYER,
                ..piece
            }));
        }
    }
    found
}

/// Adds the bodies that block a player. One that they are already inside does not, so that two who
/// spawn at one place can walk apart.
pub(crate) fn add_blockers(sim: &Sim, player: EntityId, own: &Aabb, found: &mut Nearby) {
    let known = blockers_of(sim, player).map(|(other, hull)| (Some(other), hull));
    let unseen = sim.space.unseen_blockers.iter().map(|&hull| (None, hull));
    for (owner, hull) in known.chain(unseen) {
        let piece = Piece {
            owner,
            ..Piece::new(Shape::Box, hull, Mask::PLAYER, 1.0)
        };
        if !piece.overlaps(own) {
            found.pieces.push(piece);
        }
    }
}

/// The other players who block a player, with their hulls.
pub(crate) fn blockers_of(sim: &Sim, player: EntityId) -> impl Iterator<Item = (EntityId, Aabb)> {
    let blocking = &sim.space.blocking;
    let hulls = blocking
        .contains(&player)
        .then(|| bodies::living_hulls(sim));
    let hulls = hulls.into_iter().flatten();
    hulls.filter(move |(other, _)| *other != player && blocking.contains(other))
}
