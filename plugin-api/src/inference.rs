//! The roles that a plugin adds to a map from its structure. See [`Plugin::infer`](crate::Plugin::infer).

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What [`Plugin::infer`](crate::Plugin::infer) has worked out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inferences {
    /// Regen passes over any whose role a row or a zone has placed, or whose entity has a role.
    pub roles: Vec<InferredRole>,
    /// Why a role could not be found. It counts as a reason why the map does not suit the game.
    pub unsuited: Vec<String>,
}

/// A guess at one place of a role.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InferredRole {
    /// As a row of `roles.tsv` would give it.
    pub role: String,
    /// Where it is.
    pub place: InferredPlace,
    /// What speaks for it, in words. The manifest keeps it, and `dotbsp explain` prints it.
    pub evidence: String,
}

/// Where an [`InferredRole`] is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InferredPlace {
    /// At the entity with this number.
    Entity(usize),
    /// In the box with this lowest and highest corner.
    Box([Vec3; 2]),
}

impl Inferences {
    /// Gives a place a role.
    pub fn add(&mut self, role: &str, place: InferredPlace, evidence: &str) {
        self.roles.push(InferredRole {
            role: role.to_owned(),
            place,
            evidence: evidence.to_owned(),
        });
    }
}
