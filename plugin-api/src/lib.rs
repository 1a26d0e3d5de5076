//! The SDK for dotbsp game plugins.
//!
//! A plugin is a `cdylib` crate that implements [`Plugin`] and calls [`export!`] once. It can give
//! rule tables and roles ([`Description`]), a [`Game`](game::Game) with hooks and the four
//! callables, [components](component), checks on a [map], and roles that it [infers](inference).
//!
//! ```
//! use dotbsp_plugin::prelude::*;
//!
//! #[derive(Clone, Default, Serialize, Deserialize)]
//! struct Race;
//!
//! impl Plugin for Race {
//!     const NAME: &str = "race";
//!     type Game = Self;
//!
//!     fn describe() -> Description {
//!         Description::of_game("race")
//!             .table("roles", b"match\trole\ntrigger_once[targetname=^flag$]\tflag\n")
//!             .required_role("flag")
//!     }
//! }
//!
//! impl Game for Race {
//!     fn entered(&mut self, world: &mut dyn World, player: EntityId, _: &Site) {
//!         world.set_fact(None, "winner", player.into());
//!     }
//! }
//!
//! dotbsp_plugin::export!(Race);
//! # fn main() {}
//! ```

#![warn(missing_docs)]

#[doc(hidden)]
pub mod boundary;
pub mod component;
pub mod course;
mod description;
pub mod game;
pub mod inference;
pub mod kinds;
pub mod map;
pub mod regions;
mod saved;
mod setting;

pub use description::Description;
#[doc(hidden)]
pub use inventory;
pub use saved::OldState;
#[doc(hidden)]
pub use saved::SavedState;
pub use setting::{Setting, SettingType};

/// What most plugins name.
pub mod prelude {
    pub use crate::component::{
        Appearance, Audience, Banner, Buttons, Call, Character, Clock, Component, Contact, Context,
        Counter, Damage, DamageReport, Effect, EntityId, Event, HudItem, Identity, Impact, Input,
        Marker, Menu, Motion, Pose, Reading, Roles, Scoreboard, Site, Spectating, Stream, Value,
        Vec3, World,
    };
    pub use crate::game::{
        Bot, Faction, Game, Intent, Objectives, Pacing, Phase, Reason, Referee, Round, Scores,
        Side, Teams, Turn,
    };
    pub use crate::map::{Findings, Map};
    pub use crate::{Description, Plugin, Setting};
    pub use serde::{Deserialize, Serialize};
}

/// What a plugin library gives to dotbsp.
pub trait Plugin: 'static {
    /// The name by which a `game.toml` lists the plugin.
    const NAME: &'static str;

    /// Its hooks and callables; `()` for a plugin that has none.
    type Game: game::Game;

    /// Says which game the plugin serves, and gives its settings, rules and roles.
    fn describe() -> Description;

    /// A plugin that leaves [`inspect`](Self::inspect) out can say so, which saves a worker process for each map.
    const INSPECTS: bool = true;

    /// Looks at a map as it is regenerated, and says why it does not suit the game.
    fn inspect(_: &map::Map, _: &mut map::Findings) {}

    /// The roles for which it is worth calling [`infer`](Self::infer). Regen makes the graph of
    /// regions only for a map in which one of them has no place.
    const INFERS: &'static [&'static str] = &[];

    /// Adds roles that no row has placed, from the structure of a map. It runs before
    /// [`inspect`](Self::inspect), which sees them. [`course::Course`] finds the finish of a course.
    fn infer(_: &map::Map, _: &regions::Regions, _: &mut inference::Inferences) {}
}
