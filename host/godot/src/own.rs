//! The person at this machine: what they hold down, and where their body is shown between two ticks.

use dotbsp_seats::{Input, Prediction, Update};
use dotbsp_sim::predict::Mirror;
use dotbsp_world::{BodyState, Buttons, EntityId, Vec3};
use godot::prelude::*;

/// In map units. A longer step or correction is a teleport, and is shown at once.
pub const LONGEST_GLIDE: f32 = 96.0;
/// The share of a correction that is still hidden after a tick.
const HIDDEN_SHARE: f32 = 0.85;
/// The share of a stair's height by which the eyes still lag after a tick.
const STAIR_SHARE: f32 = 0.8;
/// In map units: a smaller rise in one tick is a slope.
const LOWEST_STAIR: f32 = 5.0;
/// In ticks: how far behind the newest update other players are shown, so that a late one does not halt them.
const DELAY: f64 = 3.0;
/// The share of its error that the clock for other players loses with each update, and the error at which it jumps.
const STEERING: f64 = 0.02;
const LARGEST_DRIFT: f64 = 16.0;

#[derive(Default)]
pub struct Own {
    /// On a client, `None` until the server has spoken.
    pub player: Option<EntityId>,
    pub server: Option<Server>,
    /// Its turn is what the mouse has added since the last tick.
    held: Input,
    /// What has gone down since the last tick, so that no tap is lost.
    tapped: Buttons,
    /// After the last tick but one, and after the last.
    bodies: Option<[BodyState; 2]>,
    /// From the body to where it is shown. It hides corrections and stairs, and fades.
    offsets: [Vec3; 2],
    stair_lag: [f32; 2],
}

/// A client's side of its seat.
pub struct Server {
    pub send: Callable,
    pub prediction: Prediction,
    /// The tick at which other players are shown.
    pub others_tick: f64,
}

/// The body as it is shown.
pub struct Shown {
    pub feet: Vec3,
    pub eyes: Vec3,
    pub view: Vec3,
    pub body: BodyState,
}

impl Own {
    pub fn here(player: EntityId) -> Self {
        Self {
            player: Some(player),
            ..Self::default()
        }
    }

    pub fn through(send: Callable) -> Self {
        Self {
            server: Some(Server {
                send,
                prediction: Prediction::default(),
                others_tick: 0.0,
            }),
            ..Self::default()
        }
    }

    pub fn hold(&mut self, steering: Vector2, buttons: Buttons) {
        self.tapped = self.tapped | buttons.without(self.held.buttons);
        self.held.forward = steering.y;
        self.held.side = steering.x;
        self.held.buttons = buttons;
    }

    pub fn turn(&mut self, pitch: f32, yaw: f32) {
        let Some([_, body]) = self.bodies else {
            return;
        };
        if body.is_alive && pitch.is_finite() && yaw.is_finite() {
            let wanted = (body.view.x + self.held.turn[0] + pitch).clamp(-89.0, 89.0);
            self.held.turn = [wanted - body.view.x, self.held.turn[1] + yaw];
        }
    }

    /// The input for the coming tick.
    pub fn take_input(&mut self) -> Input {
        Input {
            buttons: self.held.buttons | std::mem::take(&mut self.tapped),
            turn: std::mem::take(&mut self.held.turn),
            ..self.held
        }
    }

    /// After each tick.
    pub fn follow(&mut self, body: Option<BodyState>) {
        let Some(after) = body else {
            self.bodies = None;
            return;
        };
        let mut before = self.bodies.map_or(after, |[_, last]| last);
        if before.origin.distance(after.origin) > LONGEST_GLIDE {
            before = after;
        }
        let rise = after.origin.z - before.origin.z;
        let is_stair = before.is_on_ground
            && after.is_on_ground
            && after.ground.is_none()
            && rise.abs() > LOWEST_STAIR;
        let stair = if is_stair { rise } else { 0.0 };
        self.stair_lag = [self.stair_lag[1], (self.stair_lag[1] + stair) * STAIR_SHARE];
        self.offsets = [self.offsets[1], self.offsets[1] * HIDDEN_SHARE];
        self.bodies = Some([before, after]);
    }

    /// On a client. Returns by how much the update has moved the predicted body.
    pub fn correct(&mut self, update: Update, mirror: &mut Mirror) -> Vec3 {
        let Some(server) = &mut self.server else {
            return Vec3::ZERO;
        };
        let drift = update.tick.0 as f64 - DELAY - server.others_tick;
        let is_lost = drift.abs() > LARGEST_DRIFT;
        server.others_tick += drift * if is_lost { 1.0 } else { STEERING };

        let moved = server.prediction.correct(update, mirror);
        match (&mut self.bodies, server.prediction.body()) {
            (Some([before, after]), Some(body)) if moved.length() <= LONGEST_GLIDE => {
                before.origin += moved;
                before.eyes += moved;
                *after = body;
                self.offsets = self.offsets.map(|offset| offset - moved);
            }
            (_, body) => {
                self.bodies = body.map(|body| [body; 2]);
                self.offsets = [Vec3::ZERO; 2];
            }
        }
        moved
    }

    /// `share` is how much of the next tick's time has passed. The view has the mouse's newest turn.
    pub fn shown(&self, share: f32) -> Option<Shown> {
        let [before, after] = self.bodies?;
        let offset = self.offsets[0].lerp(self.offsets[1], share);
        let [first_lag, last_lag] = self.stair_lag;
        let lag = first_lag + (last_lag - first_lag) * share;
        let [pitch, yaw] = self.held.turn;
        Some(Shown {
            feet: before.origin.lerp(after.origin, share) + offset,
            eyes: before.eyes.lerp(after.eyes, share) + offset - Vec3::Z * lag,
            view: after.view + Vec3::new(pitch, yaw, 0.0),
            body: after,
        })
    }
}
