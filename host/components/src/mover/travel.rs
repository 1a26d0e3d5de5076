//! What movers share: two ends, and going between them at a constant speed.

use dotbsp_plugin::component::{Context, Damage, Place, Trajectory, Value, Vec3, direction};
use serde::{Deserialize, Serialize};

pub(super) const DOOR_OUTPUTS: &[&str] = &[
    "OnOpen",
    "OnClose",
    "OnFullyOpen",
    "OnFullyClosed",
    "OnLockedUse",
    "OnBlockedOpening",
    "OnBlockedClosing",
    "OnUnblockedOpening",
    "OnUnblockedClosing",
];

/// A button is "open" when it is in, and a platform when it is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Closed,
    Opening,
    Open,
    Closing,
}

impl From<Stage> for Value {
    fn from(stage: Stage) -> Self {
        format!("{stage:?}").to_lowercase().as_str().into()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Travel {
    pub closed: Place,
    pub open: Place,
    pub speed: f32,
    pub stage: Stage,
}

impl Travel {
    /// From where it was authored, along `movedir`.
    pub fn sliding(cx: &Context, distance: f32, speed: f32) -> Self {
        let closed = cx.world.place(cx.me);
        let origin = closed.origin + direction(cx.vector("movedir")) * distance;
        Self {
            closed,
            open: Place { origin, ..closed },
            speed,
            stage: Stage::Closed,
        }
    }

    /// From where it was authored, by `distance` degrees about the axis that its flags choose.
    pub fn turning(cx: &Context, speed: f32) -> Self {
        let closed = cx.world.place(cx.me);
        let angles = closed.angles + axis(cx, [64, 128]) * cx.float("distance");
        Self {
            closed,
            open: Place { angles, ..closed },
            speed,
            stage: Stage::Closed,
        }
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.stage, Stage::Opening | Stage::Closing)
    }

    /// Starts towards one end. Returns true if it is there already, in which case no arrival follows.
    #[must_use]
    pub fn start(&mut self, cx: &mut Context, opens: bool) -> bool {
        self.stage = if opens {
            Stage::Opening
        } else {
            Stage::Closing
        };
        move_to(cx, if opens { self.open } else { self.closed }, self.speed)
    }

    /// Ends a move. Returns true if it is now open.
    pub fn finish(&mut self) -> bool {
        self.stage = if self.stage == Stage::Opening {
            Stage::Open
        } else {
            Stage::Closed
        };
        self.stage == Stage::Open
    }

    /// Puts it at one end at once.
    pub fn jump(&mut self, cx: &mut Context, is_open: bool) {
        self.stage = if is_open { Stage::Open } else { Stage::Closed };
        cx.world.set_trajectory(cx.me, None);
        cx.world
            .set_place(cx.me, if is_open { self.open } else { self.closed });
    }

    /// Moves both ends, so that where it was authored lies at this share of the way.
    pub fn shift_back(&mut self, share: f32) {
        let closed = self.at(-share);
        self.open = self.at(1.0 - share);
        self.closed = closed;
    }

    /// The place at a share of the way from closed, 0, to open, 1.
    pub fn at(&self, share: f32) -> Place {
        let between = |from: Vec3, to: Vec3| {
            if share == 1.0 {
                to
            } else {
                from + (to - from) * share
            }
        };
        Place {
            origin: between(self.closed.origin, self.open.origin),
            angles: between(self.closed.angles, self.open.angles),
        }
    }
}

/// How far a door or a button slides: its own size along `movedir`, less the lip.
pub(super) fn stroke(cx: &Context, lip: f32) -> f32 {
    direction(cx.vector("movedir")).abs().dot(size(cx)) - lip
}

pub(super) fn size(cx: &Context) -> Vec3 {
    cx.world
        .physical_shape(cx.me)
        .map_or(Vec3::ZERO, |shape| shape.bounds[1] - shape.bounds[0])
}

/// The axis of a turning mover, as pitch, yaw and roll. It is yaw unless one of the two flags is set.
pub(super) fn axis(cx: &Context, [roll_flag, pitch_flag]: [i32; 2]) -> Vec3 {
    const REVERSED: i32 = 2;
    let axis = if cx.flag(roll_flag) {
        Vec3::Z
    } else if cx.flag(pitch_flag) {
        Vec3::X
    } else {
        Vec3::Y
    };
    if cx.flag(REVERSED) { -axis } else { axis }
}

/// Starts moving to a goal, or stops if the speed is 0. Returns true if it is there already.
pub(super) fn move_to(cx: &mut Context, goal: Place, speed: f32) -> bool {
    let now = cx.world.place(cx.me);
    let distance = now
        .origin
        .distance(goal.origin)
        .max(now.angles.distance(goal.angles));
    let is_there = distance < 1e-3;
    if is_there || speed == 0.0 {
        cx.world.set_trajectory(cx.me, None);
    } else {
        let seconds = distance / speed.abs();
        cx.world
            .set_trajectory(cx.me, Some(Trajectory::To { goal, seconds }));
    }
    is_there
}

/// Stands still for a time, after which the component is called with `Progress::Arrived`.
pub(super) fn wait(cx: &mut Context, seconds: f32) {
    cx.world.set_trajectory(
        cx.me,
        Some(Trajectory::To {
            goal: cx.world.place(cx.me),
            seconds,
        }),
    );
}

/// Hurts the activator, which is in the way.
pub(super) fn crush(cx: &mut Context, amount: f32) {
    if amount != 0.0
        && let Some(blocker) = cx.roles.activator
    {
        cx.hurt(blocker, amount, Damage::CRUSH);
    }
}
