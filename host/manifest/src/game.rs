//! What a game's rules say that the runtime needs: its classes, its weapons and its settings.

use crate::Treatment;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A pattern of the class table, with its treatment and its component.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClassRule(pub String, pub Treatment, pub String);

/// A row of the table `weapons`. Lengths are in map units, and times in seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Weapon {
    pub name: String,
    /// As players read it.
    pub title: String,
    /// The patterns of the classes that give it.
    pub classes: Vec<String>,
    pub kind: WeaponKind,
    /// Of each pellet.
    pub damage: f32,
    /// From one attack to the next.
    pub interval: f32,
    pub range: f32,
    /// The most degrees by which a shot strays.
    pub spread: f32,
    pub pellets: u32,
    /// `None` if it needs no ammunition.
    pub magazine: Option<u32>,
    /// The spare shots that come with it; `None` if they never run out.
    pub reserve: Option<u32>,
    pub reload: f32,
    /// The speed that one attack adds to a player whom it hits.
    pub knock_back: f32,
    /// Of its projectile.
    pub speed: f32,
    /// Multiplies the gravity on its projectile.
    pub gravity: f32,
    /// The radius of its projectile's blast; 0 for none.
    pub blast: f32,
    pub droppable: bool,
    /// The path of one of the manifest's models; `None` for bare hands.
    pub model: Option<String>,
    /// The same, for its projectile.
    pub projectile: Option<String>,
    /// The name of one of the manifest's sounds.
    pub sound: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WeaponKind {
    /// A short, wide swing.
    Melee,
    /// A shot that arrives at once.
    Hitscan,
    /// It fires a thing that flies.
    Projectile,
}

/// The value of a setting that a plugin has declared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "true, false, a number or text")]
pub enum SettingValue {
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(String),
}

impl Weapon {
    pub const MOST_PELLETS: u32 = 64;
    /// No figure of a weapon is larger.
    pub const LARGEST: f32 = 1e6;

    /// Why it cannot be fired, if it cannot.
    pub(crate) fn fault(&self) -> Option<String> {
        let figures = [
            self.damage,
            self.interval,
            self.range,
            self.spread,
            self.reload,
            self.knock_back,
            self.speed,
            self.gravity,
            self.blast,
        ];
        let is_sound = figures.iter().all(|it| (0.0..=Self::LARGEST).contains(it));
        if is_sound && self.pellets <= Self::MOST_PELLETS {
            return None;
        }
        Some(format!(
            "the weapon \"{}\" has a figure that is out of range",
            self.name
        ))
    }
}
