//! A player's body, as components see it.

use super::EntityId;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What a player does in a tick. Nothing else moves the reference body of its own accord.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// From -1, back, to 1.
    pub forward: f32,
    /// From -1, left, to 1.
    pub side: f32,
    /// Turns the view to this pitch and yaw, once.
    pub look: Option<[f32; 2]>,
    /// What is held down.
    pub buttons: Buttons,
}

/// A set of buttons. Join them with `|`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons(u16);

#[expect(missing_docs, reason = "the names say it all")]
impl Buttons {
    pub const NONE: Self = Self(0);
    pub const JUMP: Self = Self(1);
    pub const CROUCH: Self = Self(2);
    pub const USE: Self = Self(4);
    pub const ATTACK: Self = Self(8);
    pub const ATTACK2: Self = Self(16);
    pub const RELOAD: Self = Self(32);
    /// Drops the weapon in hand.
    pub const DROP: Self = Self(64);

    /// How many choices a menu may have, and how many weapons a player.
    pub const MOST_CHOICES: usize = 127;
    /// The high byte is a number and not a set: a choice, or with its top bit a weapon.
    const WEAPON_BIT: u16 = 0x8000;

    /// Answers the open menu, by the place of the choice. Of [`choice`](Self::choice) and
    /// [`weapon`](Self::weapon), a command can hold only one.
    pub fn choice(place: usize) -> Self {
        if place < Self::MOST_CHOICES {
            Self((place as u16 + 1) << 8)
        } else {
            Self::NONE
        }
    }

    /// Takes a weapon in hand, by its place in the [`Loadout`](super::Loadout).
    pub fn weapon(place: usize) -> Self {
        Self(Self::choice(place).0 | Self::WEAPON_BIT)
    }

    /// The inverse of [`choice`](Self::choice).
    pub fn chosen(self) -> Option<usize> {
        if self.0 & Self::WEAPON_BIT != 0 {
            return None;
        }
        usize::from(self.0 >> 8).checked_sub(1)
    }

    /// The inverse of [`weapon`](Self::weapon).
    pub fn chosen_weapon(self) -> Option<usize> {
        Self(self.0 ^ Self::WEAPON_BIT).chosen()
    }

    /// Without a choice or a weapon.
    #[must_use]
    pub fn keys(self) -> Self {
        Self(self.0 & 0xff)
    }

    pub fn has(self, button: Self) -> bool {
        self.0 & button.0 != 0
    }

    #[must_use]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// These buttons if the condition holds, and otherwise none.
    #[must_use]
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl std::ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A body as it is now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// Under the middle of its feet.
    pub origin: Vec3,
    /// Where it looks from.
    pub eyes: Vec3,
    /// Pitch, yaw and roll.
    pub view: Vec3,
    /// Its own, without what a push or a platform adds.
    pub velocity: Vec3,
    /// What a push adds to the next move.
    pub base_velocity: Vec3,
    /// As the game last set it.
    pub health: i32,
    /// What healing stops at.
    pub max_health: i32,
    /// A dead body neither moves nor touches.
    pub is_alive: bool,
    /// It has the lower hull.
    pub is_crouched: bool,
    /// It stands on something.
    pub is_on_ground: bool,
    /// What it stands on, if that is not the world.
    pub ground: Option<EntityId>,
    /// It holds on to a ladder.
    pub is_on_ladder: bool,
    /// 0 when dry, 1 to the feet, 2 to the waist, 3 to the eyes.
    pub water_level: u8,
    /// Multiplies the game's gravity.
    pub gravity: f32,
    /// The camera that has its view.
    pub camera: Option<EntityId>,
    /// What its player is doing.
    pub command: Command,
}
