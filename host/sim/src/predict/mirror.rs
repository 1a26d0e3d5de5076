//! A client's copy of what is solid, what is a volume, and what moves.

use crate::bodies::{self, Control};
use crate::games::Callables;
use crate::lifecycle::{self, Recipe};
use crate::replicate::{EntityState, Packet, Position, Record, Replica};
use crate::things::{self, ClassKind};
use crate::{Blueprint, Components, Settings, Sim, Tick, logic, replication, space};
use dotbsp_manifest::{GENERIC_COMPONENT, Treatment};
use dotbsp_plugin::component::{EntityId, Pose};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Mirror {
    pub(super) sim: Sim,
    /// By the authority's id.
    pub(super) twins: BTreeMap<EntityId, EntityId>,
    /// The client's own player, by the authority's id. Only its twin has a body.
    pub(super) player: Option<EntityId>,
    /// For each place in the map: whether its twin keeps its component, and so acts on a body.
    acting: Vec<bool>,
}

impl Mirror {
    /// Until the first packet it shows the map as that starts.
    pub fn new(blueprint: Arc<Blueprint>, components: Arc<Components>, acting: Vec<bool>) -> Self {
        let settings = Settings::default();
        Self {
            sim: Sim::new(blueprint, components, settings, Callables::default()),
            twins: BTreeMap::new(),
            player: None,
            acting,
        }
    }

    /// Call it before the snapshot is taken in.
    pub fn set_player(&mut self, player: EntityId) {
        self.player = Some(player);
    }

    /// After the replica has taken the packet in.
    pub fn take(&mut self, packet: &Packet, replica: &Replica) {
        if let Some(&Record::Begin(_, _, rate)) = packet.records.first() {
            self.begin(rate);
        }
        self.go_to(packet.tick);
        let changed = BTreeSet::from_iter(packet.records.iter().filter_map(subject));
        let (known, gone): (Vec<_>, Vec<_>) = changed
            .into_iter()
            .partition(|id| replica.things().contains_key(id));
        // Names are looked up as the new entities start, and must not find those of the last round.
        for id in gone {
            if let Some(twin) = self.twins.remove(&id) {
                for child in space::take_children(&mut self.sim, twin) {
                    space::set_parent(&mut self.sim, child, None);
                }
                lifecycle::kill(&mut self.sim, twin);
            }
        }
        lifecycle::free_killed(&mut self.sim);
        self.add_twins(&known, replica);
        for id in known {
            self.copy(id, &replica.things()[&id]);
        }
        logic::clear_queue(&mut self.sim);
        replication::send_changes(&mut self.sim);
    }

    /// Puts the movers where they are as this tick is about to run.
    pub fn go_to(&mut self, tick: Tick) {
        let steps = tick.0.wrapping_sub(self.sim.clock.now.0).cast_signed();
        self.sim.clock.now = tick;
        space::wind_movers(&mut self.sim, steps);
    }

    pub fn ladder_boxes(&self) -> Vec<[Vec3; 2]> {
        space::ladder_boxes(&self.sim)
    }

    pub fn water_boxes(&self) -> Vec<[Vec3; 2]> {
        space::water_boxes(&self.sim)
    }

    pub(super) fn twin(&self, id: EntityId) -> Option<EntityId> {
        self.twins.get(&id).copied()
    }

    fn begin(&mut self, rate: f64) {
        let settings = Settings {
            rate,
            ..Settings::default()
        };
        let (blueprint, components) = (self.sim.blueprint.clone(), self.sim.components.clone());
        self.sim = Sim::empty(blueprint, components, settings, Callables::default());
        self.twins.clear();
    }

    /// Those from the map start with their components, which make ladders and find filters.
    fn add_twins(&mut self, ids: &[EntityId], replica: &Replica) {
        let blueprint = self.sim.blueprint.clone();
        let (mut originals, mut recipes) = (Vec::new(), Vec::new());
        for &id in ids {
            if self.twins.contains_key(&id) {
                continue;
            }
            if let Some(source) = replica.things()[&id].source
                && let Some(text) = blueprint.entities.get(source as usize)
            {
                let pose = Pose::new(text.origin, text.angles);
                recipes.push(Recipe { source, text, pose });
                originals.push(id);
            } else if let Some(twin) = self.add_sourceless_twin(id) {
                self.twins.insert(id, twin);
            }
        }
        let twins = lifecycle::create(&mut self.sim, &recipes);
        lifecycle::start(&mut self.sim, &twins);
        for (&twin, recipe) in twins.iter().zip(&recipes) {
            if !self.acting[recipe.source as usize] {
                logic::restore_component(&mut self.sim, twin, None, None);
            }
        }
        self.twins.extend(originals.into_iter().zip(twins));
    }

    fn add_sourceless_twin(&mut self, id: EntityId) -> Option<EntityId> {
        let (sim, nowhere) = (&mut self.sim, Pose::default());
        if self.player == Some(id) {
            return Some(bodies::join(sim, 0, nowhere, Control::Commanded, None));
        }
        let kind = ClassKind {
            treatment: Treatment::Prop,
            component: GENERIC_COMPONENT.to_owned(),
        };
        things::spawn_as(sim, kind, "twin", &[], nowhere)
    }

    fn copy(&mut self, id: EntityId, state: &EntityState) {
        let Some(twin) = self.twin(id) else {
            return;
        };
        let parent = state.parent.and_then(|parent| self.twin(parent));
        let sim = &mut self.sim;
        sim.entities.edit(twin, |entity| {
            entity.solidity = state.solidity;
            entity.enabled = state.enabled;
        });
        if let Some(model) = &state.model {
            things::set_model(sim, twin, model);
        }
        space::set_parent(sim, twin, parent);
        match state.position {
            Position::Still(offset) => {
                let parent = parent.and_then(|parent| sim.entity(parent));
                let pose = parent.map_or(offset, |parent| parent.pose.place(&offset));
                space::set_trajectory(sim, twin, None);
                space::set_pose(sim, twin, space::tame_pose(pose));
            }
            Position::Moving(glide) => {
                let steps = sim.now().0.saturating_sub(glide.start.0);
                space::join_trajectory(sim, twin, glide.from, glide.course, steps);
            }
        }
    }
}

/// The entity whose twin a record changes.
fn subject(record: &Record) -> Option<EntityId> {
    match *record {
        Record::Spawned(id, _)
        | Record::Killed(id)
        | Record::Parented(id, _)
        | Record::Placed(id, _)
        | Record::Moving(id, _)
        | Record::Switched(id, ..)
        | Record::Modelled(id, _) => Some(id),
        _ => None,
    }
}
