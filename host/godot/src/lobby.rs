//! Those who play on the authority with our own body: people, here or on other machines, and bots.

use crate::map::Outgoing;
use dotbsp_play::matches::{Bots, Ears};
use dotbsp_seats::{Advice, Request, Seat, WarmUp};
use dotbsp_sim::Blueprint;
use dotbsp_world::{EntityId, Services as _, World};
use godot::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

self_cell::self_cell!(
    /// Bots borrow the map's hulls for as long as they live.
    struct SeatedBots {
        owner: Arc<Blueprint>,
        #[not_covariant]
        dependent: Bots,
    }
);

#[derive(Default)]
pub struct Lobby {
    /// Each with what sends to its machine, if that is another.
    seats: BTreeMap<EntityId, (Seat, Option<Callable>)>,
    bots: Option<SeatedBots>,
    warm_up: WarmUp,
}

impl Lobby {
    /// The world must have no player yet.
    pub fn with_bots(world: &mut World, ears: Ears, count: usize) -> Self {
        let blueprint = world.blueprint().clone();
        let bots = SeatedBots::new(blueprint, |map| Bots::seat(world, map, ears, count));
        Self {
            bots: Some(bots),
            ..Self::default()
        }
    }

    /// For a player who has just joined the world. A map that has run with no round starts again.
    pub fn seat(&mut self, world: &mut World, player: EntityId, send: Option<Callable>) {
        let was_empty = world.players() == [player];
        if self.warm_up.should_restart_for_arrival(world, was_empty) {
            self.restart(world);
        }
        let seat = match send {
            Some(_) => Seat::remote(world, player),
            None => Seat::local(player),
        };
        self.seats.insert(player, (seat, send));
    }

    /// Returns false if the player has no seat.
    pub fn take(&mut self, world: &mut World, player: EntityId, request: Request) -> bool {
        let seat = self.seats.get_mut(&player);
        seat.map(|(seat, _)| seat.take(world, request)).is_some()
    }

    pub fn before_tick(&mut self, world: &mut World) {
        let has_left = |id: &EntityId| !world.players().contains(id);
        let left = Vec::from_iter(self.seats.extract_if(.., |id, _| has_left(id)));
        for (_, (seat, _)) in left {
            seat.close(world);
        }
        for (seat, _) in self.seats.values_mut() {
            seat.command(world);
        }
        if let Some(bots) = &mut self.bots {
            bots.with_dependent_mut(|_, bots| bots.command(world));
        }
    }

    /// Returns the updates for other machines.
    pub fn after_tick(&mut self, world: &mut World) -> VecDeque<Outgoing> {
        if !self.seats.is_empty() {
            let lone = match *world.players() {
                [only] => self.seats.get(&only).map(|it| (only, it.0.has_moved())),
                _ => None,
            };
            if self.warm_up.after_tick(world, lone) != Advice::CarryOn {
                self.restart(world);
            }
        }
        let mut updates = VecDeque::new();
        for (player, (seat, send)) in &mut self.seats {
            if world.players().contains(player)
                && let Some((send, update)) = send.clone().zip(seat.update(world))
            {
                updates.push_back(Outgoing::Packet(send, update.to_bytes()));
            }
        }
        updates
    }

    fn restart(&mut self, world: &mut World) {
        world.restart_round();
        self.warm_up.note_round(world);
    }
}
