//! The bot turns as a mouse does, by whole counts, so that a browser can replay any route.

use dotbsp_plugin::component::Command;

/// The browser page turns by the same steps.
pub const COUNTS_PER_DEGREE: f32 = 8.0;

/// Yaw ends above -180 and at most 180.
pub(crate) fn by_counts(command: Command) -> Command {
    let whole = |angle: f32| (angle * COUNTS_PER_DEGREE).round() / COUNTS_PER_DEGREE + 0.0;
    let look = command.look.map(|[pitch, yaw]| {
        [
            whole(pitch).clamp(-89.0, 89.0),
            180.0 - (180.0 - whole(yaw)).rem_euclid(360.0),
        ]
    });
    Command { look, ..command }
}
