//! The types in level 1's messages, under their released names. Never edit one: `postcard` writes
//! fields and variants by position. `tests/fixtures/level1/messages.json` has their shapes.

use super::convert::{Frozen, enums, structs};
use dotbsp_plugin::game::HookCall;
use dotbsp_plugin::{component as current, map};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub type Facts = Vec<(String, Value)>;
/// A link's parameter, the allowed cvars, and whether the receiver's script was recognised.
pub type Sending = (String, Vec<String>, bool);

#[derive(Serialize, Deserialize)]
pub struct EntityId(u64);

#[derive(Serialize, Deserialize)]
pub struct Vec3(f32, f32, f32);

#[derive(Serialize, Deserialize)]
pub struct Buttons(u16);

#[derive(Serialize, Deserialize)]
pub struct Pose {
    origin: Vec3,
    rotation: [f32; 4],
}

/// A game's hooks and its callables share one message.
#[derive(Serialize, Deserialize)]
pub enum Happening {
    RoundStarted,
    Tick,
    Joined(EntityId, Option<String>),
    Spawned(EntityId),
    Left(EntityId),
    Pressed(EntityId, Buttons),
    Entered(EntityId, Site),
    Exited(EntityId, Site),
    Fired(EntityId, String, Option<EntityId>),
    Call(Call),
}

structs! {
    Roles = current::Roles { activator: Option<EntityId>, caller: Option<EntityId> }
    Global = current::Global { state: GlobalState, counter: i32 }
    Operation = current::Operation {
        name: String, activator_only: bool, numbers: Vec<(String, f32)>,
    }
    Damage = current::Damage {
        victim: EntityId, amount: f32, kind: i32, attacker: Option<EntityId>,
    }
    Effect = current::Effect {
        kind: String, entity: EntityId, on: bool, data: Vec<(String, Value)>,
    }
    Event = current::Event { kind: String, player: Option<EntityId>, data: Vec<(String, Value)> }
    Place = current::Place { origin: Vec3, angles: Vec3 }
    Hit = current::Hit { entity: Option<EntityId>, point: Vec3 }
    Bulk = current::PhysicalShape {
        bounds: [Vec3; 2], mass: Option<f32>, is_rigid: bool, health: Option<f32>,
        gibs: Option<String>, blast: Option<[f32; 2]>, is_glass: bool,
    }
    Command = current::Command {
        forward: f32, side: f32, look: Option<[f32; 2]>, buttons: Buttons,
    }
    BodyState = current::BodyState {
        origin: Vec3, eyes: Vec3, view: Vec3, velocity: Vec3, base_velocity: Vec3,
        health: i32, max_health: i32, is_alive: bool, is_crouched: bool, is_on_ground: bool,
        ground: Option<EntityId>, is_on_ladder: bool, water_level: u8, gravity: f32,
        camera: Option<EntityId>, command: Command,
    }
    Site = current::Site {
        role: String, number: usize, entity: Option<EntityId>, pose: Pose,
        bounds: Option<[Vec3; 2]>,
    }
    Map = map::Map { entities: Vec<Entity>, places: Vec<RolePlace> }
    Entity = map::Entity {
        class: String, name: String, component: String, pose: Pose,
        keys: Vec<(String, String)>, links: Vec<Link>, bulk: Option<Bulk>,
    }
    Link = map::Link { output: String, target: String, input: String, param: String, delay: f32 }
    RolePlace = map::RolePlace {
        role: String, entity: Option<usize>, origin: Vec3, bounds: Option<[Vec3; 2]>,
        is_borrowed: bool,
    }
    Findings = map::Findings { unsuited: Vec<String>, notes: Vec<(usize, String)> }
}

enums! {
    Value = current::Value {
        None, Bool(on: bool), Int(number: i32), Float(number: f32), Text(text: Arc<str>),
        Vector(vector: Vec3), Colour(colour: [u8; 4]), Entity(entity: EntityId),
    }
    Stream = current::Stream { Logic, Ambient }
    GlobalState = current::GlobalState { Off, On, Dead }
    Call = current::Call {
        Damage(damage: Damage), MoveBody(body: EntityId, motion: Motion),
        Effect(effect: Effect), Event(event: Event),
    }
    Motion = current::Motion {
        Velocity(velocity: Vec3), Impulse(velocity: Vec3), Push(velocity: Vec3),
        BaseVelocity(velocity: Vec3), Teleport { origin: Vec3, angles: Option<Vec3> },
        Gravity(scale: f32), Speed { scale: f32, suppress: Buttons }, Freeze(is_frozen: bool),
        Camera(camera: Option<EntityId>),
    }
    Course = current::Trajectory { To { goal: Place, seconds: f32 }, Steady(pace: Place) }
    Progress = current::Progress { Arrived, Blocked { is_new: bool }, Unblocked }
    Solidity = current::Solidity { None, Solid, Passable, Volume, VolumeForAll }
    Contact = current::Contact {
        Began, Held, Ended, Bumped(speed: u32), StoodOn, UseHeld, Mounted, Dismounted,
    }
    Ladder = current::Ladder { Box(corners: [Vec3; 2]), Line(ends: [Vec3; 2]), Exit(at: Vec3) }
    Carried = current::Carried { Moved(shoved: Vec<EntityId>), Blocked(by: EntityId) }
    Hook<'a> = current::Hook<'a> {
        Input(name: &'a str, value: Value), Activate, Think, KeyChanged(key: &'a str),
        PlayerSpawned, Touched(contact: Contact), Moved(progress: Progress),
        Damaged(damage: Damage), Pushed(motion: Motion), Removed, Passes(damage: Option<i32>),
    }
}

impl Happening {
    /// `None` for a hook that level 1 does not have.
    pub(super) fn freeze(hook: &HookCall) -> Option<Self> {
        let id = EntityId::freeze;
        Some(match hook {
            HookCall::RoundStarted => Self::RoundStarted,
            HookCall::Tick => Self::Tick,
            HookCall::Joined(player, wish) => Self::Joined(id(player)?, wish.clone()),
            HookCall::Spawned(player) => Self::Spawned(id(player)?),
            HookCall::Left(player) => Self::Left(id(player)?),
            HookCall::Pressed(player, keys) => Self::Pressed(id(player)?, Buttons::freeze(keys)?),
            HookCall::Entered(player, site) => Self::Entered(id(player)?, Site::freeze(site)?),
            HookCall::Exited(player, site) => Self::Exited(id(player)?, Site::freeze(site)?),
            HookCall::Fired(entity, output, activator) => {
                Self::Fired(id(entity)?, output.clone(), Frozen::freeze(activator)?)
            }
            _ => return None,
        })
    }
}

impl Frozen for EntityId {
    type Current = current::EntityId;

    fn freeze(id: &Self::Current) -> Option<Self> {
        Some(Self(id.0))
    }

    fn thaw(self) -> Self::Current {
        current::EntityId(self.0)
    }
}

impl Frozen for Vec3 {
    type Current = current::Vec3;

    fn freeze(vector: &Self::Current) -> Option<Self> {
        Some(Self(vector.x, vector.y, vector.z))
    }

    fn thaw(self) -> Self::Current {
        current::Vec3::new(self.0, self.1, self.2)
    }
}

impl Frozen for Pose {
    type Current = current::Pose;

    fn freeze(pose: &Self::Current) -> Option<Self> {
        Some(Self {
            origin: Vec3::freeze(&pose.origin)?,
            rotation: pose.rotation(),
        })
    }

    fn thaw(self) -> Self::Current {
        current::Pose::turned(self.origin.thaw(), self.rotation)
    }
}

/// Level 1's buttons, from the lowest bit up. A later button is left out.
const BUTTONS: [current::Buttons; 5] = [
    current::Buttons::JUMP,
    current::Buttons::CROUCH,
    current::Buttons::USE,
    current::Buttons::ATTACK,
    current::Buttons::ATTACK2,
];

impl Frozen for Buttons {
    type Current = current::Buttons;

    fn freeze(held: &Self::Current) -> Option<Self> {
        let mut bits = 0;
        for (bit, button) in BUTTONS.into_iter().enumerate() {
            bits |= u16::from(held.has(button)) << bit;
        }
        Some(Self(bits))
    }

    fn thaw(self) -> Self::Current {
        let mut held = current::Buttons::NONE;
        for (bit, button) in BUTTONS.into_iter().enumerate() {
            held = held | button.when(self.0 & 1 << bit != 0);
        }
        held
    }
}
