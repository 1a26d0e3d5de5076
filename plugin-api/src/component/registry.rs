//! Components with their types erased, for the runtime. Not part of the API.

#![expect(missing_docs, reason = "each item mirrors one of `Component`'s")]

use super::{Component, Contact, Context, Damage, Declaration, Progress, Value};

pub struct Registration {
    pub declaration: fn() -> Declaration,
    pub prepare: fn(&mut Context),
    pub spawn: fn(&mut Context) -> Box<dyn Instance>,
    pub restore: fn(&[u8]) -> Option<Box<dyn Instance>>,
}

inventory::collect!(Registration);

impl Registration {
    pub const fn of<C: Component>() -> Self {
        Self {
            declaration: || Declaration {
                name: C::NAME,
                keys: C::KEYS,
                inputs: C::INPUTS.iter().map(|input| input.declared).collect(),
                outputs: C::OUTPUTS,
            },
            prepare: C::prepare,
            spawn: |cx| Box::new(Erased(C::spawn(cx))),
            restore: |bytes| Some(Box::new(Erased::<C>(postcard::from_bytes(bytes).ok()?))),
        }
    }

    /// Every component that is registered in this program or library, in no fixed order.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        inventory::iter::<Self>.into_iter()
    }
}

pub trait Instance: Send + Sync {
    /// `index` is the input's place in the declaration. `None` if the value does not convert.
    fn input(&mut self, cx: &mut Context, index: usize, value: &Value) -> Option<()>;
    fn activate(&mut self, cx: &mut Context);
    fn think(&mut self, cx: &mut Context);
    fn key_changed(&mut self, cx: &mut Context, key: &str);
    fn player_spawned(&mut self, cx: &mut Context);
    fn passes(&mut self, cx: &mut Context, damage: Option<i32>) -> Option<bool>;
    fn touched(&mut self, cx: &mut Context, contact: Contact);
    fn moved(&mut self, cx: &mut Context, progress: Progress);
    fn damaged(&mut self, cx: &mut Context, damage: &Damage);
    fn removed(&mut self, cx: &mut Context);
    fn facts(&self) -> Vec<(&'static str, Value)>;
    fn duplicate(&self) -> Box<dyn Instance>;
    fn save(&self) -> Option<Vec<u8>>;
}

impl Clone for Box<dyn Instance> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

struct Erased<C>(C);

impl<C: Component> Instance for Erased<C> {
    fn input(&mut self, cx: &mut Context, index: usize, value: &Value) -> Option<()> {
        C::INPUTS.get(index)?.handle(&mut self.0, cx, value)
    }

    fn activate(&mut self, cx: &mut Context) {
        self.0.activate(cx);
    }

    fn think(&mut self, cx: &mut Context) {
        self.0.think(cx);
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        self.0.key_changed(cx, key);
    }

    fn player_spawned(&mut self, cx: &mut Context) {
        self.0.player_spawned(cx);
    }

    fn passes(&mut self, cx: &mut Context, damage: Option<i32>) -> Option<bool> {
        self.0.passes(cx, damage)
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        self.0.touched(cx, contact);
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        self.0.moved(cx, progress);
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        self.0.damaged(cx, damage);
    }

    fn removed(&mut self, cx: &mut Context) {
        self.0.removed(cx);
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        self.0.facts()
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        let copy = self
            .save()
            .and_then(|bytes| postcard::from_bytes(&bytes).ok());
        Box::new(Self(copy.unwrap_or_else(|| {
            panic!("the state of {} does not survive being saved", C::NAME)
        })))
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_allocvec(&self.0).ok()
    }
}
