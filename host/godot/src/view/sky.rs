//! The sky, the 3D skybox that shows through the map's openings, and the environment for a game's own things.

use super::geometry::array_mesh;
use super::glow::Glow;
use super::meshes::BAKED_LAYER;
use super::{Options, folder, paint};
use crate::source::Source;
use crate::space::{Space, colour, vector};
use dotbsp_manifest::glb::Geometry;
use dotbsp_manifest::space::to_gltf;
use dotbsp_manifest::{Fog, Manifest};
use glam::Vec3;
use godot::classes::environment::{AmbientSource, BgMode, FogMode};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{self, Camera3D, Environment, MeshInstance3D, SubViewport, WorldEnvironment};
use godot::prelude::*;

pub struct Sky {
    metres_per_unit: f32,
    environment: Gd<Environment>,
    stage: Gd<Node3D>,
    far: Option<Far>,
}

/// The 3D skybox is a world of its own, seen from a camera that follows the game's.
struct Far {
    viewport: Gd<SubViewport>,
    camera: Gd<Camera3D>,
    origin: Vector3,
    scale: f32,
}

impl Sky {
    pub fn new(source: &Source, glow: &Glow, options: Options, root: &mut Gd<Node3D>) -> Self {
        let manifest = &source.manifest;
        let mut uniforms = glow.uniforms();
        let colours = &manifest.environment.sky;
        uniforms.push(("horizon", vector(colours.horizon).to_variant()));
        uniforms.push(("zenith", vector(colours.zenith).to_variant()));
        uniforms.extend(
            colours
                .sun
                .map(|sun| ("sun", vector(to_gltf(sun)).to_variant())),
        );
        if let Some(panorama) = &colours.panorama {
            let image = paint::texture_of(&source.pictures[&panorama.image]);
            uniforms.push(("panorama", image.to_variant()));
            uniforms.push(("panorama_tint", vector(panorama.tint).to_variant()));
        }
        let environment = environment(manifest, &uniforms);
        if options.sets_environment {
            let mut node = WorldEnvironment::new_alloc();
            node.set_name("Environment");
            node.set_environment(&environment);
            root.add_child(&node);
        }

        let is_seen = !options.is_preview && source.nodes.iter().any(|node| node.extras.skybox);
        let skybox = if is_seen {
            manifest.environment.skybox.as_ref()
        } else {
            None
        };
        let far = skybox.map(|skybox| {
            let mut viewport = SubViewport::new_alloc();
            let mut camera = Camera3D::new_alloc();
            viewport.set_name("Skybox");
            viewport.set_use_own_world_3d(true);
            camera.set_environment(&environment);
            viewport.add_child(&camera);
            root.add_child(&viewport);
            uniforms.push(("has_skybox", true.to_variant()));
            uniforms.push(("skybox", viewport.get_texture().to_variant()));
            Far {
                viewport,
                camera,
                origin: Space::local(manifest.metres_per_unit).point(skybox.origin),
                scale: skybox.scale.max(1.0),
            }
        });
        add_openings(manifest, &uniforms, root);
        let mut stage = folder(root, "Far");
        match &far {
            Some(far) => stage
                .reparent_ex(&far.viewport)
                .keep_global_transform(false)
                .done(),
            None => stage.hide(),
        }
        let mut sky = Self {
            metres_per_unit: manifest.metres_per_unit,
            environment,
            stage,
            far,
        };
        sky.show_fog(glow.fog());
        sky
    }

    /// The parent for the 3D skybox's meshes, which keep the small scale at which they were built.
    pub fn stage(&self) -> Gd<Node3D> {
        self.stage.clone()
    }

    /// Sets Godot's fog, for the game's own objects, as near as it can be to that of the map's shader.
    pub fn show_fog(&mut self, fog: Option<&Fog>) {
        let environment = &mut self.environment;
        environment.set_fog_enabled(fog.is_some());
        if let Some(fog) = fog {
            let most = fog.max_density.clamp(0.0, 1.0);
            environment.set_fog_light_color(colour(fog.colour));
            environment.set_fog_density(most * most);
            environment.set_fog_depth_begin(fog.start * self.metres_per_unit);
            environment.set_fog_depth_end(fog.end * self.metres_per_unit);
        }
    }

    pub fn follow_camera(&mut self, root: &Gd<Node3D>) {
        let screen = root.get_viewport();
        let game = screen.as_ref().and_then(|screen| screen.get_camera_3d());
        let (Some(far), Some(screen), Some(game)) = (&mut self.far, screen, game) else {
            return;
        };
        let size = screen.get_visible_rect().size.to_vector2i();
        far.viewport.set_size(size);
        let mut seen = root.get_global_transform().affine_inverse() * game.get_camera_transform();
        seen.origin = far.origin + seen.origin / far.scale;
        far.camera.set_transform(seen);
        far.camera.set_keep_aspect_mode(game.get_keep_aspect_mode());
        far.camera.set_perspective(game.get_fov(), 0.02, 2000.0);
    }
}

fn sky_shader(kind: &str, code: &str) -> Gd<classes::Shader> {
    paint::shader(kind, &[include_str!("sky.gdshaderinc"), code].concat())
}

fn environment(manifest: &Manifest, uniforms: &[(&str, Variant)]) -> Gd<Environment> {
    let shader = sky_shader("sky", include_str!("dome.gdshader"));
    let mut sky = classes::Sky::new_gd();
    let mut environment = Environment::new_gd();
    sky.set_material(&paint::material(&shader, uniforms));
    environment.set_background(BgMode::SKY);
    environment.set_sky(&sky);
    let sun = manifest.environment.sun.as_ref();
    environment.set_ambient_source(AmbientSource::COLOR);
    environment.set_ambient_light_color(colour(sun.map_or(Vec3::splat(0.2), |sun| sun.ambient)));
    environment.set_fog_mode(FogMode::DEPTH);
    environment.set_fog_depth_curve(2.0);
    environment.set_fog_sky_affect(0.0);
    environment
}

fn add_openings(manifest: &Manifest, uniforms: &[(&str, Variant)], root: &mut Gd<Node3D>) {
    let mut geometry = Geometry::default();
    for polygon in &manifest.environment.sky.openings {
        let first = geometry.positions.len();
        let corners = polygon
            .iter()
            .map(|&it| to_gltf(it) * manifest.metres_per_unit);
        geometry.positions.extend(corners);
        let fan = (2..polygon.len()).map(|at| [first, first + at - 1, first + at]);
        geometry.triangles.extend(fan);
    }
    if geometry.triangles.is_empty() {
        return;
    }
    let shader = sky_shader("spatial", include_str!("opening.gdshader"));
    let mut node = MeshInstance3D::new_alloc();
    node.set_name("Openings");
    node.set_mesh(&array_mesh(&geometry, None));
    node.set_material_override(&paint::material(&shader, uniforms));
    node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    node.set_layer_mask(BAKED_LAYER);
    root.add_child(&node);
}
