//! The four callables: the only way out to a game.

use dotbsp_plugin::component::{Call, Damage, Effect, EntityId, Event, Motion};

type Callable<T> = Option<Box<dyn FnMut(T) + Send>>;

/// A game assigns the ones that it has.
#[derive(Default)]
pub struct Callables {
    pub damage: Callable<Damage>,
    pub move_body: Callable<(EntityId, Motion)>,
    pub effect: Callable<Effect>,
    pub event: Callable<Event>,
}

impl Callables {
    /// The error is the name of a callable that the game left out.
    pub(crate) fn call(&mut self, call: Call) -> Result<(), &'static str> {
        fn pass<T>(
            callable: &mut Callable<T>,
            name: &'static str,
            argument: T,
        ) -> Result<(), &'static str> {
            callable
                .as_mut()
                .map(|callable| callable(argument))
                .ok_or(name)
        }
        match call {
            Call::Damage(damage) => pass(&mut self.damage, "damage", damage),
            Call::MoveBody(body, motion) => pass(&mut self.move_body, "move_body", (body, motion)),
            Call::Effect(effect) => pass(&mut self.effect, "effect", effect),
            Call::Event(event) => pass(&mut self.event, "event", event),
        }
    }
}
