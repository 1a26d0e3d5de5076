//! The services for a plugin that brings its own physics.

use crate::collide::Mask;
use crate::{Sim, bodies, space};
use dotbsp_plugin::component::{Carried, EntityId, Pose, Solids};
use glam::Vec3;

impl Solids for Sim {
    fn gravity(&self) -> f32 {
        bodies::profile(self).gravity as f32
    }

    fn hulls(&self, entity: EntityId) -> Vec<Vec<Vec3>> {
        let Some(entity) = self.entity(entity) else {
            return Vec::new();
        };
        let solids = self.blueprint.solids_of(entity).iter();
        solids
            .filter(|solid| solid.mask.meets(Mask::THING))
            .map(|solid| solid.points.clone())
            .collect()
    }

    fn scenery(&self, bounds: [Vec3; 2]) -> Vec<(u32, Vec<Vec3>)> {
        let found = self.blueprint.scenery.corners(bounds.into(), Mask::THING);
        self.effort.add(1 + found.len());
        found
    }

    fn moving(&self) -> Vec<EntityId> {
        self.space.moving()
    }

    fn is_loose(&self, entity: EntityId) -> bool {
        self.entity(entity).is_some_and(|entity| entity.is_loose)
    }

    fn set_loose(&mut self, entity: EntityId, is_loose: bool) {
        self.entities
            .edit(entity, |entity| entity.is_loose = is_loose);
    }

    fn carry(&mut self, entity: EntityId, to: Pose) -> Carried {
        space::carry(self, entity, to)
    }
}
