//! The host's end of level 2's tables.

use crate::Cause;
use crate::library::PluginRoot;
use crate::tables::{
    Answer, ComponentTables, Delivery, GameTables, InspectTable, Loan, RunWrapped, outcome,
};
use abi_stable::std_types::RVec;
use dotbsp_abi::components::{Declaration, Parties};
use dotbsp_abi::level2::components::{ComponentHooks, ComponentKinds, ComponentState};
use dotbsp_abi::level2::game::{GameCallables, GameHooks, GameState};
use dotbsp_abi::level2::infer::Inference;
use dotbsp_abi::level2::inspect::Inspection;
use dotbsp_abi::level2::{self, Saved};
use dotbsp_abi::{Frame, Host, Object};
use dotbsp_plugin::boundary::message::{self, Buffer, NotUnderstood};
use dotbsp_plugin::boundary::{SendingMessage, ServiceTable, query_host, serve, write_reply};
use dotbsp_plugin::component::{Call, EntityId, Facts, Hook, Value, World};
use dotbsp_plugin::game::HookCall;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::map::{Findings, Map};
use dotbsp_plugin::regions::Regions;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) struct Components {
    kinds: &'static ComponentKinds,
    hooks: &'static ComponentHooks,
    state: &'static ComponentState,
}

pub(crate) struct Game {
    state: &'static GameState,
    hooks: Option<&'static GameHooks>,
    callables: Option<&'static GameCallables>,
}

impl Components {
    pub fn of(root: PluginRoot) -> Result<Option<Self>, Cause> {
        let Some(kinds) = root.table()? else {
            return Ok(None);
        };
        Ok(Some(Self {
            kinds,
            hooks: root.required_table()?,
            state: root.required_table()?,
        }))
    }
}

impl Game {
    pub fn of(root: PluginRoot) -> Result<Option<Self>, Cause> {
        let Some(state) = root.table()? else {
            return Ok(None);
        };
        Ok(Some(Self {
            state,
            hooks: root.table()?,
            callables: root.table()?,
        }))
    }
}

impl ComponentTables for Components {
    fn declare(&self) -> Result<RVec<Declaration>, Cause> {
        outcome((self.kinds.declare)())
    }

    fn refusal(&self, component: u32, input: u32, link: &SendingMessage) -> Answer<String> {
        let link = message::encode(link);
        let why = answer((self.kinds.refusal)(
            component,
            input,
            link.as_slice().into(),
        ))?;
        Ok(why.map(String::from))
    }

    fn prepare(&self, component: u32, entity: EntityId, loan: Loan) -> Result<(), Cause> {
        outcome(with_frame(loan, &(), |frame| {
            (self.kinds.prepare)(component, entity.0, frame)
        }))
    }

    fn spawn(&self, component: u32, entity: EntityId, loan: Loan) -> Result<Object, Cause> {
        outcome(with_frame(loan, &(), |frame| {
            (self.kinds.spawn)(component, entity.0, frame)
        }))
    }

    fn input(
        &self,
        state: &mut Object,
        parties: &Parties,
        input: Delivery,
        loan: Loan,
    ) -> Answer<bool> {
        answer(with_frame(loan, input.value, |frame| {
            (self.hooks.input)(state, parties, input.index as u32, frame)
        }))
    }

    fn hook(
        &self,
        state: &mut Object,
        parties: &Parties,
        hook: &Hook,
        loan: Loan,
    ) -> Answer<Option<bool>> {
        let reply = answer(with_frame(loan, hook, |frame| {
            (self.hooks.call)(state, parties, frame)
        }))?;
        Ok(reply.map(|verdict| message::decode(&verdict).ok()))
    }

    fn facts(&self, state: &Object) -> Answer<Facts> {
        Ok(message::decode(&outcome((self.state.facts)(state))?).ok())
    }

    fn save(&self, state: &Object) -> Result<Saved, Cause> {
        outcome((self.state.save)(state))
    }

    fn restore(&self, component: u32, version: u32, bytes: &[u8]) -> Answer<Object> {
        answer((self.state.restore)(component, version, bytes.into()))
    }
}

impl GameTables for Game {
    fn gives_callables(&self) -> bool {
        self.callables.is_some()
    }

    fn create(&self) -> Result<Object, Cause> {
        outcome((self.state.create)())
    }

    /// The plugin gets a fresh state, and a host that handles no service. One that panics at that has code of its own.
    fn leaves_at_default(&self, call: &Call) -> bool {
        let (Some(callables), Ok(mut state)) = (self.callables, self.create()) else {
            return false;
        };
        let mut is_default = false;
        let mut services = |table: u16, _: &[u8], _: &mut RVec<u8>| {
            is_default |= table == ServiceTable::Defaults as u16;
            false
        };
        let message = message::encode(call);
        let frame = Frame {
            host: Host::new(&mut services).with_tables(query_host),
            game: None.into(),
            message: message.as_slice().into(),
        };
        _ = (callables.call)(&mut state, frame);
        is_default
    }

    fn hook(&self, state: &mut Object, hook: &HookCall, world: &mut dyn World) -> Answer<Value> {
        let Some(hooks) = self.hooks else {
            return Ok(None);
        };
        let loan = Loan::of_world(world);
        let reply = answer(with_frame(loan, hook, |frame| {
            (hooks.call_hook)(state, frame)
        }))?;
        Ok(reply.map(|bytes| message::decode(&bytes).unwrap_or_default()))
    }

    fn call(&self, state: &mut Object, call: &Call, world: &mut dyn World) -> Answer<()> {
        let Some(callables) = self.callables else {
            return Ok(None);
        };
        let loan = Loan::of_world(world);
        answer(with_frame(loan, call, |frame| {
            (callables.call)(state, frame)
        }))
    }

    fn duplicate(&self, state: &Object) -> Result<Object, Cause> {
        outcome((self.state.duplicate)(state))
    }

    fn save(&self, state: &Object) -> Result<Saved, Cause> {
        outcome((self.state.save)(state))
    }

    fn restore(&self, version: u32, bytes: &[u8]) -> Answer<Object> {
        answer((self.state.restore)(version, bytes.into()))
    }
}

impl InspectTable for Inspection {
    fn inspect(&self, map: &Map) -> Answer<Findings> {
        about_a_map((self.inspect)(message::encode(map).as_slice().into()))
    }
}

pub(crate) fn infer(table: &Inference, map: &Map, regions: &Regions) -> Answer<Inferences> {
    let (map, regions) = (message::encode(map), message::encode(regions));
    about_a_map((table.infer)(
        map.as_slice().into(),
        regions.as_slice().into(),
    ))
}

fn about_a_map<T: DeserializeOwned>(given: level2::Answer<RVec<u8>>) -> Answer<T> {
    let Some(bytes) = answer(given)? else {
        return Ok(None);
    };
    let decoded = message::decode(&bytes).map(Some);
    decoded.map_err(|_| Cause::WrongLayout("answer about a map".into()))
}

fn answer<T>(answer: level2::Answer<T>) -> Answer<T> {
    outcome(answer).map(Into::into)
}

/// Makes one call into a plugin, and serves it for as long as that lasts.
#[inline]
fn with_frame<T>(loan: Loan, message: &impl Serialize, call: impl FnOnce(Frame) -> T) -> T {
    let Loan {
        world,
        game,
        mut run_wrapped,
    } = loan;
    let mut services = |table: u16, message: &[u8], reply: &mut RVec<u8>| {
        let served = catch_unwind(AssertUnwindSafe(|| {
            if table == ServiceTable::Wrapped as u16 {
                serve_wrapped(world, &mut run_wrapped, message, reply)
            } else {
                serve(world, table, message, reply)
            }
        }));
        match served {
            Ok(Ok(())) => return true,
            Ok(Err(NotUnderstood)) => world.refuse(
                "a plugin's call to a service",
                "this dotbsp does not know it; update dotbsp",
            ),
            // To the plugin it looks like "not handled", so it would carry on unawares.
            Err(_) => world.fail("dotbsp failed in a service that a plugin called"),
        }
        false
    };
    let mut buffer = Buffer::new();
    message::write(&mut buffer, message);
    call(Frame {
        host: Host::new(&mut services).with_tables(query_host),
        game: game.into(),
        message: buffer.as_slice().into(),
    })
}

/// The one service of `wrapped/1`.
fn serve_wrapped(
    world: &mut dyn World,
    run_wrapped: &mut Option<RunWrapped>,
    message: &[u8],
    reply: &mut RVec<u8>,
) -> Result<(), NotUnderstood> {
    let (Some(run_wrapped), (0, arguments)) = (run_wrapped, message::split_tagged(message)?) else {
        return Err(NotUnderstood);
    };
    let (roles, hook) = message::decode(arguments)?;
    write_reply(&run_wrapped(world, roles, hook), reply);
    Ok(())
}
