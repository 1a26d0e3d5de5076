//! [`World`], the facade of the sim. It holds no logic: each method leads into one of the sim's
//! rooms. All that is public here has been released, or will be, and stays for ever.

mod bots;
mod collision;
mod players;
mod seats;
mod services;

use crate::replicate::PeerId;
use crate::{Callables, Entity, EntityId, Fact, Settings, SnapshotError, Tick, Unhandled, Value};
use dotbsp_plugin::component::Global;
use dotbsp_sim::{Blueprint, Components, Sim, games, logic, replication, snapshot, tick, trace};
use ref_cast::{RefCastCustom, ref_cast_custom};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A running map.
///
/// Beside its own methods it has all that a plugin can ask of a world, through the traits
/// [`Services`](crate::Services), [`Space`](crate::Space), [`Players`](crate::Players),
/// [`Things`](crate::Things), [`Looks`](crate::Looks), [`Weapons`](crate::Weapons),
/// [`Navigation`](crate::Navigation) and [`Hud`](crate::Hud).
#[derive(RefCastCustom)]
#[repr(transparent)]
pub struct World {
    pub(crate) sim: Sim,
}

/// Making, copying and saving a world.
impl World {
    /// Creates, spawns and activates the map's entities, in tick 0. Most programs call
    /// [`load`](crate::load) instead.
    pub fn new(
        blueprint: Arc<Blueprint>,
        components: Arc<Components>,
        settings: Settings,
        callables: Callables,
    ) -> Self {
        let sim = Sim::new(blueprint, components, settings, callables.for_sim());
        Self { sim }
    }

    /// A world that goes on from here by itself, for trying things out. It is cheap, and has no
    /// trace and no peers. Do not call it from inside a callable.
    pub fn fork(&self, callables: Callables) -> Self {
        let sim = self.sim.fork(callables.for_sim());
        Self { sim }
    }

    /// The whole state: entities, links, queue, globals, random streams, components and games.
    pub fn save(&self) -> Result<Vec<u8>, SnapshotError> {
        snapshot::save(&self.sim)
    }

    /// Goes on from what [`save`](Self::save) gave, in this release or an earlier one. Take the
    /// [`blueprint`](Self::blueprint) from a world of the same map, and the components from
    /// [`Plugins::components`](crate::Plugins::components). The settings come from the snapshot.
    pub fn restore(
        blueprint: Arc<Blueprint>,
        components: Arc<Components>,
        snapshot: &[u8],
        callables: Callables,
    ) -> Result<Self, SnapshotError> {
        let sim = snapshot::restore(blueprint, components, snapshot, callables.for_sim())?;
        Ok(Self { sim })
    }

    /// The map that it was built from.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        self.sim.blueprint()
    }

    /// The world that a sim belongs to, for a callable.
    #[ref_cast_custom]
    pub(crate) fn around(sim: &mut Sim) -> &mut Self;
}

/// Time.
impl World {
    /// The only thing that moves time on. In each tick entities think, bodies move and
    /// touch, games tick, movers move, the queue is drained, and the killed are freed.
    /// From inside a callable it does nothing.
    pub fn advance(&mut self, ticks: u64) {
        for _ in 0..ticks {
            tick::advance(&mut self.sim);
        }
    }

    /// As the original does: empties the queue, and rebuilds from the map all but
    /// the kept classes. Those keep their state and added links, and globals stay.
    /// Every player respawns. From inside a callable, it happens as the tick ends.
    pub fn restart_round(&mut self) {
        tick::restart_round(&mut self.sim);
    }

    /// The tick that [`advance`](Self::advance) runs next.
    pub fn now(&self) -> Tick {
        self.sim.now()
    }

    /// Its tick rate, timing and seed.
    pub fn settings(&self) -> Settings {
        self.sim.settings()
    }
}

/// Entities and their logic.
impl World {
    /// `None` once it has been freed.
    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.sim.entity(id)
    }

    /// Oldest first.
    pub fn entities(&self) -> Vec<&Entity> {
        self.sim.entities()
    }

    /// Queues an input for the coming tick, as a link with this target would.
    pub fn send_input(
        &mut self,
        target: &str,
        input: &str,
        param: &str,
        activator: Option<EntityId>,
    ) {
        logic::send_to_target(&mut self.sim, target, input, param, activator);
    }

    /// Fires an output on each entity that `target` stands for, as a touch would.
    /// Returns how many of them have a link on it; `None` if there is no such entity.
    pub fn emit(
        &mut self,
        target: &str,
        output: &str,
        value: &Value,
        activator: Option<EntityId>,
    ) -> Option<usize> {
        logic::fire_on_target(&mut self.sim, target, output, value, activator)
    }

    /// The named states that outlive rounds, by their names in lower case.
    pub fn globals(&self) -> &BTreeMap<String, Global> {
        logic::globals(&self.sim)
    }

    /// How many inputs have reached an entity.
    pub fn delivered(&self) -> u64 {
        logic::delivered(&self.sim)
    }

    /// What the map asked for and did not get.
    pub fn unhandled(&self) -> impl Iterator<Item = Unhandled<'_>> {
        self.sim.unhandled()
    }

    /// From here on, each input that reaches an entity is kept for [`take_trace`](Self::take_trace).
    pub fn start_trace(&mut self) {
        logic::start_trace(&mut self.sim);
    }

    /// The inputs that have reached an entity since the last call.
    pub fn take_trace(&mut self) -> Vec<trace::Line> {
        let lines = self.take_trace_with_ends().into_iter();
        lines.map(|(line, _)| line).collect()
    }

    #[doc(hidden)]
    pub fn take_trace_with_ends(&mut self) -> Vec<(trace::Line, logic::TraceEnds)> {
        logic::take_trace(&mut self.sim)
    }
}

/// What the games have done.
impl World {
    /// What plugins have published of an entity, or with `None` of the game.
    pub fn facts(&self, subject: Option<EntityId>) -> impl Iterator<Item = (&str, &Fact)> {
        games::facts(&self.sim, subject)
    }

    /// Whether a fact is sent to this player's client.
    pub fn is_fact_for(&self, subject: Option<EntityId>, name: &str, player: EntityId) -> bool {
        games::is_fact_for(&self.sim, subject, name, player)
    }

    /// For each kind of event that has been raised: how often, and the values of the last.
    pub fn events(&self) -> &BTreeMap<String, (u64, String)> {
        games::events(&self.sim)
    }

    /// A value as text, in which an entity is its label, and a player with no name is `player 1` and so on.
    pub fn describe(&self, value: &Value) -> String {
        games::describe(&self.sim, value)
    }

    /// The first failure of a plugin. The run cannot be trusted after one.
    pub fn fault(&self) -> Option<&str> {
        games::fault(&self.sim)
    }
}

/// Replication.
impl World {
    /// Sends a snapshot at once, and from then on one packet after each tick that changed
    /// something. The transport must keep them whole and in order; a
    /// [`Replica`](crate::replicate::Replica) takes them in.
    /// A peer is sent only what its `player` may know.
    pub fn add_peer(
        &mut self,
        player: Option<EntityId>,
        send: impl FnMut(&[u8]) + Send + 'static,
    ) -> PeerId {
        replication::add_peer(&mut self.sim, player, Box::new(send))
    }

    /// The peer is sent nothing more.
    pub fn remove_peer(&mut self, peer: PeerId) {
        replication::remove_peer(&mut self.sim, peer);
    }

    /// Sends what has changed since the last packet. Each tick ends with this, so only a
    /// world that stands still needs it.
    pub fn replicate(&mut self) {
        replication::send_changes(&mut self.sim);
    }
}
