//! The plugin's end of the tables of components.

use super::guard::{answer, guard};
use super::remote::Remote;
use super::{SendingMessage, message, to_saved};
use crate::SavedState;
use crate::component::{
    Context, Declaration, EntityId, Factory, Instance, Registration, Roles, Sending,
};
use abi_stable::std_types::{RSlice, RString, RVec};
use dotbsp_abi::components::{self, Parties};
use dotbsp_abi::level2::components::{ComponentHooks, ComponentKinds, ComponentState};
use dotbsp_abi::level2::{Answer, Saved};
use dotbsp_abi::{Frame, Object, Outcome};
use std::sync::LazyLock;

pub(super) static KINDS: ComponentKinds = ComponentKinds {
    declare,
    prepare,
    spawn,
    refusal,
};
pub(super) static HOOKS: ComponentHooks = ComponentHooks { input, call };
pub(super) static STATE: ComponentState = ComponentState {
    facts,
    save,
    restore,
};

/// One of this library's components.
struct Kind {
    registration: &'static Registration,
    declaration: Declaration,
}

/// What the host holds for an entity.
struct State {
    kind: &'static Kind,
    instance: Box<dyn Instance>,
}

/// Sorted by name, because the order of registration is the linker's.
static REGISTERED: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let mut kinds = Vec::from_iter(Registration::all().map(|registration| Kind {
        registration,
        declaration: registration.declaration(),
    }));
    kinds.sort_by_key(|kind| kind.declaration.name);
    kinds
});

const FOREIGN: &str = "the host handed over another library's state";

impl Kind {
    fn declared(&self) -> components::Declaration {
        let texts = |texts: &[&str]| texts.iter().copied().map(RString::from).collect();
        let inputs = self.declaration.inputs.iter();
        components::Declaration {
            name: self.declaration.name.into(),
            wraps: self.registration.wraps.map(RString::from).into(),
            keys: texts(self.declaration.keys),
            inputs: RVec::from_iter(inputs.map(|input| components::Input {
                name: input.name.into(),
                ignored: input.ignored.map(RString::from).into(),
                is_conditional: input.is_conditional(),
            })),
            outputs: texts(self.declaration.outputs),
        }
    }

    /// Runs `work` for an entity that has no state yet.
    fn before_spawn<T>(&self, me: u64, frame: Frame, work: impl FnOnce(&mut Context) -> T) -> T {
        let mut world = Remote::new(frame, false);
        let roles = Roles::default();
        work(&mut Context::new(
            &mut world,
            &self.declaration,
            EntityId(me),
            roles,
            0,
        ))
    }
}

/// Runs `work` on an entity's state.
#[inline]
fn with_state<T>(
    state: &mut Object,
    parties: &Parties,
    frame: Frame,
    work: impl FnOnce(&mut dyn Instance, &mut Context) -> T,
) -> T {
    let State { kind, instance } = state.get_mut().expect(FOREIGN);
    let roles = Roles {
        activator: parties.activator.into_option().map(EntityId),
        caller: parties.caller.into_option().map(EntityId),
    };
    let mut world = Remote::new(frame, kind.registration.wraps.is_some());
    let me = EntityId(parties.me);
    let mut cx = Context::new(&mut world, &kind.declaration, me, roles, parties.link);
    work(&mut **instance, &mut cx)
}

fn instance_of(state: &Object) -> &dyn Instance {
    &*state.get::<State>().expect(FOREIGN).instance
}

extern "C" fn declare() -> Outcome<RVec<components::Declaration>> {
    guard(|| REGISTERED.iter().map(Kind::declared).collect())
}

extern "C" fn prepare(component: u32, entity: u64, frame: Frame<'_>) -> Outcome<()> {
    guard(|| {
        let kind = &REGISTERED[component as usize];
        kind.before_spawn(entity, frame, |cx| kind.registration.prepare(cx));
    })
}

extern "C" fn spawn(component: u32, entity: u64, frame: Frame<'_>) -> Outcome<Object> {
    guard(|| {
        let kind = &REGISTERED[component as usize];
        let instance = kind.before_spawn(entity, frame, |cx| kind.registration.spawn(cx));
        Object::new(State { kind, instance })
    })
}

extern "C" fn refusal(component: u32, input: u32, message: RSlice<'_, u8>) -> Answer<RString> {
    answer(|| {
        let (param, allowed_cvars, has_operation): SendingMessage =
            message::decode(&message).ok()?;
        let sending = Sending {
            param: &param,
            allowed_cvars: &allowed_cvars,
            has_operation,
        };
        let input = &REGISTERED[component as usize].declaration.inputs[input as usize];
        input.refusal(&sending).map(RString::from)
    })
}

extern "C" fn input(
    state: &mut Object,
    parties: &Parties,
    input: u32,
    frame: Frame<'_>,
) -> Answer<bool> {
    answer(|| {
        let value = message::decode(&frame.message).ok()?;
        Some(with_state(state, parties, frame, |instance, cx| {
            instance.input(cx, input as usize, &value).is_some()
        }))
    })
}

extern "C" fn call(state: &mut Object, parties: &Parties, frame: Frame<'_>) -> Answer<RVec<u8>> {
    answer(|| {
        let hook = message::decode(frame.message.as_slice()).ok()?;
        let verdict = with_state(state, parties, frame, |instance, cx| instance.run(cx, hook));
        Some(verdict.map_or(RVec::new(), |verdict| message::encode(&verdict).into()))
    })
}

extern "C" fn facts(state: &Object) -> Outcome<RVec<u8>> {
    guard(|| message::encode(&instance_of(state).facts()).into())
}

extern "C" fn save(state: &Object) -> Outcome<Saved> {
    guard(|| to_saved(instance_of(state).save()))
}

extern "C" fn restore(component: u32, version: u32, bytes: RSlice<'_, u8>) -> Answer<Object> {
    answer(|| {
        let kind = &REGISTERED[component as usize];
        let instance = kind.registration.restore(&SavedState {
            version,
            bytes: bytes.to_vec(),
            wrapped: None,
        })?;
        Some(Object::new(State { kind, instance }))
    })
}
