//! Bots to play against, and matches between them.
//!
//! A bot has [`senses`], which are all that it knows of the others. A few times a second its game
//! says what it wants. Its [`legs`] then follow the [`atlas`], and its [`hands`] aim and press. It
//! never forks the running world, and gives it nothing but a player's inputs.

mod atlas;
mod clutter;
mod dead_ends;
mod ears;
mod ground;
mod hands;
mod headless;
mod legs;
mod player;
mod report;
mod scene;
mod search;
mod senses;
mod spots;
mod strides;
mod tally;
mod wants;
mod way;

pub use ears::Ears;
pub use headless::{Match, play};
pub use report::{Death, Finish, Report, RoundResult, StuckPlace, UnreachedPickup};

use crate::dice::Dice;
use crate::seating::seat_person;
use atlas::Atlases;
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::Blueprint;
use dotbsp_world::World;
use glam::Vec3;
use player::Player;
use scene::Scene;

pub struct Bots<'a> {
    atlases: Atlases<'a>,
    players: Vec<Player<'a>>,
    scene: Scene,
    ears: Ears,
}

impl<'a> Bots<'a> {
    /// Studies the map, which takes a moment, and seats so many bots. The world must have no player
    /// yet, and callables that pass each call to the ears.
    pub fn seat(world: &mut World, blueprint: &'a Blueprint, ears: Ears, count: usize) -> Self {
        let atlases = Atlases::study(world, blueprint);
        let mut dice = Dice::new(world.settings().seed);
        let players = (1..=count).map(|number| {
            let id = seat_person(world, &format!("bot:{number}"), &format!("Bot {number}"));
            Player::new(id, number, dice.seed())
        });
        Self {
            players: players.collect(),
            atlases,
            scene: Scene::default(),
            ears,
        }
    }

    pub fn players(&self) -> Vec<EntityId> {
        self.players.iter().map(|player| player.id).collect()
    }

    /// Gives each bot's body its inputs for the next tick.
    pub fn command(&mut self, world: &mut World) {
        self.atlases.keep_up(world);
        self.scene.keep_up(world, self.ears.take());
        for player in &mut self.players {
            player.play(world, &mut self.atlases, &self.scene);
        }
    }

    /// Where bots have been stuck since the last call.
    fn take_stuck_places(&mut self) -> Vec<Vec3> {
        let players = self.players.iter_mut();
        players.filter_map(Player::take_stuck_place).collect()
    }
}
