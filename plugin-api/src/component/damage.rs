//! All that is known of one piece of damage.

use super::{Damage, EntityId};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Damage to a player or a thing, with where it came from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DamageReport {
    /// The victim, the amount, the kind and the attacker.
    pub damage: Damage,
    /// The name of the weapon that dealt it.
    pub weapon: Option<String>,
    /// Where the victim was hit, for a shot, a blow or a projectile.
    pub point: Option<Vec3>,
    /// Of the victim's surface there.
    pub normal: Option<Vec3>,
    /// The player behind it: the attacker, or whoever began the chain of inputs that last reached
    /// the attacker or one of its parents.
    pub instigator: Option<EntityId>,
}

impl From<Damage> for DamageReport {
    fn from(damage: Damage) -> Self {
        Self {
            damage,
            weapon: None,
            point: None,
            normal: None,
            instigator: None,
        }
    }
}
