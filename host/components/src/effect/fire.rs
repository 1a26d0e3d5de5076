//! `env_fire`, which grows and burns, and `env_firesource`, which lights fires near it.

use super::raise_with_keys;
use dotbsp_plugin::component::{Component, Context, Damage, EntityId, Input, Value, Vec3};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Fire, FireSource);

const ENDLESS: i32 = 1;
const STARTS_ON: i32 = 4;
const STARTS_FULL: i32 = 8;
const STAYS_ALOFT: i32 = 16;
const GOES_WHEN_OUT: i32 = 128;

#[derive(Default, Serialize, Deserialize)]
struct Fire {
    /// The time at which it was lit.
    lit: Option<f64>,
    /// The time at which it goes out, and whether it is then removed.
    end: Option<(f64, bool)>,
    next_burn: f64,
}

impl Component for Fire {
    const NAME: &str = "fire";
    const KEYS: &[&str] = &[
        "firesize",
        "fireattack",
        "firetype",
        "health",
        "damagescale",
        "ignitionpoint",
        "StartDisabled",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnIgnited", "OnExtinguished"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("StartFire", Self::light),
        Input::float("Extinguish", |fire, cx, seconds| {
            fire.end_in(cx, seconds, true)
        }),
        Input::float("ExtinguishTemporary", |fire, cx, seconds| {
            fire.end_in(cx, seconds, false)
        }),
        Input::ENABLE,
        Input::void("Disable", |fire, cx| {
            cx.set_enabled(false);
            fire.go_out(cx, false);
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        if self.lit.is_some() {
            vec![("harmful", Value::Bool(true))]
        } else {
            Vec::new()
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        if cx.flag(STARTS_ON) {
            self.light(cx);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        let Some(lit) = self.lit else {
            return;
        };
        // Half a tick ahead, because a think is rounded to the nearest tick.
        let now = cx.world.time() + f64::from(cx.world.tick_length()) / 2.0;
        if let Some((end, is_removed)) = self.end
            && now >= end
        {
            return self.go_out(cx, is_removed);
        }
        if now >= self.next_burn {
            self.next_burn += 1.0;
            let grown = if cx.flag(STARTS_FULL) {
                1.0
            } else {
                ((now - lit) as f32 / cx.float("fireattack").max(1e-3)).min(1.0)
            };
            burn(cx, grown);
        }
        self.schedule(cx);
    }

    fn removed(&mut self, cx: &mut Context) {
        if self.lit.is_some() {
            cx.raise_effect(false, effects::Fire::new());
        }
    }
}

impl Fire {
    fn light(&mut self, cx: &mut Context) {
        if !cx.is_enabled() || self.lit.is_some() {
            return;
        }
        let pose = cx.pose();
        let now = cx.world.time();
        if !cx.flag(STAYS_ALOFT) && cx.world.parent(cx.me).is_none() {
            let floor = cx.world.trace_line(
                pose.origin,
                pose.origin - Vec3::Z * 1024.0,
                cx.world.players(),
            );
            cx.world.set_pose(
                cx.me,
                pose.with_origin(floor.map_or(pose.origin, |floor| floor.point)),
            );
        }
        let seconds = cx.float("health");
        let burns_out = seconds > 0.0 && !cx.flag(ENDLESS);
        *self = Self {
            lit: Some(now),
            end: burns_out.then_some((now + f64::from(seconds), true)),
            next_burn: now + 1.0,
        };
        let keys = ["firesize", "fireattack", "firetype", "spawnflags"];
        raise_with_keys(cx, true, &keys, effects::Fire::new());
        cx.take_activator();
        cx.fire("OnIgnited");
        self.schedule(cx);
    }

    fn end_in(&mut self, cx: &mut Context, seconds: f32, is_for_good: bool) {
        let is_removed = is_for_good
            && (cx.flag(GOES_WHEN_OUT) || self.end.is_some_and(|(_, is_removed)| is_removed));
        self.end = Some((cx.world.time() + f64::from(seconds), is_removed));
        self.schedule(cx);
    }

    fn schedule(&self, cx: &mut Context) {
        let next = self
            .end
            .map_or(self.next_burn, |(end, _)| end.min(self.next_burn));
        let wait = (next - cx.world.time()) as f32;
        cx.world.think_in(cx.me, self.lit.is_some().then_some(wait));
    }

    fn go_out(&mut self, cx: &mut Context, is_removed: bool) {
        if std::mem::take(self).lit.is_some() {
            cx.raise_effect(false, effects::Fire::new());
            cx.take_activator();
            cx.fire("OnExtinguished");
            if is_removed {
                cx.world.kill(cx.me);
            }
        }
    }
}

/// Hurts what stands in the flames. `grown` is from 0 to 1. For anything but a player, the flames
/// count as half their size.
fn burn(cx: &mut Context, grown: f32) {
    let foot = cx.pose().origin;
    let size = cx.float("firesize").max(0.0) * grown;
    let amount = (1.0 + 0.1 * cx.float("damagescale") * (size / 4.0).powi(2) / 64.0).trunc();
    let reach =
        |share: f32| Vec3::new(size / 2.0, size / 2.0, 0.0).max(Vec3::new(16.0, 16.0, 0.0)) * share;
    let flames = |share: f32| {
        [
            foot - reach(share),
            foot + reach(share) + Vec3::Z * size * share,
        ]
    };
    for victim in cx.world.within(flames(1.0)) {
        let Some([low, high]) = cx.world.bounds(victim) else {
            continue;
        };
        let [from, to] = flames(if cx.world.body(victim).is_some() {
            1.0
        } else {
            0.5
        });
        let is_seen = || {
            cx.world
                .trace_line(foot + Vec3::Z * size / 2.0, low.midpoint(high), &[])
                .is_none_or(|hit| hit.entity == Some(victim))
        };
        if low.cmple(to).all() && from.cmple(high).all() && is_seen() {
            cx.hurt(victim, amount, Damage::BURN);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct FireSource {
    /// Each fire in reach, and the heat that it has been given.
    heated: Vec<(EntityId, f32)>,
}

const HEAT_INTERVAL: f32 = 0.25;

impl Component for FireSource {
    const NAME: &str = "fire_source";
    const KEYS: &[&str] = &["fireradius", "firedamage", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |source, cx| source.switch(cx, true)),
        Input::void("Disable", |source, cx| source.switch(cx, false)),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self { heated: Vec::new() }
    }

    fn activate(&mut self, cx: &mut Context) {
        const STARTS_HEATING: i32 = 1;
        self.switch(cx, cx.flag(STARTS_HEATING));
    }

    /// Heats each fire in reach, and lights one whose heat passes its `ignitionpoint`.
    fn think(&mut self, cx: &mut Context) {
        for (fire, heat) in &mut self.heated {
            *heat += cx.float("firedamage") * HEAT_INTERVAL;
            if *heat > cx.float_of(*fire, "ignitionpoint")
                && cx.world.is_enabled(*fire)
                && cx.world.time_to_think(*fire).is_none()
            {
                *heat = 0.0;
                cx.world.send_untraced(*fire, "StartFire", cx.roles);
            }
        }
        cx.think_in(HEAT_INTERVAL);
    }
}

impl FireSource {
    fn switch(&mut self, cx: &mut Context, on: bool) {
        let is_near = |fire: &EntityId| {
            on && cx.world.pose(*fire).is_some_and(|fire| {
                fire.origin.distance(cx.pose().origin) <= cx.float("fireradius")
            })
        };
        self.heated = cx
            .world
            .of_class("env_fire")
            .into_iter()
            .filter(is_near)
            .map(|fire| (fire, 0.0))
            .collect();
        cx.set_enabled(on);
        cx.raise_effect(on, effects::FireSource::new(cx.float("fireradius")));
        cx.world
            .think_in(cx.me, (!self.heated.is_empty()).then_some(HEAT_INTERVAL));
    }
}
