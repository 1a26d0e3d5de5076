//! Brushes and props that move: doors, buttons, platforms, rotors and trains.

mod button;
mod conveyor;
mod door;
mod linear;
mod momentary;
pub(crate) mod path;
mod platform;
mod prop_door;
mod rotor;
mod track_train;
mod train;
mod travel;
