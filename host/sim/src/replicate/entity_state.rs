//! What a client knows of an entity, and the records that bring it up to date.

use super::Record;
use crate::Tick;
use crate::space::{self, tame};
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{
    Appearance, Effect, EntityId, Place, Pose, Solidity, Trajectory, Value,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most effects that one entity keeps.
const EFFECTS: usize = 16;

/// An entity as a client sees it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EntityState {
    /// Its place in the manifest; a player has none.
    pub source: Option<u32>,
    pub parent: Option<EntityId>,
    /// In its parent's space.
    pub position: Position,
    pub is_visible: bool,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    pub mode: RenderMode,
    /// Which of its textures or skins is shown.
    pub frame: i32,
    pub solidity: Solidity,
    /// Always true for an entity with no brushes and no model, as clients run no logic.
    pub enabled: bool,
    pub body: Option<Figure>,
    /// The last effect of each kind, on or off, oldest first.
    pub effects: Vec<Arc<Playing>>,
    /// The path of the model that a plugin has given it, in place of its own model or brushes.
    pub model: Option<String>,
    /// What a plugin has said should be drawn for it.
    pub appearance: Option<Appearance>,
    /// The name of the weapon in a player's hand.
    pub weapon: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Position {
    Still(Pose),
    Moving(Glide),
}

/// A mover's pose at any tick follows from this.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Glide {
    pub from: Place,
    pub course: Trajectory,
    /// When it was at `from`, or would have been had nothing held it up.
    pub start: Tick,
}

/// A player's body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// Its yaw is in its pose.
    pub pitch: f32,
    pub eye_height: f32,
    pub width: f32,
    pub height: f32,
    pub health: i32,
    pub is_alive: bool,
    pub team: i32,
    /// The camera that has its view.
    pub camera: Option<EntityId>,
}

/// An effect, with when and where it was switched. One that ends by itself stays on, and only grows old.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playing {
    pub since: Tick,
    pub origin: Vec3,
    pub effect: Effect,
}

impl Position {
    pub(super) fn at(&self, tick: f64, rate: f64) -> Pose {
        match *self {
            Self::Still(pose) => pose,
            Self::Moving(glide) => {
                let steps = (tick - glide.start.0 as f64).max(0.0);
                let (place, _) = space::along(glide.from, glide.course, steps, rate);
                Pose::new(tame(place.origin), tame(place.angles))
            }
        }
    }
}

impl EntityState {
    /// As `Spawned` leaves it.
    pub(super) fn new(source: Option<u32>) -> Self {
        Self {
            source,
            parent: None,
            position: Position::Still(Pose::default()),
            is_visible: false,
            colour: [255; 4],
            mode: RenderMode::Normal,
            frame: 0,
            solidity: Solidity::Solid,
            enabled: true,
            body: None,
            effects: Vec::new(),
            model: None,
            appearance: None,
            weapon: None,
        }
    }

    /// Adds the records that turn what a client already has into this.
    pub(crate) fn describe(&self, id: EntityId, known: Option<&Self>, records: &mut Vec<Record>) {
        let new = Self::new(self.source);
        let known = known.unwrap_or_else(|| {
            records.push(Record::Spawned(id, self.source));
            &new
        });
        if self.parent != known.parent {
            records.push(Record::Parented(id, self.parent));
        }
        if self.position != known.position {
            records.push(match self.position {
                Position::Still(pose) => Record::Placed(id, pose),
                Position::Moving(glide) => Record::Moving(id, glide),
            });
        }
        if self.is_visible != known.is_visible {
            records.push(if self.is_visible {
                Record::Shown(id)
            } else {
                Record::Hidden(id)
            });
        }
        if (self.colour, self.mode) != (known.colour, known.mode) {
            records.push(Record::Recoloured(id, self.colour, self.mode));
        }
        if self.frame != known.frame {
            records.push(Record::Framed(id, self.frame));
        }
        if (self.solidity, self.enabled) != (known.solidity, known.enabled) {
            records.push(Record::Switched(id, self.solidity, self.enabled));
        }
        if self.body != known.body
            && let Some(body) = self.body
        {
            records.push(Record::Body(id, body));
        }
        if self.model != known.model
            && let Some(model) = &self.model
        {
            records.push(Record::Modelled(id, model.clone()));
        }
        if self.appearance != known.appearance
            && let Some(appearance) = &self.appearance
        {
            records.push(Record::Dressed(id, appearance.clone()));
        }
        if self.weapon != known.weapon {
            records.push(Record::Holding(id, self.weapon.clone()));
        }
    }
}

impl Playing {
    fn value(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.effect.data.iter().find(|(known, _)| known == name)?;
        Some(value)
    }
}

/// Adds an effect to an entity's, in place of the last of its kind. An entity may have several sounds.
pub(crate) fn keep_effect(effects: &mut Vec<Arc<Playing>>, new: Arc<Playing>) {
    effects.retain(|old| {
        old.effect.kind != new.effect.kind || old.value("sound") != new.value("sound")
    });
    if effects.len() == EFFECTS {
        effects.remove(0);
    }
    effects.push(new);
}
