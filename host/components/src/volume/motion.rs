//! The volumes that move a body: `trigger_teleport`, `trigger_push` and `trigger_gravity`.

use super::{Action, Gate, Volume, inputs, keys};
use dotbsp_plugin::component::{Contact, Context, EntityId, Input, Motion, Pose, Vec3, direction};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Volume<Teleport>, Volume<Push>, Volume<Gravity>);

pub(super) fn can_move(cx: &Context, toucher: EntityId) -> bool {
    cx.world.body(toucher).is_some() || cx.world.is_loose(toucher)
}

#[derive(Serialize, Deserialize)]
struct Teleport;

impl Action for Teleport {
    const NAME: &str = "teleport_volume";
    const KEYS: &[&str] = keys!["target", "landmark", "UseLandmarkAngles"];
    const NEEDS_PLAYER_FLAG: bool = true;

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    /// Velocity is kept. With a landmark, so are the view and the offset from it.
    fn act(&mut self, cx: &mut Context, toucher: EntityId) {
        if !can_move(cx, toucher) {
            return;
        }
        let pose = |key| cx.world.pose(cx.find_first(cx.text(key))?);
        let Some(target) = pose("target") else { return };
        let Some(from) = cx.world.pose(toucher) else {
            return;
        };
        let Some(landmark) = pose("landmark") else {
            let teleport = Motion::Teleport {
                origin: target.origin,
                angles: Some(target.angles()),
            };
            return cx.move_body(toucher, teleport);
        };
        let is_new_engine = cx.world.map_version().is_some_and(|version| version >= 21);
        if is_new_engine && cx.int("UseLandmarkAngles") != 0 {
            teleport_turned(cx, toucher, from, landmark, target);
        } else {
            let origin = target.origin + (from.origin - landmark.origin);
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

/// Turns the offset, the view and a body's velocity by as much as the target is turned from the landmark.
fn teleport_turned(cx: &mut Context, toucher: EntityId, from: Pose, landmark: Pose, target: Pose) {
    let body = cx.world.body(toucher);
    let from = body.map_or(from, |body| Pose::new(body.origin, body.view));
    let to = target.place(&from.relative_to(&landmark));
    cx.move_body(
        toucher,
        Motion::Teleport {
            origin: to.origin,
            angles: Some(to.angles()),
        },
    );
    if let Some(body) = body {
        let unturned = Pose::at(body.velocity).relative_to(&landmark.with_origin(Vec3::ZERO));
        cx.move_body(toucher, Motion::Velocity(target.turn(unturned.origin)));
    }
}

#[derive(Serialize, Deserialize)]
struct Push {
    /// In its own space, so that it turns with the volume.
    direction: Vec3,
    speed: f32,
}

impl Action for Push {
    const NAME: &str = "push_volume";
    const KEYS: &[&str] = keys!["pushdir", "speed"];
    const INPUTS: &[Input<Volume<Self>>] = inputs![
        Input::float("SetPushSpeed", |volume, _, speed| volume.action.speed =
            speed),
        Input::any("SetPushDirection", |volume, cx, angles| {
            if let Some(angles) = angles.as_vector() {
                volume.action.direction = in_own_space(cx, angles);
            }
        })
    ];

    fn spawn(cx: &mut Context) -> Self {
        Self {
            direction: in_own_space(cx, cx.vector("pushdir")),
            speed: cx.float_or("speed", 100.0),
        }
    }

    /// As in the engine, a `pushdir` that `AddOutput` sets is read as a vector, not as angles.
    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("pushdir") {
            self.direction = cx.vector(key);
        }
    }

    fn act(&mut self, cx: &mut Context, toucher: EntityId) {
        const ONCE: i32 = 128;
        if !can_move(cx, toucher) || cx.world.parent(toucher).is_some() {
            return;
        }
        let velocity = (cx.pose().turn(self.direction) * self.speed)
            .map(|part| if part.abs() < 1e-2 { 0.0 } else { part });
        if cx.flag(ONCE) {
            cx.move_body(toucher, Motion::Impulse(velocity));
            cx.world.kill(cx.me);
        } else {
            cx.move_body(toucher, Motion::Push(velocity));
        }
    }
}

fn in_own_space(cx: &Context, angles: Vec3) -> Vec3 {
    Pose::at(direction(angles))
        .relative_to(&cx.pose().with_origin(Vec3::ZERO))
        .origin
}

#[derive(Serialize, Deserialize)]
struct Gravity;

impl Action for Gravity {
    const NAME: &str = "gravity_volume";
    const KEYS: &[&str] = keys!["gravity"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    /// It ignores its flags and its filter, and never puts gravity back.
    fn notice(&mut self, cx: &mut Context, _: &Gate, toucher: EntityId, contact: Contact) {
        let scale = cx.float_or("gravity", 1.0);
        if contact == Contact::Held
            && cx
                .world
                .body(toucher)
                .is_some_and(|body| body.gravity != scale)
        {
            cx.move_body(toucher, Motion::Gravity(scale));
        }
    }
}
