//! `logic_measure_movement`: poses one entity as another is posed.

use dotbsp_plugin::component::{Component, Context, EntityId, Input, Pose};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Measure);

/// The keys that name the four entities, in the order of [`Measure::entities`].
const ENTITIES: [&str; 4] = [
    "MeasureTarget",
    "MeasureReference",
    "Target",
    "TargetReference",
];

#[derive(Serialize, Deserialize)]
struct Measure {
    entities: [Option<EntityId>; 4],
    scale: f32,
}

impl Component for Measure {
    const NAME: &str = "logic_measure_movement";
    const KEYS: &[&str] = &[
        ENTITIES[0],
        ENTITIES[1],
        ENTITIES[2],
        ENTITIES[3],
        "TargetScale",
        "MeasureType",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::text("SetMeasureTarget", |measure, cx, name| {
            measure.bind(cx, 0, name)
        }),
        Input::text("SetMeasureReference", |measure, cx, name| {
            measure.bind(cx, 1, name)
        }),
        Input::text("SetTarget", |measure, cx, name| measure.bind(cx, 2, name)),
        Input::text("SetTargetReference", |measure, cx, name| {
            measure.bind(cx, 3, name)
        }),
        Input::float("SetTargetScale", |measure, _, scale| measure.scale = scale),
        Input::void("Enable", |_, cx| {
            cx.set_enabled(true);
            cx.think_in(0.0);
        }),
        Input::DISABLE,
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(true);
        Self {
            entities: [None; 4],
            scale: cx.float("TargetScale"),
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        for (slot, key) in ENTITIES.iter().enumerate() {
            let name = cx.text(key).to_owned();
            self.bind(cx, slot, &name);
        }
    }

    /// Goes idle while it is disabled or any of the four is missing.
    fn think(&mut self, cx: &mut Context) {
        if cx.is_enabled()
            && let Some((target, pose)) = self.measure(cx)
        {
            cx.world.set_pose(target, pose);
            cx.think_in(0.0);
        }
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("TargetScale") {
            self.scale = cx.float(key);
        }
    }
}

impl Measure {
    fn bind(&mut self, cx: &mut Context, slot: usize, name: &str) {
        self.entities[slot] = cx.world.find(name).first().copied();
        cx.think_in(0.0);
    }

    /// The entity to pose, and the pose that it is to get.
    fn measure(&self, cx: &Context) -> Option<(EntityId, Pose)> {
        const EYES: i32 = 1;
        let [measured, reference, target, target_reference] = self.entities;
        let mut seen = cx.world.pose(measured?)?;
        if cx.int("MeasureType") == EYES
            && let Some(body) = cx.world.body(measured?)
        {
            seen = Pose::new(body.eyes, body.view);
        }
        let mut offset = seen.relative_to(&cx.world.pose(reference?)?);
        if self.scale != 0.0 {
            offset.origin = offset.origin.map(|part| part / self.scale);
        }
        Some((
            target.filter(|&target| cx.world.is_alive(target))?,
            cx.world.pose(target_reference?)?.place(&offset),
        ))
    }
}
