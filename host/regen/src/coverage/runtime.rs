//! What the runtime says that it does. Coverage believes this, never a table.

use crate::map::Thing;
use std::collections::{BTreeMap, BTreeSet};

/// The four ways out to a game.
const CALLABLES: [&str; 4] = ["damage", "move_body", "effect", "event"];

#[derive(Debug, Clone, Default)]
pub struct Runtime {
    /// By the name that a class row gives.
    pub components: BTreeMap<String, Declaration>,
    /// What every entity has.
    pub common: Declaration,
    /// The callables that the game provides.
    pub callables: BTreeSet<String>,
}

/// One component's keys, inputs and outputs. Letter case does not matter.
#[derive(Debug, Clone, Default)]
pub struct Declaration {
    pub keys: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

impl Runtime {
    pub(super) fn declarations(&self, thing: &Thing) -> impl Iterator<Item = &Declaration> {
        self.declarations_of(thing.row.and_then(|row| row.component.as_deref()))
    }

    pub(super) fn declarations_of(
        &self,
        component: Option<&str>,
    ) -> impl Iterator<Item = &Declaration> + use<'_> {
        let own = component.and_then(|name| self.components.get(name));
        own.into_iter().chain([&self.common])
    }

    pub(super) fn absent_callables(&self) -> impl Iterator<Item = &'static str> {
        CALLABLES
            .into_iter()
            .filter(|name| !self.callables.contains(*name))
    }
}

impl Declaration {
    pub(super) fn reads(&self, key: &str) -> bool {
        has(&self.keys, key)
    }

    pub(super) fn acts_on(&self, input: &str) -> bool {
        has(&self.inputs, input)
    }

    pub(super) fn raises(&self, output: &str) -> bool {
        has(&self.outputs, output)
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
