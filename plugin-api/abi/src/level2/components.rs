//! The code that runs entity classes. A plugin offers all three tables or none.
//! A component is named by its place in the declarations.

use super::{Answer, Saved};
use crate::components::{Declaration, Parties};
use crate::{Frame, Object, Outcome, Table};
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RString, RVec};

/// `component-kinds/1`: which components there are, and making one.
#[repr(C)]
#[derive(StableAbi)]
pub struct ComponentKinds {
    /// Called once, after loading.
    pub declare: extern "C" fn() -> Outcome<RVec<Declaration>>,
    /// A round begins, and no entity has spawned. The frame's message is empty.
    pub prepare: extern "C" fn(component: u32, entity: u64, frame: Frame<'_>) -> Outcome<()>,
    /// Makes an entity's state. The frame's message is empty.
    pub spawn: extern "C" fn(component: u32, entity: u64, frame: Frame<'_>) -> Outcome<Object>,
    /// Why the link that the message describes would come to nothing at a conditional input.
    /// "Not handled" means that nothing speaks against it.
    pub refusal:
        extern "C" fn(component: u32, input: u32, message: RSlice<'_, u8>) -> Answer<RString>,
}

/// `component-hooks/1`: what happens to an entity.
#[repr(C)]
#[derive(StableAbi)]
pub struct ComponentHooks {
    /// Delivers an input, by its place in the declaration. The message is its value, and the
    /// answer is whether that converted.
    pub input: extern "C" fn(
        state: &mut Object,
        parties: &Parties,
        input: u32,
        frame: Frame<'_>,
    ) -> Answer<bool>,
    /// The message is a hook. The answer is a message, or empty for a hook that has no result.
    /// The host hands a hook that is not handled to the component that this one wraps.
    pub call:
        extern "C" fn(state: &mut Object, parties: &Parties, frame: Frame<'_>) -> Answer<RVec<u8>>,
}

/// `component-state/1`: showing, saving and restoring an entity's state.
#[repr(C)]
#[derive(StableAbi)]
pub struct ComponentState {
    /// What traces see of the state: a message of names and values.
    pub facts: extern "C" fn(state: &Object) -> Outcome<RVec<u8>>,
    /// The whole state.
    pub save: extern "C" fn(state: &Object) -> Outcome<Saved>,
    /// The inverse of `save`. "Not handled" means that it cannot read this version, or these bytes.
    pub restore:
        extern "C" fn(component: u32, version: u32, bytes: RSlice<'_, u8>) -> Answer<Object>,
}

impl Table for ComponentKinds {
    const ID: &str = "component-kinds/1";
}

impl Table for ComponentHooks {
    const ID: &str = "component-hooks/1";
}

impl Table for ComponentState {
    const ID: &str = "component-state/1";
}
