//! The map's shapes, for a plugin that brings its own physics.

use crate::World;
use crate::collide::Mask;
use dotbsp_plugin::component::{Carried, EntityId, Pose, Solids};
use glam::Vec3;

impl Solids for World {
    fn gravity(&self) -> f32 {
        self.state.profile.gravity as f32
    }

    fn hulls(&self, entity: EntityId) -> Vec<Vec<Vec3>> {
        let source = self.entity(entity).and_then(|entity| entity.source);
        let solids = source
            .map_or(&[][..], |source| self.blueprint.scenery.shape(source))
            .iter();
        Vec::from_iter(
            solids
                .filter(|solid| solid.mask.meets(Mask::THING))
                .map(|solid| solid.points.clone()),
        )
    }

    fn scenery(&self, bounds: [Vec3; 2]) -> Vec<(u32, Vec<Vec3>)> {
        self.blueprint.scenery.corners(bounds.into(), Mask::THING)
    }

    fn moving(&self) -> Vec<EntityId> {
        Vec::from_iter(self.state.moving.iter().copied())
    }

    fn is_loose(&self, entity: EntityId) -> bool {
        self.entity(entity).is_some_and(|entity| entity.is_loose)
    }

    fn set_loose(&mut self, entity: EntityId, is_loose: bool) {
        self.edit(entity, |entity| entity.is_loose = is_loose);
    }

    fn carry(&mut self, id: EntityId, to: Pose) -> Carried {
        let is_sound = to.origin.is_finite() && to.rotation().iter().all(|part| part.is_finite());
        let Some(before) = self
            .entity(id)
            .filter(|entity| is_sound && entity.body.is_none())
            .map(|entity| entity.pose)
        else {
            return Carried::Moved(Vec::new());
        };
        self.move_to(id, to);
        let carried = self.carry_bodies(id, &before);
        match carried {
            Ok(_) => self.touch_as_mover(id),
            Err(_) => self.move_to(id, before),
        }
        carried.map_or_else(Carried::Blocked, Carried::Moved)
    }
}
