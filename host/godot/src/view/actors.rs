//! A node for each entity, with its meshes and its collision.

use super::meshes::{EntityMesh, Meshes, is_drawn};
use super::model::{DotMapModel, Lighting};
use super::puppet::Puppet;
use super::solids::{Collider, Solids};
use super::track::Track;
use crate::space::Space;
use crate::values;
use dotbsp_manifest::{Manifest, RenderMode, Rig};
use dotbsp_world::kinds::effects::Animation;
use dotbsp_world::replicate::{EntityState, Packet, Position, Record, Replica};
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

/// What is to be shown in a frame. The ticks may lie between two.
pub struct Moment {
    pub seconds: f64,
    /// The tick for what follows a trajectory.
    pub movers: f64,
    /// The tick for what is placed anew in each tick, such as other players.
    pub others: f64,
    /// The player at this machine, and where their body is shown.
    pub own: Option<(EntityId, Pose)>,
}

pub struct Actors {
    manifest: Rc<Manifest>,
    meshes: Meshes,
    solids: Solids,
    lighting: Lighting,
    rigs: BTreeMap<u32, Rc<Rig>>,
    /// The map's and the 3D skybox's.
    stages: [Gd<Node3D>; 2],
    all: BTreeMap<EntityId, Actor>,
    /// Those that may move before the next record.
    moving: BTreeSet<EntityId>,
    puppets: BTreeMap<EntityId, Puppet>,
}

struct Actor {
    node: Gd<Node3D>,
    source: Option<u32>,
    pose: Pose,
    meshes: Vec<EntityMesh>,
    colliders: Vec<Collider>,
    track: Track,
    given: Option<GivenModel>,
}

/// The model that a plugin has given an entity, with all that it was made from.
struct GivenModel {
    path: String,
    look: ([u8; 4], RenderMode, i32),
    node: Option<Gd<DotMapModel>>,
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
        lighting: Lighting,
        rigs: BTreeMap<u32, Rc<Rig>>,
        stages: [Gd<Node3D>; 2],
    ) -> Self {
        Self {
            manifest,
            meshes,
            solids,
            lighting,
            rigs,
            stages,
            puppets: BTreeMap::new(),
            all: BTreeMap::new(),
            moving: BTreeSet::new(),
        }
    }

    pub fn node_of(&self, id: EntityId) -> Option<Gd<Node3D>> {
        Some(self.all.get(&id)?.node.clone())
    }

    pub fn shown_pose(&self, id: EntityId) -> Option<Pose> {
        Some(self.all.get(&id)?.pose)
    }

    pub fn make_model(
        &mut self,
        path: &str,
        (colour, mode, frame): ([u8; 4], RenderMode, i32),
    ) -> Option<Gd<DotMapModel>> {
        let (model, lighting) = (self.model_named(path)?, self.lighting.clone());
        self.meshes
            .make_model(model, (colour, mode), frame, lighting)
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
            self.note_position(id, state, packet.tick.0 as f64);
            self.place(id, pose);
        }
        changes
    }

    pub fn update(&mut self, replica: &Replica, moment: &Moment) {
        self.meshes.animate(moment.seconds);
        self.moving.extend(moment.own.map(|(id, _)| id));
        for id in self.moving.clone() {
            let pose = self.pose_at(id, replica, moment);
            self.place(id, pose.unwrap_or_default());
            if !self.is_under_way(id, replica, moment) {
                self.moving.remove(&id);
            }
        }
        for (id, puppet) in &mut self.puppets {
            if let Some(actor) = self.all.get_mut(id) {
                puppet.update(&mut actor.meshes, moment.seconds);
            }
        }
    }

    /// A child goes with its oldest ancestor, wherever that is shown.
    fn pose_at(&self, id: EntityId, replica: &Replica, moment: &Moment) -> Option<Pose> {
        let pose = replica.pose(id, moment.movers)?;
        let ancestors = std::iter::successors(Some(id), |id| replica.things().get(id)?.parent);
        let root = ancestors.take(self.all.len()).last()?;
        let shown = match moment.own {
            Some((own, pose)) if own == root => Some(pose),
            _ => self.all.get(&root)?.track.at(moment.others),
        };
        let Some(shown) = shown else {
            return Some(pose);
        };
        Some(shown.place(&pose.relative_to(&replica.pose(root, moment.movers)?)))
    }

    fn is_under_way(&self, id: EntityId, replica: &Replica, moment: &Moment) -> bool {
        let Some((state, actor)) = replica.things().get(&id).zip(self.all.get(&id)) else {
            return false;
        };
        state.parent.is_some()
            || matches!(state.position, Position::Moving(_))
            || actor.track.at(moment.others).is_some()
    }

    fn note_position(&mut self, id: EntityId, state: &EntityState, tick: f64) {
        self.moving.insert(id);
        if let Some(actor) = self.all.get_mut(&id) {
            match state.position {
                Position::Still(pose) if state.parent.is_none() => actor.track.add(tick, pose),
                _ => actor.track.clear(),
            }
        }
    }

    fn model_named(&self, path: &str) -> Option<u32> {
        let mut models = self.manifest.models.iter();
        Some(models.position(|model| model.path == path)? as u32)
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
            track: Track::default(),
            given: None,
        };
        let is_far = entity.is_some_and(|entity| entity.skybox);
        self.stages[usize::from(is_far)].add_child(&actor.node);
        self.all.insert(id, actor);
    }

    /// The node is freed at the end of the frame, so a game can still take its own children from it.
    fn remove(&mut self, id: EntityId) {
        self.moving.remove(&id);
        self.puppets.remove(&id);
        if let Some(mut actor) = self.all.remove(&id) {
            actor.colliders.drain(..).for_each(Collider::remove);
            actor.node.hide();
            actor.node.queue_free();
        }
    }

    fn refresh(&mut self, id: EntityId, state: &EntityState) {
        if let Some(path) = &state.model {
            self.give_model(id, path, state);
        }
        if let Some(actor) = self.all.get_mut(&id) {
            actor.node.set_meta(FRAME_META, &state.frame.to_variant());
            for mesh in &mut actor.meshes {
                self.meshes.refresh(mesh, state);
            }
            for collider in &mut actor.colliders {
                self.solids.switch(collider, state.solidity);
            }
        }
    }

    /// It takes the place of the entity's own meshes and collision.
    fn give_model(&mut self, id: EntityId, path: &str, state: &EntityState) {
        let Some(mut actor) = self.all.remove(&id) else {
            return;
        };
        let look = (state.colour, state.mode, state.frame);
        let is_new = actor.given.as_ref().is_none_or(|it| it.path != path);
        if is_new && let Some(model) = self.model_named(path) {
            actor.colliders.drain(..).for_each(Collider::remove);
            actor.colliders = self.solids.add_model(model, &mut actor.node);
        }
        if is_new || actor.given.as_ref().is_some_and(|it| it.look != look) {
            if let Some(mut former) = actor.given.take().and_then(|it| it.node) {
                former.queue_free();
            }
            let (path, node) = (path.to_owned(), self.make_model(path, look));
            node.iter().for_each(|node| actor.node.add_child(node));
            actor.given = Some(GivenModel { path, look, node });
        }
        if let Some(node) = actor.given.as_mut().and_then(|it| it.node.as_mut()) {
            node.set_visible(is_drawn(state));
        }
        self.all.insert(id, actor);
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
