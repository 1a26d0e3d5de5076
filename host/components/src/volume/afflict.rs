//! The volumes that burn, stun, disarm, mark or remove whoever comes in.

use super::{Action, Gate, Volume, keys, outputs};
use dotbsp_plugin::component::{Buttons, Contact, Context, Damage, EntityId, Event, Motion, Value};
use dotbsp_plugin::kinds::events;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(
    Volume<Ignite>,
    Volume<Stun>,
    Volume<Strip>,
    Volume<Condition>,
    Volume<Remove>,
    Volume<Dissolve>
);

#[derive(Serialize, Deserialize)]
struct Ignite;

impl Action for Ignite {
    const NAME: &str = "ignite_volume";
    const KEYS: &[&str] = keys!["burn_duration"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        if contact != Contact::Began || !gate.passes(cx, toucher) {
            return;
        }
        if cx.world.body(toucher).is_some() {
            let seconds = Value::Float(cx.float_or("burn_duration", 5.0));
            cx.world
                .send_with(toucher, "IgniteLifetime", seconds, 0.0, cx.roles);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stun {
    /// Each with the time at which they recover, the earliest first.
    stunned: Vec<(EntityId, f64)>,
}

impl Action for Stun {
    const NAME: &str = "stun_volume";
    const KEYS: &[&str] = keys!["stun_duration", "move_speed_reduction", "stun_type"];
    const OUTPUTS: &[&str] = outputs!["OnStunPlayer"];

    fn spawn(_: &mut Context) -> Self {
        Self {
            stunned: Vec::new(),
        }
    }

    fn act(&mut self, cx: &mut Context, toucher: EntityId) {
        if cx.world.body(toucher).is_none() || self.stunned.iter().any(|it| it.0 == toucher) {
            return;
        }
        let scale = 1.0 - cx.float("move_speed_reduction").clamp(0.0, 0.95);
        let suppress = (Buttons::ATTACK | Buttons::ATTACK2).when(cx.int("stun_type") != 0);
        cx.move_body(toucher, Motion::Speed { scale, suppress });
        self.stunned.push((
            toucher,
            cx.world.time() + f64::from(cx.float("stun_duration")),
        ));
        cx.fire("OnStunPlayer");
        cx.think_in(0.0);
    }

    fn think(&mut self, cx: &mut Context, _: &Gate) {
        let now = cx.world.time();
        for (player, _) in self.stunned.extract_if(.., |it| it.1 <= now) {
            cx.move_body(
                player,
                Motion::Speed {
                    scale: 1.0,
                    suppress: Buttons::NONE,
                },
            );
        }
        if let Some((_, end)) = self.stunned.first() {
            cx.think_in((end - now) as f32);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Strip;

impl Action for Strip {
    const NAME: &str = "strip_volume";
    const KEYS: &[&str] = keys![];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        if contact != Contact::Began || !gate.passes(cx, toucher) {
            return;
        }
        if cx.world.body(toucher).is_some() {
            cx.event(Event::of(Some(toucher), events::Strip::new(false)));
        }
    }
}

/// Team Fortress's conditions do nothing here but pass `filter_tf_condition`.
#[derive(Serialize, Deserialize)]
struct Condition;

impl Action for Condition {
    const NAME: &str = "condition_volume";
    const KEYS: &[&str] = keys!["condition", "duration"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    /// One with no duration lasts while the player is inside.
    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        let (name, seconds) = (
            condition_context(cx),
            Some(cx.float("duration")).filter(|&it| it > 0.0),
        );
        let adds = cx.class_starts_with("trigger_add");
        match contact {
            Contact::Began if gate.passes(cx, toucher) => {
                cx.world
                    .set_context(toucher, &name, adds.then_some("1"), seconds)
            }
            Contact::Ended if adds && seconds.is_none() => {
                cx.world.set_context(toucher, &name, None, None)
            }
            _ => {}
        }
    }
}

/// The context that stands for the condition in an entity's key.
pub(crate) fn condition_context(cx: &Context) -> String {
    format!("condition_{}", cx.int("condition"))
}

#[derive(Serialize, Deserialize)]
struct Remove;

impl Action for Remove {
    const NAME: &str = "remove_volume";
    const KEYS: &[&str] = keys![];
    const OUTPUTS: &[&str] = outputs!["OnRemove"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn act(&mut self, cx: &mut Context, toucher: EntityId) {
        if cx.world.body(toucher).is_none() {
            cx.fire("OnRemove");
            cx.world.kill(toucher);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Dissolve;

impl Action for Dissolve {
    const NAME: &str = "dissolve_volume";
    const KEYS: &[&str] = keys![];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn notice(&mut self, cx: &mut Context, gate: &Gate, toucher: EntityId, contact: Contact) {
        if contact != Contact::Began || !gate.passes(cx, toucher) {
            return;
        }
        if cx.world.is_loose(toucher) {
            cx.world.kill(toucher);
        } else {
            cx.hurt(toucher, 10_000.0, Damage::DISSOLVE);
        }
    }
}
