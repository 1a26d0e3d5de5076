//! A game: its hooks, its four callables, and the parts that most games share.

mod bot;
mod erased;
mod intent;
mod referee;
mod round;
mod scores;
mod teams;
mod telling;

pub use bot::{Blow, Bot, Noise, Sighting};
#[doc(hidden)]
pub use erased::{CALLABLES, Erased, GameFactory, GameInstance, HookCall};
/// The old name of `HookCall`.
#[doc(hidden)]
#[deprecated = "use `HookCall`"]
pub type Happening = HookCall;
pub use intent::Intent;
#[doc(hidden)]
pub use intent::{Deed, Destination};
pub use referee::{Faction, Objectives, Referee};
pub use round::{Pacing, Phase, Reason, Round, Turn};
pub use scores::Scores;
pub use teams::{Side, Teams};
pub use telling::time_text;

use crate::component::{
    Buttons, Call, Damage, DamageReport, Effect, EntityId, Event, Impact, Motion, Site, World,
};

/// The rules of a game. The value is its state in one running map. It outlives rounds, and
/// is saved, restored and forked with the world; a game must keep none elsewhere.
///
/// No hook is called while another runs: the hooks that one sets off are called after it has returned.
pub trait Game:
    Default + Clone + serde::Serialize + serde::de::DeserializeOwned + Send + Sync + 'static
{
    /// Whether the four callables come here. Only one plugin of a game may say so. One that it leaves
    /// out passes its calls on, and coverage lists it.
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

    /// A player has answered the menu with this key, which is now closed. `choice` is its place.
    fn chose(&mut self, _: &mut dyn World, _player: EntityId, _menu: &str, _choice: usize) {}

    /// A player, dead or alive, has pressed the respawn key. Respawn them, or tell them why not, and
    /// return true. With false the program decides.
    fn asked_to_respawn(&mut self, _: &mut dyn World, _player: EntityId) -> bool {
        false
    }

    /// A player touches a weapon or an item. With false it stays where it is.
    ///
    /// It is not asked while a component of its own plugin runs. So one that wraps `pickup` must ask
    /// the game itself, through [`Context::with_game`](crate::component::Context::with_game).
    fn may_pick_up(&mut self, _: &mut dyn World, _player: EntityId, _item: EntityId) -> bool {
        true
    }

    /// Sees all damage that has passed its victim's filter, to things as well as players, before the
    /// callable or the component does. Returns the amount that goes on, or `None` to stop it and its knock-back.
    fn before_damage(&mut self, _: &mut dyn World, report: &DamageReport) -> Option<f32> {
        Some(report.damage.amount)
    }

    /// A thing that was [thrown](crate::component::Things::throw) or fired has met something.
    fn struck(&mut self, _: &mut dyn World, _thing: EntityId, _: &Impact) {}

    /// Says what a living bot wants, a few times a second. To keep it fair, ask the world only what its
    /// player would know, and take the rest from the [`Bot`]. With `None` it goes to the finish, or roams.
    fn bot(&self, _: &dyn World, _: &Bot) -> Option<Intent> {
        None
    }

    /// The callable for a player who is hurt or healed. Nothing comes of it unless the
    /// game calls [`apply_damage`](crate::component::Players::apply_damage), or passes it on.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        world.pass_on_by_default(Call::Damage(damage));
    }

    /// The callable for a push, a teleport or another change to how something moves.
    fn move_body(&mut self, world: &mut dyn World, body: EntityId, motion: Motion) {
        world.pass_on_by_default(Call::MoveBody(body, motion));
    }

    /// The callable for what is drawn or played.
    fn effect(&mut self, world: &mut dyn World, effect: Effect) {
        world.pass_on_by_default(Call::Effect(effect));
    }

    /// The callable for text, scores, pickups, deaths and commands, the game's own among them.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        world.pass_on_by_default(Call::Event(event));
    }
}

/// For a plugin that has no hooks.
impl Game for () {
    const GIVES_CALLABLES: bool = false;
}
