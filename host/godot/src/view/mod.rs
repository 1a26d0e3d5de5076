//! The nodes of a map, kept in line with a replica. No logic runs here.

mod actors;
mod glow;
mod lights;
mod meshes;
mod paint;
mod sky;
mod solids;
mod sounds;

pub use actors::{Change, entity_of};

use crate::source::Source;
use crate::space::Space;
use actors::Actors;
use dotbsp_manifest::Manifest;
use dotbsp_world::replicate::{Packet, Record, Replica};
use dotbsp_world::{Effect, EntityId, Pose, Value};
use glow::Glow;
use godot::classes::Marker3D;
use godot::prelude::*;
use lights::Lights;
use meshes::Meshes;
use sky::Sky;
use solids::Solids;
use sounds::Sounds;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct Options {
    pub player_layers: u32,
    pub shot_layers: u32,
    pub sets_environment: bool,
    /// In the editor, which has no use for sound, and a camera that cannot be followed.
    pub is_preview: bool,
}

pub struct View {
    root: Gd<Node3D>,
    actors: Actors,
    glow: Glow,
    lights: Lights,
    sky: Sky,
    sounds: Option<Sounds>,
}

impl View {
    pub fn new(source: Source, manifest: Rc<Manifest>, options: Options) -> Self {
        let mut root = Node3D::new_alloc();
        root.set_name("Map");
        let glow = Glow::new(&source);
        let sky = Sky::new(&source, &glow, options, &mut root);
        let sounds = (!options.is_preview)
            .then(|| Sounds::new(&source, manifest.clone(), folder(&mut root, "Sounds")));
        let mut meshes = Meshes::new(&source, &glow);
        meshes.add_fixed(&source, [folder(&mut root, "Scenery"), sky.stage()]);
        let mut solids = Solids::new(manifest.clone(), options);
        solids.add_fixed(&mut folder(&mut root, "Collision"));
        add_markers(&manifest, &mut folder(&mut root, "Roles"));
        let stages = [folder(&mut root, "Entities"), sky.stage()];
        Self {
            lights: Lights::new(&manifest, &mut folder(&mut root, "Lights")),
            actors: Actors::new(manifest, meshes, solids, stages),
            root,
            glow,
            sky,
            sounds,
        }
    }

    pub fn root(&self) -> Gd<Node3D> {
        self.root.clone()
    }

    pub fn node_of(&self, id: EntityId) -> Option<Gd<Node3D>> {
        self.actors.node_of(id)
    }

    /// After the replica has taken the packet in.
    pub fn take(&mut self, packet: &Packet, replica: &Replica) -> Vec<Change> {
        let changes = self.actors.take(packet, replica);
        for record in &packet.records {
            if let Record::Effect(_, playing) = record {
                let effect = &playing.effect;
                let source = replica.things().get(&effect.entity);
                let source = source.and_then(|thing| thing.source);
                self.glow.take(effect, source);
                self.sky.take(self.glow.fog());
                self.lights.take(effect, source);
            }
            if let Some(sounds) = &mut self.sounds {
                sounds.take(record, replica);
            }
        }
        changes
    }

    pub fn update(&mut self, replica: &Replica, tick: u64) {
        let seconds = replica.rate().map_or(0.0, |rate| tick as f64 / rate);
        self.actors.update(replica, tick);
        self.glow.update(seconds);
        if let Some(sounds) = &mut self.sounds {
            sounds.update(replica, tick);
        }
    }

    /// Before each frame.
    pub fn draw(&mut self, exposure: f32) {
        self.glow.expose(exposure);
        self.sky.follow_camera(&self.root);
    }
}

fn folder(root: &mut Gd<Node3D>, name: &str) -> Gd<Node3D> {
    let mut folder = Node3D::new_alloc();
    folder.set_name(name);
    root.add_child(&folder);
    folder
}

/// Each is in the group `dot_map_<role>`.
fn add_markers(manifest: &Manifest, folder: &mut Gd<Node3D>) {
    let space = Space::local(manifest.metres_per_unit);
    for (number, place) in manifest.roles.iter().enumerate() {
        let mut marker = Marker3D::new_alloc();
        marker.set_name(&format!("{}_{number}", place.role));
        marker.set_transform(space.facing(&Pose::new(place.origin, place.angles)));
        marker.add_to_group(&format!("dot_map_{}", place.role));
        folder.add_child(&marker);
    }
}

fn value_of<'a>(effect: &'a Effect, name: &str) -> Option<&'a Value> {
    let (_, value) = effect.data.iter().find(|(known, _)| known == name)?;
    Some(value)
}

fn number_of(effect: &Effect, name: &str) -> Option<f32> {
    let value = value_of(effect, name).filter(|value| value.as_text() != Some(""));
    value?.as_float().filter(|number| number.is_finite())
}

fn text_of<'a>(effect: &'a Effect, name: &str) -> &'a str {
    let text = value_of(effect, name).and_then(Value::as_text);
    text.unwrap_or_default()
}
