//! The host's end of `components/1`. A wrapper holds the component that it wraps, so the sim sees one.

use crate::game::Running;
use crate::{Cause, Library, answer};
use abi_stable::std_types::RVec;
use dotbsp_abi::components::{Components, Parties};
use dotbsp_abi::{Frame, Host, Object, Outcome};
use dotbsp_plugin::boundary::{RUN_WRAPPED, decode, encode, serve, with_encoded};
use dotbsp_plugin::component::{Context, Declaration, Factory, Facts, Hook, Instance, Value};
use serde::Serialize;

pub(crate) struct Kind {
    library: &'static Library,
    table: &'static Components,
    /// Its place among its plugin's components.
    number: u32,
    /// Where the world keeps its plugin's game.
    slot: Option<usize>,
    /// With what it inherits, after its own inputs.
    declaration: Declaration,
    own_inputs: usize,
    inner: Option<(Declaration, &'static dyn Factory)>,
}

type Inner = Option<Box<dyn Instance>>;

struct Foreign {
    kind: &'static Kind,
    /// After a failure it is never called again.
    state: Result<Object, Cause>,
    inner: Inner,
}

impl Kind {
    pub fn new(
        library: &'static Library,
        number: usize,
        slot: Option<usize>,
        declaration: Declaration,
        inner: Option<(Declaration, &'static dyn Factory)>,
    ) -> Self {
        Self {
            library,
            table: library.components.expect("it has declared a component"),
            number: number as u32,
            slot,
            declaration,
            own_inputs: library.summary.components[number].inputs.len(),
            inner,
        }
    }

    fn call<T>(
        &self,
        cx: &mut Context,
        inner: &mut Inner,
        message: &impl Serialize,
        call: impl FnOnce(Frame) -> Outcome<T>,
    ) -> Result<T, Cause> {
        let mut game = self.slot.and_then(|slot| cx.world.game_slot(slot)?.take());
        let state = game
            .as_mut()
            .and_then(|game| game.downcast::<Running>()?.state.as_mut().ok());
        let mut services = |service, arguments: &[u8], reply: &mut RVec<u8>| match service {
            RUN_WRAPPED => decode(arguments).is_some_and(|(roles, hook)| {
                reply.extend_from_copy_slice(&encode(&self.run_inner(cx, inner, roles, hook)));
                true
            }),
            _ => serve(cx.world, service, arguments, reply).is_some(),
        };
        let outcome = with_encoded(message, |message| {
            call(Frame {
                host: Host::new(&mut services),
                game: state.into(),
                message: message.into(),
            })
        });
        if let Some(slot) = self
            .slot
            .filter(|_| game.is_some())
            .and_then(|slot| cx.world.game_slot(slot))
        {
            *slot = game;
        }
        answer(outcome).inspect_err(|cause| cx.world.fail(&self.library.blame(cause)))
    }

    fn run_inner(
        &self,
        cx: &mut Context,
        inner: &mut Inner,
        roles: dotbsp_plugin::component::Roles,
        hook: Hook,
    ) -> Option<bool> {
        let (declaration, _) = self.inner.as_ref()?;
        inner.as_mut()?.run(
            &mut Context::new(cx.world, declaration, cx.me, roles, cx.link),
            hook,
        )
    }
}

impl Factory for Kind {
    fn declaration(&self) -> Declaration {
        self.declaration.clone()
    }

    fn prepare(&'static self, cx: &mut Context) {
        self.inner.iter().for_each(|(_, inner)| inner.prepare(cx));
        _ = self.call(cx, &mut None, &cx.me.clone(), |frame| {
            (self.table.prepare)(self.number, frame)
        });
    }

    fn spawn(&'static self, cx: &mut Context) -> Box<dyn Instance> {
        let (me, mut inner) = (cx.me, self.inner.as_ref().map(|(_, inner)| inner.spawn(cx)));
        let state = self.call(cx, &mut inner, &me, |frame| {
            (self.table.spawn)(self.number, frame)
        });
        Box::new(Foreign {
            kind: self,
            state,
            inner,
        })
    }

    fn restore(&'static self, saved: &[u8]) -> Option<Box<dyn Instance>> {
        let (own, inner): (&[u8], Option<&[u8]>) = decode(saved)?;
        let inner = match &self.inner {
            Some((_, factory)) => Some(factory.restore(inner?)?),
            None => None,
        };
        let state = answer((self.table.restore)(self.number, own.into())).ok()?;
        Some(Box::new(Foreign {
            kind: self,
            state: Ok(state),
            inner,
        }))
    }
}

impl Foreign {
    fn run_own(&mut self, cx: &mut Context, hook: &Hook) -> Option<bool> {
        let kind = self.kind;
        let state = self
            .state
            .as_mut()
            .inspect_err(|cause| cx.world.fail(&kind.library.blame(cause)))
            .ok()?;
        let parties = Parties {
            me: cx.me.0,
            activator: cx.roles.activator.map(|it| it.0).into(),
            caller: cx.roles.caller.map(|it| it.0).into(),
            link: cx.link,
        };
        let verdict = kind.call(cx, &mut self.inner, hook, |frame| {
            (kind.table.run)(state, &parties, frame)
        });
        verdict
            .map_err(|cause| self.state = Err(cause))
            .ok()?
            .into_option()
    }
}

impl Instance for Foreign {
    fn input(&mut self, cx: &mut Context, index: usize, value: &Value) -> Option<()> {
        let kind = self.kind;
        let hook = Hook::Input(kind.declaration.inputs.get(index)?.name, value.clone());
        let is_taken = if index < kind.own_inputs {
            self.run_own(cx, &hook)
        } else {
            kind.run_inner(cx, &mut self.inner, cx.roles, hook)
        };
        is_taken?.then_some(())
    }

    fn run(&mut self, cx: &mut Context, hook: Hook) -> Option<bool> {
        let kind = self.kind;
        if matches!(hook, Hook::Input(name, _) if kind.declaration.input(name)? >= kind.own_inputs)
        {
            return kind.run_inner(cx, &mut self.inner, cx.roles, hook);
        }
        self.run_own(cx, &hook)
    }

    fn facts(&self) -> Facts {
        let own = self
            .state
            .as_ref()
            .ok()
            .and_then(|state| decode::<Facts>(&answer((self.kind.table.facts)(state)).ok()?));
        let mut facts = own.unwrap_or_default();
        let inner = self.inner.iter().flat_map(|inner| inner.facts());
        let inherited =
            Vec::from_iter(inner.filter(|(name, _)| facts.iter().all(|(own, _)| own != name)));
        facts.extend(inherited);
        facts
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        let (kind, state) = (self.kind, self.state.as_ref().map_err(Cause::clone));
        let saved = state.and_then(|state| answer((kind.table.save)(state)));
        let state =
            saved.and_then(|saved| answer((kind.table.restore)(kind.number, saved.as_rslice())));
        Box::new(Self {
            kind,
            state,
            inner: self.inner.clone(),
        })
    }

    fn save(&self) -> Option<Vec<u8>> {
        let own = answer((self.kind.table.save)(self.state.as_ref().ok()?)).ok()?;
        let inner = match &self.inner {
            Some(inner) => Some(inner.save()?),
            None => None,
        };
        Some(encode(&(own.as_slice(), inner)))
    }
}
