//! Sprites and weather: flat pictures that face the camera.

use crate::Error;
use crate::camera::Camera;
use crate::paint::Paint;
use crate::scene::{Piece, Scene, Triangle, open_image};
use crate::texture::Texture;
use dotbsp_manifest::glb::{Geometry, MaterialImages};
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;
use std::path::Path;

/// A plan has none.
pub(crate) fn add(scene: &mut Scene, camera: &Camera, manifest: &Path) -> Result<(), Error> {
    if camera.cut.is_none() {
        add_sprites(scene, camera, manifest)?;
        add_weather(scene, camera);
    }
    Ok(())
}

fn add_sprites(scene: &mut Scene, camera: &Camera, manifest: &Path) -> Result<(), Error> {
    let mut images = BTreeMap::new();
    for sprite in scene.manifest.environment.sprites.clone() {
        let entity = scene.manifest.entities.get(sprite.entity as usize);
        let Some(origin) = entity.filter(|_| sprite.on).map(|it| it.origin) else {
            continue;
        };
        if !images.contains_key(&sprite.image) {
            let image = open_image(&manifest.with_file_name(&sprite.image))?;
            images.insert(sprite.image.clone(), scene.textures.len());
            scene.textures.push(Some(Texture::with_mipmaps(image)));
        }
        let paint = Paint {
            images: MaterialImages {
                colour: Some(images[&sprite.image]),
                ..Default::default()
            },
            is_additive: sprite.additive,
            ..glowing(sprite.colour, sprite.alpha)
        };
        let size = Vec2::from(sprite.size) * sprite.scale;
        // A little towards the eye, or the wall that a lamp hangs on would cut its glow.
        let nearer = (camera.origin - origin).normalize_or_zero() * (size.x * 0.3).min(12.0);
        let right = camera.orientation * Vec3::NEG_Y * size.x;
        let up = camera.orientation * Vec3::Z * size.y;
        add_cards(scene, paint, &[origin + nearer], right, up);
    }
    Ok(())
}

fn add_weather(scene: &mut Scene, camera: &Camera) {
    for weather in scene.manifest.environment.precipitation.clone() {
        let look = weather.kind.look();
        let paint = glowing(look.colour, look.alpha);
        let right = camera.orientation * Vec3::NEG_Y * look.width;
        let drops = weather.drops(camera.origin, 0.0);
        add_cards(scene, paint, &drops, right, Vec3::Z * look.length);
    }
}

fn glowing(colour: Vec3, alpha: f32) -> Paint {
    Paint {
        repeat: Vec2::ONE,
        colour: Vec3::ZERO.extend(alpha),
        glow: colour,
        roughness: 1.0,
        ..Default::default()
    }
}

/// `right` and `up` are as long as each card's sides.
fn add_cards(scene: &mut Scene, paint: Paint, middles: &[Vec3], right: Vec3, up: Vec3) {
    let mut geometry = Geometry::default();
    for &middle in middles {
        let first = geometry.positions.len();
        for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
            let corner = middle + right * (uv.x - 0.5) + up * (0.5 - uv.y);
            geometry.positions.push(corner);
            // Kept off the edge, where the image would repeat.
            geometry.uvs.push(uv * 0.99 + 0.005);
        }
        let halves = [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|corner| first + corner));
        geometry.triangles.extend(halves);
    }
    for (number, triangle) in (0..).zip(&geometry.triangles) {
        scene.world.triangles.push(Triangle {
            corners: triangle.map(|at| geometry.positions[at]),
            source: Some((scene.pieces.len() as u32, number)),
            two_sided: true,
        });
    }
    scene.pieces.push(Piece {
        geometry,
        paint: scene.paints.len(),
        second_paint: None,
        light: None,
    });
    scene.paints.push(paint);
}
