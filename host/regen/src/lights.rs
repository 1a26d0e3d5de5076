//! The map's lights: as the compiler recorded them, or from their keys where it did not.

use crate::map::{FAR, Map, MapEntity};
use dotbsp_formats::bsp::records::WorldLight;
use dotbsp_formats::number;
use dotbsp_manifest::space::rotation;
use dotbsp_manifest::{Light, LightKind, Treatment};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};

/// Where a light's brightness is stated; the editor's own figures are for this distance.
const REFERENCE_DISTANCE: f32 = 100.0;
const STARTS_DARK: i32 = 1;
const FIRST_SWITCHED_STYLE: u8 = 32;
pub(crate) const SKY_AMBIENT: i32 = 5;

pub(crate) fn gather(map: &Map, is_baked: bool) -> Vec<Light> {
    let off = styles_that_start_off(map);
    let place = |origin: Vec3| origin.round().as_ivec3().to_array();
    let mut unclaimed = BTreeMap::<_, Vec<&MapEntity>>::new();
    for entity in map.entities.iter().rev().filter(|entity| is_light(entity)) {
        unclaimed
            .entry(place(entity.origin))
            .or_default()
            .push(entity);
    }

    let mut lights = Vec::new();
    for compiled in map.bsp.world_lights() {
        if let Some(mut light) = from_record(&compiled.record) {
            light.entity = unclaimed
                .get_mut(&place(light.origin))
                .and_then(Vec::pop)
                .map(|entity| entity.index);
            light.baked = is_baked;
            lights.push(light);
        }
    }
    let mut left: Vec<_> = unclaimed.into_values().flatten().collect();
    left.sort_by_key(|entity| entity.index);
    for light in left.into_iter().filter_map(from_keys) {
        // A map has one sun, however many entities describe it.
        if light.kind != LightKind::Sun || lights.iter().all(|other| other.kind != LightKind::Sun) {
            lights.push(light);
        }
    }
    for light in &mut lights {
        light.on = !off.contains(&light.style);
        light.skybox = light.kind != LightKind::Sun && map.point_in_skybox(light.origin);
    }
    lights
}

/// The light styles that are off when the map starts. Lights that share a style switch together.
pub(crate) fn styles_that_start_off(map: &Map) -> BTreeSet<u8> {
    let dark = map
        .entities
        .iter()
        .filter(|entity| is_light(entity) && entity.keys.has_flag(STARTS_DARK));
    dark.map(style)
        .filter(|&style| style >= FIRST_SWITCHED_STYLE)
        .collect()
}

/// A key of the form `r g b brightness` as linear light. 255 is full light.
pub(crate) fn light_key(entity: &MapEntity, key: &str) -> Option<Vec3> {
    let text = entity.keys.filled(key)?;
    let [r, g, b, brightness] = number::floats(text);
    let brightness = if text.split_whitespace().count() < 4 {
        255.0
    } else {
        brightness
    };
    let colour =
        Vec3::new(r, g, b).map(|channel| libm::powf(channel.clamp(0.0, 255.0) / 255.0, 2.2));
    Some(colour * brightness.clamp(0.0, FAR) / 255.0)
}

fn is_light(entity: &MapEntity) -> bool {
    matches!(entity.treatment, Treatment::Light | Treatment::Sun)
}

fn style(entity: &MapEntity) -> u8 {
    entity.keys.int("style").unwrap_or(0) as u8
}

/// `None` for glowing surfaces and the sky's ambient light, which are not at one point.
fn from_record(record: &WorldLight) -> Option<Light> {
    let kind = match record.kind {
        1 | 4 => LightKind::Point,
        2 => LightKind::Spot,
        3 => LightKind::Sun,
        _ => return None,
    };
    let powers = Vec3::new(
        1.0,
        REFERENCE_DISTANCE,
        REFERENCE_DISTANCE * REFERENCE_DISTANCE,
    );
    let falloff = if kind == LightKind::Sun {
        1.0
    } else {
        record.attenuation.dot(powers)
    };
    let cone = [record.inner_cone_cos, record.outer_cone_cos]
        .map(|cos| libm::acosf(cos.clamp(0.0, 1.0)).to_degrees());
    let is_believable = record.origin.length() < FAR && record.attenuation.is_finite();
    if !is_believable {
        return None;
    }
    let light = new_light(
        kind,
        record.origin,
        record.direction,
        record.intensity / falloff,
        cone,
    )?;
    Some(Light {
        attenuation: record.attenuation,
        style: record.style as u8,
        ..light
    })
}

fn from_keys(entity: &MapEntity) -> Option<Light> {
    let keys = entity.keys;
    let outer = keys.float("_cone").filter(|cone| *cone > 0.0);
    let kind = match (entity.treatment, outer) {
        (Treatment::Sun, _) => LightKind::Sun,
        (_, Some(_)) => LightKind::Spot,
        (_, None) => LightKind::Point,
    };
    // Unlike other entities, a light looks down when its pitch is negative.
    let pitch = keys
        .float("pitch")
        .filter(|pitch| *pitch != 0.0)
        .unwrap_or(entity.angles.x);
    let direction = rotation(Vec3::new(-pitch, entity.angles.y, 0.0)) * Vec3::X;
    let cone = [
        keys.float("_inner_cone").unwrap_or(0.0),
        outer.unwrap_or(0.0),
    ];
    let light = new_light(
        kind,
        entity.origin,
        direction,
        light_key(entity, "_light")?,
        cone,
    )?;
    Some(Light {
        entity: Some(entity.index),
        style: style(entity),
        ..light
    })
}

/// `None` if the brightness is zero, or absurd.
fn new_light(
    kind: LightKind,
    origin: Vec3,
    direction: Vec3,
    light: Vec3,
    [inner, outer]: [f32; 2],
) -> Option<Light> {
    let brightness = light.max_element();
    if !light.is_finite() || !(1e-6..FAR).contains(&brightness) {
        return None;
    }
    let outer = if outer >= 1.0 { outer.min(89.0) } else { 45.0 };
    let inner = if inner > 0.0 {
        inner.min(outer - 0.5)
    } else {
        0.0
    };
    Some(Light {
        kind,
        entity: None,
        origin,
        direction: direction.normalize_or(Vec3::NEG_Z),
        colour: light.max(Vec3::ZERO) / brightness,
        brightness,
        attenuation: Vec3::Z,
        cone: if kind == LightKind::Spot {
            Some([inner, outer])
        } else {
            None
        },
        style: 0,
        on: true,
        baked: false,
        skybox: false,
    })
}
