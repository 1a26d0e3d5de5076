//! The components and games that a world can use.

use crate::logic::{self, Word};
use dotbsp_plugin::component::{Declaration, Factory};
use dotbsp_plugin::game::GameFactory;

pub struct Components {
    /// By name. A declaration lives as long as the program, like its code.
    list: Vec<Kind>,
    pub(crate) games: Vec<&'static dyn GameFactory>,
    /// The place of the game that gives the four callables.
    pub(crate) callables_giver: Option<usize>,
}

pub(crate) type Kind = &'static Registered;

pub(crate) struct Registered {
    pub declaration: Declaration,
    /// In the order of the declaration.
    pub inputs: Vec<Word>,
    pub factory: &'static dyn Factory,
}

impl Components {
    pub fn new(
        factories: impl IntoIterator<Item = &'static dyn Factory>,
        games: Vec<&'static dyn GameFactory>,
    ) -> Self {
        let kind = |factory: &'static dyn Factory| -> Kind {
            let declaration = factory.declaration();
            Box::leak(Box::new(Registered {
                inputs: declaration
                    .inputs
                    .iter()
                    .map(|input| Word::of(input.name))
                    .collect(),
                declaration,
                factory,
            }))
        };
        let mut list: Vec<Kind> = factories.into_iter().map(kind).collect();
        list.sort_by_key(|kind| kind.declaration.name);
        Self {
            list,
            callables_giver: games.iter().position(|game| game.gives_callables()),
            games,
        }
    }

    /// The same components, for a world in which no game's rules run.
    pub fn without_games(&self) -> Self {
        Self {
            list: self.list.clone(),
            games: Vec::new(),
            callables_giver: None,
        }
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.list.iter().map(|kind| &kind.declaration)
    }

    /// What every entity has, with or without a component.
    pub fn common() -> &'static Declaration {
        logic::common_declaration()
    }

    pub(crate) fn find(&self, name: &str) -> Option<Kind> {
        let at = self
            .list
            .binary_search_by_key(&name, |kind| kind.declaration.name)
            .ok()?;
        Some(self.list[at])
    }
}
