//! What a client knows of an entity, and the records that tell it so.

use super::Record;
use crate::bodies::tame;
use crate::{Entity, Tick, World, movers};
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{Effect, EntityId, Place, Pose, Solidity, Trajectory, Value};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most effects that one entity keeps.
const EFFECTS: usize = 16;

/// An entity as a client sees it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Thing {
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
    /// Always true of what has no brushes and no model: that is logic.
    pub enabled: bool,
    pub body: Option<Figure>,
    /// The last of each kind, on or off, oldest first.
    pub effects: Vec<Arc<Playing>>,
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
                let (place, _) = movers::along(glide.from, glide.course, steps, rate);
                Pose::new(tame(place.origin), tame(place.angles))
            }
        }
    }
}

impl Thing {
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
        }
    }

    pub(super) fn of(world: &World, entity: &Entity) -> Self {
        let (profile, mode) = (&world.state.profile, entity.render_mode());
        let glide = entity
            .run
            .filter(|_| entity.blocker.is_none())
            .map(|run| Glide {
                from: run.from,
                course: run.course,
                start: Tick(world.state.now.0.saturating_sub(run.steps)),
            });
        let body = entity.body.as_ref().map(|body| {
            let (state, hull) = (body.state(profile), body.walker.hull(profile));
            // Rounded, or the last bits would change with every step.
            let round = |length: f64| ((length * 8.0).round() / 8.0) as f32;
            Figure {
                pitch: state.view.x,
                eye_height: round(body.walker.eyes(profile).z - body.walker.origin.z),
                width: round(hull.high.x - hull.low.x),
                height: round(hull.high.z - hull.low.z),
                health: state.health,
                is_alive: state.is_alive,
                team: entity.team,
                camera: state.camera,
            }
        });
        Self {
            source: entity.source,
            parent: entity.parent,
            position: glide.map_or(Position::Still(entity.offset), Position::Moving),
            is_visible: entity.is_visible
                && mode != RenderMode::None
                && entity.body.as_ref().is_none_or(|body| body.is_present()),
            colour: entity.colour,
            mode,
            frame: entity.frame,
            solidity: entity.solidity,
            enabled: entity.enabled || entity.bounds.is_none(),
            body,
            effects: Vec::new(),
        }
    }

    /// Adds the records that turn what a client has been told into this.
    pub(super) fn describe(&self, id: EntityId, told: Option<&Self>, records: &mut Vec<Record>) {
        let new = Self::new(self.source);
        let told = told.unwrap_or_else(|| {
            records.push(Record::Spawned(id, self.source));
            &new
        });
        if self.parent != told.parent {
            records.push(Record::Parented(id, self.parent));
        }
        if self.position != told.position {
            records.push(match self.position {
                Position::Still(pose) => Record::Placed(id, pose),
                Position::Moving(glide) => Record::Moving(id, glide),
            });
        }
        if self.is_visible != told.is_visible {
            records.push(match self.is_visible {
                true => Record::Shown(id),
                false => Record::Hidden(id),
            });
        }
        if (self.colour, self.mode) != (told.colour, told.mode) {
            records.push(Record::Recoloured(id, self.colour, self.mode));
        }
        if self.frame != told.frame {
            records.push(Record::Framed(id, self.frame));
        }
        if (self.solidity, self.enabled) != (told.solidity, told.enabled) {
            records.push(Record::Switched(id, self.solidity, self.enabled));
        }
        if let Some(body) = self.body.filter(|_| self.body != told.body) {
            records.push(Record::Body(id, body));
        }
    }
}

/// The one player that an effect is for.
pub(super) fn player_of(effect: &Effect) -> Option<EntityId> {
    match named(effect, "player") {
        Some(&Value::Entity(player)) => Some(player),
        _ => None,
    }
}

/// It takes the place of the last of its kind. An entity may have several sounds.
pub(super) fn keep(effects: &mut Vec<Arc<Playing>>, playing: Arc<Playing>) {
    let new = &playing.effect;
    effects.retain(|old| {
        old.effect.kind != new.kind || named(&old.effect, "sound") != named(new, "sound")
    });
    if effects.len() == EFFECTS {
        effects.remove(0);
    }
    effects.push(playing);
}

fn named<'a>(effect: &'a Effect, name: &str) -> Option<&'a Value> {
    let (_, value) = effect.data.iter().find(|(known, _)| known == name)?;
    Some(value)
}
