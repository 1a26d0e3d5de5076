//! How a game's movement code differs from the engine's own. [`Movement`](crate::Movement) has
//! the plain constants. Lengths are in map units.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Mechanics {
    /// Crouching in the air lifts the feet by this share of the height that the body loses.
    pub air_crouch_lift: f64,
    /// The share of the run speed that a crouched body has.
    pub crouch_speed: f64,
    /// Crouching slows a body as soon as the key is down, and in the air too.
    /// Otherwise it does so only on the ground, once the body is fully crouched.
    pub crouch_slows_at_once: bool,
    /// As in the original, crouching and standing up are timed from the end of the tick in which the key
    /// moves, and the speed changes a tick after the hull. Otherwise the speed changes two ticks sooner.
    pub crouch_lags: bool,
    pub crouched_jump: CrouchedJump,
    /// A jump starts this far above the floor, wherever the landing left the body. 0 turns this off.
    pub jump_lift: f64,
    /// A jump cuts the body's speed to this multiple of the run speed. 0 turns this off, as `auto_jump` does.
    pub jump_speed_cap: f64,
    /// For 1.3 s after a jump, the body runs slower and jumps lower. `auto_jump` turns this off.
    pub jump_fatigue: bool,
    /// A body that leaves sinking ground keeps its downward speed. It always keeps an upward one.
    pub sinking_slows_jump: bool,
    /// A floor this far below the feet is stood on.
    pub ground_reach: f64,
    /// A body that rises faster than this does not land.
    pub rise_speed: f64,
    pub landing: Landing,
    /// A landing on a slope always gains the speed that sliding down it would give.
    pub slope_fix: bool,
    /// A landing on the very edge of a floor counts if the body is about to jump automatically, and otherwise does not.
    pub edge_fix: bool,
    /// On the ground, no body goes faster than its run speed.
    pub caps_ground_speed: bool,
    /// The share of the run speed at which a body can walk backwards.
    pub back_speed: f64,
    pub climbs_ladders: bool,
    /// The share of its sideways speed that a body keeps while it pushes within 45° of straight into a ladder.
    pub ladder_sideways: f64,
    /// The share of the climbing speed that is left while the crouch key is down.
    pub ladder_crouch_speed: f64,
    /// How far from a ladder a body keeps its hold.
    pub ladder_hold_reach: f64,
    /// A body touches every volume that it passes through. Otherwise it touches only those that it is in when a tick ends.
    pub touches_along_move: bool,
    pub fall_damage: FallDamage,
}

/// What crouching does to a jump.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CrouchedJump {
    /// A body that is crouched, or on its way down or up, loses half a tick's gravity less.
    Higher,
    /// It makes no difference.
    Same,
    /// As `higher`, but a body that is fully crouched cannot jump.
    Refused,
}

/// What becomes of the gap under a body that has come within `ground_reach` of a floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Landing {
    /// It is closed at once. A teleported body lands only when its next move ends; otherwise it can land before that move.
    Flush,
    /// It is closed in the next tick, unless the body jumps.
    Settling,
    /// It stays until the body walks.
    Hovering,
}

/// What a landing faster than `safe_fall_speed` costs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FallDamage {
    /// From nothing at the safe speed to 100 at `fatal_fall_speed`.
    Excess,
    /// In proportion to the whole speed: all of `health` at `fatal_fall_speed`.
    Proportional,
    None,
}

/// These also hold for a manifest that has no `mechanics`, so they must not change.
impl Default for Mechanics {
    fn default() -> Self {
        Self {
            air_crouch_lift: 1.0,
            crouch_speed: 1.0 / 3.0,
            crouch_slows_at_once: false,
            crouch_lags: false,
            crouched_jump: CrouchedJump::Higher,
            jump_lift: 0.0,
            jump_speed_cap: 0.0,
            jump_fatigue: false,
            sinking_slows_jump: false,
            ground_reach: 2.0,
            rise_speed: 140.0,
            landing: Landing::Flush,
            slope_fix: false,
            edge_fix: false,
            caps_ground_speed: false,
            back_speed: 1.0,
            climbs_ladders: true,
            ladder_sideways: 1.0,
            ladder_crouch_speed: 1.0,
            ladder_hold_reach: 2.0,
            touches_along_move: true,
            fall_damage: FallDamage::Excess,
        }
    }
}

impl Mechanics {
    /// Why no body could move by these.
    pub fn fault(&self) -> Option<String> {
        let ranges = [
            ("air_crouch_lift", self.air_crouch_lift, 0.0, 1.0),
            ("crouch_speed", self.crouch_speed, 0.0, 1.0),
            ("jump_lift", self.jump_lift, 0.0, 16.0),
            ("jump_speed_cap", self.jump_speed_cap, 0.0, 1e5),
            ("ground_reach", self.ground_reach, 0.1, 16.0),
            ("rise_speed", self.rise_speed, 0.0, 1e5),
            ("back_speed", self.back_speed, 0.0, 1.0),
            ("ladder_sideways", self.ladder_sideways, 0.0, 1.0),
            ("ladder_crouch_speed", self.ladder_crouch_speed, 0.0, 1.0),
            ("ladder_hold_reach", self.ladder_hold_reach, 2.0, 16.0),
        ];
        for (name, value, least, most) in ranges {
            if !(least..=most).contains(&value) {
                return Some(format!("{name} must lie between {least} and {most}"));
            }
        }
        None
    }
}
