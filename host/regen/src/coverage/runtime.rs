//! What the components declare that they do. Coverage relies on these declarations, so that no
//! table can claim what the code does not do.

use crate::Inferrer;
use crate::map::MapEntity;
use dotbsp_manifest::Manifest;
use dotbsp_plugin::component::{Declaration, Sending};
use dotbsp_plugin::game::CALLABLES;
use dotbsp_plugin::map::Findings;
use std::sync::Arc;

/// What each of a game's plugins makes of a map. The error names the plugin that failed.
type Inspect = dyn Fn(&Manifest) -> Result<Vec<(String, Findings)>, String> + Send + Sync;

#[derive(Clone, Default)]
pub struct Runtime {
    pub components: Vec<Declaration>,
    /// The keys, inputs and outputs that every entity has.
    pub common: Declaration,
    /// Those of the four callables that the game implements.
    pub callables: Vec<String>,
    pub inferrers: Vec<Inferrer>,
    pub inspect: Option<Arc<Inspect>>,
}

impl Runtime {
    pub(super) fn component(&self, name: &str) -> Option<&Declaration> {
        self.components
            .iter()
            .find(|declared| declared.name == name)
    }

    pub(super) fn declarations(&self, entity: &MapEntity) -> impl Iterator<Item = &Declaration> {
        self.declarations_of(entity.row.and_then(|row| row.component.as_deref()))
    }

    /// Whether a component acts on an input. `Err(None)` means that it has no such input, and
    /// `Err(Some(reason))` that it has the input but refuses this use of it.
    pub(super) fn acts_on(
        &self,
        component: &str,
        input: &str,
        sending: &Sending,
    ) -> Result<(), Option<&'static str>> {
        let declared = self
            .declarations_of(Some(component))
            .find_map(|declared| Some(declared.inputs[declared.input(input)?]));
        let Some(declared) = declared else {
            return Err(None);
        };
        match declared.refusal(sending) {
            Some(why) => Err(Some(why)),
            None => Ok(()),
        }
    }

    pub(super) fn absent_callables(&self) -> impl Iterator<Item = &'static str> {
        let all = CALLABLES.into_iter();
        all.filter(|&name| !self.callables.iter().any(|given| given == name))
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
