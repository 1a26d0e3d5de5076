//! The services of poses, collision and looks.

use crate::deferred::{self, Work};
use crate::{Sim, bodies, space};
use dotbsp_plugin::component::{
    BodyState, Damage, EntityId, Hit, Ladder, PhysicalShape, Place, Pose, Solidity, Space,
    Trajectory,
};
use glam::Vec3;

impl Space for Sim {
    fn pose(&self, entity: EntityId) -> Option<Pose> {
        Some(self.entity(entity)?.pose)
    }

    fn set_pose(&mut self, entity: EntityId, pose: Pose) {
        space::set_pose(self, entity, pose);
    }

    fn place(&self, entity: EntityId) -> Place {
        self.entity(entity)
            .map(|entity| entity.space.place())
            .unwrap_or_default()
    }

    fn set_place(&mut self, entity: EntityId, place: Place) {
        space::set_place(self, entity, place);
    }

    fn set_course(&mut self, entity: EntityId, course: Option<Trajectory>) {
        space::set_trajectory(self, entity, course);
    }

    fn bulk(&self, entity: EntityId) -> Option<&PhysicalShape> {
        self.blueprint.shape_of(self.entity(entity)?)
    }

    fn bounds(&self, entity: EntityId) -> Option<[Vec3; 2]> {
        let entity = self.entity(entity)?;
        let bounds = match &entity.body {
            Some(body) => body.hull(bodies::profile(self)),
            None => entity.space.bounds()?,
        };
        Some(bounds.into())
    }

    fn solidity(&self, entity: EntityId) -> Solidity {
        self.entities
            .living(entity)
            .map_or(Solidity::None, |entity| entity.solidity)
    }

    fn set_solidity(&mut self, entity: EntityId, solidity: Solidity) {
        space::set_solidity(self, entity, solidity);
    }

    fn end_contacts(&mut self, volume: EntityId) {
        deferred::add(self, Work::EndContacts(volume));
    }

    fn set_usable(&mut self, entity: EntityId, is_usable: bool) {
        self.entities
            .edit(entity, |entity| entity.is_usable = is_usable);
    }

    fn set_unblockable(&mut self, entity: EntityId, is_unblockable: bool) {
        space::set_unblockable(self, entity, is_unblockable);
    }

    fn set_push_back(&mut self, entity: EntityId, strength: Option<f32>) {
        space::set_push_back(self, entity, strength);
    }

    fn set_ladder(&mut self, entity: EntityId, ladder: Option<Ladder>) {
        space::set_ladder(self, entity, ladder);
    }

    fn within(&self, bounds: [Vec3; 2]) -> Vec<EntityId> {
        space::within(self, bounds.into())
    }

    fn trace_line(&self, from: Vec3, to: Vec3, ignore: &[EntityId]) -> Option<Hit> {
        space::trace_line(self, from, to, ignore)
    }

    fn is_in_water(&self, point: Vec3) -> bool {
        space::is_in_water(self, point)
    }

    fn set_visible(&mut self, entity: EntityId, is_visible: bool) {
        self.entities
            .edit(entity, |entity| entity.is_visible = is_visible);
    }

    fn frame(&self, entity: EntityId) -> i32 {
        self.entity(entity).map_or(0, |entity| entity.frame)
    }

    fn set_frame(&mut self, entity: EntityId, frame: i32) {
        self.entities.edit(entity, |entity| entity.frame = frame);
    }

    fn colour(&self, entity: EntityId) -> [u8; 4] {
        self.entity(entity).map_or([255; 4], |entity| entity.colour)
    }

    fn body(&self, entity: EntityId) -> Option<BodyState> {
        Some(bodies::body(self, entity)?.state(bodies::profile(self)))
    }

    fn hurt(&mut self, damage: Damage) {
        deferred::add(self, Work::Damage(damage));
    }
}
