//! A plugin's game, as the sim runs it.

use crate::tables::{Answer, GameTables, to_saved_state};
use crate::{Cause, Library};
use dotbsp_abi::Object;
use dotbsp_plugin::SavedState;
use dotbsp_plugin::component::{Call, Value, World};
use dotbsp_plugin::game::{GameFactory, GameInstance, HookCall};

pub(crate) struct PluginGame {
    pub library: &'static Library,
    pub tables: &'static dyn GameTables,
}

/// A plugin's game in one world.
pub(crate) struct RunningGame {
    game: &'static PluginGame,
    /// After a failure it is never called again.
    pub state: Result<Object, Cause>,
}

impl PluginGame {
    fn running(&'static self, state: Result<Object, Cause>) -> Box<dyn GameInstance> {
        Box::new(RunningGame { game: self, state })
    }
}

impl GameFactory for PluginGame {
    fn name(&self) -> &str {
        &self.library.summary.name
    }

    fn gives_callables(&self) -> bool {
        self.tables.gives_callables()
    }

    fn create(&'static self) -> Box<dyn GameInstance> {
        self.running(self.tables.create())
    }

    fn restore(&'static self, saved: &SavedState) -> Option<Box<dyn GameInstance>> {
        let state = self.tables.restore(saved.version, &saved.bytes).ok()??;
        Some(self.running(Ok(state)))
    }
}

impl RunningGame {
    /// Calls into the plugin. Returns true if it is in order, and answered "not handled".
    fn is_declined(
        &mut self,
        world: &mut dyn World,
        call: impl FnOnce(&mut Object, &mut dyn World) -> Answer<()>,
    ) -> bool {
        let cause = match self.state.as_mut().map(|state| call(state, world)) {
            Ok(Ok(handled)) => return handled.is_none(),
            Ok(Err(cause)) => cause,
            Err(earlier) => earlier.clone(),
        };
        world.fail(&self.game.library.blame(&cause));
        self.state = Err(cause);
        false
    }
}

impl GameInstance for RunningGame {
    /// A hook that the plugin does not know is one that it has left at its default, which does nothing.
    fn run(&mut self, world: &mut dyn World, hook: &HookCall) -> Value {
        let tables = self.game.tables;
        let mut reply = Value::None;
        self.is_declined(world, |state, world| {
            let answer = tables.hook(state, hook, world)?;
            Ok(answer.map(|value| reply = value))
        });
        reply
    }

    /// A call that the plugin does not know is passed on, as a callable does by default.
    fn call(&mut self, world: &mut dyn World, call: Call) {
        let tables = self.game.tables;
        if self.is_declined(world, |state, world| tables.call(state, &call, world)) {
            world.pass_on(call);
        }
    }

    fn duplicate(&self) -> Box<dyn GameInstance> {
        self.game.running(match &self.state {
            Ok(state) => self.game.tables.duplicate(state),
            Err(cause) => Err(cause.clone()),
        })
    }

    fn save(&self) -> Option<SavedState> {
        let saved = self.game.tables.save(self.state.as_ref().ok()?).ok()?;
        Some(to_saved_state(saved, None))
    }
}
