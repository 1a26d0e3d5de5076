//! What a game wants one of its bots to do. The host turns that into a player's inputs.

use crate::component::{Buttons, EntityId, Vec3};
use serde::{Deserialize, Serialize};

/// What a bot wants: somewhere to be, and something to do meanwhile. It holds until the game is next
/// asked, and the same intent again goes on with the same work.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Intent {
    #[doc(hidden)]
    pub destination: Destination,
    #[doc(hidden)]
    pub deed: Deed,
    #[doc(hidden)]
    pub breaks_through: bool,
}

/// Each variant is that of a function of [`Intent`]. A new one goes at the end.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    #[default]
    Here,
    Anywhere,
    Place(Vec3),
    Role(String),
    Touching(EntityId),
    InReachOf(EntityId),
    InRangeOf(EntityId),
    HiddenFrom(Vec3),
    AwayFrom(Vec3),
}

#[doc(hidden)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    #[default]
    Nothing,
    Attack(EntityId),
    Use(EntityId),
    /// With no buttons it only looks.
    Press(Buttons, Option<Vec3>),
    AskToRespawn,
}

impl Intent {
    /// Stands still, and looks about.
    pub fn wait() -> Self {
        Self::default()
    }

    /// Walks the map, to where it has not been for longest.
    pub fn roam() -> Self {
        Self::of(Destination::Anywhere)
    }

    /// Goes to a place, or as near to it as it can.
    pub fn go_to(place: Vec3) -> Self {
        Self::of(Destination::Place(place))
    }

    /// Goes to the nearest place with a role.
    pub fn reach(role: &str) -> Self {
        Self::of(Destination::Role(role.to_owned()))
    }

    /// Runs into a pickup or a player. A player who is out of sight is sought where they were last seen.
    pub fn touch(entity: EntityId) -> Self {
        Self::of(Destination::Touching(entity))
    }

    /// Goes to within an arm's reach of something.
    pub fn approach(entity: EntityId) -> Self {
        Self::of(Destination::InReachOf(entity))
    }

    /// Goes to something, looks at it, and presses the use key once.
    pub fn use_entity(entity: EntityId) -> Self {
        Self {
            deed: Deed::Use(entity),
            ..Self::approach(entity)
        }
    }

    /// Gets into range of a player or a thing that it has seen, and attacks with the weapon in hand.
    pub fn attack(target: EntityId) -> Self {
        Self::of(Destination::InRangeOf(target)).attacking(target)
    }

    /// Finds a corner that is far from a place and out of its sight, and stays there.
    pub fn hide(from: Vec3) -> Self {
        Self::of(Destination::HiddenFrom(from))
    }

    /// Runs away from a place.
    pub fn flee(from: Vec3) -> Self {
        Self::of(Destination::AwayFrom(from))
    }

    /// Presses the respawn key.
    pub fn respawn() -> Self {
        Self {
            deed: Deed::AskToRespawn,
            ..Self::default()
        }
    }

    /// On its way it attacks this target, while that is in sight and in range. It attacks a thing only once.
    pub fn attacking(self, target: EntityId) -> Self {
        let deed = Deed::Attack(target);
        Self { deed, ..self }
    }

    /// On its way it looks at a place.
    pub fn watching(self, place: Vec3) -> Self {
        let deed = Deed::Press(Buttons::NONE, Some(place));
        Self { deed, ..self }
    }

    /// It taps these buttons once, such as [`Buttons::choice`]. After [`watching`](Self::watching), it
    /// does so once it faces that place.
    pub fn pressing(self, buttons: Buttons) -> Self {
        let deed = match self.deed {
            Deed::Press(_, place) => Deed::Press(buttons, place),
            _ => Deed::Press(buttons, None),
        };
        Self { deed, ..self }
    }

    /// It attacks whatever stands in its way. Otherwise it does so only with what plainly breaks.
    pub fn breaking_through(self) -> Self {
        Self {
            breaks_through: true,
            ..self
        }
    }

    fn of(destination: Destination) -> Self {
        Self {
            destination,
            ..Self::default()
        }
    }
}
