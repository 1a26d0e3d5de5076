//! What the runtime says that it does. Coverage believes this, never a table.

use crate::map::Thing;
use dotbsp_manifest::Manifest;
use dotbsp_plugin::component::{Declaration, Sending};
use dotbsp_plugin::map::Findings;
use std::sync::Arc;

/// The four ways out to a game.
const CALLABLES: [&str; 4] = ["damage", "move_body", "effect", "event"];

/// What each of a game's plugins makes of a map. The error names the plugin that failed.
type Inspect = dyn Fn(&Manifest) -> Result<Vec<(String, Findings)>, String> + Send + Sync;

#[derive(Clone, Default)]
pub struct Runtime {
    pub components: Vec<Declaration>,
    /// What every entity has.
    pub common: Declaration,
    /// The game provides the four callables.
    pub has_callables: bool,
    pub inspect: Option<Arc<Inspect>>,
}

impl Runtime {
    pub(super) fn component(&self, name: &str) -> Option<&Declaration> {
        self.components
            .iter()
            .find(|declared| declared.name == name)
    }

    pub(super) fn declarations(&self, thing: &Thing) -> impl Iterator<Item = &Declaration> {
        self.declarations_of(thing.row.and_then(|row| row.component.as_deref()))
    }

    /// The error holds the reason, if the input is known and is not acted on.
    pub(super) fn acts_on(
        &self,
        component: &str,
        input: &str,
        sending: &Sending,
    ) -> Result<(), Option<&'static str>> {
        let declared = self
            .declarations_of(Some(component))
            .find_map(|declared| Some(declared.inputs[declared.input(input)?]));
        declared
            .ok_or(None)?
            .refusal(sending)
            .map_or(Ok(()), |why| Err(Some(why)))
    }

    pub(super) fn absent_callables(&self) -> impl Iterator<Item = &'static str> {
        CALLABLES.into_iter().filter(|_| !self.has_callables)
    }

    /// The component's own declaration comes first, as it does on delivery.
    fn declarations_of(
        &self,
        component: Option<&str>,
    ) -> impl Iterator<Item = &Declaration> + use<'_> {
        component
            .and_then(|name| self.component(name))
            .into_iter()
            .chain([&self.common])
    }
}
