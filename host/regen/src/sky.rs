//! The sky: its two colours, its sun, its panorama, and the faces through which it shows.

use crate::Result;
use crate::map::Map;
use crate::originals;
use crate::stand_ins::{SkyLayer, StandIns};
use crate::surfaces::Surfaces;
use dotbsp_formats::assets::material_name;
use dotbsp_formats::bsp::Face;
use dotbsp_formats::bsp::flags::surface;
use dotbsp_manifest::space::luminance;
use dotbsp_manifest::{Panorama, Sky, Sun};
use dotbsp_rules::Tier;
use glam::Vec3;

/// A sky that only the last default row matches is dimmed if its sun and its ambient light are both
/// darker than this.
const NIGHT_LIGHT: f32 = 0.08;

pub(crate) fn describe(
    map: &Map,
    sun: Option<&Sun>,
    surfaces: &Surfaces,
    stand_ins: &mut StandIns,
) -> Result<Sky> {
    let named = map.entities.first().and_then(|it| it.keys.get("skyname"));
    let name = named.map(material_name).unwrap_or_default();
    let [zenith, horizon] = colours(map, &name, sun);
    let kind = kind_of(zenith);
    let (layer, tint) = match kind {
        "night" | "space" => (SkyLayer::Stars, Vec3::splat(0.6)),
        "overcast" => (SkyLayer::Overcast, horizon * 0.9),
        _ => (
            SkyLayer::Clouds,
            horizon.midpoint(Vec3::splat(horizon.max_element())) * 1.25,
        ),
    };
    let panorama = match whole_image(map, &name, kind, stand_ins)? {
        Some(image) => Panorama {
            image,
            tint: Vec3::ONE,
        },
        None => Panorama {
            image: stand_ins.sky(layer),
            tint: tint.min(Vec3::ONE),
        },
    };
    let has_a_disc = matches!(kind, "day" | "dusk" | "night");
    let to_the_sun = sun.map(|sun| -sun.direction);
    Ok(Sky {
        name,
        zenith,
        horizon,
        openings: openings(map, surfaces),
        sun: to_the_sun.filter(|way| has_a_disc && way.z > 0.0),
        panorama: Some(panorama),
    })
}

/// From a game's or a map's row, or else from the original's textures, or else from a default row.
fn colours(map: &Map, name: &str, sun: Option<&Sun>) -> [Vec3; 2] {
    let path = format!("skybox/{name}");
    let rule = map.rules.texture(&path);
    let own = rule.filter(|rule| rule.origin.tier != Tier::Default);
    let own = own.and_then(|rule| rule.row.tint);
    let side = |side: &str| {
        let record = map.records.material(&format!("{path}{side}"));
        let colour = map.records.mean_colour(&record.texture("$basetexture")?);
        colour.filter(|_| own.is_none())
    };
    let default = map.rules.defaults().texture(&path);
    let is_unknown = default.is_none_or(|rule| rule.origin.pattern == "skybox/*");
    let light = sun.map(|sun| luminance(sun.light).max(luminance(sun.ambient)));
    let dimming = match light {
        Some(light) if is_unknown && light < NIGHT_LIGHT => 0.03,
        _ => 1.0,
    };
    let guess = default
        .and_then(|rule| rule.row.tint)
        .unwrap_or(Vec3::splat(0.3));
    let zenith = own.or_else(|| side("up")).unwrap_or(guess * dimming);
    let hazy = zenith.lerp(Vec3::splat(luminance(zenith) * 3.0), 0.6);
    let hazy = hazy.min(Vec3::ONE);
    [zenith, side("ft").map_or(hazy, |side| side.midpoint(hazy))]
}

/// One of [`dotbsp_rules::library::SKIES`], by the colour overhead.
fn kind_of(zenith: Vec3) -> &'static str {
    match luminance(zenith) {
        ..0.002 => "space",
        ..0.03 => "night",
        _ if zenith.x > 0.95 * zenith.z && zenith.x > 1.15 * zenith.y => "dusk",
        _ if zenith.max_element() < 1.6 * zenith.min_element() => "overcast",
        _ => "day",
    }
}

/// A row's, or else the original's, or else a pack's.
fn whole_image(
    map: &Map,
    name: &str,
    kind: &str,
    stand_ins: &mut StandIns,
) -> Result<Option<String>> {
    let path = format!("skybox/{name}");
    let rule = map.rules.texture(&path);
    if let Some(file) = rule.and_then(|rule| rule.row.image.as_ref()) {
        return Ok(Some(stand_ins.own_image(file)?.path));
    }
    if let Some(original) = originals::sky::panorama(map, name, stand_ins) {
        return Ok(Some(original));
    }
    let nearest = if kind == "space" { "night" } else { kind };
    let rule = map.packs.skies.find(&path, &[kind, nearest]);
    let image = rule.map(|rule| stand_ins.own_image(&rule.row.image));
    Ok(image.transpose()?.map(|image| image.path))
}

fn openings(map: &Map, surfaces: &Surfaces) -> Vec<Vec<Vec3>> {
    let is_sky = |face: &Face| {
        let is_by_a_row = |texture| surfaces[surfaces.of_texture(texture)].material.sky;
        face.flags() & surface::ANY_SKY != 0 || face.texture().is_some_and(is_by_a_row)
    };
    let faces = map.bsp.faces_of(0);
    let faces = faces.filter(|face| is_sky(face) && !map.face_in_skybox(&map.placements[0], face));
    faces.map(|face| face.corners().rev().collect()).collect()
}
