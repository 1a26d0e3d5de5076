//! The SDK for dotbsp game plugins.
//!
//! A plugin is a `cdylib` crate that implements [`Plugin`] and calls [`export!`] once:
//!
//! ```
//! use dotbsp_plugin::{Description, Plugin};
//!
//! struct Tag;
//!
//! impl Plugin for Tag {
//!     const NAME: &str = "tag";
//!
//!     fn describe() -> Description {
//!         Description::of_game("tag")
//!             .metres_per_unit(0.0254)
//!             .table("roles", b"match\trole\ninfo_player_terrorist\tchaser_spawn\n")
//!             .spawn_role("chaser_spawn")
//!     }
//! }
//!
//! dotbsp_plugin::export!(Tag);
//! # fn main() {}
//! ```

#![warn(missing_docs)]

pub mod component;
mod description;
#[doc(hidden)]
pub mod export;

pub use description::Description;
#[doc(hidden)]
pub use inventory;

/// What a plugin library gives to dotbsp.
pub trait Plugin: 'static {
    /// The name by which a `game.toml` lists the plugin.
    const NAME: &'static str;

    /// Says which game the plugin serves, and gives its rules and roles.
    fn describe() -> Description;
}
