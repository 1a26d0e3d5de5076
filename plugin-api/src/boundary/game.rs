//! The plugin's end of `game/1`.

use super::remote::Remote;
use super::{decode, guard, read};
use crate::game::{Erased, Game, GameInstance};
use abi_stable::std_types::{RSlice, RVec};
use dotbsp_abi::{Frame, Object, Outcome};

/// A component takes the game out while it uses it.
pub(super) type Slot = Option<Box<dyn GameInstance>>;

const LOST: &str = "the game's state was lost in an earlier panic";

pub(super) const fn table<G: Game>() -> dotbsp_abi::game::Game {
    dotbsp_abi::game::Game {
        gives_callables: G::GIVES_CALLABLES,
        create: create::<G>,
        run,
        duplicate,
        save,
        restore: restore::<G>,
    }
}

fn object(game: Box<dyn GameInstance>) -> Object {
    Object::new(Some(game) as Slot)
}

fn held(state: &Object) -> &dyn GameInstance {
    state.get::<Slot>().and_then(Option::as_deref).expect(LOST)
}

extern "C" fn create<G: Game>() -> Outcome<Object> {
    guard(|| object(Box::new(Erased(G::default()))))
}

extern "C" fn run(state: &mut Object, frame: Frame<'_>) -> Outcome<()> {
    guard(|| {
        let hook = read(&frame.message);
        let game = state
            .get_mut::<Slot>()
            .and_then(Option::as_mut)
            .expect(LOST);
        game.run(&mut Remote::new(frame, false), hook);
    })
}

extern "C" fn duplicate(state: &Object) -> Outcome<Object> {
    guard(|| object(held(state).duplicate()))
}

extern "C" fn save(state: &Object) -> Outcome<RVec<u8>> {
    guard(|| {
        held(state)
            .save()
            .expect("the state cannot be saved")
            .into()
    })
}

extern "C" fn restore<G: Game>(saved: RSlice<'_, u8>) -> Outcome<Object> {
    guard(|| {
        object(Box::new(Erased::<G>(
            decode(&saved).expect("the saved state cannot be read"),
        )))
    })
}
