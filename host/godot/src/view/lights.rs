//! The map's lights as nodes. One that is baked into the map lights only the game's own objects.

use super::meshes::BAKED_LAYER;
use crate::space::{Space, colour};
use dotbsp_manifest::{Light, LightKind, Manifest};
use dotbsp_plugin::component::facing;
use dotbsp_world::Pose;
use godot::classes::light_3d::{BakeMode, Param};
use godot::classes::{DirectionalLight3D, Light3D, OmniLight3D, SpotLight3D};
use godot::prelude::*;

/// A light's range ends where its brightness falls to this.
const FAINTEST: f32 = 0.03;
/// The longest range, in map units.
const FARTHEST: f32 = 2048.0;

pub struct Lights(Vec<(Light, Gd<Light3D>)>);

impl Lights {
    pub fn new(manifest: &Manifest, folder: &mut Gd<Node3D>) -> Self {
        let space = Space::local(manifest.metres_per_unit);
        let near = manifest.lights.iter().enumerate();
        let lights = near.filter(|(_, light)| !light.skybox).map(|(at, light)| {
            let mut node = node_of(light, &space);
            node.set_name(&format!("light_{at}"));
            folder.add_child(&node);
            (light.clone(), node)
        });
        Self(lights.collect())
    }

    /// Switches the light of the entity with this index in the manifest, and the baked lights of a style.
    pub fn switch(&mut self, source: Option<u32>, style: Option<u8>, on: bool) {
        for (light, node) in &mut self.0 {
            let shares_style = light.baked && light.style != 0 && Some(light.style) == style;
            if shares_style || (source.is_some() && light.entity == source) {
                node.set_visible(on);
            }
        }
    }
}

fn node_of(light: &Light, space: &Space) -> Gd<Light3D> {
    let mut node: Gd<Light3D> = match light.kind {
        LightKind::Sun => DirectionalLight3D::new_alloc().upcast(),
        LightKind::Point => OmniLight3D::new_alloc().upcast(),
        LightKind::Spot => SpotLight3D::new_alloc().upcast(),
    };
    node.set_transform(space.facing(&Pose::new(light.origin, facing(light.direction))));
    node.set_color(colour(light.colour));
    node.set_visible(light.on);
    node.set_bake_mode(BakeMode::DISABLED);
    if light.baked {
        node.set_cull_mask(!BAKED_LAYER);
    }
    if light.kind == LightKind::Sun {
        node.set_param(Param::ENERGY, light.brightness);
        node.set_shadow(true);
        return node;
    }
    // The map mixes constant, linear and quadratic falloff, where Godot has one power of the
    // distance. The power is chosen so that the two agree at 100 and at 400 units.
    let falloff = |units: f32| light.attenuation.dot([1.0, units, units * units].into());
    let power = (falloff(400.0) / falloff(100.0)).log(4.0);
    let power = if power.is_finite() { power } else { 2.0 };
    let reach = 100.0 * (light.brightness / FAINTEST).powf(1.0 / power.max(0.1));
    let metres = space.metres_per_unit;
    node.set_param(Param::ATTENUATION, power);
    node.set_param(
        Param::ENERGY,
        light.brightness * (100.0 * metres).powf(power),
    );
    node.set_param(Param::RANGE, FARTHEST.min(reach).max(1.0) * metres);
    node.set_param(
        Param::SPOT_ANGLE,
        light.cone.map_or(45.0, |[_, outer]| outer.min(89.0)),
    );
    node.set_enable_distance_fade(true);
    node
}
