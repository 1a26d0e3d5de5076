//! Proves that a map can be played: a navigator, a bot, routes and golden traces; and bots to play against.
//!
//! The bot rehearses on forks of the world until it has found inputs that work, and
//! then gives those inputs, and nothing else, to the real one. The bots of [`matches`] share its
//! navigator, and rehearse nothing.

pub mod golden;
pub mod kept;
pub mod matches;
pub mod recording;
pub mod route;
pub mod state;

mod bot;
mod dice;
mod goal;
mod harness;
mod hazards;
mod mouse;
mod nature;
mod nav;
mod pilot;
mod rehearse;
mod seating;

pub use harness::{Failure, Run};
pub use mouse::COUNTS_PER_DEGREE;
pub use seating::{fill_round, seat, seat_person};

use dotbsp_plugin::component::EntityId;
use dotbsp_world::{Callables, World};

/// Makes a game's callables anew for each fork of its world.
pub type Game<'a> = &'a dyn Fn() -> Callables;

/// Builds all the navigation that a body can reach, and gives the number of its nodes.
pub fn build_navigation(world: &World, body: EntityId, game: Game) -> usize {
    let mut start = rehearse::Trial::new(world, body, game);
    start.land();
    let mut bot = bot::Bot::new(world, world.blueprint(), body, game);
    let place = bot.nav.locate_or_add(&start.walker());
    place.map_or(0, |place| bot.map_out(&start, place, u64::MAX).len())
}

/// A point as messages give it.
fn spot(point: glam::DVec3) -> String {
    let [x, y, z] = point.to_array().map(|part| part.round() + 0.0);
    format!("({x}, {y}, {z})")
}
