//! The plugin's end of the tables of a game.

use super::guard::{answer, guard};
use super::remote::Remote;
use super::{message, to_saved};
use crate::component::Value;
use crate::game::{Erased, Game, GameInstance};
use abi_stable::std_types::{RSlice, RVec};
use dotbsp_abi::level2::game::{GameCallables, GameHooks, GameState};
use dotbsp_abi::level2::{Answer, Saved};
use dotbsp_abi::{Frame, Object, Outcome};

/// Holds a game's state. A component takes the game out while it uses it.
pub(super) type Slot = Option<Box<dyn GameInstance>>;

pub(super) static HOOKS: GameHooks = GameHooks { call_hook };
pub(super) static CALLABLES: GameCallables = GameCallables { call };

const LOST: &str = "the game's state was lost in an earlier panic";

pub(super) const fn state_table<G: Game>() -> GameState {
    GameState {
        create: create::<G>,
        duplicate,
        save,
        restore: restore::<G>,
    }
}

fn to_object(game: Box<dyn GameInstance>) -> Object {
    Object::new(Some(game) as Slot)
}

fn game_of(state: &Object) -> &dyn GameInstance {
    state.get::<Slot>().and_then(Option::as_deref).expect(LOST)
}

fn game_of_mut(state: &mut Object) -> &mut dyn GameInstance {
    let slot = state.get_mut::<Slot>();
    slot.and_then(Option::as_deref_mut).expect(LOST)
}

extern "C" fn create<G: Game>() -> Outcome<Object> {
    guard(|| to_object(Box::new(Erased(G::default()))))
}

extern "C" fn call_hook(state: &mut Object, frame: Frame<'_>) -> Answer<RVec<u8>> {
    answer(|| {
        let hook = message::decode(&frame.message).ok()?;
        match game_of_mut(state).run(&mut Remote::new(frame, false), &hook) {
            Value::None => Some(RVec::new()),
            reply => Some(message::encode(&reply).into()),
        }
    })
}

extern "C" fn call(state: &mut Object, frame: Frame<'_>) -> Answer<()> {
    answer(|| {
        let call = message::decode(&frame.message).ok()?;
        game_of_mut(state).call(&mut Remote::new(frame, false), call);
        Some(())
    })
}

extern "C" fn duplicate(state: &Object) -> Outcome<Object> {
    guard(|| to_object(game_of(state).duplicate()))
}

extern "C" fn save(state: &Object) -> Outcome<Saved> {
    guard(|| to_saved(game_of(state).save()))
}

extern "C" fn restore<G: Game>(version: u32, bytes: RSlice<'_, u8>) -> Answer<Object> {
    answer(|| Some(to_object(Box::new(Erased::<G>::restore(version, &bytes)?))))
}
