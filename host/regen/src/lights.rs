//! The map's lights: as the compiler recorded them, or from their keys where it did not.

use crate::map::{FAR, Map, Thing};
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
    let mut unclaimed = BTreeMap::<_, Vec<&Thing>>::new();
    for thing in map.things.iter().rev().filter(|thing| is_light(thing)) {
        unclaimed
            .entry(place(thing.origin))
            .or_default()
            .push(thing);
    }

    let mut lights = Vec::new();
    for compiled in map.bsp.world_lights() {
        if let Some(mut light) = from_record(&compiled.record) {
            light.entity = unclaimed
                .get_mut(&place(light.origin))
                .and_then(Vec::pop)
                .map(|thing| thing.index);
            light.baked = is_baked;
            lights.push(light);
        }
    }
    let mut left: Vec<_> = unclaimed.into_values().flatten().collect();
    left.sort_by_key(|thing| thing.index);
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

/// Lights that share a style switch together.
pub(crate) fn styles_that_start_off(map: &Map) -> BTreeSet<u8> {
    let dark = map
        .things
        .iter()
        .filter(|thing| is_light(thing) && thing.keys.has_flag(STARTS_DARK));
    dark.map(style)
        .filter(|&style| style >= FIRST_SWITCHED_STYLE)
        .collect()
}

/// A key of the form `r g b brightness` as linear light. 255 is full light.
pub(crate) fn light_key(thing: &Thing, key: &str) -> Option<Vec3> {
    let text = thing.keys.filled(key)?;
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

fn is_light(thing: &Thing) -> bool {
    matches!(thing.treatment, Treatment::Light | Treatment::Sun)
}

fn style(thing: &Thing) -> u8 {
    thing.keys.int("style").unwrap_or(0) as u8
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
    let is_sound = record.origin.length() < FAR && record.attenuation.is_finite();
    let light = new_light(
        kind,
        record.origin,
        record.direction,
        record.intensity / falloff,
        cone,
    )
    .filter(|_| is_sound)?;
    Some(Light {
        attenuation: record.attenuation,
        style: record.style as u8,
        ..light
    })
}

fn from_keys(thing: &Thing) -> Option<Light> {
    let keys = thing.keys;
    let outer = keys.float("_cone").filter(|cone| *cone > 0.0);
    let kind = match (thing.treatment, outer) {
        (Treatment::Sun, _) => LightKind::Sun,
        (_, Some(_)) => LightKind::Spot,
        (_, None) => LightKind::Point,
    };
    // Unlike other entities, a light looks down when its pitch is negative.
    let pitch = keys
        .float("pitch")
        .filter(|pitch| *pitch != 0.0)
        .unwrap_or(thing.angles.x);
    let direction = rotation(Vec3::new(-pitch, thing.angles.y, 0.0)) * Vec3::X;
    let cone = [
        keys.float("_inner_cone").unwrap_or(0.0),
        outer.unwrap_or(0.0),
    ];
    let light = new_light(
        kind,
        thing.origin,
        direction,
        light_key(thing, "_light")?,
        cone,
    )?;
    Some(Light {
        entity: Some(thing.index),
        style: style(thing),
        ..light
    })
}

/// `None` for a light that gives none.
fn new_light(
    kind: LightKind,
    origin: Vec3,
    direction: Vec3,
    light: Vec3,
    [inner, outer]: [f32; 2],
) -> Option<Light> {
    let brightness = Some(light.max_element())
        .filter(|brightness| light.is_finite() && (1e-6..FAR).contains(brightness))?;
    let outer = if outer >= 1.0 { outer.min(89.0) } else { 45.0 };
    Some(Light {
        kind,
        entity: None,
        origin,
        direction: direction.normalize_or(Vec3::NEG_Z),
        colour: light.max(Vec3::ZERO) / brightness,
        brightness,
        attenuation: Vec3::Z,
        cone: (kind == LightKind::Spot).then_some([
            if inner > 0.0 {
                inner.min(outer - 0.5)
            } else {
                0.0
            },
            outer,
        ]),
        style: 0,
        on: true,
        baked: false,
        skybox: false,
    })
}
