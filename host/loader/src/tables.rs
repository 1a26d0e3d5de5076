//! What the host asks of a plugin, whichever tables it has. [`level2`](crate::level2) and
//! [`level1`](crate::level1) implement it, and nothing else in the host knows the difference.

use crate::Cause;
use abi_stable::std_types::RVec;
use dotbsp_abi::Object;
use dotbsp_abi::components::{Declaration, Parties};
use dotbsp_abi::level2::Saved;
use dotbsp_plugin::SavedState;
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_plugin::component::{Call, EntityId, Facts, Hook, Roles, Value, World};
use dotbsp_plugin::game::HookCall;
use dotbsp_plugin::map::{Findings, Map};

/// The result of a call that the plugin may not understand. `None` is "not handled".
pub(crate) type Answer<T> = Result<Option<T>, Cause>;

/// Calls a hook of the component that is wrapped by the one that is running.
pub(crate) type RunWrapped<'a> = &'a mut dyn FnMut(&mut dyn World, Roles, Hook) -> Option<bool>;

/// What a plugin may use during one call.
pub(crate) struct Loan<'a> {
    pub world: &'a mut dyn World,
    /// For a component: the game of its own plugin, unless that is running.
    pub game: Option<&'a mut Object>,
    pub run_wrapped: Option<RunWrapped<'a>>,
}

/// An input of a component: its place in the declaration, its name, and the value that it is sent.
#[derive(Clone, Copy)]
pub(crate) struct Delivery<'a> {
    pub index: usize,
    pub name: &'a str,
    pub value: &'a Value,
}

/// A component is named by its place in the declarations.
pub(crate) trait ComponentTables: Sync {
    fn declare(&self) -> Result<RVec<Declaration>, Cause>;
    fn refusal(&self, component: u32, input: u32, link: &SendingMessage) -> Answer<String>;
    fn prepare(&self, component: u32, entity: EntityId, loan: Loan) -> Result<(), Cause>;
    fn spawn(&self, component: u32, entity: EntityId, loan: Loan) -> Result<Object, Cause>;
    /// Answers whether the value converted.
    fn input(
        &self,
        state: &mut Object,
        parties: &Parties,
        input: Delivery,
        loan: Loan,
    ) -> Answer<bool>;
    /// A filter answers whether it passes.
    fn hook(
        &self,
        state: &mut Object,
        parties: &Parties,
        hook: &Hook,
        loan: Loan,
    ) -> Answer<Option<bool>>;
    fn facts(&self, state: &Object) -> Answer<Facts>;
    fn save(&self, state: &Object) -> Result<Saved, Cause>;
    fn restore(&self, component: u32, version: u32, bytes: &[u8]) -> Answer<Object>;
}

pub(crate) trait GameTables: Sync {
    fn gives_callables(&self) -> bool;
    fn create(&self) -> Result<Object, Cause>;
    /// Whether the callable that takes this call is known to be the SDK's default.
    fn leaves_at_default(&self, call: &Call) -> bool;
    fn hook(&self, state: &mut Object, hook: &HookCall, world: &mut dyn World) -> Answer<Value>;
    fn call(&self, state: &mut Object, call: &Call, world: &mut dyn World) -> Answer<()>;
    fn duplicate(&self, state: &Object) -> Result<Object, Cause>;
    fn save(&self, state: &Object) -> Result<Saved, Cause>;
    fn restore(&self, version: u32, bytes: &[u8]) -> Answer<Object>;
}

pub(crate) trait InspectTable: Sync {
    fn inspect(&self, map: &Map) -> Answer<Findings>;
}

impl<'a> Loan<'a> {
    /// For a game, which wraps nothing.
    pub fn of_world(world: &'a mut dyn World) -> Self {
        Self {
            world,
            game: None,
            run_wrapped: None,
        }
    }
}

/// What a call into a plugin gave.
pub(crate) fn outcome<T>(outcome: dotbsp_abi::Outcome<T>) -> Result<T, Cause> {
    outcome
        .into_result()
        .map_err(|message| Cause::Panicked(message.into()))
}

pub(crate) fn to_saved_state(saved: Saved, wrapped: Option<SavedState>) -> SavedState {
    SavedState {
        version: saved.version,
        bytes: saved.bytes.into(),
        wrapped: wrapped.map(Box::new),
    }
}
