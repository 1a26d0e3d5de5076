//! Lights as `KHR_lights_punctual`.

use super::{Node, Writer};
use dotbsp_manifest::{Light, LightKind};
use glam::{Quat, Vec3};
use gltf::json::Index;
use gltf::json::extensions::scene::khr_lights_punctual as khr;
use gltf::json::validation::Checked::Valid;
use std::f32::consts::PI;

impl Writer {
    /// A brightness of 1 shows a surface in its own colour, which takes π lux.
    pub fn add_light(&mut self, node: Node, light: &Light) {
        let metres = 100.0 * self.metres_per_unit;
        let (kind, intensity) = match light.kind {
            LightKind::Sun => (khr::Type::Directional, PI * light.brightness),
            LightKind::Point => (khr::Type::Point, PI * light.brightness * metres * metres),
            LightKind::Spot => (khr::Type::Spot, PI * light.brightness * metres * metres),
        };
        let spot = light.cone.map(|[inner, outer]| khr::Spot {
            inner_cone_angle: inner.to_radians(),
            outer_cone_angle: outer.to_radians(),
        });
        let all = self
            .root
            .extensions
            .get_or_insert_default()
            .khr_lights_punctual
            .get_or_insert_default();
        let index = Index::new(all.lights.len() as u32);
        all.lights.push(khr::Light {
            color: light.colour.into(),
            intensity,
            type_: Valid(kind),
            spot,
            name: None,
            range: None,
            extensions: None,
            extras: None,
        });
        self.declare_extension("KHR_lights_punctual");

        // A glTF light shines along -Z, which is the map's +Y.
        let id = self.add_node(Node {
            origin: light.origin,
            rotation: Quat::from_rotation_arc(Vec3::Y, light.direction),
            ..node
        });
        self.root.nodes[id.value()]
            .extensions
            .get_or_insert_default()
            .khr_lights_punctual = Some(khr::KhrLightsPunctual { light: index });
    }
}
