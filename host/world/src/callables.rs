//! The four callables: the only way out to a game.

use crate::{Damage, Effect, EntityId, Event, Motion, World};
use dotbsp_sim::{Sim, games};

/// It may call back into the world. What that sets off is delivered after it returns.
type Callable<T> = Option<Box<dyn FnMut(&mut World, T) + Send>>;

/// A game assigns the ones that it has. Where a plugin gives the callables, these get what it passes on.
#[derive(Default)]
pub struct Callables {
    /// A player is hurt or healed.
    pub damage: Callable<Damage>,
    /// Something is pushed or teleported, or changes how it moves.
    pub move_body: Callable<(EntityId, Motion)>,
    /// Something is to be drawn or played.
    pub effect: Callable<Effect>,
    /// Text, a score, a pickup, a death or a command.
    pub event: Callable<Event>,
}

impl Callables {
    pub(crate) fn for_sim(self) -> games::Callables {
        games::Callables {
            damage: for_sim(self.damage),
            move_body: for_sim(self.move_body),
            effect: for_sim(self.effect),
            event: for_sim(self.event),
        }
    }
}

fn for_sim<T: 'static>(callable: Callable<T>) -> games::Callable<T> {
    let mut callable = callable?;
    Some(Box::new(move |sim: &mut Sim, argument| {
        callable(World::around(sim), argument)
    }))
}
