//! `components/1`: the code that runs entity classes. A component is named by its place in the declarations.

use crate::{Frame, Object, Outcome};
use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RSlice, RString, RVec};

/// The table.
#[repr(C)]
#[derive(StableAbi)]
pub struct Components {
    /// Called once, after loading.
    pub declare: extern "C" fn() -> Outcome<RVec<Declaration>>,
    /// A round begins, and no entity has spawned. The message is the entity.
    pub prepare: extern "C" fn(component: u32, frame: Frame<'_>) -> Outcome<()>,
    /// Makes an entity's state. The message is the entity.
    pub spawn: extern "C" fn(component: u32, frame: Frame<'_>) -> Outcome<Object>,
    /// The message is a hook. An input answers whether its value converted, and a filter whether it passes.
    pub run: extern "C" fn(
        state: &mut Object,
        parties: &Parties,
        frame: Frame<'_>,
    ) -> Outcome<ROption<bool>>,
    /// What traces see of the state: a message of names and values.
    pub facts: extern "C" fn(state: &Object) -> Outcome<RVec<u8>>,
    /// The whole state, in a form that is the plugin's own business.
    pub save: extern "C" fn(state: &Object) -> Outcome<RVec<u8>>,
    /// The inverse of `save`.
    pub restore: extern "C" fn(component: u32, saved: RSlice<'_, u8>) -> Outcome<Object>,
    /// Why the link that the message describes would come to nothing at a conditional input.
    pub refusal: extern "C" fn(
        component: u32,
        input: u32,
        message: RSlice<'_, u8>,
    ) -> Outcome<ROption<RString>>,
}

impl crate::Table for Components {
    const ID: &str = "components/1";
}

/// What a component says that it does.
#[repr(C)]
#[derive(StableAbi, Debug, Clone)]
pub struct Declaration {
    /// As a class table names it.
    pub name: RString,
    /// The component to which it hands what it does not take itself.
    pub wraps: ROption<RString>,
    /// The keys that it reads.
    pub keys: RVec<RString>,
    /// The inputs that it knows.
    pub inputs: RVec<Input>,
    /// The outputs that it raises.
    pub outputs: RVec<RString>,
}

/// One input of a [`Declaration`].
#[repr(C)]
#[derive(StableAbi, Debug, Clone)]
pub struct Input {
    /// As a link names it.
    pub name: RString,
    /// Why it is deliberately not acted on, if it is not.
    pub ignored: ROption<RString>,
    /// It acts on some links only; `refusal` says which.
    pub is_conditional: bool,
}

/// Whom a hook concerns. Encoding these would be most of the cost of a call.
#[repr(C)]
#[derive(StableAbi, Debug, Clone)]
pub struct Parties {
    /// The component's entity.
    pub me: u64,
    /// Whoever began the chain.
    pub activator: ROption<u64>,
    /// The entity that fired the output.
    pub caller: ROption<u64>,
    /// The link that is being delivered.
    pub link: u32,
}
