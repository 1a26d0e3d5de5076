//! The services of looks and of the HUD.

use crate::{Sim, display, things};
use dotbsp_plugin::component::{
    Appearance, Audience, EntityId, Hud, HudItem, Looks, Menu, Spectating, StaticProp, WornProp,
};
use glam::Vec3;

impl Looks for Sim {
    fn set_appearance(&mut self, entity: EntityId, appearance: Appearance) {
        display::set_appearance(self, entity, appearance);
    }

    fn appearance(&self, entity: EntityId) -> Option<Appearance> {
        self.display.appearance(entity).cloned()
    }

    fn likeness(&self, entity: EntityId) -> Option<WornProp> {
        things::likeness(self, entity)
    }

    fn static_props_near(&self, point: Vec3, radius: f32) -> Vec<StaticProp> {
        things::static_props_near(self, point, radius)
    }

    fn set_seen_by(&mut self, entity: EntityId, audience: Audience) {
        display::set_seen_by(self, entity, audience);
    }

    fn set_name_seen_by(&mut self, player: EntityId, audience: Audience) {
        display::set_name_seen_by(self, player, audience);
    }

    fn set_blind(&mut self, player: EntityId, reason: Option<&str>) {
        display::set_blind(self, player, reason);
    }

    fn set_spectating(&mut self, player: EntityId, view: Option<Spectating>) {
        display::set_spectating(self, player, view);
    }
}

impl Hud for Sim {
    fn set_hud(&mut self, audience: Audience, key: &str, item: Option<HudItem>) {
        display::set_hud(self, audience, key, item);
    }

    fn set_prompt(&mut self, entity: EntityId, audience: Audience, text: Option<&str>) {
        display::set_prompt(self, entity, audience, text);
    }

    fn set_menu(&mut self, player: EntityId, menu: Option<Menu>) {
        display::set_menu(self, player, menu);
    }

    fn menu(&self, player: EntityId) -> Option<Menu> {
        self.display.menu(player).cloned()
    }
}
