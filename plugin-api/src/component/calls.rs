//! What goes out to a game, through its four callables.

use super::{Buttons, EntityId, Value};
use crate::kinds::Data;
use crate::kinds::events::Died;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One call to one of the four callables.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Call {
    /// To `damage`.
    Damage(Damage),
    /// To `move_body`.
    MoveBody(EntityId, Motion),
    /// To `effect`.
    Effect(Effect),
    /// To `event`.
    Event(Event),
}

/// Something is hurt, or healed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    /// Who or what is hurt.
    pub victim: EntityId,
    /// Negative heals.
    pub amount: f32,
    /// The engine's damage bits, such as [`Damage::BURN`].
    pub kind: i32,
    /// Who or what did it; `None` for the world.
    pub attacker: Option<EntityId>,
}

#[expect(missing_docs, reason = "the names say it all")]
impl Damage {
    pub const GENERIC: i32 = 0;
    pub const CRUSH: i32 = 1;
    pub const BULLET: i32 = 2;
    pub const SLASH: i32 = 4;
    pub const BURN: i32 = 8;
    pub const FALL: i32 = 32;
    pub const BLAST: i32 = 64;
    pub const CLUB: i32 = 128;
    pub const SHOCK: i32 = 256;
    pub const ENERGY_BEAM: i32 = 1 << 10;
    pub const DROWN: i32 = 1 << 14;
    pub const RADIATION: i32 = 1 << 18;
    pub const DROWN_RECOVERY: i32 = 1 << 19;
    pub const DISSOLVE: i32 = 1 << 26;
    pub const BUCKSHOT: i32 = 1 << 29;
}

/// A change to how a body moves. Speeds are in map units a second.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motion {
    /// Its velocity becomes this.
    Velocity(Vec3),
    /// This is added to its velocity.
    Impulse(Vec3),
    /// For the next move only: a conveyor on the level, and an acceleration upward. Pushes add up.
    Push(Vec3),
    /// Replaces this tick's pushes. If there are none, it joins the velocity at the next move.
    BaseVelocity(Vec3),
    /// Its feet are put here. It keeps its velocity.
    Teleport {
        /// Where to.
        origin: Vec3,
        /// Its new view, if that changes.
        angles: Option<Vec3>,
    },
    /// Multiplies its gravity from now on. 0 acts as 1.
    Gravity(f32),
    /// Scales the time step of its movement.
    Speed {
        /// 1 is normal.
        scale: f32,
        /// The buttons that do nothing meanwhile.
        suppress: Buttons,
    },
    /// Whether its player is frozen: they can look about, but not move, use or attack.
    Freeze(bool),
    /// Hands its view to a camera, or back. It cannot be hurt meanwhile.
    Camera(Option<EntityId>),
    /// Eases a [`Freeze`](Self::Freeze), until the next one: the move keys still do nothing,
    /// but its player can jump, crouch, use and attack.
    UnfreezeButtons,
}

/// Something to draw or play is switched.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// Such as `spark`. [`kinds::effects`](crate::kinds::effects) declares the built-in ones.
    pub kind: String,
    /// Where it is, and what it moves with.
    pub entity: EntityId,
    /// Whether it starts or stops. One that ends by itself, as an explosion does, never stops.
    pub on: bool,
    /// What it looks or sounds like. The entity's own keys come as text, in lower case.
    pub data: Vec<(String, Value)>,
}

/// Something for the game to show or decide: text, a hint, a score, a command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Such as `chat`. [`kinds::events`](crate::kinds::events) declares the built-in ones.
    pub kind: String,
    /// Whom it is for; `None` for everyone.
    pub player: Option<EntityId>,
    /// Named values. Text comes from the map, and must stay text.
    pub data: Vec<(String, Value)>,
}

impl Event {
    /// An event with no data yet.
    pub fn new(kind: &str, player: Option<EntityId>) -> Self {
        Self {
            kind: kind.to_owned(),
            player,
            data: Vec::new(),
        }
    }

    /// Adds a named value.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.data.push((name.to_owned(), value.into()));
        self
    }

    /// Who has died, if this is the event `died`.
    pub fn death(&self) -> Option<EntityId> {
        if self.kind == Died::KIND.name {
            self.player
        } else {
            None
        }
    }

    /// One of its values, if that is text; otherwise empty.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).and_then(Value::as_text).unwrap_or_default()
    }

    /// One of its values.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.data
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value)
    }
}
