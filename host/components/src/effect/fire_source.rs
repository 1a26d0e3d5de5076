//! `env_firesource`, which lights the fires near it.

use dotbsp_plugin::component::{Component, Context, EntityId, Input};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(FireSource);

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
