//! Who is told something.

use super::{Effect, EntityId, Event, Value, Vec3};
use serde::{Deserialize, Serialize};

/// The names under which a call's data holds its audience and its place. Neither is sent to a client.
const AUDIENCE: &str = "@to";
/// It stands before the name of a side that is left out.
const NOT: char = '\0';
const PLACE: &str = "@at";

/// The players to whom something is addressed. The clients of all others are never sent it.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// Every client, with or without a player.
    #[default]
    All,
    /// Those whose fact `side`, public or secret, has this text. It follows every change of side.
    Side(String),
    /// One player.
    Player(EntityId),
    /// No client.
    Nobody,
    /// All but those of a [`Side`](Self::Side).
    AllBut(String),
}

impl From<EntityId> for Audience {
    fn from(player: EntityId) -> Self {
        Self::Player(player)
    }
}

impl Audience {
    fn write(&self, data: &mut Vec<(String, Value)>) {
        let value = match self {
            Self::All => Value::Bool(true),
            Self::Nobody => Value::Bool(false),
            Self::Side(side) => side.as_str().into(),
            Self::AllBut(side) => format!("{NOT}{side}").as_str().into(),
            Self::Player(player) => Value::Entity(*player),
        };
        replace(data, AUDIENCE, value);
    }

    fn read(data: &[(String, Value)]) -> Option<Self> {
        match find(data, AUDIENCE)? {
            Value::Bool(true) => Some(Self::All),
            Value::Bool(false) => Some(Self::Nobody),
            Value::Text(side) => Some(match side.strip_prefix(NOT) {
                Some(left_out) => Self::AllBut(left_out.to_owned()),
                None => Self::Side(side.to_string()),
            }),
            Value::Entity(player) => Some(Self::Player(*player)),
            _ => None,
        }
    }
}

impl Event {
    /// Addresses it. Its [`player`](Self::player) is then only its subject.
    #[must_use]
    pub fn to(mut self, audience: impl Into<Audience>) -> Self {
        audience.into().write(&mut self.data);
        self
    }

    /// Whom it has been addressed [`to`](Self::to); otherwise its player, or all if it has none.
    pub fn audience(&self) -> Audience {
        Audience::read(&self.data).unwrap_or(self.player.map_or(Audience::All, Audience::Player))
    }
}

impl Effect {
    /// An effect that belongs to a place and to no entity. A client who joins later is not sent it,
    /// so it suits the kinds that end by themselves.
    pub fn at(place: Vec3, data: impl crate::kinds::EffectData) -> Self {
        Self::of(EntityId(0), true, data).placed(place)
    }

    /// As [`at`](Self::at), for an effect of any kind.
    #[must_use]
    pub fn placed(mut self, place: Vec3) -> Self {
        replace(&mut self.data, PLACE, place.into());
        self
    }

    /// Where it is, if that is not where its entity is.
    pub fn place(&self) -> Option<Vec3> {
        find(&self.data, PLACE)?.as_vector()
    }

    /// Addresses it.
    #[must_use]
    pub fn to(mut self, audience: impl Into<Audience>) -> Self {
        audience.into().write(&mut self.data);
        self
    }

    /// Whom it has been addressed [`to`](Self::to); otherwise the player in its value `player`, or all.
    pub fn audience(&self) -> Audience {
        match (Audience::read(&self.data), find(&self.data, "player")) {
            (Some(audience), _) => audience,
            (None, Some(&Value::Entity(player))) => Audience::Player(player),
            (None, _) => Audience::All,
        }
    }
}

/// Takes a call's audience and place out of its data, for the host as it sends that to a client.
#[doc(hidden)]
pub fn remove_address(data: &mut Vec<(String, Value)>) {
    data.retain(|(name, _)| name != AUDIENCE && name != PLACE);
}

fn find<'a>(data: &'a [(String, Value)], wanted: &str) -> Option<&'a Value> {
    let (_, value) = data.iter().find(|(name, _)| name == wanted)?;
    Some(value)
}

fn replace(data: &mut Vec<(String, Value)>, name: &str, value: Value) {
    data.retain(|(known, _)| known != name);
    data.push((name.to_owned(), value));
}
