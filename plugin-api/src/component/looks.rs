//! How players look, and what they may see.

use super::{Audience, EntityId, Internals, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What is drawn for a player, or for any other entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Appearance {
    /// A person.
    Character(Character),
    /// A model. Shots hit that, and not the body's hull.
    Prop(WornProp),
    /// Nothing. No other client is told where it is.
    Unseen,
}

/// A person, whom each client draws in its own style.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Character {
    /// Of their clothes.
    pub colour: [u8; 3],
    /// How they hold themselves.
    pub posture: Posture,
}

/// How a [`Character`] holds themselves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Posture {
    /// They walk, crouch and aim.
    #[default]
    Upright,
    /// They shamble, with their arms out.
    Hunched,
    /// They lie on the floor.
    Lying,
}

/// A model that stands on the floor in a body's place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WornProp {
    /// Its path. The map must use it, or the plugin [declare](crate::Description::models) it.
    pub model: String,
    /// On each axis.
    pub scale: Vec3,
    /// Multiplies its own colours.
    pub colour: [u8; 3],
    /// Which of its skins is shown.
    pub skin: i32,
    /// The way that it faces; `None` to turn with the player's view.
    pub yaw: Option<f32>,
}

/// A model that is a fixed part of the map, and no entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StaticProp {
    /// What a player must wear to look like it.
    pub likeness: WornProp,
    /// Where it stands.
    pub pose: Pose,
    /// Its lowest and highest corner, in its own space.
    pub bounds: [Vec3; 2],
}

/// What a dead player sees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Spectating {
    /// One of the living players in this audience, whom the camera circles as the mouse turns it.
    /// The attack key goes on to the next.
    Following(Audience),
    /// Whatever they fly to.
    Free,
}

impl Character {
    /// Upright, in a colour.
    pub fn new(colour: [u8; 3]) -> Self {
        Self {
            colour,
            posture: Posture::Upright,
        }
    }

    /// In another posture.
    #[must_use]
    pub fn posture(self, posture: Posture) -> Self {
        Self { posture, ..self }
    }
}

impl WornProp {
    /// In its own size and colours, and turning with the player's view.
    pub fn new(model: &str) -> Self {
        Self {
            model: model.to_owned(),
            scale: Vec3::ONE,
            colour: [255; 3],
            skin: 0,
            yaw: None,
        }
    }
}

impl StaticProp {
    #[doc(hidden)]
    pub fn new(likeness: WornProp, pose: Pose, bounds: [Vec3; 2]) -> Self {
        Self {
            likeness,
            pose,
            bounds,
        }
    }

    /// The middle of its bounds, in the world.
    pub fn middle(&self) -> Vec3 {
        self.pose.origin + self.pose.turn(self.bounds[0].midpoint(self.bounds[1]))
    }

    /// From a point to its bounds.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let own = Pose::at(point).relative_to(&self.pose).origin;
        own.distance(own.max(self.bounds[0]).min(self.bounds[1]))
    }
}

impl From<Character> for Appearance {
    fn from(character: Character) -> Self {
        Self::Character(character)
    }
}

impl From<WornProp> for Appearance {
    fn from(prop: WornProp) -> Self {
        Self::Prop(prop)
    }
}

/// Looks and views. What a player may not see is not hidden by their client: it is never sent.
pub trait Looks: Internals {
    /// Sets what is drawn for it, until the next call.
    fn set_appearance(&mut self, entity: EntityId, appearance: Appearance);
    /// What [`set_appearance`](Self::set_appearance) last gave it.
    fn appearance(&self, entity: EntityId) -> Option<Appearance>;
    /// What a player must wear to look exactly like this entity. `None` if it has no model.
    fn likeness(&self, entity: EntityId) -> Option<WornProp>;
    /// The static props whose bounds come within so many units of a point.
    fn static_props_near(&self, point: Vec3, radius: f32) -> Vec<StaticProp>;
    /// For all other clients, neither it nor its children exist. A player always gets their own body.
    fn set_seen_by(&mut self, entity: EntityId, audience: Audience);
    /// Says who is sent the name above a player's head, until the next call. At first, all are.
    fn set_name_seen_by(&mut self, player: EntityId, audience: Audience);
    /// Darkens a player's view and shows them the reason, or with `None` no longer. Meanwhile they
    /// are sent no other player. It ends when they respawn.
    fn set_blind(&mut self, player: EntityId, reason: Option<&str>);
    /// Gives a dead player a spectator's view until they respawn, or with `None` takes it away.
    fn set_spectating(&mut self, player: EntityId, view: Option<Spectating>);
}
