//! The structs of version 1. Never edit one. The types that they take from elsewhere are released
//! ones, which cannot gain a field or a variant.

use crate::games::Fact;
use crate::{Settings, Tick};
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{
    Buttons, Command, Effect, EntityId, Global, Ladder, Place, Pose, Roles, Solidity, Trajectory,
    Value,
};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Deserialize)]
pub struct State {
    pub settings: Settings,
    pub now: Tick,
    pub round: u32,
    pub is_restart_due: bool,
    pub profile: Movement,
    pub slots: Vec<Option<(EntityId, Entity)>>,
    pub vacant: Vec<u32>,
    pub created: u64,
    pub players: Vec<EntityId>,
    pub dying: Vec<EntityId>,
    pub queue: Queue,
    pub thinks: BTreeMap<Tick, Vec<EntityId>>,
    pub moving: BTreeSet<EntityId>,
    pub ladders: Vec<(EntityId, Ladder)>,
    pub leaving: Vec<(EntityId, EntityId)>,
    pub has_volumes_for_all: bool,
    pub may_be_stuck: bool,
    pub globals: BTreeMap<String, Global>,
    pub events: BTreeMap<String, (u64, String)>,
    pub facts: BTreeMap<Option<EntityId>, BTreeMap<String, Fact>>,
    pub templates: BTreeMap<u32, Template>,
    pub spawns: u32,
    pub wires: u32,
    pub delivered: u64,
    pub logic_random: Random,
    pub ambient_random: Random,
    pub unhandled: BTreeMap<(String, String), u64>,
}

#[derive(Deserialize)]
pub struct Entity {
    pub enabled: bool,
    pub is_dying: bool,
    pub links: Vec<Link>,
    pub next_think: Option<Tick>,
    pub published: Option<Value>,
    pub watchers: Vec<(EntityId, String)>,
    pub id: EntityId,
    pub source: Option<u32>,
    pub class: String,
    pub name: String,
    pub pose: Pose,
    pub parent: Option<EntityId>,
    pub colour: [u8; 4],
    pub is_visible: bool,
    pub frame: i32,
    pub solidity: Solidity,
    pub is_usable: bool,
    pub is_loose: bool,
    pub run: Option<Run>,
    pub team: i32,
    pub received: BTreeMap<String, u64>,
    pub keys: Vec<(String, String)>,
    pub children: Vec<EntityId>,
    pub offset: Pose,
    pub angles: Vec3,
    pub blocker: Option<EntityId>,
    pub touching: Vec<EntityId>,
    pub bound: Vec<(String, EntityId)>,
    pub body: Option<Body>,
    pub effects: Vec<Playing>,
}

#[derive(Serialize, Deserialize)]
pub struct Random {
    state: u64,
    increment: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Queue {
    later: BTreeMap<Tick, Vec<Event>>,
    due: Vec<Event>,
    fresh: Vec<Event>,
    is_draining: bool,
    len: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Event {
    time: f64,
    wire: Wire,
    to: Option<EntityId>,
    value: Value,
    roles: Roles,
}

#[derive(Serialize, Deserialize)]
pub struct Wire {
    id: u32,
    delay: f32,
    target_word: u64,
    input_word: u64,
    param: Option<Value>,
    output: String,
    target: String,
    input: String,
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    output: u64,
    wire: Wire,
    left: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Template {
    members: Vec<(u32, Pose)>,
    fixed_up: BTreeSet<String>,
    originals: Vec<EntityId>,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    from: Place,
    course: Trajectory,
    steps: u64,
    ordered: Tick,
}

#[derive(Serialize, Deserialize)]
pub struct Playing {
    since: Tick,
    origin: Vec3,
    effect: Effect,
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    walker: Walker,
    is_alive: bool,
    control: Control,
    zones: Vec<usize>,
    command: Command,
    tested_at: DVec3,
    spawn: Pose,
    health: i32,
    max_health: i32,
    owed: f32,
    time_scale: f32,
    suppressed: Buttons,
    is_frozen: bool,
    camera: Option<EntityId>,
    held: Buttons,
    using: Option<EntityId>,
    reloading: f64,
    submerged: f64,
    drowned: f32,
}

#[derive(Serialize, Deserialize)]
pub enum Control {
    Commanded,
    Reported,
    Absent,
}

#[derive(Serialize, Deserialize)]
pub struct Walker {
    origin: DVec3,
    velocity: DVec3,
    view: Vec3,
    base_velocity: DVec3,
    is_pushed: bool,
    gravity: f64,
    run_speed: Option<f64>,
    size: Option<[f32; 2]>,
    ground: Option<Ground>,
    hold: Option<Hold>,
    is_crouched: bool,
    water_level: u8,
    is_in_slime: bool,
    crouch: f64,
    hop: Option<(f64, DVec3)>,
    slope: Option<DVec3>,
    held: Buttons,
    has_jumped: bool,
    is_slipping: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Ground {
    entity: Option<EntityId>,
    grip: f32,
    velocity: Vec3,
}

#[derive(Serialize, Deserialize)]
pub enum Hold {
    Face(DVec3),
    Line(EntityId),
}
