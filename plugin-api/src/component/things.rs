//! Entities that a game makes, gives a model, attaches and throws.

use super::{EntityId, Internals, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One of a model's sequences.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Animation {
    /// Of one pass, at its own speed.
    pub seconds: f32,
    /// It starts again at its end.
    pub loops: bool,
}

/// Making and moving things. Acting on an entity that has gone does nothing.
pub trait Things: Internals {
    /// Makes an entity of any class, with the component that the class table gives it. Its keys are
    /// as in a map, and may include `model`, `targetname` and links. It lasts until the round ends.
    ///
    /// It is solid only if its class is a prop. `None` if there is no room in the budget.
    fn spawn_entity(&mut self, class: &str, keys: &[(&str, &str)], at: Pose) -> Option<EntityId>;
    /// Gives an entity a model, in place of its own model or brushes. The map must use that model,
    /// or the plugin [declare](crate::Description::models) it. Otherwise this returns false, and the
    /// model is listed in `unhandled`.
    fn set_model(&mut self, entity: EntityId, model: &str) -> bool;
    /// The path of its model.
    fn model(&self, entity: EntityId) -> Option<String>;
    /// Makes it move with a parent, at a pose in that parent's space. A solid that is attached to a
    /// player stops being solid, as it would be in their way.
    fn attach(&mut self, entity: EntityId, parent: EntityId, offset: Pose);
    /// Takes it from its parent, and leaves it where it is.
    fn detach(&mut self, entity: EntityId);
    /// Sets it flying. One that physics moves takes the velocity. Any other falls in an arc until it
    /// lies on a floor, and [`Game::struck`](crate::game::Game::struck) hears of all that it meets.
    /// It passes through `thrower`, who is credited with any damage that it does.
    fn throw(&mut self, entity: EntityId, velocity: Vec3, thrower: Option<EntityId>);

    /// A sequence of its model, by its name in any letter case. `None` if the model's file was not at
    /// hand, or has no such sequence.
    fn animation(&self, entity: EntityId, name: &str) -> Option<Animation>;
}
