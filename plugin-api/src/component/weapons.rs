//! The weapons of a game's table `weapons`, in its players' hands.

use super::{EntityId, Internals};
use serde::{Deserialize, Serialize};

/// What a game may want to know of a row of `weapons.tsv`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weapon {
    /// As services and damage reports name it.
    pub name: String,
    /// As players read it.
    pub title: String,
    /// What is drawn for it; `None` for bare hands.
    pub model: Option<String>,
    /// How many shots it holds; `None` if it needs no ammunition.
    pub magazine: Option<u32>,
}

/// The weapons that a player carries.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Loadout {
    /// In the order in which they were given.
    pub weapons: Vec<CarriedWeapon>,
    /// The place among them of the one in hand.
    pub held: usize,
    /// That one is being reloaded.
    pub is_reloading: bool,
}

/// One weapon of a [`Loadout`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CarriedWeapon {
    /// Its row's name.
    pub name: String,
    /// The shots in it; `None` if it needs no ammunition.
    pub loaded: Option<u32>,
    /// The shots to reload it with; `None` if they never run out.
    pub reserve: Option<u32>,
}

impl Loadout {
    /// The weapon in hand.
    pub fn in_hand(&self) -> Option<&CarriedWeapon> {
        self.weapons.get(self.held)
    }

    /// The shots that are left in all, for the weapons that can run out.
    pub fn shots_left(&self) -> u32 {
        let each = self.weapons.iter().filter_map(CarriedWeapon::shots_left);
        each.fold(0, u32::saturating_add)
    }
}

impl CarriedWeapon {
    /// In it and to reload it with; `None` if it never runs out.
    pub fn shots_left(&self) -> Option<u32> {
        Some(self.loaded?.saturating_add(self.reserve?))
    }
}

/// Giving and taking weapons. A player has none after a respawn.
///
/// The host fires, switches, reloads and drops them by the player's buttons. It also carries out the
/// events `pickup`, `equip` and `strip`, if the game passes them on. In a game whose table has no
/// row, every player has the movement profile's gun instead.
pub trait Weapons: Internals {
    /// The weapon with this name, or else the one whose row matches this class.
    fn weapon(&self, name_or_class: &str) -> Option<Weapon>;
    /// Gives a living player a weapon, and puts it into their hand. If they have it already, they get
    /// its ammunition. Returns false if there is no such weapon.
    fn give_weapon(&mut self, player: EntityId, name: &str) -> bool;
    /// Takes one weapon away, or with `None` all.
    fn take_weapon(&mut self, player: EntityId, name: Option<&str>);
    /// Throws down the weapon in hand, as a pickup with its ammunition. The dead can drop theirs too.
    fn drop_weapon(&mut self, player: EntityId) -> Option<EntityId>;
    /// Puts a weapon that they carry into their hand.
    fn switch_weapon(&mut self, player: EntityId, name: &str);
    /// Begins to reload the weapon in hand, unless it is full or there is nothing to load.
    fn reload(&mut self, player: EntityId);
    /// Sets the shots in a weapon that they carry, and those to reload it with.
    fn set_ammunition(&mut self, player: EntityId, name: &str, loaded: u32, reserve: u32);
    /// What they carry.
    fn loadout(&self, player: EntityId) -> Loadout;
}
