//! `npc_maker` and `npc_template_maker`.

use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Maker<false>, Maker<true>);

const NEVER_RUNS_OUT: i32 = 32;
const ONLY_UNSEEN: i32 = 128;
/// However many a map allows one maker at a time.
const MOST_ALIVE: i32 = 32;
/// In seconds.
const LOOK_EVERY: f32 = 0.1;
/// Half the width of the room that a new character needs.
const ROOM: f32 = 20.0;

#[derive(Serialize, Deserialize)]
struct Maker<const FROM_TEMPLATE: bool> {
    children: Vec<EntityId>,
    left: i32,
    most_alive: i32,
    /// In seconds. Below 0, one is made as soon as there is room.
    period: f32,
    due: f64,
}

impl<const FROM_TEMPLATE: bool> Component for Maker<FROM_TEMPLATE> {
    const NAME: &str = if FROM_TEMPLATE {
        "npc_template_maker"
    } else {
        "npc_maker"
    };
    const KEYS: &[&str] = &[
        "NPCType",
        "NPCTargetname",
        "TemplateName",
        "DestinationGroup",
        "Radius",
        "MinSpawnDistance",
        "MaxNPCCount",
        "MaxLiveChildren",
        "SpawnFrequency",
        "StartDisabled",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &[
        "OnSpawnNPC",
        "OnAllSpawned",
        "OnAllSpawnedDead",
        "OnAllLiveChildrenDead",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |maker, cx| maker.switch(cx, true)),
        Input::void("Disable", |maker, cx| maker.switch(cx, false)),
        Input::void("Toggle", |maker, cx| maker.switch(cx, !cx.is_enabled())),
        Input::void("Spawn", |maker, cx| maker.make(cx, 1, 0.0)),
        Input::void("SpawnNPCInLine", |maker, cx| maker.make(cx, 1, 0.0)),
        Input::void("SpawnNPCInRadius", |maker, cx| {
            maker.make(cx, 1, cx.float_or("Radius", 256.0))
        }),
        Input::int("SpawnMultiple", |maker, cx, count| {
            maker.make(cx, count, cx.float_or("Radius", 256.0))
        }),
        Input::int("SetMaxChildren", |maker, _, count| maker.left = count),
        Input::int("AddMaxChildren", |maker, _, count| {
            maker.left = maker.left.saturating_add(count)
        }),
        Input::int("SetMaxLiveChildren", |maker, _, count| {
            maker.most_alive = count
        }),
        Input::float("SetSpawnFrequency", |maker, _, seconds| {
            maker.period = seconds
        }),
        Input::text("ChangeDestinationGroup", |_, cx, name| {
            cx.world.set_key(cx.me, "DestinationGroup", name)
        }),
    ];

    fn prepare(cx: &mut Context) {
        if let Some(template) = cx.named_by(cx.me, "TemplateName").filter(|_| FROM_TEMPLATE) {
            cx.world.take_members(cx.me, &[template], false, false);
        }
    }

    fn spawn(cx: &mut Context) -> Self {
        cx.think_in(LOOK_EVERY);
        Self {
            children: Vec::new(),
            left: cx.int("MaxNPCCount"),
            most_alive: cx.int("MaxLiveChildren"),
            period: cx.float("SpawnFrequency"),
            due: 0.0,
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("alive", Value::Int(self.children.len() as i32)),
            ("left", Value::Int(self.left)),
        ]
    }

    fn think(&mut self, cx: &mut Context) {
        cx.take_activator();
        let had_children = !self.children.is_empty();
        self.children.retain(|&child| cx.world.is_alive(child));
        if had_children && self.children.is_empty() {
            cx.fire("OnAllLiveChildrenDead");
            if self.has_run_out(cx) {
                cx.fire("OnAllSpawnedDead");
            }
        }
        if cx.is_enabled() && cx.world.time() >= self.due {
            self.due = cx.world.time() + f64::from(self.period);
            self.make(cx, 1, 0.0);
        }
        cx.think_in(LOOK_EVERY);
    }
}

impl<const FROM_TEMPLATE: bool> Maker<FROM_TEMPLATE> {
    fn switch(&mut self, cx: &mut Context, is_on: bool) {
        self.due = 0.0;
        cx.set_enabled(is_on);
    }

    fn has_run_out(&self, cx: &Context) -> bool {
        self.left <= 0 && !cx.flag(NEVER_RUNS_OUT)
    }

    /// Makes as many as its limits allow, at its own place or within a radius of that.
    fn make(&mut self, cx: &mut Context, count: i32, radius: f32) {
        let most = if self.most_alive > 0 {
            self.most_alive.min(MOST_ALIVE)
        } else {
            MOST_ALIVE
        };
        for _ in 0..count.min(most - self.children.len() as i32) {
            if self.has_run_out(cx) {
                return;
            }
            let Some(child) = free_place(cx, radius).and_then(|at| Self::build(cx, at)) else {
                return;
            };
            self.children.push(child);
            self.left = self.left.saturating_sub(1);
            let roles = Roles {
                activator: Some(child),
                caller: Some(cx.me),
            };
            cx.fire_as("OnSpawnNPC", child.into(), roles);
            if self.has_run_out(cx) {
                cx.fire("OnAllSpawned");
            }
        }
    }

    fn build(cx: &mut Context, at: Pose) -> Option<EntityId> {
        if FROM_TEMPLATE {
            let child = *cx.world.spawn_members(cx.me, at)?.first()?;
            cx.world.set_pose(child, at);
            return Some(child);
        }
        let [class, name] =
            ["NPCType", "NPCTargetname"].map(|key| cx.text(key).to_ascii_lowercase());
        // Makers that make makers would multiply without end.
        if class.is_empty() || class.ends_with("maker") {
            return None;
        }
        cx.world.spawn_entity(&class, &[("targetname", &name)], at)
    }
}

fn free_place(cx: &mut Context, radius: f32) -> Option<Pose> {
    const TRIES: usize = 8;
    let destinations = cx.world.find(cx.text("DestinationGroup"));
    let radius = radius.clamp(0.0, 4096.0);
    (0..TRIES).find_map(|_| {
        let chosen = cx
            .pick(destinations.len())
            .and_then(|at| cx.world.pose(destinations[at]));
        let centre = chosen.unwrap_or(cx.pose());
        let [x, y] = [(); 2].map(|()| cx.random(Stream::Logic, -radius, radius));
        let place = centre.origin + Vec3::new(x, y, 0.0).clamp_length_max(radius);
        let chest = Vec3::Z * 36.0;
        let is_free =
            cx.world.has_sight(centre.origin + chest, place + chest) && is_free(cx, place + chest);
        is_free.then(|| centre.with_origin(place))
    })
}

/// Whether nobody stands at a place, and no player is too near or would see what is to be made unseen.
fn is_free(cx: &Context, place: Vec3) -> bool {
    let is_somebody =
        |it| cx.world.body(it).is_some() || cx.world.component(it) == Some("character");
    let bodies = cx
        .world
        .players()
        .iter()
        .filter_map(|&it| cx.world.body(it));
    !cx.world
        .within([place - ROOM, place + ROOM])
        .into_iter()
        .any(is_somebody)
        && !bodies.filter(|it| it.is_alive).any(|it| {
            it.origin.distance(place) < cx.float("MinSpawnDistance")
                || (cx.flag(ONLY_UNSEEN) && cx.world.has_sight(it.eyes, place))
        })
}
