//! The movement profile, as a script sees it.

use dotbsp_manifest::{Manifest, Movement};
use dotbsp_sim::movement::AIR_CONTROL;
use godot::prelude::*;
use serde_json::{Value, json};

/// The keys whose values are in map units, or in those a second. The others are seconds, shares and switches.
const LENGTHS: [&str; 19] = [
    "width",
    "height",
    "crouched_height",
    "eye_height",
    "crouched_eye_height",
    "step",
    "gravity",
    "run_speed",
    "jump_speed",
    "stop_speed",
    "speed_limit",
    "safe_fall_speed",
    "fatal_fall_speed",
    "attack_range",
    "jump_lift",
    "ground_reach",
    "rise_speed",
    "ladder_hold_reach",
    "air_control",
];

/// Every key of the profile and of the map's mechanics, so that a new one needs no line here.
/// Each value is a float, as a script may keep them in a typed dictionary: a switch is 0 or 1, and
/// a choice among named ways is a key of its own, such as `landing_flush`, with the value 1.
pub fn in_metres(profile: &Movement, manifest: &Manifest) -> VarDictionary {
    let mut values = VarDictionary::new();
    let fixed = json!({ "air_control": AIR_CONTROL });
    for table in [json!(profile), json!(manifest.mechanics), fixed] {
        for (key, value) in table.as_object().into_iter().flatten() {
            let scale = if LENGTHS.contains(&key.as_str()) {
                manifest.metres_per_unit.into()
            } else {
                1.0
            };
            match value {
                Value::Bool(is_on) => values.set(key.as_str(), f64::from(*is_on)),
                Value::String(way) => values.set(format!("{key}_{way}"), 1.0),
                number => values.set(key.as_str(), number.as_f64().unwrap_or_default() * scale),
            }
        }
    }
    values
}
