//! The nodes of a map, kept in line with a replica. No logic runs here.

mod actors;
mod floors;
mod geometry;
mod given_model;
mod glow;
mod lights;
mod meshes;
mod model;
mod motion;
mod paint;
mod puppet;
mod sky;
mod solids;
mod sounds;
mod sprites;
mod track;
mod weather;

pub use actors::{Change, entity_of};
pub use model::DotMapModel;
pub use motion::Moment;

use crate::source::Source;
use crate::space::Space;
use actors::Actors;
use dotbsp_manifest::{Manifest, RenderMode};
use dotbsp_world::kinds::MapText;
use dotbsp_world::kinds::effects::{KnownEffect, Light, LightFade};
use dotbsp_world::replicate::{Packet, Playing, Record, Replica};
use dotbsp_world::{EntityId, Pose, Vec3};
use floors::Floors;
use glow::Glow;
use godot::classes::Marker3D;
use godot::prelude::*;
use lights::Lights;
use meshes::Meshes;
use model::{Lighting, ModelLook};
use sky::Sky;
use solids::Solids;
use sounds::Sounds;
use sprites::Sprites;
use std::rc::Rc;
use weather::Weather;

#[derive(Clone, Copy)]
pub struct Options {
    pub player_layers: u32,
    pub shot_layers: u32,
    pub sets_environment: bool,
    /// The map is shown in the editor, so it plays no sound and has no 3D skybox.
    pub is_preview: bool,
}

pub struct View {
    root: Gd<Node3D>,
    actors: Actors,
    floors: Rc<Floors>,
    glow: Glow,
    lights: Lights,
    sky: Sky,
    sounds: Option<Sounds>,
    sprites: Sprites,
    weather: Weather,
    /// The map's time.
    seconds: f64,
}

impl View {
    pub fn new(source: Source, manifest: Rc<Manifest>, options: Options) -> Self {
        let mut root = Node3D::new_alloc();
        root.set_name("Map");
        let glow = Glow::new(&source);
        let sky = Sky::new(&source, &glow, options, &mut root);
        let sounds = (!options.is_preview)
            .then(|| Sounds::new(&source, manifest.clone(), folder(&mut root, "Sounds")));
        let floors = Rc::new(Floors::new(&source));
        let lighting = Lighting {
            floors: floors.clone(),
            root: root.clone(),
            metres_per_unit: manifest.metres_per_unit,
        };
        let mut meshes = Meshes::new(&source, &glow, lighting);
        meshes.add_fixed(&source, [folder(&mut root, "Scenery"), sky.stage()]);
        let mut solids = Solids::new(manifest.clone(), options);
        solids.add_fixed(&mut folder(&mut root, "Collision"));
        add_markers(&manifest, &mut folder(&mut root, "Roles"));
        let stages = [folder(&mut root, "Entities"), sky.stage()];
        if manifest
            .art
            .as_ref()
            .is_some_and(|art| art.not_for_shipping)
        {
            godot_warn!(
                "{}: this is a preview with the base game's files, and is not for shipping",
                manifest.map
            );
        }
        Self {
            floors,
            sprites: Sprites::new(&source),
            weather: Weather::new(&manifest, folder(&mut root, "Weather")),
            seconds: 0.0,
            lights: Lights::new(&manifest, &mut folder(&mut root, "Lights")),
            actors: Actors::new(manifest, meshes, solids, source.rigs, stages),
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

    pub fn shown_pose(&self, id: EntityId) -> Option<Pose> {
        self.actors.shown_pose(id)
    }

    pub fn make_model(
        &mut self,
        path: &str,
        colour: [u8; 4],
        skin: i32,
    ) -> Option<Gd<DotMapModel>> {
        let mode = RenderMode::Translucent;
        self.actors
            .make_model(path, ModelLook { colour, mode, skin })
    }

    pub fn light_at(&self, point: Vec3) -> Vec3 {
        /// In map units.
        const REACH: f32 = 20.0;
        self.floors.light_around(point, REACH)
    }

    /// After the replica has taken the packet in.
    pub fn take(&mut self, packet: &Packet, replica: &Replica) -> Vec<Change> {
        let changes = self.actors.take(packet, replica);
        for record in &packet.records {
            match record {
                Record::Begin(..) => self.sounds.iter_mut().for_each(Sounds::stop_all),
                Record::Effect(_, playing) => self.take_effect(playing, replica),
                _ => {}
            }
        }
        changes
    }

    pub fn update(&mut self, replica: &Replica, tick: u64, moment: &Moment) {
        self.seconds = moment.seconds;
        self.actors.update(replica, moment);
        self.glow.update(self.seconds);
        if let Some(sounds) = &mut self.sounds {
            sounds.update(replica, tick);
        }
    }

    /// Before each frame.
    pub fn draw(&mut self, exposure: f32) {
        self.glow.expose(exposure);
        self.sky.follow_camera(&self.root);
        self.weather.follow_camera(self.seconds);
    }

    /// Lights, fog, sprites, animations and sounds are the node's own. The addon's scenes draw the rest.
    fn take_effect(&mut self, playing: &Playing, replica: &Replica) {
        let Some(known) = playing.effect.known() else {
            return;
        };
        let on = playing.effect.on;
        let state = replica.things().get(&playing.effect.entity);
        let source = state.and_then(|state| state.source);
        match known {
            KnownEffect::Light(Light { style, pattern, .. })
            | KnownEffect::LightFade(LightFade { style, pattern, .. }) => {
                self.glow.set_pattern(style_number(&style), pattern);
                self.lights.switch(source, style_number(&style), on);
            }
            KnownEffect::DynamicLight(light) => {
                self.lights.switch(source, style_number(&light.style), on);
            }
            KnownEffect::Fog(fog) => {
                self.glow.change_fog(source, on, &fog);
                self.sky.show_fog(self.glow.fog());
            }
            KnownEffect::Sprite(sprite) => {
                if let Some((source, mut node)) = source.zip(self.node_of(playing.effect.entity)) {
                    self.sprites.show(source, &mut node, on, &sprite);
                }
            }
            KnownEffect::Animation(animation) => {
                let since = playing.since.0 as f64 / replica.rate().unwrap_or(1.0);
                self.actors.animate(playing.effect.entity, animation, since);
            }
            other => {
                if let Some(sounds) = &mut self.sounds {
                    sounds.take(playing, other, replica);
                }
            }
        }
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

fn number_in(key: &Option<MapText>) -> Option<f32> {
    key.as_ref()?.as_float()
}

fn style_number(style: &Option<MapText>) -> Option<u8> {
    number_in(style).map(|style| style as u8)
}
