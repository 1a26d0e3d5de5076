//! Space as components see it, and the index of the entities that take up room.

use crate::collide::{Aabb, Mask, Nearby, Piece, Region, Shape, turn_of};
use crate::deferred::Deferred;
use crate::{Blueprint, Entity, World};
use dotbsp_plugin::component::{
    BodyState, Damage, EntityId, Hit, Ladder, PhysicalShape, Place, Pose, Solidity, Space,
    Trajectory,
};
use glam::{DVec3, Vec3};

/// How far an entity may move before its place in the index is renewed.
const SLACK: f32 = 16.0;

impl Space for World {
    fn pose(&self, entity: EntityId) -> Option<Pose> {
        Some(self.entity(entity)?.pose)
    }

    fn set_pose(&mut self, entity: EntityId, pose: Pose) {
        self.move_to(entity, pose);
        self.rebase_course(entity);
    }

    fn place(&self, entity: EntityId) -> Place {
        self.entity(entity).map(Entity::place).unwrap_or_default()
    }

    fn set_place(&mut self, entity: EntityId, place: Place) {
        self.put(entity, place);
        self.rebase_course(entity);
    }

    fn set_course(&mut self, entity: EntityId, course: Option<Trajectory>) {
        self.start_course(entity, course);
    }

    fn bulk(&self, entity: EntityId) -> Option<&PhysicalShape> {
        self.blueprint
            .bulk
            .get(self.entity(entity)?.source? as usize)?
            .as_ref()
    }

    fn bounds(&self, entity: EntityId) -> Option<[Vec3; 2]> {
        let entity = self.entity(entity)?;
        entity
            .body
            .as_ref()
            .map(|body| body.walker.hull(&self.state.profile))
            .or(entity.bounds)
            .map(Into::into)
    }

    fn solidity(&self, entity: EntityId) -> Solidity {
        self.entity(entity)
            .filter(|entity| !entity.is_dying)
            .map_or(Solidity::None, |entity| entity.solidity)
    }

    fn set_solidity(&mut self, id: EntityId, solidity: Solidity) {
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        if std::mem::replace(&mut entity.solidity, solidity) != solidity && entity.is_volume() {
            self.defer(Deferred::FindOccupants(id));
        }
        self.state.has_volumes_for_all |= solidity == Solidity::VolumeForAll;
        self.state.may_be_stuck = true;
    }

    fn end_contacts(&mut self, volume: EntityId) {
        self.defer(Deferred::EndContacts(volume));
    }

    fn set_usable(&mut self, entity: EntityId, is_usable: bool) {
        self.edit(entity, |entity| entity.is_usable = is_usable);
    }

    fn set_ladder(&mut self, entity: EntityId, ladder: Option<Ladder>) {
        // The compiler leaves a box around each ladder brush, and the brush is the better guide.
        let is_a_brush = |ladder: &Ladder| matches!(ladder, Ladder::Box(bounds) if self.nearby((*bounds).into()).pieces.iter().any(|piece| piece.mask.meets(Mask::LADDER) && !matches!(piece.shape, Shape::Box)));
        let ladder = ladder.filter(|ladder| !is_a_brush(ladder));
        self.state.ladders.retain(|(other, _)| *other != entity);
        self.state
            .ladders
            .extend(ladder.map(|ladder| (entity, ladder)));
    }

    fn set_visible(&mut self, entity: EntityId, is_visible: bool) {
        self.edit(entity, |entity| entity.is_visible = is_visible);
    }

    fn frame(&self, entity: EntityId) -> i32 {
        self.entity(entity).map_or(0, |entity| entity.frame)
    }

    fn set_frame(&mut self, entity: EntityId, frame: i32) {
        self.edit(entity, |entity| entity.frame = frame);
    }

    fn colour(&self, entity: EntityId) -> [u8; 4] {
        self.entity(entity).map_or([255; 4], |entity| entity.colour)
    }

    fn body(&self, entity: EntityId) -> Option<BodyState> {
        Some(
            self.entity(entity)?
                .body
                .as_ref()?
                .state(&self.state.profile),
        )
    }

    fn within(&self, bounds: [Vec3; 2]) -> Vec<EntityId> {
        let solids = self
            .entities_in(&Region::Box(bounds.into()))
            .into_iter()
            .filter(|entity| entity.is_solid());
        let bodies = self
            .living_hulls()
            .filter(|(_, hull)| hull.touches(&bounds.into()));
        let mut found: Vec<_> = solids
            .map(|entity| entity.id)
            .chain(bodies.map(|(id, _)| id))
            .collect();
        found.sort_unstable();
        found
    }

    fn trace_line(&self, from: Vec3, to: Vec3, ignore: &[EntityId]) -> Option<Hit> {
        let (start, by) = (from.as_dvec3(), (to - from).as_dvec3());
        let mut nearby = self.gather(&self.blueprint, &Region::Line(start, by));
        nearby
            .pieces
            .extend(self.living_hulls().map(|(id, hull)| Piece {
                owner: Some(id),
                ..Piece::new(Shape::Box, hull, Mask::SHOT, 1.0)
            }));
        // Authors often sink an emitter into a wall, and it still works.
        let from = Aabb::point(start);
        let sweep = nearby.sweep_among(&from, by, |piece| {
            piece.mask.meets(Mask::SHOT)
                && piece.owner.map_or_else(
                    || !(piece.bounds.touches(&from) && piece.overlaps(&from)),
                    |owner| !ignore.contains(&owner),
                )
        });
        Some(Hit {
            entity: sweep.piece?.owner,
            point: (start + by * sweep.share).as_vec3(),
        })
    }

    fn is_in_water(&self, point: Vec3) -> bool {
        let point = Aabb::point(point.into());
        self.nearby(point).overlap(&point, Mask::LIQUID).is_some()
    }

    fn hurt(&mut self, damage: Damage) {
        self.defer(Deferred::Damage(damage));
    }
}

impl World {
    /// Every solid, ladder and liquid in a box, as things stand.
    pub fn nearby(&self, bounds: Aabb) -> Nearby<'_> {
        self.gather(&self.blueprint, &Region::Box(bounds))
    }

    /// An entity's hulls where they now are, whatever its solidity. They borrow the world's blueprint, and outlive the world.
    pub fn pieces_of<'a>(&self, blueprint: &'a Blueprint, id: EntityId) -> Vec<Piece<'a>> {
        let pieces = |entity: &Entity| Some(pieces(blueprint, entity, entity.bounds?).collect());
        self.entity(id).and_then(pieces).unwrap_or_default()
    }

    /// Around each ladder, for a game's own controller.
    pub fn ladder_boxes(&self) -> Vec<[Vec3; 2]> {
        let hull = crate::movement::hull(&self.state.profile, false);
        let others = self
            .state
            .ladders
            .iter()
            .filter_map(|(_, ladder)| match *ladder {
                Ladder::Box(bounds) => Some(bounds),
                Ladder::Line([a, b]) => Some(hull.moved(a.into()).swept((b - a).into()).into()),
                Ladder::Exit(_) => None,
            });
        self.boxes(Mask::LADDER).chain(others).collect()
    }

    /// Around each brush of water or slime, where it now is.
    pub fn water_boxes(&self) -> Vec<[Vec3; 2]> {
        self.boxes(Mask::LIQUID).collect()
    }

    /// The pieces borrow the blueprint alone, so that the world can change while they are held.
    pub(crate) fn gather<'a>(&self, blueprint: &'a Blueprint, region: &Region) -> Nearby<'a> {
        let mut found = Vec::with_capacity(32);
        blueprint.scenery.gather(region, &mut found);
        let bounds = region.bounds();
        for entity in self
            .entities_in(region)
            .into_iter()
            .filter(|entity| entity.is_solid())
        {
            let (velocity, kept) = (
                self.velocity(entity),
                if entity.solidity == Solidity::Passable {
                    !Mask::PLAYER.0
                } else {
                    !0
                },
            );
            let own = pieces(blueprint, entity, bounds).filter(|piece| piece.mask.0 != 0);
            found.extend(own.map(|piece| Piece {
                velocity,
                mask: Mask(piece.mask.0 & kept),
                ..piece
            }));
        }
        for (_, ladder) in &self.state.ladders {
            if let Ladder::Box(corners) = *ladder
                && bounds.touches(&corners.into())
            {
                found.push(Piece::new(Shape::Box, corners.into(), Mask::LADDER, 1.0));
            }
        }
        Nearby { pieces: found }
    }

    /// Oldest first.
    pub(crate) fn entities_in(&self, region: &Region) -> Vec<&Entity> {
        let found = region
            .leaves(&self.occupied)
            .into_iter()
            .filter_map(|slot| self.state.entities.in_slot(slot));
        let mut found: Vec<_> = found
            .filter(|entity| {
                !entity.is_dying && entity.bounds.is_some_and(|bounds| region.touches(&bounds))
            })
            .collect();
        found.sort_unstable_by_key(|entity| entity.id);
        found
    }

    /// To be called whenever its pose has changed.
    pub(crate) fn index(&mut self, id: EntityId) {
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        let Some(Some(bulk)) = entity
            .source
            .and_then(|source| self.blueprint.bulk.get(source as usize))
        else {
            return;
        };
        let own = Aabb::from(bulk.bounds);
        let bounds = turn_of(&entity.pose)
            .map_or(own, |turn| own.turned(&turn))
            .moved(entity.pose.origin.into());
        entity.bounds = Some(bounds);
        self.occupied.reinsert_or_update_with_change_detection(
            bounds.to_tree(),
            crate::entity::slot(id) as u32,
            SLACK,
        );
    }

    pub(crate) fn living_hulls(&self) -> impl Iterator<Item = (EntityId, Aabb)> {
        self.state.players.iter().filter_map(|&id| {
            Some((
                id,
                self.entity(id)?
                    .body
                    .as_ref()
                    .filter(|body| body.is_present())?
                    .walker
                    .hull(&self.state.profile),
            ))
        })
    }

    fn boxes(&self, mask: Mask) -> impl Iterator<Item = [Vec3; 2]> {
        let of_entities = self
            .entities()
            .into_iter()
            .filter(|entity| entity.is_solid())
            .flat_map(|entity| self.pieces_of(&self.blueprint, entity.id));
        self.blueprint
            .scenery
            .pieces()
            .chain(of_entities)
            .filter(move |piece| piece.mask.meets(mask))
            .map(|piece| piece.bounds.into())
    }
}

/// An entity's hulls that may touch a box.
pub(crate) fn pieces<'a>(
    blueprint: &'a Blueprint,
    entity: &Entity,
    near: Aabb,
) -> impl Iterator<Item = Piece<'a>> + use<'a> {
    let (owner, offset, turn) = (
        Some(entity.id),
        DVec3::from(entity.pose.origin),
        turn_of(&entity.pose),
    );
    let near = near.moved(-offset);
    let near = turn.map_or(near, |turn| near.turned(&turn.transpose()));
    let solids = entity
        .source
        .map_or(&[][..], |source| blueprint.scenery.shape(source))
        .iter();
    solids
        .filter(move |solid| solid.bounds.touches(&near))
        .map(move |solid| Piece {
            owner,
            ..solid.placed(offset, turn)
        })
}
