//! What the runtime says that it does. Coverage believes this, never a table.

use crate::map::Thing;
use dotbsp_plugin::component::{Declaration, Sending};
use std::collections::BTreeSet;

/// The four ways out to a game.
const CALLABLES: [&str; 4] = ["damage", "move_body", "effect", "event"];

#[derive(Debug, Clone, Default)]
pub struct Runtime {
    pub components: Vec<Declaration>,
    /// What every entity has.
    pub common: Declaration,
    /// The callables that the game provides.
    pub callables: BTreeSet<String>,
}

impl Runtime {
    /// For a game that provides all four callables.
    #[must_use]
    pub fn with_all_callables(self) -> Self {
        Self {
            callables: CALLABLES.map(str::to_owned).into(),
            ..self
        }
    }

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
        CALLABLES
            .into_iter()
            .filter(|name| !self.callables.contains(*name))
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
