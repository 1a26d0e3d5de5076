//! Chooses a view that shows the map, and not the wall or the sky in front of a spawn.

use crate::camera::{EYE_HEIGHT, View};
use crate::scene::Scene;
use crate::trace::distance_seen;
use dotbsp_manifest::Treatment;
use dotbsp_manifest::space::rotation;
use glam::Vec3;
use parry3d::query::Ray;

const SPAWNS_TRIED: usize = 12;
const YAWS_TRIED: u8 = 8;
/// In units: what is farther off adds no more to a view.
const FAR_ENOUGH: f32 = 1500.0;

/// The scene's trees must be built.
pub(crate) fn view(scene: &Scene) -> View {
    let entities = scene.manifest.entities.iter();
    let spawns = Vec::from_iter(entities.filter(|it| it.treatment == Treatment::Spawn));
    let views = spawns
        .iter()
        .step_by(spawns.len() / SPAWNS_TRIED + 1)
        .flat_map(|spawn| {
            (0..YAWS_TRIED).map(|turn| {
                let yaw = spawn.angles.y + 360.0 * f32::from(turn) / f32::from(YAWS_TRIED);
                (spawn.origin + Vec3::Z * EYE_HEIGHT, Vec3::Y * yaw)
            })
        });
    let scored = views.map(|(origin, angles)| (depth(scene, origin, angles), origin, angles));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(View::Usual, |(_, origin, angles)| View::Camera {
        origin,
        angles,
    })
}

/// Grows with how far a fan of rays goes. One that meets nothing adds nothing.
fn depth(scene: &Scene, origin: Vec3, angles: Vec3) -> f32 {
    let turns = [-40.0, -25.0, -10.0, 0.0, 10.0, 25.0, 40.0];
    let fan = turns.map(|yaw| [-10.0, 0.0, 10.0].map(|pitch| angles + Vec3::new(pitch, yaw, 0.0)));
    let rays = fan
        .as_flattened()
        .iter()
        .map(|&it| Ray::new(origin, rotation(it) * Vec3::X));
    let distances = rays.filter_map(|ray| distance_seen(&scene.world, &ray));
    distances.map(|it| it.min(FAR_ENOUGH).sqrt()).sum()
}
