//! Sun, sky, fog, exposure, reflections and weather, as data for a game's renderer.

use crate::lights::{SKY_AMBIENT, light_key};
use crate::map::{Map, Thing};
use crate::surfaces::Surfaces;
use dotbsp_formats::assets::material_name;
use dotbsp_formats::bsp::Face;
use dotbsp_formats::bsp::flags::surface;
use dotbsp_formats::number;
use dotbsp_manifest::space::{linear, luminance, rotation};
use dotbsp_manifest::*;
use glam::Vec3;

pub(crate) fn describe(map: &Map, lights: &[Light], surfaces: &Surfaces) -> Environment {
    const MASTER: i32 = 1;
    let all = |treatment| map.things_of(treatment);
    let fog_controller = all(Treatment::Fog)
        .find(|thing| thing.keys.has_flag(MASTER))
        .or(all(Treatment::Fog).next());
    let probes = map.bsp.cubemaps().iter().map(|cubemap| Probe {
        origin: cubemap.position.map(|part| part as f32).into(),
        pixels: if cubemap.size == 0 {
            32
        } else {
            1 << (cubemap.size - 1).min(12)
        },
    });
    Environment {
        sun: sun(map, lights),
        sky: sky(map, surfaces),
        skybox: map.skybox.as_ref().map(|skybox| Skybox {
            origin: skybox.origin,
            scale: skybox.scale,
            fog: Some(fog(&map.things[skybox.camera as usize])).filter(|fog| fog.on),
        }),
        fog: fog_controller.map(fog),
        tonemap: all(Treatment::Tonemap)
            .next()
            .map(|thing| tonemap(map, thing)),
        colour_corrections: all(Treatment::ColourCorrection)
            .map(colour_correction)
            .collect(),
        probes: probes.collect(),
        projected_lights: all(Treatment::ProjectedLight)
            .map(projected_light)
            .collect(),
        wind: all(Treatment::Wind).next().map(wind),
        precipitation: all(Treatment::Precipitation)
            .filter_map(|thing| precipitation(map, thing))
            .collect(),
    }
}

fn sun(map: &Map, lights: &[Light]) -> Option<Sun> {
    let sun = lights.iter().find(|light| light.kind == LightKind::Sun)?;
    let compiled = map
        .bsp
        .world_lights()
        .iter()
        .find(|light| light.record.kind == SKY_AMBIENT);
    let from_keys = || light_key(map.things_of(Treatment::Sun).next()?, "_ambient");
    let ambient = compiled
        .map(|light| light.record.intensity)
        .filter(|light| light.is_finite());
    Some(Sun {
        direction: sun.direction,
        light: sun.colour * sun.brightness,
        ambient: ambient.or_else(from_keys).unwrap_or_default(),
    })
}

/// A game's or a map's row wins over the original's own colours, and those over a default row.
fn sky(map: &Map, surfaces: &Surfaces) -> Sky {
    let name = map
        .things
        .first()
        .and_then(|world| world.keys.get("skyname"))
        .map(material_name)
        .unwrap_or_default();
    let rule = map.rules.texture(&format!("skybox/{name}"));
    let is_chosen = rule.is_some_and(|rule| rule.origin.tier != dotbsp_rules::Tier::Default);
    let side = |side: &str| {
        let texture = map
            .records
            .material(&format!("skybox/{name}{side}"))
            .texture("$basetexture")?;
        Some(map.records.texture(&texture)?.reflectivity).filter(|_| !is_chosen)
    };
    let zenith = side("up")
        .or(rule.and_then(|rule| rule.row.tint))
        .unwrap_or(Vec3::splat(0.3));
    let hazy = zenith
        .lerp(Vec3::splat(luminance(zenith) * 3.0), 0.6)
        .min(Vec3::ONE);

    let is_sky = |face: &Face| {
        face.flags() & surface::ANY_SKY != 0
            || face
                .texture()
                .is_some_and(|texture| surfaces[surfaces.of_texture(texture)].material.sky)
    };
    let openings = map
        .bsp
        .faces_of(0)
        .filter(|face| is_sky(face) && !map.face_in_skybox(&map.placements[0], face));
    Sky {
        zenith,
        horizon: side("ft").map_or(hazy, |side| side.midpoint(hazy)),
        openings: openings
            .map(|face| face.corners().rev().collect())
            .collect(),
        name,
    }
}

fn fog(thing: &Thing) -> Fog {
    let keys = thing.keys;
    Fog {
        entity: thing.index,
        on: keys.is_on("fogenable"),
        colour: linear(keys.colour("fogcolor").unwrap_or([255; 3])),
        start: keys.float("fogstart").unwrap_or(0.0),
        end: keys.float("fogend").unwrap_or(0.0),
        max_density: keys.float("fogmaxdensity").unwrap_or(1.0).clamp(0.0, 1.0),
    }
}

/// The controller has no keys: maps set it through links as they start.
fn tonemap(map: &Map, thing: &Thing) -> Tonemap {
    let name = thing.name().unwrap_or(thing.keys.class());
    let setting = |input: &str| {
        let mut links = map.things.iter().flat_map(|other| other.keys.links());
        let link = links.find(|link| {
            link.target.eq_ignore_ascii_case(name) && link.input.eq_ignore_ascii_case(input)
        })?;
        Some(number::float(link.param))
    };
    Tonemap {
        entity: thing.index,
        exposure_min: setting("SetAutoExposureMin"),
        exposure_max: setting("SetAutoExposureMax"),
        bloom: setting("SetBloomScale"),
    }
}

fn colour_correction(thing: &Thing) -> ColourCorrection {
    ColourCorrection {
        entity: thing.index,
        on: !thing.keys.is_on("StartDisabled"),
        table: thing.keys.get("filename").unwrap_or_default().to_owned(),
        weight: thing.keys.float("maxweight").unwrap_or(1.0),
        falloff: pair(thing, ["minfalloff", "maxfalloff"]),
    }
}

fn projected_light(thing: &Thing) -> ProjectedLight {
    const STARTS_ON: i32 = 1;
    ProjectedLight {
        entity: thing.index,
        on: thing.keys.has_flag(STARTS_ON),
        direction: rotation(thing.angles) * Vec3::X,
        light: light_key(thing, "lightcolor").unwrap_or(Vec3::ONE),
        field_of_view: thing.keys.float("lightfov").unwrap_or(90.0),
        range: pair(thing, ["nearz", "farz"]),
        shadows: thing.keys.is_on("enableshadows"),
    }
}

fn wind(thing: &Thing) -> Wind {
    Wind {
        entity: thing.index,
        direction: rotation(Vec3::Y * thing.angles.y) * Vec3::X,
        speed: pair(thing, ["minwind", "maxwind"]),
        gusts: pair(thing, ["mingust", "maxgust"]),
    }
}

fn precipitation(map: &Map, thing: &Thing) -> Option<Precipitation> {
    Some(Precipitation {
        entity: thing.index,
        kind: match thing.keys.int("preciptype") {
            Some(1 | 3) => PrecipitationKind::Snow,
            Some(2 | 5) => PrecipitationKind::Ash,
            _ => PrecipitationKind::Rain,
        },
        density: (thing.keys.float("renderamt").unwrap_or(5.0) / 100.0).clamp(0.0, 1.0),
        bounds: thing.bounds(map.bsp)?,
    })
}

fn pair(thing: &Thing, keys: [&str; 2]) -> [f32; 2] {
    keys.map(|key| thing.keys.float(key).unwrap_or(0.0))
}
