//! Components with their types erased, for the runtime. Not part of the API.

#![expect(missing_docs, reason = "each item mirrors one of `Component`'s")]

use super::{Component, Contact, Context, Damage, Declaration, Motion, Progress, Roles, Value};
use crate::SavedState;
use crate::game::GameInstance;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::borrow::Cow;

pub type Facts = Vec<(Cow<'static, str>, Value)>;

/// A variant's place is its tag at the boundary, so a new one goes at the end.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Hook<'a> {
    Input(&'a str, Value),
    Activate,
    Think,
    KeyChanged(&'a str),
    PlayerSpawned,
    Touched(Contact),
    Moved(Progress),
    Damaged(Damage),
    Pushed(Motion),
    Removed,
    Passes(Option<i32>),
}

pub trait Factory: Sync {
    fn declaration(&self) -> Declaration;
    fn prepare(&'static self, cx: &mut Context);
    fn spawn(&'static self, cx: &mut Context) -> Box<dyn Instance>;
    fn restore(&'static self, saved: &SavedState) -> Option<Box<dyn Instance>>;
    /// Reads what a snapshot of version 1 holds for this component, which is bytes with no version.
    fn read_unversioned(&self, bytes: &[u8]) -> Option<SavedState> {
        Some(SavedState::unversioned(bytes))
    }
}

pub trait Instance: Send + Sync {
    /// `index` is the input's place in the declaration. `None` if the value does not convert.
    fn input(&mut self, cx: &mut Context, index: usize, value: &Value) -> Option<()>;
    /// An input answers whether it was taken, and a filter whether it passes.
    fn run(&mut self, cx: &mut Context, hook: Hook) -> Option<bool>;
    fn facts(&self) -> Facts;
    fn duplicate(&self) -> Box<dyn Instance>;
    fn save(&self) -> Option<SavedState>;
}

/// What only dotbsp calls on a world. It also keeps others from implementing one, so that it can grow.
pub trait Internals {
    fn run_wrapped(&mut self, _: Roles, _: Hook) -> Option<bool> {
        None
    }

    /// Where a plugin's game is kept; it holds `None` while that game runs.
    fn game_slot(&mut self, slot: usize) -> Option<&mut Option<Box<dyn GameInstance>>>;

    /// A plugin has failed, so the run cannot be trusted from here on.
    fn fail(&mut self, _why: &str) {}
}

pub struct Registration {
    pub wraps: Option<&'static str>,
    declaration: fn() -> Declaration,
    prepare: fn(&mut Context),
    spawn: fn(&mut Context) -> Box<dyn Instance>,
    restore: fn(&SavedState) -> Option<Box<dyn Instance>>,
}

inventory::collect!(Registration);

impl Registration {
    pub const fn of<C: Component>() -> Self {
        Self {
            wraps: C::WRAPS,
            declaration: || Declaration {
                name: C::NAME,
                keys: C::KEYS,
                inputs: C::INPUTS.iter().map(|input| input.declared).collect(),
                outputs: C::OUTPUTS,
            },
            prepare: C::prepare,
            spawn: |cx| Box::new(Erased(C::spawn(cx))),
            restore: |saved| Some(Box::new(Erased::<C>::restore(saved)?)),
        }
    }

    /// Every component that is registered in this program or library, in no fixed order.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<Self>.into_iter()
    }
}

impl Factory for Registration {
    fn declaration(&self) -> Declaration {
        (self.declaration)()
    }

    fn prepare(&'static self, cx: &mut Context) {
        (self.prepare)(cx);
    }

    fn spawn(&'static self, cx: &mut Context) -> Box<dyn Instance> {
        (self.spawn)(cx)
    }

    fn restore(&'static self, saved: &SavedState) -> Option<Box<dyn Instance>> {
        (self.restore)(saved)
    }
}

impl Clone for Box<dyn Instance> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl dyn GameInstance {
    pub fn downcast<T: Any>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

struct Erased<C>(C);

impl<C: Component> Erased<C> {
    fn restore(saved: &SavedState) -> Option<Self> {
        crate::saved::restore(
            saved.version,
            &saved.bytes,
            C::STATE_VERSION,
            C::upgrade_state,
        )
        .map(Self)
    }
}

impl<C: Component> Instance for Erased<C> {
    fn input(&mut self, cx: &mut Context, index: usize, value: &Value) -> Option<()> {
        C::INPUTS.get(index)?.handle(&mut self.0, cx, value)
    }

    fn run(&mut self, cx: &mut Context, hook: Hook) -> Option<bool> {
        let component = &mut self.0;
        match hook {
            Hook::Input(name, value) => {
                let input = C::INPUTS
                    .iter()
                    .find(|input| input.declared.name.eq_ignore_ascii_case(name))?;
                return Some(input.handle(component, cx, &value).is_some());
            }
            Hook::Passes(damage) => return component.passes(cx, damage),
            Hook::Activate => component.activate(cx),
            Hook::Think => component.think(cx),
            Hook::KeyChanged(key) => component.key_changed(cx, key),
            Hook::PlayerSpawned => component.player_spawned(cx),
            Hook::Touched(contact) => component.touched(cx, contact),
            Hook::Moved(progress) => component.moved(cx, progress),
            Hook::Damaged(damage) => component.damaged(cx, &damage),
            Hook::Pushed(motion) => component.pushed(cx, motion),
            Hook::Removed => component.removed(cx),
        }
        None
    }

    fn facts(&self) -> Facts {
        Vec::from_iter(
            self.0
                .facts()
                .into_iter()
                .map(|(name, value)| (name.into(), value)),
        )
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        let Some(copy) = self.save().and_then(|saved| Self::restore(&saved)) else {
            panic!("the state of {} does not survive being saved", C::NAME)
        };
        Box::new(copy)
    }

    fn save(&self) -> Option<SavedState> {
        SavedState::of(&self.0, C::STATE_VERSION)
    }
}
