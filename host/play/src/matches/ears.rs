//! The sounds that players make. They leave a world only through its callables.

use dotbsp_plugin::component::{Audience, Call, EntityId, Space as _};
use dotbsp_plugin::kinds::effects;
use dotbsp_world::World;
use glam::Vec3;
use std::sync::{Arc, Mutex, PoisonError};

/// How far a sound carries if it does not say, as in the page.
const USUAL_RADIUS: f32 = 1250.0;

/// Its clones hear for each other.
#[derive(Clone, Default)]
pub struct Ears(Arc<Mutex<Vec<Sound>>>);

pub(super) struct Sound {
    pub name: String,
    pub maker: EntityId,
    pub place: Vec3,
    pub radius: f32,
    pub audience: Audience,
}

impl Ears {
    /// For [`plain::observed`](dotbsp_world::plain::observed).
    pub fn listen(&self, world: &World, call: &Call) {
        if let Call::Effect(effect) = call
            && effect.on
            && let Some(body) = world.body(effect.entity)
            && let Some(sound) = effect.read::<effects::Sound>()
        {
            let radius = match sound.radius {
                Some(0.0) => f32::INFINITY,
                radius => radius.unwrap_or(USUAL_RADIUS),
            };
            let mut sounds = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            sounds.push(Sound {
                name: sound.sound,
                maker: effect.entity,
                place: body.origin.midpoint(body.eyes),
                radius,
                audience: effect.audience(),
            });
        }
    }

    pub(super) fn take(&self) -> Vec<Sound> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
