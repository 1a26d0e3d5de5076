//! What goes out to a game, through its four callables.

use super::{EntityId, Pose, Value};

/// One call to one of the four callables.
#[derive(Debug, Clone, PartialEq)]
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

/// A body is hurt, or healed.
#[derive(Debug, Clone, PartialEq)]
pub struct Damage {
    /// Who is hurt.
    pub body: EntityId,
    /// Negative heals.
    pub amount: f32,
    /// The engine's damage bits.
    pub kind: i32,
    /// Who or what did it.
    pub attacker: Option<EntityId>,
}

/// A change to how a body moves.
#[derive(Debug, Clone, PartialEq)]
pub enum Motion {
    /// Its velocity becomes this, in map units a second.
    Velocity([f32; 3]),
    /// It is put here at once.
    Teleport(Pose),
}

/// Something to draw or play is switched.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    /// Such as `spark`.
    pub kind: String,
    /// The entity whose keys describe it.
    pub entity: EntityId,
    /// Whether it starts or stops.
    pub on: bool,
}

/// Something for the game to show or decide: text, a hint, a score, a command.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    /// Such as `chat`.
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
}
