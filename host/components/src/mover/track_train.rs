//! `func_tracktrain` and `func_tanktrain`. In each tick a train aims at a point a
//! little way along its track, so it cuts corners and passes nodes early.

use super::{path, travel};
use crate::keys::positive_or;
use crate::sound::play;
use dotbsp_plugin::component::{
    Component, Context, Damage, EntityId, Input, Motion, Place, Progress, Solidity, Trajectory,
    Value, Vec3, facing,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(TrackTrain);

const NO_PITCH: i32 = 1;
const TAKES_NODE_SPEEDS: i32 = 2;
const NOT_SOLID: i32 = 8;
const FIXED_ORIENTATION: i32 = 16;
const UNBLOCKABLE: i32 = 512;
const NODE_TELEPORTS: i32 = 16;
const LOOK_AHEAD_SECONDS: f32 = 0.1;
/// The most nodes that a look ahead passes, so that a ring of nodes on one spot cannot hang it.
const MAX_NODES: usize = 64;

#[derive(Default, Serialize, Deserialize)]
struct TrackTrain {
    /// The node behind it, as the track runs.
    node: Option<EntityId>,
    is_placed: bool,
    /// Negative is backwards.
    speed: f32,
    speed_at_stop: f32,
    /// What it is accelerating to.
    wanted: Option<f32>,
    forward_share: f32,
    /// The velocity of the steady trajectory that it was last given.
    pace: Option<Place>,
    /// The last usable node, once it is coasting there.
    dead_end: Option<EntityId>,
    health: i32,
}

/// What lies some way along the track.
struct Ahead {
    point: Vec3,
    node: EntityId,
    passed: Option<EntityId>,
    is_dead_end: bool,
}

impl Component for TrackTrain {
    const NAME: &str = "track_train";
    const KEYS: &[&str] = &[
        "target",
        "startspeed",
        "speed",
        "height",
        "wheels",
        "bank",
        "dmg",
        "velocitytype",
        "orientationtype",
        "health",
        "spawnflags",
        "ManualSpeedChanges",
        "ManualAccelSpeed",
        "ManualDecelSpeed",
        "MoveSound",
        "StartSound",
        "StopSound",
    ];
    const OUTPUTS: &[&str] = &["OnStart", "OnNextPoint", "OnDeath"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("StartForward", |train, cx| train.drive(cx, top_speed(cx))),
        Input::void("StartBackward", |train, cx| train.drive(cx, -top_speed(cx))),
        Input::void("Stop", |train, cx| {
            train.speed_at_stop = train.speed;
            train.drive(cx, train.along(0.0));
        }),
        Input::void("Toggle", |train, cx| {
            let speed = if train.speed == 0.0 {
                top_speed(cx)
            } else {
                0.0
            };
            train.drive(cx, train.along(speed));
        }),
        Input::void("Reverse", |train, cx| train.drive(cx, -train.speed)),
        Input::void("Resume", |train, cx| train.drive(cx, train.speed_at_stop)),
        Input::float("SetSpeed", |train, cx, share| {
            train.drive(cx, train.along(share.clamp(0.0, 1.0) * top_speed(cx)))
        }),
        Input::float("SetSpeedDir", |train, cx, share| {
            train.drive(cx, share.clamp(-1.0, 1.0) * top_speed(cx))
        }),
        Input::float("SetSpeedDirAccel", Self::accelerate_to),
        Input::float("SetSpeedReal", |train, cx, speed| {
            train.drive(cx, train.along(speed.max(0.0).min(top_speed(cx))))
        }),
        Input::float("SetSpeedForwardModifier", |train, _, share| {
            train.forward_share = share.abs().min(1.0)
        }),
        Input::text("TeleportToPathTrack", |train, cx, name| {
            if let Some(&node) = cx.world.find(name).first() {
                train.put_on(cx, node);
            }
        }),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("speed", Value::Float(self.speed))]
    }

    fn spawn(cx: &mut Context) -> Self {
        if cx.flag(NOT_SOLID) {
            cx.world.set_solidity(cx.me, Solidity::None);
        }
        cx.world.set_unblockable(cx.me, cx.flag(UNBLOCKABLE));
        cx.think_in(0.0);
        Self {
            speed: cx.float("speed"),
            forward_share: 1.0,
            health: cx.int("health"),
            ..Self::default()
        }
    }

    fn think(&mut self, cx: &mut Context) {
        if self.is_placed {
            return self.steer(cx);
        }
        self.is_placed = true;
        if let Some(first) = cx.named_by(cx.me, "target") {
            self.put_on(cx, first);
            self.pass(cx, first);
            cx.think_in(0.1);
        }
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived => self.stop_at_dead_end(cx),
            Progress::Blocked { .. } => self.push_blocker(cx),
            Progress::Unblocked => {}
        }
    }

    /// Only a tank has health, and only a blast hurts it. It stays when it dies.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        if self.health > 0 && damage.kind & Damage::BLAST != 0 {
            self.health = self.health.saturating_sub(damage.amount as i32);
            if self.health <= 0 {
                cx.fire("OnDeath");
            }
        }
    }
}

impl TrackTrain {
    /// A blocked train never reverses. It nudges a rider up unhurt, and throws anyone else clear.
    fn push_blocker(&self, cx: &mut Context) {
        let Some(player) = cx.player() else { return };
        let Some(body) = cx.world.body(player) else {
            return;
        };
        if cx.class_starts_with("func_tanktrain") {
            return;
        }
        if body.ground == Some(cx.me) {
            let nudged = body.velocity.with_z(self.speed.abs().min(50.0));
            return cx.move_body(player, Motion::Velocity(nudged));
        }
        let away = (body.origin - cx.pose().origin).normalize_or_zero();
        cx.move_body(player, Motion::Velocity(away * cx.float("dmg")));
        if !cx.flag(UNBLOCKABLE) {
            travel::crush(cx, cx.float("dmg"));
        }
    }

    /// Gives a speed the sign of the train's direction, which at rest is the sign of its zero.
    fn along(&self, speed: f32) -> f32 {
        speed.copysign(self.speed)
    }

    /// The forward-only flag is not read: it binds only a player who drives the train by hand.
    fn drive(&mut self, cx: &mut Context, speed: f32) {
        self.set_speed(cx, speed);
        self.wanted = None;
        if self.is_placed {
            self.steer(cx);
        }
    }

    fn accelerate_to(&mut self, cx: &mut Context, share: f32) {
        let speed = share.clamp(-1.0, 1.0) * top_speed(cx);
        if cx.int("ManualSpeedChanges") == 0 {
            return self.drive(cx, speed);
        }
        self.wanted = Some(speed);
        cx.think_in(0.0);
    }

    fn set_speed(&mut self, cx: &mut Context, speed: f32) {
        let is_moving = speed != 0.0;
        let was_moving = self.speed != 0.0;
        self.speed = speed;
        if is_moving != was_moving {
            play(cx, "MoveSound", is_moving);
            play(cx, if is_moving { "StartSound" } else { "StopSound" }, true);
            if is_moving {
                cx.take_activator();
                cx.fire("OnStart");
            }
        }
    }

    fn steer(&mut self, cx: &mut Context) {
        self.adjust_speed(cx);
        let Some(node) = self.node else {
            return self.stand_still(cx);
        };
        if self.speed == 0.0 {
            return self.stand_still(cx);
        }
        let now = cx.world.place(cx.me);
        let lift = Vec3::Z * cx.float("height");
        let speed = if self.speed > 0.0 {
            self.speed * self.forward_share
        } else {
            self.speed
        };
        let ahead = look_ahead(cx, node, now.origin - lift, speed * LOOK_AHEAD_SECONDS);
        let mut turn = Vec3::ZERO;
        // With `orientationtype` 0 it keeps the heading that it had when it was put on the track.
        if cx.text("orientationtype").trim() != "0"
            && let Some(angles) = self.heading(cx, node, now)
        {
            turn = (angles - now.angles).map(|degrees| (degrees + 180.0).rem_euclid(360.0) - 180.0);
        }
        if ahead.is_dead_end {
            self.pace = None;
            self.dead_end = Some(ahead.node);
            cx.world.think_in(cx.me, None);
            let goal = Place {
                origin: ahead.point + lift,
                angles: now.angles + turn,
            };
            let seconds = now.origin.distance(goal.origin) / speed.abs().max(1e-3);
            return cx
                .world
                .set_trajectory(cx.me, Some(Trajectory::To { goal, seconds }));
        }
        let pace = Place {
            origin: (ahead.point + lift - now.origin).normalize_or_zero() * speed.abs(),
            angles: turn.map(|degrees| if degrees.abs() < 0.1 { 0.0 } else { degrees })
                / cx.world.tick_length(),
        };
        // On a straight the trajectory is left as it is, so that clients get no new record.
        if self.pace.is_none_or(|known| {
            known.angles != pace.angles
                || !known.origin.abs_diff_eq(pace.origin, speed.abs() * 1e-3)
        }) {
            self.pace = Some(pace);
            cx.world
                .set_trajectory(cx.me, Some(Trajectory::Steady(pace)));
        }
        self.node = Some(ahead.node);
        self.dead_end = None;
        if let Some(passed) = ahead.passed {
            self.pass(cx, passed);
        }
        cx.fire("OnNextPoint");
        cx.think_in(0.0);
    }

    /// It thinks again only if it is still accelerating.
    fn stand_still(&mut self, cx: &mut Context) {
        self.pace = None;
        self.dead_end = None;
        if self.wanted.is_some() {
            cx.think_in(0.0);
        } else {
            cx.world.think_in(cx.me, None);
        }
        cx.world.set_trajectory(cx.me, None);
    }

    fn adjust_speed(&mut self, cx: &mut Context) {
        if let Some(wanted) = self.wanted {
            let key = if wanted.abs() > self.speed.abs() {
                "ManualAccelSpeed"
            } else {
                "ManualDecelSpeed"
            };
            let max_change = cx.float_or(key, top_speed(cx)).abs() * cx.world.tick_length();
            if (wanted - self.speed).abs() > max_change {
                self.set_speed(cx, self.speed + max_change.copysign(wanted - self.speed));
            } else {
                self.wanted = None;
                self.set_speed(cx, wanted);
            }
        } else if self.speed != 0.0
            && let Some(blended) = self.blended_speed(cx)
        {
            self.speed = self.along(blended);
        }
    }

    /// A speed between those of the nodes on either side; `None` if `velocitytype` asks for no blend.
    fn blended_speed(&self, cx: &Context) -> Option<f32> {
        const INSTANT: i32 = 0;
        const EASED: i32 = 2;
        let kind = cx.int("velocitytype");
        if kind == INSTANT {
            return None;
        }
        let from = self.node?;
        let ends = [from, path::neighbour(cx, from, true)?];
        let [a, b] = ends.map(|node| path::origin(cx, node));
        let share = (a.distance(cx.pose().origin - Vec3::Z * cx.float("height"))
            / a.distance(b).max(1e-3))
        .min(1.0);
        let share = if kind == EASED {
            share * share * (3.0 - 2.0 * share)
        } else {
            share
        };
        let [first, second] = ends.map(|node| path::speed_or(cx, node, self.speed).abs());
        Some(first + (second - first) * share)
    }

    /// Its front faces up the track, whichever way it runs. It leans into a bend by `bank`.
    fn heading(&self, cx: &Context, node: EntityId, now: Place) -> Option<Vec3> {
        if cx.flag(FIXED_ORIENTATION) {
            return None;
        }
        if cx.float_of(node, "orientationtype") == 2.0 {
            return Some(cx.world.pose(node)?.angles());
        }
        let from = now.origin - Vec3::Z * cx.float("height");
        let wheels = positive_or(cx, "wheels", 100.0);
        let way = (look_ahead(cx, node, from, self.along(wheels)).point - from) * self.along(1.0);
        if way.truncate().length() <= 0.1 {
            return None;
        }
        let mut angles = facing(way.try_normalize()?);
        let bend = (angles.y - now.angles.y + 180.0).rem_euclid(360.0) - 180.0;
        let lean = if bend.abs() > 0.1 {
            -cx.float("bank") * bend.signum()
        } else {
            0.0
        };
        angles.z = now.angles.z + (lean - now.angles.z) * (4.0 * cx.world.tick_length()).min(1.0);
        if cx.flag(NO_PITCH) {
            angles.x = now.angles.x;
        }
        Some(angles)
    }

    fn put_on(&mut self, cx: &mut Context, node: EntityId) {
        let place = Place {
            origin: path::origin(cx, node) + Vec3::Z * cx.float("height"),
            ..cx.world.place(cx.me)
        };
        self.node = Some(node);
        self.pace = None;
        self.dead_end = None;
        cx.world.set_trajectory(cx.me, None);
        cx.world.set_place(
            cx.me,
            Place {
                angles: self.heading(cx, node, place).unwrap_or(place.angles),
                ..place
            },
        );
        cx.think_in(0.0);
    }

    fn pass(&mut self, cx: &mut Context, node: EntityId) {
        path::fire(cx, node, "OnPass");
        if cx.flag(TAKES_NODE_SPEEDS) && cx.float_of(node, "speed") != 0.0 {
            self.set_speed(cx, self.along(cx.float_of(node, "speed")));
        }
        if self.speed > 0.0
            && let Some(next) = path::neighbour(cx, node, true)
            && path::has_flag(cx, next, NODE_TELEPORTS)
        {
            self.put_on(cx, next);
            path::fire(cx, next, "OnTeleport");
        }
    }

    fn stop_at_dead_end(&mut self, cx: &mut Context) {
        if let Some(node) = self.dead_end.take() {
            self.node = Some(node);
            self.speed_at_stop = self.speed;
            self.wanted = None;
            self.set_speed(cx, self.along(0.0));
            path::fire(cx, node, "OnPass");
        }
    }
}

fn top_speed(cx: &Context) -> f32 {
    cx.float_or("startspeed", cx.float_or("speed", 100.0)).abs()
}

/// A negative distance looks backwards.
fn look_ahead(cx: &Context, node: EntityId, point: Vec3, distance: f32) -> Ahead {
    let is_forward = distance >= 0.0;
    let mut left = distance.abs();
    let mut ahead = Ahead {
        point,
        node,
        passed: None,
        is_dead_end: false,
    };
    for _ in 0..MAX_NODES {
        let next = path::neighbour(cx, ahead.node, is_forward);
        let goal = if is_forward {
            next.unwrap_or(ahead.node)
        } else {
            ahead.node
        };
        let (way, length) = (path::origin(cx, goal) - ahead.point).normalize_and_length();
        if length > left {
            ahead.point += way * left;
            break;
        }
        ahead.point = path::origin(cx, goal);
        left -= length;
        let Some(next) = next else {
            return Ahead {
                is_dead_end: true,
                ..ahead
            };
        };
        ahead.node = next;
        // Backing off a node that it stands on is not passing it.
        if is_forward || length > 0.0 {
            ahead.passed = Some(goal);
        }
    }
    ahead
}
