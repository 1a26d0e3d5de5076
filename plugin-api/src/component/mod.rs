//! Components: the code that runs an entity class.
//!
//! A component declares its keys, inputs and outputs once. Dispatch and the
//! coverage report both read that declaration.
//!
//! ```
//! use dotbsp_plugin::component::{Component, Context, Input, Value};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Tally(i32);
//!
//! impl Component for Tally {
//!     const NAME: &str = "tally";
//!     const KEYS: &[&str] = &["start"];
//!     const OUTPUTS: &[&str] = &["OnCount"];
//!     const INPUTS: &[Input<Self>] = &[Input::void("Count", |tally, cx| {
//!         tally.0 += 1;
//!         cx.fire_with("OnCount", Value::Int(tally.0));
//!     })];
//!
//!     fn spawn(cx: &mut Context) -> Self {
//!         Self(cx.int("start"))
//!     }
//! }
//!
//! dotbsp_plugin::register!(Tally);
//! ```

mod audience;
mod body;
mod calls;
mod context;
mod contexts;
mod damage;
mod declaration;
mod hud;
mod input;
mod looks;
mod navigation;
mod players;
mod pose;
mod registry;
mod shortcuts;
mod solids;
mod space;
mod targets;
mod things;
mod value;
mod weapons;
mod world;
mod wrapped;

pub use audience::Audience;
#[doc(hidden)]
pub use audience::remove_address;
pub use body::{BodyState, Buttons, Command};
pub use calls::{Call, Damage, Effect, Event, Motion};
pub use context::Context;
pub use damage::DamageReport;
pub use declaration::{Declaration, DeclaredInput, Sending};
pub use dotbsp_keys::name_matches;
pub use glam::Vec3;
pub use hud::{
    Banner, Clock, Counter, Hud, HudItem, Identity, Marker, Menu, Reading, ScoreRow, Scoreboard,
};
pub use input::Input;
pub use looks::{Appearance, Character, Looks, Posture, Spectating, StaticProp, WornProp};
pub use navigation::{Gait, Impact, Navigation, Waypoint};
pub use players::{Players, Site};
pub use pose::{Pose, direction, facing};
#[doc(hidden)]
pub use registry::{Factory, Facts, Hook, Instance, Internals, Registration};
pub use solids::{Carried, Solids};
pub use space::{
    Contact, Hit, Ladder, PhysicalShape, Place, Progress, Solidity, Space, Trajectory,
};
pub use things::{Animation, Things};
pub use value::Value;
pub use weapons::{CarriedWeapon, Loadout, Weapon, Weapons};
pub use world::{EntityId, Global, GlobalState, Operation, Roles, Stream, World};
pub use wrapped::Wrapped;

/// The old name of [`PhysicalShape`].
#[deprecated = "use `PhysicalShape`"]
pub type Bulk = PhysicalShape;

/// The old name of [`Trajectory`]. It is a re-export because `use Course::To` does not work
/// through a type alias.
#[deprecated = "use `Trajectory`"]
pub use space::Trajectory as Course;

/// The behaviour of an entity. The value is its state, which is saved and
/// restored with the world; a component must keep none elsewhere.
pub trait Component:
    serde::Serialize + serde::de::DeserializeOwned + Send + Sync + 'static
{
    /// What the `component` column of `classes.tsv` calls it. With a built-in
    /// component's name, it takes that one's place in its game.
    const NAME: &'static str;
    /// The component that runs inside it, which may have its own name. That one spawns first, and
    /// gets the inputs that are not declared here. A hook that is written here reaches it
    /// only through [`Context::wrapped`]. The two share their entity's think time.
    const WRAPS: Option<&'static str> = None;
    /// The keys that it reads. One that ends in `*` stands for all that start so.
    const KEYS: &'static [&'static str] = &[];
    /// The inputs that it takes, each with its handler.
    const INPUTS: &'static [Input<Self>] = &[];
    /// The outputs that it raises, written like the keys.
    const OUTPUTS: &'static [&'static str] = &[];
    /// The version of its saved state. The fields are saved by position, so raise it whenever one
    /// is added, removed, moved or given another type, and read the older forms in
    /// [`upgrade_state`](Self::upgrade_state).
    const STATE_VERSION: u32 = 1;

    /// Reads a state that was saved under a lower [`STATE_VERSION`](Self::STATE_VERSION).
    /// With `None`, the save is refused.
    fn upgrade_state(_: &crate::OldState) -> Option<Self> {
        None
    }

    /// Called as a map or a round starts, when every entity exists and none has spawned.
    fn prepare(_: &mut Context) {}

    /// Makes the state from the keys. Other entities may not have spawned yet.
    fn spawn(cx: &mut Context) -> Self;

    /// Called once all have spawned: the time to look up names.
    fn activate(&mut self, cx: &mut Context) {
        cx.wrapped().activate();
    }

    /// Called at the time that [`Context::think_in`] set.
    fn think(&mut self, cx: &mut Context) {
        cx.wrapped().think();
    }

    /// `AddOutput` has set a key. Only state that was copied from one needs this.
    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        cx.wrapped().key_changed(key);
    }

    /// A player, the context's activator, has joined or begun a new round.
    fn player_spawned(&mut self, cx: &mut Context) {
        cx.wrapped().player_spawned();
    }

    /// The context's activator touches it.
    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        cx.wrapped().touched(contact);
    }

    /// It has reached the end of its trajectory, or the context's activator is in its way.
    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        cx.wrapped().moved(progress);
    }

    /// It has been hurt. The context's activator is the attacker.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        cx.wrapped().damaged(damage);
    }

    /// A push, an impulse or a teleport has reached it. A player's body is moved instead.
    fn pushed(&mut self, cx: &mut Context, motion: Motion) {
        cx.wrapped().pushed(motion);
    }

    /// It has been killed, and is freed when this returns.
    fn removed(&mut self, cx: &mut Context) {
        cx.wrapped().removed();
    }

    /// What golden traces and routes see of its state, by name.
    fn facts(&self) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    /// For a filter: whether the context's activator passes. `damage` holds the
    /// damage bits when the filter guards against damage.
    fn passes(&mut self, cx: &mut Context, damage: Option<i32>) -> Option<bool> {
        cx.wrapped().passes(damage)
    }
}

/// Makes a [`Component`] known by its name.
#[macro_export]
macro_rules! register {
    ($($component:ty),+) => {$(
        $crate::inventory::submit!($crate::component::Registration::of::<$component>());
    )+};
}
