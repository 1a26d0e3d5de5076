//! The components that a world can use, and calling one.

use crate::budget::NESTING;
use crate::wire::Word;
use crate::{World, common};
use dotbsp_plugin::component::{
    Context, Declaration, EntityId, Factory, Hook, Instance, Roles, World as _,
};
use dotbsp_plugin::game::GameFactory;

pub struct Components {
    /// By name. A declaration lives as long as the program, like its code.
    list: Vec<Kind>,
    pub(crate) games: Vec<&'static dyn GameFactory>,
    /// The game that gives the four callables.
    pub(crate) called: Option<usize>,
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
            called: games.iter().position(|game| game.gives_callables()),
            games,
        }
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.list.iter().map(|kind| &kind.declaration)
    }

    /// What every entity has, with or without a component.
    pub fn common() -> &'static Declaration {
        &common::DECLARATION
    }

    pub(crate) fn find(&self, name: &str) -> Option<Kind> {
        let at = self
            .list
            .binary_search_by_key(&name, |kind| kind.declaration.name)
            .ok()?;
        Some(self.list[at])
    }
}

impl World {
    /// A filter answers whether it passes.
    pub(crate) fn run_hook(&mut self, id: EntityId, roles: Roles, hook: Hook) -> Option<bool> {
        self.with_instance(id, roles, 0, |instance, cx| instance.run(cx, hook))?
    }

    /// Calls an entity's component. `None` if it has none, or if that is already running:
    /// a filter that asks itself gets no answer.
    pub(crate) fn with_instance<T>(
        &mut self,
        id: EntityId,
        roles: Roles,
        link: u32,
        call: impl FnOnce(&mut dyn Instance, &mut Context) -> T,
    ) -> Option<T> {
        let entity = self.state.entities.get_mut(id)?;
        let (kind, mut instance) = (entity.kind?, entity.instance.take()?);
        let result = self.with_context(id, kind, roles, link, |cx| call(&mut *instance, cx));
        // Entities are freed only between calls, so it is still there.
        self.state.entities.get_mut(id)?.instance = Some(instance);
        self.settle();
        result
    }

    pub(crate) fn with_context<T>(
        &mut self,
        id: EntityId,
        kind: Kind,
        roles: Roles,
        link: u32,
        call: impl FnOnce(&mut Context) -> T,
    ) -> Option<T> {
        if self.depth >= NESTING {
            let what = format!("runaway nesting at {}", self.label(id));
            self.refuse(
                &what,
                &format!("components may call each other {NESTING} deep"),
            );
            return None;
        }
        self.depth += 1;
        let result = call(&mut Context::new(self, &kind.declaration, id, roles, link));
        self.depth -= 1;
        Some(result)
    }
}
