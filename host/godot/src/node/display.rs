//! The node's methods for the scenes that draw players, the HUD and effects.

use super::DotMapWorld;
use crate::screen;
use crate::space::colour;
use crate::values::{self, entity, number};
use crate::view::DotMapModel;
use godot::prelude::*;

#[godot_api(secondary)]
impl DotMapWorld {
    /// The items of the viewer's HUD, in the order of their keys.
    #[func]
    fn hud_items(&self) -> Array<VarDictionary> {
        let Some(map) = &self.map else {
            return Array::new();
        };
        let (now, space) = (map.seconds(), self.space());
        let items = map.replica.hud();
        items
            .filter_map(|(key, item)| screen::hud_item(key, item, now, &space))
            .collect()
    }

    /// What the viewer alone knows of their player.
    #[func]
    fn own_state(&self) -> VarDictionary {
        let map = self.map.as_ref();
        map.map(|map| screen::own_state(map.replica.own(), &map.manifest))
            .unwrap_or_default()
    }

    /// The players that the viewer knows of, and the other entities that have an appearance.
    #[func]
    fn figures(&self) -> PackedInt64Array {
        let all = self.map.iter().flat_map(|map| map.replica.things());
        all.filter(|(_, state)| state.body.is_some() || state.appearance.is_some())
            .map(|(&id, _)| number(id))
            .collect()
    }

    /// Where an entity is drawn in this frame, facing along -Z.
    #[func]
    fn shown_transform(&self, id: i64) -> Transform3D {
        let map = self.map.as_ref().zip(entity(id));
        let pose = map.and_then(|(map, id)| map.view.shown_pose(id));
        self.space().facing(&pose.unwrap_or_default())
    }

    /// A new node with one of the manifest's models, which faces along +X. Null if there is none by that path.
    #[func]
    fn make_model(
        &mut self,
        path: String,
        #[opt(default = Color::WHITE)] color: Color,
        #[opt(default = 0)] skin: i32,
    ) -> Option<Gd<DotMapModel>> {
        let map = self.map.as_mut()?;
        map.view.make_model(&path, values::bytes(color), skin)
    }

    /// The baked light of the floor under a point.
    #[func]
    fn light_at(&self, point: Vector3) -> Color {
        let point = self.space().map_point(point);
        let light = self.map.as_ref().map(|map| map.view.light_at(point));
        light.map_or(Color::WHITE, colour)
    }

    /// The animated character of the map's art pack. Empty if it has none.
    #[func]
    fn pack_character(&self) -> VarDictionary {
        let Some(map) = &self.map else {
            return VarDictionary::new();
        };
        let Some(character) = &map.manifest.character else {
            return VarDictionary::new();
        };
        let animations = character.animations.iter();
        let animations = animations.map(|(motion, name)| (motion.to_variant(), name.to_variant()));
        vdict! {
            "file" => &map.folder.path_join(&character.file).simplify_path(),
            "turn" => character.turn.to_radians(),
            "animations" => &VarDictionary::from_iter(animations),
            "hand" => character.hand.as_deref().unwrap_or_default(),
            "side_material" => character.side_material.as_deref().unwrap_or_default(),
        }
    }

    #[func]
    fn get_metres_per_unit(&self) -> f32 {
        self.space().metres_per_unit
    }
}
