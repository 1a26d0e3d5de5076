//! A game: its hooks, its four callables, and the parts that most games share.

mod erased;
mod round;
mod teams;

#[doc(hidden)]
pub use erased::{Erased, GameFactory, GameInstance, HookCall};
/// The old name of `HookCall`.
#[doc(hidden)]
#[deprecated = "use `HookCall`"]
pub type Happening = HookCall;
pub use round::{Pacing, Phase, Round, Turn};
pub use teams::{Side, Teams};

use crate::component::{Buttons, Call, Damage, Effect, EntityId, Event, Motion, Site, World};

/// The rules of a game. The value is its state in one running map. It outlives rounds, and
/// is saved, restored and forked with the world; a game must keep none elsewhere.
///
/// No hook is called while another runs: the hooks that one sets off are called after it has returned.
pub trait Game:
    Default + Clone + serde::Serialize + serde::de::DeserializeOwned + Send + Sync + 'static
{
    /// Whether the four callables come here. Only one plugin of a game may say so.
    const GIVES_CALLABLES: bool = true;
    /// The version of its saved state. The fields are saved by position, so raise it whenever one
    /// is added, removed, moved or given another type, and read the older forms in
    /// [`upgrade_state`](Self::upgrade_state).
    const STATE_VERSION: u32 = 1;

    /// Reads a state that was saved under a lower [`STATE_VERSION`](Self::STATE_VERSION).
    /// With `None`, the save is refused.
    fn upgrade_state(_: &crate::OldState) -> Option<Self> {
        None
    }

    /// The map's entities have been built, at first or anew. A player who is not
    /// respawned here comes back where they last spawned.
    fn round_started(&mut self, _: &mut dyn World) {}

    /// Called in each tick, after bodies have moved and before movers do.
    fn tick(&mut self, _: &mut dyn World) {}

    /// `wish` is the role of the spawn that the player asked for. One who is not
    /// respawned here starts where the host put them.
    fn joined(&mut self, _: &mut dyn World, _player: EntityId, _wish: Option<&str>) {}

    /// The player is alive and whole, with nothing left of earlier motions or sizes.
    fn spawned(&mut self, _: &mut dyn World, _player: EntityId) {}

    /// The player is no longer among [`World::players`].
    fn left(&mut self, _: &mut dyn World, _player: EntityId) {}

    /// A living player has pressed these buttons, which were up in the last tick.
    fn pressed(&mut self, _: &mut dyn World, _player: EntityId, _: Buttons) {}

    /// A living player has come into a volume or a box that has a role, or up to a marker that has one.
    fn entered(&mut self, _: &mut dyn World, _player: EntityId, _: &Site) {}

    /// They have gone out of it, alive.
    fn exited(&mut self, _: &mut dyn World, _player: EntityId, _: &Site) {}

    /// An entity that has a role has raised an output, whether or not it has a link on it.
    fn fired(
        &mut self,
        _: &mut dyn World,
        _entity: EntityId,
        _output: &str,
        _activator: Option<EntityId>,
    ) {
    }

    /// The callable for a player who is hurt or healed. Nothing comes of it unless the
    /// game calls [`apply_damage`](crate::component::Players::apply_damage), or passes it on.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        world.pass_on(Call::Damage(damage));
    }

    /// The callable for a push, a teleport or another change to how something moves.
    fn move_body(&mut self, world: &mut dyn World, body: EntityId, motion: Motion) {
        world.pass_on(Call::MoveBody(body, motion));
    }

    /// The callable for what is drawn or played.
    fn effect(&mut self, world: &mut dyn World, effect: Effect) {
        world.pass_on(Call::Effect(effect));
    }

    /// The callable for text, scores, pickups, deaths and commands, the game's own among them.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        world.pass_on(Call::Event(event));
    }
}

/// For a plugin that has no hooks.
impl Game for () {
    const GIVES_CALLABLES: bool = false;
}
