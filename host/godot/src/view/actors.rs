//! A node for each entity, with its meshes and its collision.

use super::given_model::GivenModel;
use super::meshes::{EntityMesh, Meshes};
use super::model::{DotMapModel, ModelLook};
use super::motion::{Moment, Motion};
use super::puppet::Puppet;
use super::solids::{Collider, Solids};
use crate::space::Space;
use crate::values;
use dotbsp_manifest::{Manifest, Rig};
use dotbsp_world::kinds::effects::Animation;
use dotbsp_world::replicate::{EntityState, Packet, Record, Replica};
use dotbsp_world::{EntityId, Pose};
use godot::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The names of the metadata on an entity's node.
const ENTITY_META: &str = "dot_map_entity";
const FRAME_META: &str = "dot_map_frame";

pub enum Change {
    Added(EntityId),
    Removed(EntityId),
}

pub struct Actors {
    manifest: Rc<Manifest>,
    meshes: Meshes,
    solids: Solids,
    rigs: BTreeMap<u32, Rc<Rig>>,
    /// The map's and the 3D skybox's.
    stages: [Gd<Node3D>; 2],
    all: BTreeMap<EntityId, Actor>,
    motion: Motion,
    puppets: BTreeMap<EntityId, Puppet>,
}

struct Actor {
    node: Gd<Node3D>,
    source: Option<u32>,
    pose: Pose,
    meshes: Vec<EntityMesh>,
    colliders: Vec<Collider>,
    given: Option<GivenModel>,
}

pub fn entity_of(node: &Gd<Node>) -> Option<EntityId> {
    let number = node
        .has_meta(ENTITY_META)
        .then(|| node.get_meta(ENTITY_META))?;
    values::entity(number.try_to().ok()?)
}

impl Actors {
    pub fn new(
        manifest: Rc<Manifest>,
        meshes: Meshes,
        solids: Solids,
        rigs: BTreeMap<u32, Rc<Rig>>,
        stages: [Gd<Node3D>; 2],
    ) -> Self {
        Self {
            manifest,
            meshes,
            solids,
            rigs,
            stages,
            puppets: BTreeMap::new(),
            all: BTreeMap::new(),
            motion: Motion::default(),
        }
    }

    pub fn node_of(&self, id: EntityId) -> Option<Gd<Node3D>> {
        Some(self.all.get(&id)?.node.clone())
    }

    pub fn shown_pose(&self, id: EntityId) -> Option<Pose> {
        Some(self.all.get(&id)?.pose)
    }

    pub fn make_model(&mut self, path: &str, look: ModelLook) -> Option<Gd<DotMapModel>> {
        self.meshes.make_model(path, look)
    }

    /// `since` is in seconds.
    pub fn animate(&mut self, id: EntityId, animation: Animation, since: f64) -> Option<()> {
        let space = self.space();
        let actor = self.all.get_mut(&id)?;
        let prop = self.manifest.entities.get(actor.source? as usize)?.prop?;
        let top = self.manifest.models.get(prop.model as usize)?.bounds.1.z * prop.scale.z;
        let rig = self.rigs.get(&prop.model).cloned();
        let new = || Puppet::new(&mut actor.node, &mut actor.meshes, rig, top, space);
        let puppet = self.puppets.entry(id).or_insert_with(new);
        puppet.play(animation, since);
        Some(())
    }

    pub fn take(&mut self, packet: &Packet, replica: &Replica) -> Vec<Change> {
        let mut touched = BTreeSet::from_iter(packet.records.iter().filter_map(subject));
        if matches!(packet.records.first(), Some(Record::Begin(..))) {
            touched.extend(self.all.keys());
        }
        let mut changes = Vec::new();
        for id in touched {
            let state = replica.things().get(&id);
            if let Some(actor) = self.all.get(&id)
                && state.is_none_or(|state| state.source != actor.source)
            {
                self.remove(id);
                changes.push(Change::Removed(id));
            }
            let Some(state) = state else {
                continue;
            };
            let pose = replica.pose(id, packet.tick.0 as f64).unwrap_or_default();
            if !self.all.contains_key(&id) {
                self.add(id, state, pose);
                changes.push(Change::Added(id));
            }
            self.refresh(id, state);
            self.motion.note(id, state, packet.tick.0 as f64);
            self.place(id, pose);
        }
        changes
    }

    pub fn update(&mut self, replica: &Replica, moment: &Moment) {
        self.meshes.animate(moment.seconds);
        for (id, pose) in self.motion.poses(replica, moment) {
            self.place(id, pose);
        }
        for (id, puppet) in &mut self.puppets {
            if let Some(actor) = self.all.get_mut(id) {
                puppet.update(&mut actor.meshes, moment.seconds);
            }
        }
    }

    fn space(&self) -> Space {
        Space::local(self.manifest.metres_per_unit)
    }

    /// The node is placed before it enters the tree, or physics would see it sweep there from the origin.
    fn add(&mut self, id: EntityId, state: &EntityState, pose: Pose) {
        let source = state.source;
        let mut node = Node3D::new_alloc();
        let entity = source.and_then(|index| self.manifest.entities.get(index as usize));
        let nameless = state.body.map_or("thing", |_| "player");
        let class = entity.map_or(nameless, |entity| &entity.classname);
        node.set_name(&format!("{class}_{}", id.0));
        node.set_meta(ENTITY_META, &values::number(id).to_variant());
        node.set_transform(self.space().transform(&pose));
        let actor = Actor {
            meshes: entity.map_or(Vec::new(), |it| self.meshes.add_entity(it, &mut node)),
            colliders: entity.map_or(Vec::new(), |it| self.solids.add_entity(it, &mut node)),
            node,
            source,
            pose,
            given: None,
        };
        let is_far = entity.is_some_and(|entity| entity.skybox);
        self.stages[usize::from(is_far)].add_child(&actor.node);
        self.all.insert(id, actor);
    }

    /// The node is freed at the end of the frame, so a game can still take its own children from it.
    fn remove(&mut self, id: EntityId) {
        self.motion.forget(id);
        self.puppets.remove(&id);
        if let Some(mut actor) = self.all.remove(&id) {
            actor.colliders.drain(..).for_each(Collider::remove);
            actor.node.hide();
            actor.node.queue_free();
        }
    }

    fn refresh(&mut self, id: EntityId, state: &EntityState) {
        if let Some(actor) = self.all.get_mut(&id) {
            if let Some(path) = &state.model
                && actor.given.as_ref().is_none_or(|it| it.path != *path)
            {
                actor.colliders.drain(..).for_each(Collider::remove);
                actor.colliders = self.solids.add_model(path, &mut actor.node);
                if let Some(mut former) = actor.given.replace(GivenModel::new(path)) {
                    former.clear();
                }
            }
            if let Some(given) = &mut actor.given {
                given.refresh(state, &mut self.meshes, &mut actor.node);
            }
            actor.node.set_meta(FRAME_META, &state.frame.to_variant());
            for mesh in &mut actor.meshes {
                self.meshes.refresh(mesh, state);
            }
            for collider in &mut actor.colliders {
                self.solids.switch(collider, state.solidity);
            }
        }
    }

    fn place(&mut self, id: EntityId, pose: Pose) {
        let transform = self.space().transform(&pose);
        if let Some(actor) = self.all.get_mut(&id)
            && actor.pose != pose
            && transform.is_finite()
        {
            actor.pose = pose;
            actor.node.set_transform(transform);
        }
    }
}

/// The entity whose node a record changes. The lint stops a new kind of record from being missed.
#[deny(clippy::wildcard_enum_match_arm)]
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
        | Record::Framed(id, _)
        | Record::Modelled(id, _)
        | Record::Dressed(id, _)
        | Record::Switched(id, ..) => Some(id),
        Record::Begin(..)
        | Record::Round(_)
        | Record::Body(..)
        | Record::Fact(..)
        | Record::Effect(..)
        | Record::Event(_)
        | Record::Holding(..)
        | Record::Named(..)
        | Record::Hud(..)
        | Record::Own(_)
        | Record::PassingEffect(..) => None,
        _ => None,
    }
}
