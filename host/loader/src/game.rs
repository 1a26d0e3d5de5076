//! The host's end of `game/1`.

use crate::{Cause, Library, answer};
use abi_stable::std_types::{RNone, RVec};
use dotbsp_abi::game::Game;
use dotbsp_abi::{Frame, Host, Object, Outcome};
use dotbsp_plugin::boundary::{serve, with_encoded};
use dotbsp_plugin::component::World;
use dotbsp_plugin::game::{GameFactory, GameInstance, HookCall};

pub(crate) struct Hooks {
    pub library: &'static Library,
    pub table: &'static Game,
}

pub(crate) struct Running {
    hooks: &'static Hooks,
    /// After a failure it is never called again.
    pub state: Result<Object, Cause>,
}

impl Hooks {
    fn running(&'static self, state: Outcome<Object>) -> Box<Running> {
        Box::new(Running {
            hooks: self,
            state: answer(state),
        })
    }
}

impl GameFactory for Hooks {
    fn name(&self) -> &str {
        &self.library.summary.name
    }

    fn gives_callables(&self) -> bool {
        self.table.gives_callables
    }

    fn create(&'static self) -> Box<dyn GameInstance> {
        self.running((self.table.create)())
    }

    fn restore(&'static self, saved: &[u8]) -> Option<Box<dyn GameInstance>> {
        let running = self.running((self.table.restore)(saved.into()));
        running.state.is_ok().then_some(running)
    }
}

impl GameInstance for Running {
    fn run(&mut self, world: &mut dyn World, hook: HookCall) {
        if let Ok(state) = &mut self.state {
            let mut services = |service, arguments: &[u8], reply: &mut RVec<u8>| {
                serve(world, service, arguments, reply).is_some()
            };
            let outcome = with_encoded(&hook, |message| {
                (self.hooks.table.run)(
                    state,
                    Frame {
                        host: Host::new(&mut services),
                        game: RNone,
                        message: message.into(),
                    },
                )
            });
            if let Err(cause) = answer(outcome) {
                self.state = Err(cause);
            }
        }
        if let Err(cause) = &self.state {
            world.fail(&self.hooks.library.blame(cause));
        }
    }

    fn duplicate(&self) -> Box<dyn GameInstance> {
        match &self.state {
            Ok(state) => self.hooks.running((self.hooks.table.duplicate)(state)),
            Err(cause) => Box::new(Self {
                hooks: self.hooks,
                state: Err(cause.clone()),
            }),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        answer((self.hooks.table.save)(self.state.as_ref().ok()?))
            .ok()
            .map(Vec::from)
    }
}
