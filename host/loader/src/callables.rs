//! Finds out which of the four callables a game implements, by calling each once with no world.

use crate::tables::GameTables;
use dotbsp_plugin::component::{Call, Damage, Effect, EntityId, Event, Motion};
use dotbsp_plugin::game::CALLABLES;

pub(crate) fn implemented(game: &dyn GameTables) -> Vec<String> {
    if !game.gives_callables() {
        return Vec::new();
    }
    let nobody = EntityId(0);
    let calls = [
        Call::Damage(Damage {
            victim: nobody,
            amount: 0.0,
            kind: Damage::GENERIC,
            attacker: None,
        }),
        Call::MoveBody(nobody, Motion::Freeze(false)),
        Call::Effect(Effect {
            kind: String::new(),
            entity: nobody,
            on: false,
            data: Vec::new(),
        }),
        Call::Event(Event::new("", None)),
    ];
    let pairs = CALLABLES.into_iter().zip(calls);
    let own = pairs.filter(|(_, call)| !game.leaves_at_default(call));
    own.map(|(name, _)| name.to_owned()).collect()
}
