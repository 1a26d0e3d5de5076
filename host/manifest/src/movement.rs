//! The constants of the reference body. Lengths are in map units, and times in seconds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Movement {
    pub width: f64,
    pub height: f64,
    pub crouched_height: f64,
    pub eye_height: f64,
    pub crouched_eye_height: f64,
    pub crouch_time: f64,
    pub stand_time: f64,
    pub step: f64,
    pub gravity: f64,
    pub run_speed: f64,
    pub jump_speed: f64,
    /// Holding the key jumps again on landing.
    pub auto_jump: bool,
    pub friction: f64,
    pub stop_speed: f64,
    pub accelerate: f64,
    pub air_accelerate: f64,
    /// On each axis.
    pub speed_limit: f64,
    pub safe_fall_speed: f64,
    pub fatal_fall_speed: f64,
    /// How long it can stay under water unhurt.
    pub breath: f64,
    pub health: f64,
    /// The attack is a shot along the view.
    pub attack_damage: f64,
    pub attack_range: f64,
    pub attack_interval: f64,
}

/// The engine's own, before any game changed them. It has no attack of its own.
impl Default for Movement {
    fn default() -> Self {
        Self {
            width: 32.0,
            height: 72.0,
            crouched_height: 36.0,
            eye_height: 64.0,
            crouched_eye_height: 28.0,
            crouch_time: 0.4,
            stand_time: 0.2,
            step: 18.0,
            gravity: 800.0,
            run_speed: 320.0,
            jump_speed: 268.328,
            auto_jump: false,
            friction: 4.0,
            stop_speed: 100.0,
            accelerate: 10.0,
            air_accelerate: 10.0,
            speed_limit: 3500.0,
            safe_fall_speed: 580.0,
            fatal_fall_speed: 1024.0,
            breath: 12.0,
            health: 100.0,
            attack_damage: 25.0,
            attack_range: 8192.0,
            attack_interval: 0.15,
        }
    }
}

impl Movement {
    /// Why no body could move by these.
    pub fn fault(&self) -> Option<&'static str> {
        let fields = serde_json::to_value(self).ok()?;
        // A number that is not finite becomes `null`.
        let is_in_range = |value: &serde_json::Value| match value.as_f64() {
            Some(number) => (0.0..=1e5).contains(&number),
            None => value.is_boolean(),
        };
        if !fields.as_object()?.values().all(is_in_range) {
            Some("each number must lie between 0 and 100000")
        } else if self.width < 1.0 || self.crouched_height < 1.0 || self.health < 1.0 {
            Some("width, crouched_height and health must be at least 1")
        } else if self.crouched_height > self.height {
            Some("crouched_height cannot be more than height")
        } else if self.safe_fall_speed >= self.fatal_fall_speed {
            Some("safe_fall_speed must be less than fatal_fall_speed")
        } else {
            None
        }
    }
}
