//! Launch pads, and the volume that shifts whoever is in it.

use super::motion::can_move;
use super::{Action, Gate, Volume, inputs, keys, outputs};
use dotbsp_plugin::component::{Contact, Context, EntityId, Input, Motion, Vec3, direction};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(
    Volume<Catapult>,
    Volume<Impulse>,
    Volume<JumpPad>,
    Volume<Shift>
);

/// The engine's own speed limit.
const FASTEST: f32 = 3500.0;

#[derive(Serialize, Deserialize)]
struct Catapult;

impl Action for Catapult {
    const NAME: &str = "catapult_volume";
    const KEYS: &[&str] = keys![
        "playerSpeed",
        "physicsSpeed",
        "launchDirection",
        "launchTarget",
        "useThresholdCheck",
        "lowerThreshold",
        "upperThreshold",
        "onlyVelocityCheck",
        "useExactVelocity",
        "exactVelocityChoiceType"
    ];
    const OUTPUTS: &[&str] = outputs!["OnCatapulted"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        if contact != Contact::Began || !gate.passes(cx, toucher) {
            return;
        }
        let body = cx.world.body(toucher);
        let speed = cx.float_or(
            if body.is_some() {
                "playerSpeed"
            } else {
                "physicsSpeed"
            },
            450.0,
        );
        let velocity = launch(cx, toucher, speed);
        if cx.int("useThresholdCheck") != 0 {
            let share = body.map_or(0.0, |it| it.velocity.length()) / velocity.length();
            if !(1.0 - cx.float("lowerThreshold")..=1.0 + cx.float("upperThreshold"))
                .contains(&share)
            {
                return;
            }
        }
        if cx.int("onlyVelocityCheck") == 0 {
            throw(cx, toucher, velocity);
        }
        cx.fire("OnCatapulted");
    }
}

/// With a target, `speed` is that along the straight line to it, unless it is to be exact.
fn launch(cx: &Context, toucher: EntityId, speed: f32) -> Vec3 {
    let is_a_player = cx.world.body(toucher).is_some();
    let Some(mut way) = way_to(cx, toucher, "launchTarget") else {
        let velocity = direction(cx.vector("launchDirection")) * speed;
        let is_straight_up = is_a_player && velocity.truncate().length() < 0.01;
        return if is_straight_up {
            Vec3::Z * 1.5 * speed
        } else {
            velocity
        };
    };
    if is_a_player {
        // Their middle is to arrive there.
        way.z -= 32.0;
    }
    let gravity = cx.world.gravity();
    let mut seconds = way.length() / speed;
    let lift = speed * speed - gravity * way.z;
    let spread = (lift * lift - gravity * gravity * way.length_squared()).sqrt();
    if cx.int("useExactVelocity") != 0 && spread.is_finite() {
        let is_lobbed = cx.int("exactVelocityChoiceType") == 1;
        seconds = (2.0 * (lift + if is_lobbed { spread } else { -spread })).sqrt() / gravity;
    }
    arc(way, seconds, gravity)
}

#[derive(Serialize, Deserialize)]
struct Impulse;

impl Action for Impulse {
    const NAME: &str = "impulse_volume";
    const KEYS: &[&str] = keys!["impulse_dir", "force"];
    const INPUTS: &[Input<Volume<Self>>] = inputs![Input::void("ApplyImpulse", |volume, cx| {
        let impulse =
            direction(cx.vector("impulse_dir")) * cx.float("force").clamp(-FASTEST, FASTEST);
        for &toucher in &volume.gate.occupants {
            if can_move(cx, toucher) {
                cx.move_body(toucher, Motion::Impulse(impulse));
            }
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// Its target is the top of the flight.
#[derive(Serialize, Deserialize)]
struct JumpPad;

impl Action for JumpPad {
    const NAME: &str = "jump_pad_volume";
    const KEYS: &[&str] = keys!["target", "apex_height_boost"];
    const OUTPUTS: &[&str] = outputs!["OnJump"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        if contact != Contact::Began || !gate.passes(cx, toucher) {
            return;
        }
        let Some(way) = way_to(cx, toucher, "target") else {
            return;
        };
        let gravity = cx.world.gravity();
        let top = way.z.max(0.0) + cx.float("apex_height_boost").max(1.0);
        let seconds = (2.0 * top / gravity).sqrt() + (2.0 * (top - way.z) / gravity).sqrt();
        throw(cx, toucher, arc(way, seconds, gravity));
        cx.fire("OnJump");
    }
}

fn way_to(cx: &Context, toucher: EntityId, key: &str) -> Option<Vec3> {
    Some(cx.world.pose(cx.named_by(cx.me, key)?)?.origin - cx.world.pose(toucher)?.origin)
}

/// The velocity that covers a way in so many seconds of free flight.
fn arc(way: Vec3, seconds: f32, gravity: f32) -> Vec3 {
    way / seconds + Vec3::Z * gravity * seconds / 2.0
}

fn throw(cx: &mut Context, toucher: EntityId, velocity: Vec3) {
    if can_move(cx, toucher) && velocity.is_finite() {
        cx.move_body(
            toucher,
            Motion::Velocity(velocity.clamp(Vec3::splat(-FASTEST), Vec3::splat(FASTEST))),
        );
    }
}

#[derive(Serialize, Deserialize)]
struct Shift;

impl Action for Shift {
    const NAME: &str = "shift_volume";
    const KEYS: &[&str] = keys!["teleportoffset"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn act(&mut self, cx: &mut Context, toucher: EntityId) {
        if can_move(cx, toucher)
            && let Some(pose) = cx.world.pose(toucher)
        {
            let origin = pose.origin + cx.vector("teleportoffset");
            cx.move_body(
                toucher,
                Motion::Teleport {
                    origin,
                    angles: None,
                },
            );
        }
    }
}
