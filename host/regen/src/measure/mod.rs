//! Measures a written glb and manifest by reading them back against the source. What ought to be
//! there is worked out here, and not by the code that writes them.

mod drawn;
mod solid;

use crate::map::Map;
use crate::stand_ins::StandIns;
use crate::surfaces::Surfaces;
use crate::{Error, Job, Result};
use dotbsp_manifest::coverage::Geometry;
use dotbsp_manifest::glb::Glb;
use dotbsp_manifest::space::pose;
use dotbsp_manifest::{Layer, Manifest, Treatment, document};
use glam::Affine3A;
use gltf::material::AlphaMode;
use std::collections::BTreeSet;

/// One appearance of a brush model, as the engine has it.
struct Part {
    model: usize,
    pose: Affine3A,
    is_seen: bool,
    is_solid: bool,
}

pub struct Measured {
    pub geometry: Geometry,
    /// Materials that should be see-through and are written opaque.
    pub glass_opaque: BTreeSet<String>,
}

/// Measures any glb and manifest against the job's source.
pub fn outputs(job: &Job, glb: &[u8], manifest: &[u8]) -> Result<Measured> {
    crate::with_map(job, |map| {
        read_back(
            map,
            &Surfaces::new(map, &mut StandIns::default())?,
            glb,
            manifest,
        )
    })
}

pub(crate) fn read_back(
    map: &Map,
    surfaces: &Surfaces,
    glb: &[u8],
    manifest: &[u8],
) -> Result<Measured> {
    let glb = Glb::parse(glb).map_err(Error::ReadBack)?;
    let manifest: Manifest =
        document::parse(manifest).map_err(|error| Error::ReadBack(error.to_string()))?;
    let parts = parts(map);
    Ok(Measured {
        geometry: Geometry {
            drawn: drawn::measure(map, surfaces, &parts, &glb)?,
            solid: solid::measure(map, &parts, &manifest),
        },
        glass_opaque: glass_opaque(surfaces, &glb),
    })
}

/// The share that was found, to six places. It is 1 if there was nothing to find.
fn share(found: f64, total: f64) -> f64 {
    if total > 0.0 {
        (found / total * 1e6).round() / 1e6
    } else {
        1.0
    }
}

/// The world and each brush entity. What the engine does with a class comes from the default rows, so
/// that a game's row which loses something shows too.
fn parts(map: &Map) -> Vec<Part> {
    let world = Part {
        model: 0,
        pose: Affine3A::IDENTITY,
        is_seen: true,
        is_solid: true,
    };
    let of_entities = map.entities.iter().filter_map(|entity| {
        use Treatment::*;
        let model = entity.brush_model.filter(|&model| model != 0)?;
        let rule = map.rules.defaults().class(entity.keys.class());
        // Only the user can say what an unknown class is.
        let treatment = rule.map_or(entity.treatment, |rule| rule.row.treatment);
        let shows_a_face = || map.bsp.faces_of(model).any(|face| face.is_visible());
        let is_solid = matches!(treatment, Solid | Breakable | Ladder | Prop | PhysicsProp)
            || (treatment == Generic && shows_a_face());
        Some(Part {
            model,
            pose: pose(entity.origin, entity.angles),
            is_seen: is_solid || matches!(treatment, Illusion | Water),
            is_solid: is_solid && !entity.in_skybox,
        })
    });
    [world].into_iter().chain(of_entities).collect()
}

fn glass_opaque(surfaces: &Surfaces, glb: &Glb) -> BTreeSet<String> {
    let opaque = glb.document().materials().filter_map(|written| {
        let extras = Glb::material_extras(&written);
        if extras.layer != Layer::Surface {
            return None;
        }
        let surface = surfaces.iter().nth(extras.material? as usize)?;
        let is_faded =
            written.pbr_metallic_roughness().base_color_factor()[3] < 1.0 || extras.additive;
        let is_see_through = match written.alpha_mode() {
            AlphaMode::Opaque => false,
            AlphaMode::Mask => surface.has_holes,
            AlphaMode::Blend => surface.has_holes || is_faded,
        };
        if surface.should_be_see_through && !is_see_through {
            Some(surface.material.name.clone())
        } else {
            None
        }
    });
    opaque.collect()
}
