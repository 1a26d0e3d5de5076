//! What the components declare that they do. Coverage relies on these declarations, so that no
//! table can claim what the code does not do.

use crate::Inferrer;
use crate::map::MapEntity;
use dotbsp_formats::entities::{Link, Pair};
use dotbsp_manifest::Manifest;
use dotbsp_plugin::component::{Declaration, DeclaredInput};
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

    pub(super) fn input(&self, component: &str, input: &str) -> Option<DeclaredInput> {
        let mut declarations = self.declarations_of(Some(component));
        declarations.find_map(|declared| Some(declared.inputs[declared.input(input)?]))
    }

    /// A pair that the runtime takes for a link. Under an output's name, that may have more or fewer than five fields.
    pub(super) fn link_of<'a>(&self, entity: &MapEntity, pair: &'a Pair) -> Option<Link<'a>> {
        let is_a_list = dotbsp_keys::link_fields(&pair.value).nth(1).is_some();
        let is_output = || {
            dotbsp_keys::name_matches("On*", pair.name())
                || self.declarations(entity).any(|it| it.raises(pair.name()))
        };
        pair.link()
            .or_else(|| (is_a_list && is_output()).then(|| pair.as_output()))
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
