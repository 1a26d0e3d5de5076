//! Games with their types erased, for the runtime. Not part of the API.

#![expect(missing_docs, reason = "each item mirrors one of `Game`'s")]

use super::Game;
use crate::SavedState;
use crate::component::{Buttons, Call, EntityId, Site, World};
use serde::{Deserialize, Serialize};
use std::any::Any;

/// A variant's place is its tag at the boundary, so a new one goes at the end.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HookCall {
    RoundStarted,
    Tick,
    Joined(EntityId, Option<String>),
    Spawned(EntityId),
    Left(EntityId),
    Pressed(EntityId, Buttons),
    Entered(EntityId, Site),
    Exited(EntityId, Site),
    Fired(EntityId, String, Option<EntityId>),
}

pub trait GameFactory: Sync {
    /// The name of its plugin.
    fn name(&self) -> &str;
    fn gives_callables(&self) -> bool;
    fn create(&'static self) -> Box<dyn GameInstance>;
    fn restore(&'static self, saved: &SavedState) -> Option<Box<dyn GameInstance>>;
}

pub trait GameInstance: Any + Send + Sync {
    fn run(&mut self, world: &mut dyn World, hook: &HookCall);
    /// Calls one of the four callables.
    fn call(&mut self, world: &mut dyn World, call: Call);
    fn duplicate(&self) -> Box<dyn GameInstance>;
    fn save(&self) -> Option<SavedState>;
}

pub struct Erased<G>(pub G);

impl<G: Game> Erased<G> {
    pub(crate) fn restore(version: u32, bytes: &[u8]) -> Option<Self> {
        crate::saved::restore(version, bytes, G::STATE_VERSION, G::upgrade_state).map(Self)
    }
}

impl<G: Game> GameInstance for Erased<G> {
    fn run(&mut self, world: &mut dyn World, hook: &HookCall) {
        let game = &mut self.0;
        match hook {
            HookCall::RoundStarted => game.round_started(world),
            HookCall::Tick => game.tick(world),
            HookCall::Joined(player, wish) => game.joined(world, *player, wish.as_deref()),
            HookCall::Spawned(player) => game.spawned(world, *player),
            HookCall::Left(player) => game.left(world, *player),
            HookCall::Pressed(player, buttons) => game.pressed(world, *player, *buttons),
            HookCall::Entered(player, site) => game.entered(world, *player, site),
            HookCall::Exited(player, site) => game.exited(world, *player, site),
            HookCall::Fired(entity, output, activator) => {
                game.fired(world, *entity, output, *activator)
            }
        }
    }

    fn call(&mut self, world: &mut dyn World, call: Call) {
        let game = &mut self.0;
        match call {
            Call::Damage(damage) => game.damage(world, damage),
            Call::MoveBody(body, motion) => game.move_body(world, body, motion),
            Call::Effect(effect) => game.effect(world, effect),
            Call::Event(event) => game.event(world, event),
        }
    }

    fn duplicate(&self) -> Box<dyn GameInstance> {
        Box::new(Self(self.0.clone()))
    }

    fn save(&self) -> Option<SavedState> {
        SavedState::of(&self.0, G::STATE_VERSION)
    }
}
