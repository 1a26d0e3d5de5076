//! A plugin's component, as the sim runs it. A wrapper holds the component that it wraps, so the
//! sim sees only one.

use crate::game::RunningGame;
use crate::tables::{Answer, ComponentTables, Delivery, Loan, to_saved_state};
use crate::{Cause, Library};
use dotbsp_abi::Object;
use dotbsp_abi::components::Parties;
use dotbsp_plugin::SavedState;
use dotbsp_plugin::component::{
    Context, Declaration, Factory, Facts, Hook, Instance, Roles, Value, World,
};

pub(crate) struct PluginComponent {
    library: &'static Library,
    tables: &'static dyn ComponentTables,
    /// Its place among its plugin's components.
    number: u32,
    /// Where the world keeps its plugin's game.
    game_slot: Option<usize>,
    /// Its own inputs come first, and then those that it inherits.
    declaration: Declaration,
    own_inputs: usize,
    wrapped: Option<(Declaration, &'static dyn Factory)>,
}

/// A plugin's component on one entity.
struct RunningComponent {
    kind: &'static PluginComponent,
    /// After a failure it is never called again.
    state: Result<Object, Cause>,
    wrapped: Wrapped,
}

type Wrapped = Option<Box<dyn Instance>>;

impl PluginComponent {
    pub fn new(
        library: &'static Library,
        number: usize,
        game_slot: Option<usize>,
        declaration: Declaration,
        wrapped: Option<(Declaration, &'static dyn Factory)>,
    ) -> Self {
        Self {
            library,
            tables: library.components.expect("it has declared a component"),
            number: number as u32,
            game_slot,
            declaration,
            own_inputs: library.summary.components[number].inputs.len(),
            wrapped,
        }
    }

    /// Makes one call into the plugin, and lends it the world, its game and the wrapped component.
    /// A failure is reported to the world.
    #[inline]
    fn call<T>(
        &self,
        cx: &mut Context,
        wrapped: &mut Wrapped,
        call: impl FnOnce(Loan) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let (me, link) = (cx.me, cx.link);
        let mut run_wrapped = |world: &mut dyn World, roles: Roles, hook: Hook| {
            let (declaration, _) = self.wrapped.as_ref()?;
            let mut cx = Context::new(world, declaration, me, roles, link);
            wrapped.as_mut()?.run(&mut cx, hook)
        };
        let mut game = self
            .game_slot
            .and_then(|slot| cx.world.game_slot(slot)?.take());
        let running = game
            .as_mut()
            .and_then(|game| game.downcast::<RunningGame>());
        let result = call(Loan {
            world: cx.world,
            game: running.and_then(|running| running.state.as_mut().ok()),
            run_wrapped: Some(&mut run_wrapped),
        });
        if game.is_some()
            && let Some(slot) = self.game_slot.and_then(|slot| cx.world.game_slot(slot))
        {
            *slot = game;
        }
        if let Err(cause) = &result {
            cx.world.fail(&self.library.blame(cause));
        }
        result
    }
}

impl Factory for PluginComponent {
    fn declaration(&self) -> Declaration {
        self.declaration.clone()
    }

    fn prepare(&'static self, cx: &mut Context) {
        if let Some((_, wrapped)) = &self.wrapped {
            wrapped.prepare(cx);
        }
        let me = cx.me;
        _ = self.call(cx, &mut None, |loan| {
            self.tables.prepare(self.number, me, loan)
        });
    }

    fn spawn(&'static self, cx: &mut Context) -> Box<dyn Instance> {
        let me = cx.me;
        let mut wrapped = self.wrapped.as_ref().map(|(_, wrapped)| wrapped.spawn(cx));
        let state = self.call(cx, &mut wrapped, |loan| {
            self.tables.spawn(self.number, me, loan)
        });
        Box::new(RunningComponent {
            kind: self,
            state,
            wrapped,
        })
    }

    fn restore(&'static self, saved: &SavedState) -> Option<Box<dyn Instance>> {
        let wrapped = match &self.wrapped {
            Some((_, factory)) => Some(factory.restore(saved.wrapped.as_ref()?)?),
            None => None,
        };
        let state = self
            .tables
            .restore(self.number, saved.version, &saved.bytes);
        Some(Box::new(RunningComponent {
            kind: self,
            state: Ok(state.ok()??),
            wrapped,
        }))
    }

    /// The bytes are a pair: the plugin's own, and those of the wrapped component.
    fn read_unversioned(&self, bytes: &[u8]) -> Option<SavedState> {
        let (own, wrapped): (&[u8], Option<&[u8]>) = postcard::from_bytes(bytes).ok()?;
        let mut saved = SavedState::unversioned(own);
        if let Some((_, factory)) = &self.wrapped {
            saved.wrapped = Some(Box::new(factory.read_unversioned(wrapped?)?));
        }
        Some(saved)
    }
}

impl RunningComponent {
    #[inline]
    fn call<T>(
        &mut self,
        cx: &mut Context,
        call: impl FnOnce(&mut Object, &Parties, Loan) -> Answer<T>,
    ) -> Result<Option<T>, ()> {
        let state = match &mut self.state {
            Ok(state) => state,
            Err(cause) => {
                cx.world.fail(&self.kind.library.blame(cause));
                return Err(());
            }
        };
        let parties = Parties {
            me: cx.me.0,
            activator: cx.roles.activator.map(|id| id.0).into(),
            caller: cx.roles.caller.map(|id| id.0).into(),
            link: cx.link,
        };
        let answer = self
            .kind
            .call(cx, &mut self.wrapped, |loan| call(state, &parties, loan));
        answer.map_err(|cause| self.state = Err(cause))
    }

    fn run_wrapped(&mut self, cx: &mut Context, hook: Hook) -> Option<bool> {
        let (declaration, _) = self.kind.wrapped.as_ref()?;
        let mut cx = Context::new(cx.world, declaration, cx.me, cx.roles, cx.link);
        self.wrapped.as_mut()?.run(&mut cx, hook)
    }

    /// A copy of the plugin's own state, made by saving and restoring it.
    fn copy_state(&self) -> Result<Object, Cause> {
        let tables = self.kind.tables;
        let saved = tables.save(self.state.as_ref().map_err(Cause::clone)?)?;
        let copy = tables.restore(self.kind.number, saved.version, &saved.bytes)?;
        copy.ok_or_else(|| Cause::UnreadableState(self.kind.declaration.name.to_owned()))
    }
}

impl Instance for RunningComponent {
    fn input(&mut self, cx: &mut Context, index: usize, value: &Value) -> Option<()> {
        let kind = self.kind;
        let name = kind.declaration.inputs.get(index)?.name;
        let has_converted = if index < kind.own_inputs {
            let input = Delivery { index, name, value };
            self.call(cx, |state, parties, loan| {
                kind.tables.input(state, parties, input, loan)
            })
            .ok()??
        } else {
            self.run_wrapped(cx, Hook::Input(name, value.clone()))?
        };
        has_converted.then_some(())
    }

    fn run(&mut self, cx: &mut Context, hook: Hook) -> Option<bool> {
        let kind = self.kind;
        if let Hook::Input(name, value) = &hook {
            let index = kind.declaration.input(name)?;
            return Some(self.input(cx, index, value).is_some());
        }
        let answer = self.call(cx, |state, parties, loan| {
            kind.tables.hook(state, parties, &hook, loan)
        });
        match answer.ok()? {
            Some(verdict) => verdict,
            // A hook that the plugin does not know does what every hook does by default.
            None => self.run_wrapped(cx, hook),
        }
    }

    /// Its own hide those of the same name that the wrapped component has.
    fn facts(&self) -> Facts {
        let own = self.state.as_ref().ok();
        let own = own.and_then(|state| self.kind.tables.facts(state).ok()?);
        let mut facts = own.unwrap_or_default();
        let mut inherited = self
            .wrapped
            .as_ref()
            .map(|wrapped| wrapped.facts())
            .unwrap_or_default();
        inherited.retain(|(name, _)| facts.iter().all(|(own, _)| own != name));
        facts.append(&mut inherited);
        facts
    }

    fn duplicate(&self) -> Box<dyn Instance> {
        Box::new(Self {
            kind: self.kind,
            state: self.copy_state(),
            wrapped: self.wrapped.clone(),
        })
    }

    fn save(&self) -> Option<SavedState> {
        let own = self.kind.tables.save(self.state.as_ref().ok()?).ok()?;
        let wrapped = match &self.wrapped {
            Some(wrapped) => Some(wrapped.save()?),
            None => None,
        };
        Some(to_saved_state(own, wrapped))
    }
}
