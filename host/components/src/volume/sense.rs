//! The volumes that only tell of whoever is in them.

use super::{Action, Gate, Volume, keys, outputs};
use dotbsp_plugin::component::{Contact, Context, EntityId, Value, direction};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Volume<Plain>, Volume<Look>, Volume<Proximity>);

#[derive(Serialize, Deserialize)]
struct Plain;

impl Action for Plain {
    const NAME: &str = "plain_volume";
    const KEYS: &[&str] = keys![];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// It watches the first player who has come in.
#[derive(Default, Serialize, Deserialize)]
struct Look {
    inside: f32,
    looking: f32,
    is_done: bool,
}

impl Action for Look {
    const NAME: &str = "look_volume";
    const KEYS: &[&str] = keys!["target", "LookTime", "FieldOfView", "Timeout"];
    const OUTPUTS: &[&str] = outputs!["OnTrigger", "OnTimeout"];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        const ONCE: i32 = 128;
        const BY_VELOCITY: i32 = 256;
        let (Some(body), true) = (
            cx.world.body(toucher),
            gate.occupants.first() == Some(&toucher),
        ) else {
            return;
        };
        if contact == Contact::Ended {
            *self = Self::default();
        }
        if contact != Contact::Held || self.is_done {
            return;
        }
        let target = cx
            .named_by(cx.me, "target")
            .and_then(|it| cx.world.pose(it));
        let Some(target) = target else {
            return;
        };
        let way = if cx.flag(BY_VELOCITY) {
            body.velocity.normalize_or_zero()
        } else {
            direction(body.view)
        };
        let is_looking =
            way.dot((target.origin - body.eyes).normalize_or_zero()) > cx.float("FieldOfView");
        let step = cx.world.tick_length();
        self.inside += step;
        self.looking = if is_looking { self.looking + step } else { 0.0 };
        if is_looking && self.looking >= cx.float("LookTime") {
            cx.fire("OnTrigger");
            self.looking = 0.0;
        } else if self.inside >= cx.float_or("Timeout", f32::INFINITY) {
            cx.fire("OnTimeout");
            self.is_done = true;
        } else {
            return;
        }
        if cx.flag(ONCE) {
            cx.world.kill(cx.me);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Proximity;

impl Action for Proximity {
    const NAME: &str = "proximity_volume";
    const KEYS: &[&str] = keys!["measuretarget", "radius"];
    const OUTPUTS: &[&str] = outputs!["NearestEntityDistance"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    /// The distance is a share of the radius.
    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        if contact != Contact::Held || gate.occupants.first() != Some(&toucher) {
            return;
        }
        let Some(centre) = cx
            .named_by(cx.me, "measuretarget")
            .and_then(|it| cx.world.pose(it))
        else {
            return;
        };
        let poses = gate.occupants.iter().filter_map(|&it| cx.world.pose(it));
        let nearest = poses
            .map(|it| it.origin.distance(centre.origin))
            .fold(f32::INFINITY, f32::min);
        let share = nearest / cx.float_or("radius", 32.0);
        if share <= 1.0 {
            cx.fire_with("NearestEntityDistance", Value::Float(share));
        }
    }
}
