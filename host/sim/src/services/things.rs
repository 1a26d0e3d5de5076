//! The services of things and of weapons.

use crate::{Sim, bodies, space, things, weapons};
use dotbsp_plugin::component::{Animation, EntityId, Loadout, Pose, Things, Weapon, Weapons};
use glam::Vec3;

impl Things for Sim {
    fn spawn_entity(&mut self, class: &str, keys: &[(&str, &str)], at: Pose) -> Option<EntityId> {
        things::spawn_entity(self, class, keys, at)
    }

    fn set_model(&mut self, entity: EntityId, model: &str) -> bool {
        things::set_model(self, entity, model)
    }

    fn model(&self, entity: EntityId) -> Option<String> {
        Some(things::likeness(self, entity)?.model)
    }

    fn attach(&mut self, entity: EntityId, parent: EntityId, offset: Pose) {
        things::attach(self, entity, parent, offset);
    }

    fn detach(&mut self, entity: EntityId) {
        space::set_parent(self, entity, None);
    }

    fn throw(&mut self, entity: EntityId, velocity: Vec3, thrower: Option<EntityId>) {
        things::throw(self, entity, velocity, thrower);
    }

    fn animation(&self, entity: EntityId, name: &str) -> Option<Animation> {
        let entity = self.entity(entity)?;
        let of_the_map = || Some(self.blueprint.text_of(entity)?.prop?.model);
        let model = self
            .blueprint
            .models
            .get(entity.thing.model().or_else(of_the_map)? as usize)?;
        let sequence = model
            .sequences
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name))?;
        let mut animation = Animation::default();
        (animation.seconds, animation.loops) = (sequence.seconds, sequence.loops);
        Some(animation)
    }
}

impl Weapons for Sim {
    fn weapon(&self, name_or_class: &str) -> Option<Weapon> {
        let row = weapons::find(&self.blueprint, name_or_class)?;
        let mut weapon = Weapon::default();
        weapon.name.clone_from(&row.name);
        weapon.title.clone_from(&row.title);
        weapon.model.clone_from(&row.model);
        weapon.magazine = row.magazine;
        Some(weapon)
    }

    fn give_weapon(&mut self, player: EntityId, name: &str) -> bool {
        weapons::give_weapon(self, player, name)
    }

    fn take_weapon(&mut self, player: EntityId, name: Option<&str>) {
        weapons::take_weapon(self, player, name);
    }

    fn drop_weapon(&mut self, player: EntityId) -> Option<EntityId> {
        weapons::drop_weapon(self, player)
    }

    fn switch_weapon(&mut self, player: EntityId, name: &str) {
        weapons::switch_weapon(self, player, name);
    }

    fn reload(&mut self, player: EntityId) {
        weapons::reload(self, player);
    }

    fn set_ammunition(&mut self, player: EntityId, name: &str, loaded: u32, reserve: u32) {
        weapons::set_ammunition(self, player, name, loaded, reserve);
    }

    fn loadout(&self, player: EntityId) -> Loadout {
        bodies::body(self, player).map_or(Loadout::default(), |body| body.arms.loadout().clone())
    }
}
