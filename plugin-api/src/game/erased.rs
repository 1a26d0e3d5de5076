//! Games with their types erased, for the runtime. Not part of the API.

#![expect(missing_docs, reason = "each item mirrors one of `Game`'s")]

use super::{Bot, Game};
use crate::SavedState;
use crate::component::{Buttons, Call, DamageReport, EntityId, Impact, Site, Value, World};
use serde::{Deserialize, Serialize};
use std::any::Any;

/// The four functions through which a running map calls its game, in the order of [`Call`].
pub const CALLABLES: [&str; 4] = ["damage", "move_body", "effect", "event"];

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
    Chose(EntityId, String, usize),
    AskedToRespawn(EntityId),
    MayPickUp(EntityId, EntityId),
    BeforeDamage(Box<DamageReport>),
    Struck(EntityId, Impact),
    Bot(Box<Bot>),
}

pub trait GameFactory: Sync {
    /// The name of its plugin.
    fn name(&self) -> &str;
    fn gives_callables(&self) -> bool;
    fn create(&'static self) -> Box<dyn GameInstance>;
    fn restore(&'static self, saved: &SavedState) -> Option<Box<dyn GameInstance>>;
}

pub trait GameInstance: Any + Send + Sync {
    /// Returns the hook's answer. [`Value::None`] is that of a hook which has none, or is not known.
    fn run(&mut self, world: &mut dyn World, hook: &HookCall) -> Value;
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
    fn run(&mut self, world: &mut dyn World, hook: &HookCall) -> Value {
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
            HookCall::Chose(player, menu, choice) => game.chose(world, *player, menu, *choice),
            HookCall::Struck(thing, impact) => game.struck(world, *thing, impact),
            HookCall::Bot(bot) => {
                if let Some(intent) = game.bot(world, bot) {
                    world.answer_with_intent(intent);
                }
            }
            HookCall::AskedToRespawn(player) => {
                return game.asked_to_respawn(world, *player).into();
            }
            HookCall::MayPickUp(player, item) => {
                return game.may_pick_up(world, *player, *item).into();
            }
            HookCall::BeforeDamage(report) => {
                let amount = game.before_damage(world, report);
                return amount.map_or(Value::Bool(false), Value::Float);
            }
        }
        Value::None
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
