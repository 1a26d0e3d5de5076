//! `point_template` and `env_entity_maker`: building entities while the map runs.

use dotbsp_plugin::component::{Component, Context, EntityId, Input, Motion, Pose, Stream, Vec3};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Template, Maker);

#[derive(Serialize, Deserialize)]
struct Template;

impl Component for Template {
    const NAME: &str = "point_template";
    const KEYS: &[&str] = &["Template0*", "Template1*", "spawnflags"];
    const OUTPUTS: &[&str] = &["OnEntitySpawned"];
    const INPUTS: &[Input<Self>] = &[Input::void("ForceSpawn", |_, cx| {
        if cx.world.spawn_members(cx.me, cx.pose()).is_some() {
            cx.take_activator();
            cx.fire("OnEntitySpawned");
        }
    })];

    fn prepare(cx: &mut Context) {
        const KEEPS_ORIGINALS: i32 = 1;
        const KEEPS_NAMES: i32 = 2;
        let members = cx.numbered("Template", 16).concat();
        cx.world.take_members(
            cx.me,
            &members,
            cx.flag(KEEPS_ORIGINALS),
            !cx.flag(KEEPS_NAMES),
        );
    }

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

const SPAWNS_BY_ITSELF: i32 = 1;
const WAITS_FOR_DESTRUCTION: i32 = 2;
const IGNORES_WATCHERS: i32 = 4;
const FORCE_NEEDS_ROOM: i32 = 8;
const FORCE_NEEDS_NO_WATCHERS: i32 = 16;
const RETRY_SECONDS: f32 = 0.5;

#[derive(Default, Serialize, Deserialize)]
struct Maker {
    last: Vec<EntityId>,
    /// The bounds of each entity of the last spawn, as it was built.
    room: Vec<[Vec3; 2]>,
}

impl Component for Maker {
    const NAME: &str = "env_entity_maker";
    const KEYS: &[&str] = &[
        "EntityTemplate",
        "PostSpawnSpeed",
        "PostSpawnDirection",
        "PostSpawnDirectionVariance",
        "PostSpawnInheritAngles",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnEntitySpawned", "OnEntityFailedSpawn"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("ForceSpawn", |maker, cx| {
            if (cx.flag(FORCE_NEEDS_ROOM) && !maker.has_room(cx))
                || (cx.flag(FORCE_NEEDS_NO_WATCHERS) && is_watched(cx))
            {
                cx.take_activator();
                return cx.fire("OnEntityFailedSpawn");
            }
            maker.make(cx, cx.pose());
        }),
        Input::text("ForceSpawnAtEntityOrigin", |maker, cx, name| {
            if let Some(pose) = cx.find_first(name).and_then(|entity| cx.world.pose(entity)) {
                maker.make(cx, pose);
            }
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn activate(&mut self, cx: &mut Context) {
        if cx.flag(SPAWNS_BY_ITSELF) {
            self.make(cx, cx.pose());
            cx.think_in(RETRY_SECONDS);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        let is_waiting = cx.flag(WAITS_FOR_DESTRUCTION)
            && self
                .last
                .first()
                .is_some_and(|&first| cx.world.is_alive(first));
        if !is_waiting && self.has_room(cx) && (cx.flag(IGNORES_WATCHERS) || !is_watched(cx)) {
            self.make(cx, cx.pose());
        }
        cx.think_in(RETRY_SECONDS);
    }
}

impl Maker {
    fn make(&mut self, cx: &mut Context, at: Pose) {
        let template = cx.world.find(cx.text("EntityTemplate")).first().copied();
        let Some(members) = template.and_then(|template| cx.world.spawn_members(template, at))
        else {
            return;
        };
        self.room = members
            .iter()
            .filter_map(|&member| cx.world.bounds(member))
            .collect();
        cx.take_activator();
        cx.fire("OnEntitySpawned");
        if cx.float("PostSpawnSpeed") != 0.0 {
            let movable: Vec<_> = members
                .iter()
                .filter(|&&member| {
                    cx.world.bounds(member).is_some() && cx.world.parent(member).is_none()
                })
                .collect();
            for &member in movable {
                let velocity = launch_velocity(cx);
                cx.move_body(member, Motion::Velocity(velocity));
            }
        }
        self.last = members;
    }

    /// Players and the last spawn are what can stand in the way.
    fn has_room(&self, cx: &Context) -> bool {
        let others = self
            .last
            .iter()
            .chain(cx.world.players())
            .filter(|&&other| cx.world.is_alive(other));
        let overlaps = |[low, high]: [Vec3; 2]| {
            self.room.iter().any(|[mins, maxs]| {
                (0..3).all(|axis| low[axis] < maxs[axis] && mins[axis] < high[axis])
            })
        };
        !others
            .filter_map(|&other| cx.world.bounds(other))
            .any(overlaps)
    }
}

/// Whether the maker lies anywhere in front of a player.
fn is_watched(cx: &Context) -> bool {
    let mut players = cx
        .world
        .players()
        .iter()
        .filter_map(|&player| cx.world.pose(player));
    players.any(|player| cx.pose().relative_to(&player).origin[0] > 0.0)
}

fn launch_velocity(cx: &mut Context) -> Vec3 {
    let mut aim = Pose::new(Vec3::ZERO, cx.vector("PostSpawnDirection"));
    if cx.int("PostSpawnInheritAngles") != 0 {
        aim = cx
            .world
            .parent(cx.me)
            .and_then(|parent| cx.world.pose(parent))
            .unwrap_or(cx.pose())
            .place(&aim);
    }
    let variance = cx.float("PostSpawnDirectionVariance");
    let jitter = std::array::from_fn(|_| cx.random(Stream::Logic, -variance, variance));
    aim.turn(Vec3::X + Vec3::from_array(jitter))
        .normalize_or_zero()
        * cx.float("PostSpawnSpeed")
}
