//! The plugin's end of `components/1`.

use super::remote::Remote;
use super::{SendingMessage, encode, guard, read};
use crate::component::{
    Context, Declaration, EntityId, Factory, Instance, Registration, Roles, Sending,
};
use abi_stable::std_types::{ROption, RSlice, RString, RVec};
use dotbsp_abi::components::{self, Components, Parties};
use dotbsp_abi::{Frame, Object, Outcome};
use std::sync::LazyLock;

pub(super) static TABLE: Components = Components {
    declare,
    prepare,
    spawn,
    run,
    facts,
    save,
    restore,
    refusal,
};

type Kind = (&'static Registration, Declaration);

struct State(&'static Kind, Box<dyn Instance>);

/// By name, as the order of registration is the linker's.
static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let mut kinds = Vec::from_iter(Registration::all().map(|kind| (kind, kind.declaration())));
    kinds.sort_by_key(|(_, declaration)| declaration.name);
    kinds
});

const FOREIGN: &str = "the host handed over another library's state";

extern "C" fn declare() -> Outcome<RVec<components::Declaration>> {
    let texts = |texts: &[&str]| texts.iter().copied().map(RString::from).collect();
    let declared = |(registration, declaration): &Kind| components::Declaration {
        name: declaration.name.into(),
        wraps: registration.wraps.map(RString::from).into(),
        keys: texts(declaration.keys),
        inputs: RVec::from_iter(declaration.inputs.iter().map(|input| components::Input {
            name: input.name.into(),
            ignored: input.ignored.map(RString::from).into(),
            is_conditional: input.is_conditional(),
        })),
        outputs: texts(declaration.outputs),
    };
    guard(|| KINDS.iter().map(declared).collect())
}

fn at_start<T>(kind: &Kind, frame: Frame, work: impl FnOnce(&mut Context) -> T) -> T {
    let me = read(&frame.message);
    work(&mut Context::new(
        &mut Remote::new(frame, false),
        &kind.1,
        me,
        Roles::default(),
        0,
    ))
}

extern "C" fn prepare(component: u32, frame: Frame<'_>) -> Outcome<()> {
    guard(|| {
        let kind = &KINDS[component as usize];
        at_start(kind, frame, |cx| kind.0.prepare(cx));
    })
}

extern "C" fn spawn(component: u32, frame: Frame<'_>) -> Outcome<Object> {
    guard(|| {
        let kind = &KINDS[component as usize];
        Object::new(State(kind, at_start(kind, frame, |cx| kind.0.spawn(cx))))
    })
}

extern "C" fn run(
    state: &mut Object,
    parties: &Parties,
    frame: Frame<'_>,
) -> Outcome<ROption<bool>> {
    guard(|| {
        let State(kind, instance) = state.get_mut().expect(FOREIGN);
        let (me, link) = (EntityId(parties.me), parties.link);
        let roles = Roles {
            activator: parties.activator.into_option().map(EntityId),
            caller: parties.caller.into_option().map(EntityId),
        };
        let hook = read(frame.message.as_slice());
        let mut world = Remote::new(frame, kind.0.wraps.is_some());
        instance
            .run(
                &mut Context::new(&mut world, &kind.1, me, roles, link),
                hook,
            )
            .into()
    })
}

extern "C" fn facts(state: &Object) -> Outcome<RVec<u8>> {
    guard(|| encode(&state.get::<State>().expect(FOREIGN).1.facts()).into())
}

extern "C" fn save(state: &Object) -> Outcome<RVec<u8>> {
    guard(|| {
        state
            .get::<State>()
            .expect(FOREIGN)
            .1
            .save()
            .expect("the state cannot be saved")
            .into()
    })
}

extern "C" fn restore(component: u32, saved: RSlice<'_, u8>) -> Outcome<Object> {
    guard(|| {
        let kind = &KINDS[component as usize];
        Object::new(State(
            kind,
            kind.0
                .restore(&saved)
                .expect("the saved state cannot be read"),
        ))
    })
}

extern "C" fn refusal(
    component: u32,
    input: u32,
    message: RSlice<'_, u8>,
) -> Outcome<ROption<RString>> {
    guard(|| {
        let (param, allowed_cvars, has_operation): SendingMessage = read(&message);
        let sending = Sending {
            param: &param,
            allowed_cvars: &allowed_cvars,
            has_operation,
        };
        KINDS[component as usize].1.inputs[input as usize]
            .refusal(&sending)
            .map(RString::from)
            .into()
    })
}
