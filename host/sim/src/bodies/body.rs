//! One player's body.

use crate::collide::Aabb;
use crate::movement::Walker;
use crate::space::tame;
use crate::weapons::Arms;
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{BodyState, Buttons, Command, EntityId, Pose};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// This room's part of a player's entity. A respawn resets all but `control`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(super) walker: Walker,
    pub(super) is_alive: bool,
    pub(super) control: Control,
    /// The numbers of the places with a role that it is in. They are the games' to keep up to date.
    pub zones: Vec<usize>,
    pub(super) command: Command,
    /// Where it last looked for volumes.
    pub(super) tested_at: DVec3,
    /// Where it last spawned.
    pub(super) spawn: Pose,
    pub(super) health: i32,
    pub(super) max_health: i32,
    /// The fraction of damage that is carried over to the next hit.
    pub(super) owed: f32,
    /// Scales the time step of its movement.
    pub(super) time_scale: f32,
    /// The buttons that do nothing for now.
    pub(super) suppressed: Buttons,
    pub(super) is_frozen: bool,
    /// The freeze holds only the move keys.
    #[serde(default)]
    pub(super) keeps_buttons: bool,
    pub(super) camera: Option<EntityId>,
    /// The buttons of the last tick.
    pub(super) held: Buttons,
    /// What the use key found when it went down.
    pub(super) using: Option<EntityId>,
    /// The seconds until it can attack again.
    pub(super) reloading: f64,
    /// The seconds for which it has been under water.
    pub(super) submerged: f64,
    /// The health that drowning has cost, which it gets back after surfacing.
    pub(super) drowned: f32,
    /// They are the room of weapons' to keep up to date.
    #[serde(default)]
    pub arms: Arms,
    /// The buttons that its player held in the last tick, whatever came of them.
    #[serde(default)]
    pub(super) last_buttons: Buttons,
}

/// The part of a body that decides how it moves.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Locomotion {
    pub walker: Walker,
    tested_at: DVec3,
    is_alive: bool,
    time_scale: f32,
    suppressed: Buttons,
    is_frozen: bool,
    keeps_buttons: bool,
}

/// What moves a body.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Control {
    /// Its player's commands: it is the reference body.
    #[default]
    Commanded,
    /// The game moves it, and reports where it is.
    Reported,
    /// Nothing: it is a spectator's, and takes up no room.
    Absent,
}

/// Where a game's own body is. Lengths are in map units.
#[derive(Debug, Clone, Copy, Default)]
pub struct Report {
    /// Under the middle of its feet.
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Pitch, yaw and roll.
    pub view: Vec3,
    pub is_crouched: bool,
}

impl Body {
    pub fn state(&self, profile: &Movement) -> BodyState {
        let walker = &self.walker;
        BodyState {
            origin: walker.origin.as_vec3(),
            eyes: walker.eyes(profile).as_vec3(),
            view: walker.view,
            velocity: walker.velocity.as_vec3(),
            base_velocity: walker.base_velocity.as_vec3(),
            health: self.health,
            max_health: self.max_health,
            is_alive: self.is_alive,
            is_crouched: walker.is_crouched,
            is_on_ground: walker.ground.is_some(),
            ground: walker.ground.and_then(|ground| ground.entity),
            is_on_ladder: walker.hold.is_some(),
            water_level: walker.water_level,
            gravity: if walker.gravity == 0.0 {
                1.0
            } else {
                walker.gravity as f32
            },
            camera: self.camera,
            command: self.command,
        }
    }

    pub fn locomotion(&self) -> Locomotion {
        Locomotion {
            walker: self.walker,
            tested_at: self.tested_at,
            is_alive: self.is_alive,
            time_scale: self.time_scale,
            suppressed: self.suppressed,
            is_frozen: self.is_frozen,
            keeps_buttons: self.keeps_buttons,
        }
    }

    pub(super) fn set_locomotion(&mut self, new: Locomotion) {
        self.walker = new.walker;
        self.tested_at = new.tested_at;
        self.is_alive = new.is_alive;
        self.time_scale = new.time_scale;
        self.suppressed = new.suppressed;
        self.is_frozen = new.is_frozen;
        self.keeps_buttons = new.keeps_buttons;
    }

    pub fn hull(&self, profile: &Movement) -> Aabb {
        self.walker.hull(profile)
    }

    /// From its feet to its eyes.
    pub fn eye_height(&self, profile: &Movement) -> f64 {
        self.walker.eyes(profile).z - self.walker.origin.z
    }

    pub fn is_alive(&self) -> bool {
        self.is_alive
    }

    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    /// Whether it can touch, block and be hit.
    pub fn is_present(&self) -> bool {
        self.is_alive && self.control != Control::Absent
    }

    /// Moves it without touching what lies between.
    pub fn jump_to(&mut self, origin: Vec3) {
        self.tested_at = tame(origin).into();
        self.walker.teleport(self.tested_at);
    }

    /// Moves it to where its entity's parent has taken it. It touches what lies between.
    pub fn follow_parent(&mut self, origin: Vec3) {
        self.walker.origin = origin.into();
    }
}
