//! The four callables: the only way out to a game.

use crate::World;
use dotbsp_plugin::component::{Call, Damage, Effect, EntityId, Event, Motion, World as _};
use dotbsp_plugin::game::HookCall;

/// It may call back into the world. What that sets off is delivered after it returns.
pub type Callable<T> = Option<Box<dyn FnMut(&mut World, T) + Send>>;

/// A game assigns the ones that it has. Where a plugin gives the callables, these get what it passes on.
#[derive(Default)]
pub struct Callables {
    pub damage: Callable<Damage>,
    pub move_body: Callable<(EntityId, Motion)>,
    pub effect: Callable<Effect>,
    pub event: Callable<Event>,
}

impl World {
    /// To the plugin that gives the callables, or else straight to the program.
    pub(crate) fn call_game(&mut self, call: Call) {
        if let Call::Event(event) = &call {
            let (count, last) = self.state.events.entry(event.kind.clone()).or_default();
            let values = event
                .data
                .iter()
                .map(|(name, value)| format!("{name}={value}"));
            (*count, *last) = (*count + 1, Vec::from_iter(values).join(" "));
        }
        match self.components.called {
            Some(slot) => self.run_game(slot, HookCall::Call(call)),
            None => self.call_program(call),
        }
    }

    pub(crate) fn call_program(&mut self, call: Call) {
        self.note_call(&call);
        match call {
            Call::Damage(damage) => self.pass("damage", |all| &mut all.damage, damage),
            Call::MoveBody(body, motion) => {
                self.pass("move_body", |all| &mut all.move_body, (body, motion))
            }
            Call::Effect(effect) => self.pass("effect", |all| &mut all.effect, effect),
            Call::Event(event) => self.pass("event", |all| &mut all.event, event),
        }
    }

    fn pass<T>(&mut self, name: &str, slot: fn(&mut Callables) -> &mut Callable<T>, argument: T) {
        let Some(mut callable) = slot(&mut self.callables).take() else {
            return self.refuse(&format!("callable {name}"), "the game does not provide it");
        };
        callable(self, argument);
        *slot(&mut self.callables) = Some(callable);
    }
}
