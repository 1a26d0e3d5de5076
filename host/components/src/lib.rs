//! The built-in components, written against the trait that plugins use.

mod command;
mod filter;
mod logic;
mod maths;
mod measure;
mod player_facing;
mod script;
mod template;

use dotbsp_plugin::component::Registration;

/// Calling this is also what links the components in.
pub fn all() -> impl Iterator<Item = &'static Registration> {
    Registration::all()
}
