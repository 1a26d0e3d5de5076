//! A material's surface properties: from its row, else its record and the
//! compiler's flags, else its stand-in.

use super::evidence::Evidence;
use crate::map::Map;
use dotbsp_formats::bsp::flags::surface;
use dotbsp_formats::vmt;
use dotbsp_manifest::{Material, SurfaceKind};
use dotbsp_rules::library::{Library, Texture};
use dotbsp_rules::rows::MaterialRow;

/// The friction of the engine's `default` surface.
const USUAL_FRICTION: f32 = 0.8;
/// For a translucent brick or plank: the original's alpha channel is not at hand.
const USUAL_ALPHA: f32 = 0.8;

/// The material with no images yet, and whether it has to be drawn see-through.
pub(super) fn derive(
    map: &Map,
    record: &vmt::Material,
    evidence: &Evidence,
    stand_in: &Texture,
    row: Option<&MaterialRow>,
) -> (Material, bool) {
    let blank = MaterialRow::default();
    let row = row.unwrap_or(&blank);
    let is_shader = |name: &str| record.shader.as_deref() == Some(name);
    let water = row.water.unwrap_or(
        evidence.has(surface::WARP) || record.is_on("%compilewater") || is_shader("water"),
    );
    let surface = record
        .get("$surfaceprop")
        .map_or(stand_in.surface.clone(), str::to_lowercase);

    let declared = recorded_kind(record).or(compiled_kind(evidence, stand_in));
    // With no record, the stand-in decides whether it is see-through. A wall that seals the world
    // stays opaque, as there is only void behind it.
    let is_open = (record.shader.is_none() && !evidence.seals_world) || water;
    let guessed = if is_open {
        stand_in.kind
    } else {
        SurfaceKind::Opaque
    };
    let kind = if let Some(kind) = row.kind {
        kind
    } else if row.glass == Some(true) || row.alpha.is_some_and(|alpha| alpha < 1.0) {
        SurfaceKind::Translucent
    } else {
        declared.unwrap_or(guessed)
    };

    let sky = row
        .sky
        .unwrap_or(evidence.has(surface::ANY_SKY) && evidence.area == 0.0);
    let is_unseen = evidence.has(surface::UNSEEN) && evidence.area == 0.0 && !evidence.is_decal;
    let is_glass = stand_in.id == "glass" || surface == "glass";
    let recorded_alpha = record
        .float("$alpha")
        .filter(|alpha| (0.0..1.0).contains(alpha));
    let material = Material {
        name: record.name.clone(),
        look: None,
        second_look: None,
        kind,
        alpha: match kind {
            SurfaceKind::Opaque | SurfaceKind::AlphaTest => 1.0,
            _ => row
                .alpha
                .or(recorded_alpha)
                .or(stand_in.alpha)
                .unwrap_or(USUAL_ALPHA),
        },
        two_sided: row.two_sided.unwrap_or(record.is_on("$nocull")),
        emissive: row
            .emissive
            .unwrap_or(is_a_light(record, evidence) || is_shader("unlitgeneric")),
        water,
        sky,
        nodraw: sky || row.nodraw.unwrap_or(is_unseen || record.is_on("$no_draw")),
        glass: row.glass.unwrap_or(is_glass && kind != SurfaceKind::Opaque),
        reflective: row
            .reflective
            .unwrap_or(record.get("$envmap").is_some() || record.get("$reflecttexture").is_some()),
        friction: row
            .friction
            .unwrap_or_else(|| friction(map, row.footstep.as_ref().unwrap_or(&surface))),
        climbable: row.climbable.unwrap_or_else(|| {
            let recorded = record.get("$surfaceprop");
            recorded.is_some_and(|surface| map.records.is_climbable(surface))
        }),
        footstep: row.footstep.clone().unwrap_or(surface.clone()),
        impact: row.impact.clone().unwrap_or(surface),
    };
    (
        material,
        declared.is_some() && row.kind != Some(SurfaceKind::Opaque),
    )
}

pub(super) fn is_a_light(record: &vmt::Material, evidence: &Evidence) -> bool {
    record.is_on("$selfillum") || evidence.has(surface::LIGHT)
}

/// `None` if the record is missing or says opaque.
pub(crate) fn recorded_kind(record: &vmt::Material) -> Option<SurfaceKind> {
    let fades = record.float("$alpha").is_some_and(|alpha| alpha < 1.0);
    if record.is_on("$additive") {
        Some(SurfaceKind::Additive)
    } else if record.is_on("$translucent") || fades || record.shader.as_deref() == Some("refract") {
        Some(SurfaceKind::Translucent)
    } else if record.is_on("$alphatest") {
        Some(SurfaceKind::AlphaTest)
    } else {
        None
    }
}

/// The compiler flags blended materials. One that makes a window without the flag is alpha-tested.
fn compiled_kind(evidence: &Evidence, stand_in: &Texture) -> Option<SurfaceKind> {
    if !evidence.has(surface::TRANSLUCENT) && !evidence.makes_window {
        return None;
    }
    match stand_in.kind {
        SurfaceKind::Opaque
            if !evidence.has(surface::TRANSLUCENT) || stand_in.surface == "foliage" =>
        {
            Some(SurfaceKind::AlphaTest)
        }
        SurfaceKind::Opaque => Some(SurfaceKind::Translucent),
        own => Some(own),
    }
}

fn friction(map: &Map, surface: &str) -> f32 {
    let of_stand_in = || {
        Library::get()
            .textures
            .iter()
            .find(|texture| texture.surface == surface)?
            .friction
    };
    map.records
        .script(|scripts| scripts.friction(surface))
        .or_else(of_stand_in)
        .unwrap_or(USUAL_FRICTION)
}
