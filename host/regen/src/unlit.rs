//! Light for the faces that have none baked, such as water. At full light they would glow in a night map.

use crate::drawn::{Drawn, DrawnFace};
use crate::lightmap::Atlas;
use crate::surfaces::Surfaces;
use dotbsp_manifest::space::luminance;
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;

/// How many faces of a material, and of the whole map, are asked; and how far around each.
const FACES_ASKED: usize = 8;
const FACES_OF_THE_MAP: usize = 256;
const REACH: f32 = 192.0;
/// A surface that its author left unlit is drawn so many times brighter than its surroundings, within these limits.
const BRIGHTER: f32 = 4.0;
const DIMMEST: f32 = 0.12;
/// Where a larger share of the map is unlit, that is its style, and all of it keeps its full light.
const MOST_UNLIT: f64 = 0.25;

/// Gives each material one light for all its unlit faces, so that no seam shows between them.
pub(crate) fn light(drawn: &mut Drawn, surfaces: &mut Surfaces, atlas: &mut Atlas) {
    let mut by_material = BTreeMap::<u32, Vec<usize>>::new();
    for &face in &atlas.unlit_faces {
        let material = drawn.faces[face].material;
        by_material.entry(material).or_default().push(face);
    }
    let all = drawn.faces.iter();
    let usual = bright_part(atlas, all.step_by(drawn.faces.len() / FACES_OF_THE_MAP + 1));
    let dry = by_material.keys().map(|&material| &surfaces[material]);
    let unlit_area: f64 = dry.filter(|it| !it.material.water).map(|it| it.area).sum();
    let is_its_style = unlit_area > MOST_UNLIT * surfaces.iter().map(|it| it.area).sum::<f64>();

    let lights = by_material.iter().map(|(&material, faces)| {
        let asked = faces.iter().step_by(faces.len() / FACES_ASKED + 1);
        let near = asked.flat_map(|&face| drawn.near(0, drawn.faces[face].bounds.grown(REACH)));
        let around = bright_part(atlas, near).or(usual).unwrap_or(Vec3::ONE);
        let surface = &surfaces[material];
        if surface.material.water {
            around.clamp(Vec3::splat(DIMMEST / 4.0), Vec3::ONE)
        } else if is_its_style || !surface.may_be_dimmed {
            Vec3::ONE
        } else {
            Vec3::splat((BRIGHTER * luminance(around)).clamp(DIMMEST, 1.0))
        }
    });
    let lights = Vec::from_iter(lights);
    for (number, ((material, faces), light)) in by_material.into_iter().zip(lights).enumerate() {
        if light == Vec3::ONE {
            continue;
        }
        surfaces.dim(material);
        let luxel = atlas.paint_swatch(number, light);
        for face in faces {
            for vertex in &mut drawn.faces[face].mesh.vertices {
                vertex.luxel = luxel;
            }
        }
    }
}

/// The light that three quarters of these faces do not pass. `None` if none is lit.
fn bright_part<'a>(atlas: &Atlas, faces: impl Iterator<Item = &'a DrawnFace>) -> Option<Vec3> {
    let middles = faces.map(|face| {
        let luxels = face.mesh.vertices.iter().map(|vertex| vertex.luxel);
        luxels.sum::<Vec2>() / face.mesh.vertices.len() as f32
    });
    let lit = middles.filter(|&middle| !atlas.is_plain(middle));
    let mut lights = Vec::from_iter(lit.map(|middle| atlas.sample(middle)));
    lights.sort_by(|a, b| luminance(*a).total_cmp(&luminance(*b)));
    lights.get(lights.len() * 3 / 4).copied()
}
