//! A node for each entity, with its meshes and its collision.

use super::meshes::{Meshes, Worn};
use super::solids::{Collider, Solids};
use crate::space::Space;
use crate::values;
use dotbsp_manifest::Manifest;
use dotbsp_world::replicate::{Packet, Position, Record, Replica, Thing};
use dotbsp_world::{EntityId, Pose};
use godot::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const META: &str = "dot_map_entity";

pub enum Change {
    Added(EntityId),
    Removed(EntityId),
}

pub struct Actors {
    manifest: Rc<Manifest>,
    meshes: Meshes,
    solids: Solids,
    /// The map's and the 3D skybox's.
    stages: [Gd<Node3D>; 2],
    all: BTreeMap<EntityId, Actor>,
    /// Those whose pose can change with no record of their own.
    lively: BTreeSet<EntityId>,
}

struct Actor {
    node: Gd<Node3D>,
    source: Option<u32>,
    pose: Pose,
    meshes: Vec<Worn>,
    colliders: Vec<Collider>,
}

pub fn entity_of(node: &Gd<Node>) -> Option<EntityId> {
    let number = node.has_meta(META).then(|| node.get_meta(META))?;
    values::entity(number.try_to().ok()?)
}

impl Actors {
    pub fn new(
        manifest: Rc<Manifest>,
        meshes: Meshes,
        solids: Solids,
        stages: [Gd<Node3D>; 2],
    ) -> Self {
        Self {
            manifest,
            meshes,
            solids,
            stages,
            all: BTreeMap::new(),
            lively: BTreeSet::new(),
        }
    }

    pub fn node_of(&self, id: EntityId) -> Option<Gd<Node3D>> {
        Some(self.all.get(&id)?.node.clone())
    }

    pub fn take(&mut self, packet: &Packet, replica: &Replica) -> Vec<Change> {
        let mut touched = BTreeSet::from_iter(packet.records.iter().filter_map(subject));
        if matches!(packet.records.first(), Some(Record::Begin(..))) {
            touched.extend(self.all.keys());
        }
        let mut changes = Vec::new();
        for id in touched {
            let (thing, had) = (replica.things().get(&id), self.all.get(&id));
            if had.is_some_and(|had| thing.is_none_or(|thing| thing.source != had.source)) {
                self.remove(id);
                changes.push(Change::Removed(id));
            }
            let Some(thing) = thing else {
                continue;
            };
            let pose = replica.pose(id, packet.tick.0 as f64).unwrap_or_default();
            if !self.all.contains_key(&id) {
                self.add(id, thing, pose);
                changes.push(Change::Added(id));
            }
            self.dress(id, thing);
            self.place(id, pose);
        }
        changes
    }

    pub fn update(&mut self, replica: &Replica, tick: u64) {
        for id in self.lively.clone() {
            self.place(id, replica.pose(id, tick as f64).unwrap_or_default());
        }
    }

    fn space(&self) -> Space {
        Space::local(self.manifest.metres_per_unit)
    }

    /// It has its pose before it enters the tree, or physics would take the jump for a move.
    fn add(&mut self, id: EntityId, thing: &Thing, pose: Pose) {
        let (source, mut node) = (thing.source, Node3D::new_alloc());
        let entity = source.and_then(|index| self.manifest.entities.get(index as usize));
        let class = entity.map_or("player", |entity| &entity.classname);
        node.set_name(&format!("{class}_{}", id.0));
        node.set_meta(META, &values::number(id).to_variant());
        node.set_transform(self.space().transform(&pose));
        let actor = Actor {
            meshes: entity.map_or(Vec::new(), |it| self.meshes.add_entity(it, &mut node)),
            colliders: entity.map_or(Vec::new(), |it| self.solids.add_entity(it, &mut node)),
            node,
            source,
            pose,
        };
        let is_far = entity.is_some_and(|entity| entity.skybox);
        self.stages[usize::from(is_far)].add_child(&actor.node);
        self.all.insert(id, actor);
    }

    /// What the game has put under it lives to the end of the frame.
    fn remove(&mut self, id: EntityId) {
        self.lively.remove(&id);
        if let Some(mut actor) = self.all.remove(&id) {
            actor.colliders.iter_mut().for_each(Collider::switch_off);
            actor.node.hide();
            actor.node.queue_free();
        }
    }

    fn dress(&mut self, id: EntityId, thing: &Thing) {
        match thing.parent.is_some() || matches!(thing.position, Position::Moving(_)) {
            true => self.lively.insert(id),
            false => self.lively.remove(&id),
        };
        if let Some(actor) = self.all.get_mut(&id) {
            for mesh in &mut actor.meshes {
                self.meshes.dress(mesh, thing);
            }
            for collider in &mut actor.colliders {
                self.solids.switch(collider, thing.solidity);
            }
        }
    }

    fn place(&mut self, id: EntityId, pose: Pose) {
        let transform = self.space().transform(&pose);
        let actor = self.all.get_mut(&id).filter(|actor| actor.pose != pose);
        if let Some(actor) = actor.filter(|_| transform.is_finite()) {
            actor.pose = pose;
            actor.node.set_transform(transform);
        }
    }
}

fn subject(record: &Record) -> Option<EntityId> {
    match *record {
        Record::Spawned(id, _)
        | Record::Killed(id)
        | Record::Parented(id, _)
        | Record::Placed(id, _)
        | Record::Moving(id, _)
        | Record::Shown(id)
        | Record::Hidden(id)
        | Record::Recoloured(id, ..)
        | Record::Switched(id, ..) => Some(id),
        _ => None,
    }
}
