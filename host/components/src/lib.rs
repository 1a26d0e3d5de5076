//! The built-in components, written against the trait that plugins use.

mod breakable;
mod brush;
mod command;
mod effect;
mod filter;
mod keys;
mod ladder;
mod logic;
mod maths;
mod measure;
mod mover;
mod player;
mod player_facing;
mod portal_door;
mod round;
mod script;
mod sound;
mod soundscape;
mod table;
mod template;
mod volume;

use dotbsp_plugin::component::Registration;

/// Calling this is also what links the components in.
pub fn all() -> impl Iterator<Item = &'static Registration> {
    Registration::all()
}
