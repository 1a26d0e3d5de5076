//! Level 1, as it was released. Nothing that it sends or reads may ever change.
//!
//! Its messages are positional `postcard`, and a plugin of this level panics at one that it cannot
//! read. So what has no form in [`wire`] is never sent, and counts as "not handled".

pub mod wire;

mod convert;
mod services;

use crate::Cause;
use crate::tables::{Answer, ComponentTables, Delivery, GameTables, InspectTable, Loan, outcome};
use abi_stable::std_types::RVec;
use convert::Frozen;
use dotbsp_abi::components::{Components, Declaration, Parties};
use dotbsp_abi::game::Game;
use dotbsp_abi::inspect::Inspect;
use dotbsp_abi::level2::Saved;
use dotbsp_abi::{Frame, Host, Object};
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_plugin::component::{Call, EntityId, Facts, Hook, Value, World};
use dotbsp_plugin::game::HookCall;
use dotbsp_plugin::map::{Findings, Map};
use serde::{Deserialize, Serialize};

/// Level 1 has no versions of saved state, so all that it saves counts as this one.
const STATE_VERSION: u32 = 1;

/// Is shown the type of every message.
pub trait Catalogue {
    fn message<T: Deserialize<'static>>(&mut self, name: &str);
}

/// For the test that no message has changed.
pub fn catalogue(catalogue: &mut impl Catalogue) {
    catalogue.message::<wire::Hook>("component");
    catalogue.message::<wire::Facts>("facts");
    catalogue.message::<wire::Sending>("sending");
    catalogue.message::<wire::Happening>("game");
    catalogue.message::<wire::Map>("map");
    catalogue.message::<wire::Findings>("findings");
    services::catalogue(catalogue);
}

impl ComponentTables for Components {
    fn declare(&self) -> Result<RVec<Declaration>, Cause> {
        outcome((self.declare)())
    }

    fn refusal(&self, component: u32, input: u32, link: &SendingMessage) -> Answer<String> {
        let link = encode::<wire::Sending>(link);
        let why = outcome((self.refusal)(component, input, link.as_slice().into()))?;
        Ok(why.into_option().map(String::from))
    }

    fn prepare(&self, component: u32, entity: EntityId, loan: Loan) -> Result<(), Cause> {
        outcome(with_frame(loan, &entity.0, |frame| {
            (self.prepare)(component, frame)
        }))
    }

    fn spawn(&self, component: u32, entity: EntityId, loan: Loan) -> Result<Object, Cause> {
        outcome(with_frame(loan, &entity.0, |frame| {
            (self.spawn)(component, frame)
        }))
    }

    fn input(
        &self,
        state: &mut Object,
        parties: &Parties,
        input: Delivery,
        loan: Loan,
    ) -> Answer<bool> {
        let hook = Hook::Input(input.name, input.value.clone());
        let verdict = self.hook(state, parties, &hook, loan)?;
        Ok(verdict.map(|has_converted| has_converted == Some(true)))
    }

    fn hook(
        &self,
        state: &mut Object,
        parties: &Parties,
        hook: &Hook,
        loan: Loan,
    ) -> Answer<Option<bool>> {
        let Some(hook) = wire::Hook::freeze(hook) else {
            return Ok(None);
        };
        let verdict = outcome(with_frame(loan, &hook, |frame| {
            (self.run)(state, parties, frame)
        }))?;
        Ok(Some(verdict.into()))
    }

    fn facts(&self, state: &Object) -> Answer<Facts> {
        let facts = decode::<wire::Facts>(&outcome((self.facts)(state))?);
        let thaw = |(name, value): (String, wire::Value)| (name.into(), value.thaw());
        Ok(facts.map(|facts| facts.into_iter().map(thaw).collect()))
    }

    fn save(&self, state: &Object) -> Result<Saved, Cause> {
        outcome((self.save)(state)).map(versioned)
    }

    fn restore(&self, component: u32, version: u32, bytes: &[u8]) -> Answer<Object> {
        if version != STATE_VERSION {
            return Ok(None);
        }
        outcome((self.restore)(component, bytes.into())).map(Some)
    }
}

impl GameTables for Game {
    fn gives_callables(&self) -> bool {
        self.gives_callables
    }

    fn create(&self) -> Result<Object, Cause> {
        outcome((self.create)())
    }

    /// At level 1 the default looks exactly like a callable that passes its call on.
    fn leaves_at_default(&self, _: &Call) -> bool {
        false
    }

    fn hook(&self, state: &mut Object, hook: &HookCall, world: &mut dyn World) -> Answer<Value> {
        let handled = run_game(self, state, wire::Happening::freeze(hook), world)?;
        Ok(handled.map(|()| Value::None))
    }

    fn call(&self, state: &mut Object, call: &Call, world: &mut dyn World) -> Answer<()> {
        let happening = wire::Call::freeze(call).map(wire::Happening::Call);
        run_game(self, state, happening, world)
    }

    fn duplicate(&self, state: &Object) -> Result<Object, Cause> {
        outcome((self.duplicate)(state))
    }

    fn save(&self, state: &Object) -> Result<Saved, Cause> {
        outcome((self.save)(state)).map(versioned)
    }

    fn restore(&self, version: u32, bytes: &[u8]) -> Answer<Object> {
        if version != STATE_VERSION {
            return Ok(None);
        }
        outcome((self.restore)(bytes.into())).map(Some)
    }
}

impl InspectTable for Inspect {
    fn inspect(&self, map: &Map) -> Answer<Findings> {
        let Some(map) = wire::Map::freeze(map) else {
            return Ok(None);
        };
        let findings = outcome((self.inspect)(encode(&map).as_slice().into()))?;
        match decode::<wire::Findings>(&findings) {
            Some(findings) => Ok(Some(findings.thaw())),
            None => Err(Cause::WrongLayout("answer about a map".into())),
        }
    }
}

fn run_game(
    table: &Game,
    state: &mut Object,
    happening: Option<wire::Happening>,
    world: &mut dyn World,
) -> Answer<()> {
    let Some(happening) = happening else {
        return Ok(None);
    };
    let loan = Loan::of_world(world);
    outcome(with_frame(loan, &happening, |frame| {
        (table.run)(state, frame)
    }))
    .map(Some)
}

fn versioned(bytes: RVec<u8>) -> Saved {
    Saved {
        version: STATE_VERSION,
        bytes,
    }
}

/// Makes one call into a plugin, and serves it for as long as that lasts.
fn with_frame<T>(loan: Loan, message: &impl Serialize, call: impl FnOnce(Frame) -> T) -> T {
    let Loan {
        world,
        game,
        mut run_wrapped,
    } = loan;
    let mut services = |service: u16, arguments: &[u8], reply: &mut RVec<u8>| {
        services::serve(world, &mut run_wrapped, service, arguments, reply).is_some()
    };
    with_encoded(message, |message| {
        call(Frame {
            host: Host::new(&mut services),
            game: game.into(),
            message: message.into(),
        })
    })
}

/// Most messages are short, and need no allocation.
fn with_encoded<T>(message: &impl Serialize, work: impl FnOnce(&[u8]) -> T) -> T {
    match postcard::to_slice(message, &mut [0; 128]) {
        Ok(bytes) => work(bytes),
        Err(_) => work(&encode(message)),
    }
}

fn encode<T: Serialize>(message: &T) -> Vec<u8> {
    postcard::to_allocvec(message).expect("messages are plain data")
}

fn decode<'a, T: Deserialize<'a>>(message: &'a [u8]) -> Option<T> {
    postcard::from_bytes(message).ok()
}
