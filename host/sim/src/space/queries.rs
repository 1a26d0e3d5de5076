//! What is where: solids, ladders and liquids in a box or along a line.

use super::entities_in;
use super::movers::velocity;
use crate::collide::{Aabb, Mask, Nearby, Piece, Region, Shape, turn_of};
use crate::{Blueprint, Entity, Sim, bodies, movement};
use dotbsp_plugin::component::{EntityId, Ladder, Solidity};
use glam::{DVec3, Vec3};

/// A body seldom has more within its reach.
const USUAL_PIECES: usize = 16;

/// Every solid, ladder and liquid in a box, as things stand.
pub fn nearby(sim: &Sim, bounds: Aabb) -> Nearby<'_> {
    gather(sim, &sim.blueprint, &Region::Box(bounds))
}

/// An entity's hulls where they now are, whatever its solidity. They borrow only the blueprint.
pub fn pieces_of<'a>(sim: &Sim, blueprint: &'a Blueprint, id: EntityId) -> Vec<Piece<'a>> {
    if let Some(entity) = sim.entity(id)
        && let Some(bounds) = entity.space.bounds
    {
        return pieces(blueprint, entity, bounds).collect();
    }
    Vec::new()
}

/// A box around each ladder.
pub fn ladder_boxes(sim: &Sim) -> Vec<[Vec3; 2]> {
    let hull = movement::hull(bodies::profile(sim), false);
    let mut found = boxes(sim, Mask::LADDER);
    for (_, ladder) in &sim.space.ladders {
        match *ladder {
            Ladder::Box(bounds) => found.push(bounds),
            Ladder::Line([a, b]) => found.push(hull.moved(a.into()).swept((b - a).into()).into()),
            Ladder::Exit(_) => {}
        }
    }
    found
}

/// A box around each brush of water or slime, where it now is.
pub fn water_boxes(sim: &Sim) -> Vec<[Vec3; 2]> {
    boxes(sim, Mask::LIQUID)
}

/// Makes an entity something to climb, or no longer.
pub(crate) fn set_ladder(sim: &mut Sim, id: EntityId, ladder: Option<Ladder>) {
    sim.space.ladders.retain(|(owner, _)| *owner != id);
    let Some(ladder) = ladder else {
        return;
    };
    // The compiler leaves a box around each ladder brush, and the brush is the better guide.
    let is_ladder_brush =
        |piece: &Piece| piece.mask.meets(Mask::LADDER) && !matches!(piece.shape, Shape::Box);
    if let Ladder::Box(bounds) = ladder
        && nearby(sim, bounds.into())
            .pieces
            .iter()
            .any(is_ladder_brush)
    {
        return;
    }
    sim.space.ladders.push((id, ladder));
}

/// The living bodies and solid entities whose bounds touch a box, oldest first.
pub(crate) fn within(sim: &Sim, bounds: Aabb) -> Vec<EntityId> {
    let solids = entities_in(sim, &Region::Box(bounds)).into_iter();
    let solids = solids
        .filter(|entity| entity.is_solid())
        .map(|entity| entity.id);
    let bodies = bodies::living_hulls(sim).filter(|(_, hull)| hull.touches(&bounds));
    let mut found = Vec::from_iter(solids.chain(bodies.map(|(id, _)| id)));
    found.sort_unstable();
    found
}

pub(crate) fn is_in_water(sim: &Sim, point: Vec3) -> bool {
    let point = Aabb::point(point.into());
    nearby(sim, point).overlap(&point, Mask::LIQUID).is_some()
}

/// As [`nearby`], for any region. The pieces borrow only the blueprint, so that the world can
/// change while they are held.
pub(crate) fn gather<'a>(sim: &Sim, blueprint: &'a Blueprint, region: &Region) -> Nearby<'a> {
    let mut found = Vec::with_capacity(USUAL_PIECES);
    let list = &sim.vicinities.current.scenery;
    blueprint.scenery.gather(region, list, &mut found);
    sim.effort.add(found.len());
    let bounds = region.bounds();
    for entity in entities_in(sim, region) {
        let kept_bits = match entity.solidity {
            Solidity::Solid if !sim.space.is_barrier(entity.id) => !0,
            Solidity::Solid | Solidity::Passable => !Mask::PLAYER.0,
            _ => continue,
        };
        let first = found.len();
        found.extend(pieces(blueprint, entity, bounds).filter(|piece| piece.mask.0 != 0));
        let velocity = velocity(sim, entity);
        for piece in &mut found[first..] {
            piece.velocity = velocity;
            piece.mask.0 &= kept_bits;
        }
    }
    for (_, ladder) in &sim.space.ladders {
        if let Ladder::Box(corners) = *ladder
            && bounds.touches(&corners.into())
        {
            found.push(Piece::new(Shape::Box, corners.into(), Mask::LADDER, 1.0));
        }
    }
    Nearby { pieces: found }
}

/// An entity's hulls that may touch a box.
pub(crate) fn pieces<'a>(
    blueprint: &'a Blueprint,
    entity: &Entity,
    near: Aabb,
) -> impl Iterator<Item = Piece<'a>> + use<'a> {
    let owner = Some(entity.id);
    let offset = DVec3::from(entity.pose.origin);
    let turn = turn_of(&entity.pose);
    // The box is taken into the entity's own space, which is cheaper than placing every hull.
    let near = near.moved(-offset);
    let near = turn.map_or(near, |turn| near.turned(&turn.transpose()));
    blueprint
        .solids_of(entity)
        .iter()
        .filter(move |solid| solid.bounds.touches(&near))
        .map(move |solid| Piece {
            owner,
            ..solid.placed(offset, turn)
        })
}

/// The bounds of every piece of a kind, in the world and in solid entities.
fn boxes(sim: &Sim, mask: Mask) -> Vec<[Vec3; 2]> {
    let solids = sim
        .entities()
        .into_iter()
        .filter(|entity| entity.is_solid());
    let of_entities = solids.flat_map(|entity| pieces_of(sim, &sim.blueprint, entity.id));
    let all = sim.blueprint.scenery.pieces().chain(of_entities);
    all.filter(|piece| piece.mask.meets(mask))
        .map(|piece| piece.bounds.into())
        .collect()
}
