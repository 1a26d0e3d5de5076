//! Sun, fog, exposure, reflections and weather, as data for a game's renderer.

use crate::lights::{SKY_AMBIENT, light_key};
use crate::map::{Map, MapEntity};
use crate::stand_ins::StandIns;
use crate::surfaces::Surfaces;
use dotbsp_formats::number;
use dotbsp_manifest::space::{Bounds, linear, rotation};
use dotbsp_manifest::*;
use glam::Vec3;

pub(crate) fn describe(
    map: &Map,
    lights: &[Light],
    surfaces: &Surfaces,
    stand_ins: &mut StandIns,
) -> crate::Result<Environment> {
    const MASTER: i32 = 1;
    let all = |treatment| map.entities_of(treatment);
    let fog_controller = all(Treatment::Fog)
        .find(|entity| entity.keys.has_flag(MASTER))
        .or(all(Treatment::Fog).next());
    let probes = map.bsp.cubemaps().iter().map(|cubemap| Probe {
        origin: cubemap.position.map(|part| part as f32).into(),
        pixels: if cubemap.size == 0 {
            32
        } else {
            1 << (cubemap.size - 1).min(12)
        },
    });
    let sun = sun(map, lights);
    Ok(Environment {
        sky: crate::sky::describe(map, sun.as_ref(), surfaces, stand_ins)?,
        sun,
        sprites: crate::sprites::gather(map, stand_ins)?,
        skybox: map.skybox.as_ref().map(|skybox| Skybox {
            origin: skybox.origin,
            scale: skybox.scale,
            fog: skybox_fog(&map.entities[skybox.camera as usize]),
        }),
        fog: fog_controller.map(fog),
        tonemap: all(Treatment::Tonemap)
            .next()
            .map(|entity| tonemap(map, entity)),
        colour_corrections: all(Treatment::ColourCorrection)
            .map(colour_correction)
            .collect(),
        probes: probes.collect(),
        projected_lights: all(Treatment::ProjectedLight)
            .map(projected_light)
            .collect(),
        wind: all(Treatment::Wind).next().map(wind),
        precipitation: all(Treatment::Precipitation)
            .filter_map(|entity| precipitation(map, entity))
            .collect(),
    })
}

fn sun(map: &Map, lights: &[Light]) -> Option<Sun> {
    let sun = lights.iter().find(|light| light.kind == LightKind::Sun)?;
    let compiled = map
        .bsp
        .world_lights()
        .iter()
        .find(|light| light.record.kind == SKY_AMBIENT);
    let from_keys = || light_key(map.entities_of(Treatment::Sun).next()?, "_ambient");
    let ambient = compiled
        .map(|light| light.record.intensity)
        .filter(|light| light.is_finite());
    Some(Sun {
        direction: sun.direction,
        light: sun.colour * sun.brightness,
        ambient: ambient.or_else(from_keys).unwrap_or_default(),
    })
}

fn skybox_fog(camera: &MapEntity) -> Option<Fog> {
    let fog = fog(camera);
    if fog.on { Some(fog) } else { None }
}

fn fog(entity: &MapEntity) -> Fog {
    let keys = entity.keys;
    Fog {
        entity: entity.index,
        on: keys.is_on("fogenable"),
        colour: linear(keys.colour("fogcolor").unwrap_or([255; 3])),
        start: keys.float("fogstart").unwrap_or(0.0),
        end: keys.float("fogend").unwrap_or(0.0),
        max_density: keys.float("fogmaxdensity").unwrap_or(1.0).clamp(0.0, 1.0),
    }
}

/// The controller has no keys: maps set it through links as they start.
fn tonemap(map: &Map, entity: &MapEntity) -> Tonemap {
    let name = entity.name().unwrap_or(entity.keys.class());
    let setting = |input: &str| {
        let mut links = map.entities.iter().flat_map(|other| other.keys.links());
        let link = links.find(|link| {
            link.target.eq_ignore_ascii_case(name) && link.input.eq_ignore_ascii_case(input)
        })?;
        Some(number::float(link.param))
    };
    Tonemap {
        entity: entity.index,
        exposure_min: setting("SetAutoExposureMin"),
        exposure_max: setting("SetAutoExposureMax"),
        bloom: setting("SetBloomScale"),
    }
}

fn colour_correction(entity: &MapEntity) -> ColourCorrection {
    ColourCorrection {
        entity: entity.index,
        on: !entity.keys.is_on("StartDisabled"),
        table: entity.keys.get("filename").unwrap_or_default().to_owned(),
        weight: entity.keys.float("maxweight").unwrap_or(1.0),
        falloff: pair(entity, ["minfalloff", "maxfalloff"]),
    }
}

fn projected_light(entity: &MapEntity) -> ProjectedLight {
    const STARTS_ON: i32 = 1;
    ProjectedLight {
        entity: entity.index,
        on: entity.keys.has_flag(STARTS_ON),
        direction: rotation(entity.angles) * Vec3::X,
        light: light_key(entity, "lightcolor").unwrap_or(Vec3::ONE),
        field_of_view: entity.keys.float("lightfov").unwrap_or(90.0),
        range: pair(entity, ["nearz", "farz"]),
        shadows: entity.keys.is_on("enableshadows"),
    }
}

fn wind(entity: &MapEntity) -> Wind {
    Wind {
        entity: entity.index,
        direction: rotation(Vec3::Y * entity.angles.y) * Vec3::X,
        speed: pair(entity, ["minwind", "maxwind"]),
        gusts: pair(entity, ["mingust", "maxgust"]),
    }
}

fn precipitation(map: &Map, entity: &MapEntity) -> Option<Precipitation> {
    let brushes = map
        .bsp
        .brushes()
        .filter(|it| it.model() == entity.brush_model);
    let boxes = brushes.filter_map(|brush| {
        let corners = brush.shape().corners().into_iter();
        Bounds::around(corners.map(|it| entity.pose().transform_point3(it.as_vec3())))
    });
    Some(Precipitation {
        entity: entity.index,
        kind: match entity.keys.int("preciptype") {
            Some(1 | 3) => PrecipitationKind::Snow,
            Some(2 | 5) => PrecipitationKind::Ash,
            _ => PrecipitationKind::Rain,
        },
        density: (entity.keys.float("renderamt").unwrap_or(5.0) / 100.0).clamp(0.0, 1.0),
        bounds: entity.bounds(map.bsp)?,
        boxes: boxes.collect(),
    })
}

fn pair(entity: &MapEntity, keys: [&str; 2]) -> [f32; 2] {
    keys.map(|key| entity.keys.float(key).unwrap_or(0.0))
}
