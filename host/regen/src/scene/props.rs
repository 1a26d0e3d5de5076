//! The nodes of props, of the models that a game has had prepared, and of detail props.

use super::{Arranger, DEFAULT_RENDER};
use crate::glb::{Finish, MeshId, Node};
use crate::originals;
use crate::props::Part;
use dotbsp_manifest::space::rotation;
use dotbsp_manifest::{Layer, NodeExtras, ORIGINAL, Render};
use glam::Vec3;

/// What tells the props of one model apart.
#[derive(Clone, PartialEq)]
pub(super) struct Variant {
    render: Render,
    skin: usize,
    body: usize,
    /// It is an entity's, whose skin the map's logic can change.
    may_change: bool,
}

impl Arranger<'_> {
    pub(super) fn add_props(&mut self) {
        let scene = self.scene;
        let sources = scene.map.bsp.static_props();
        for (index, placed) in scene.props.static_props.iter().enumerate() {
            let node = Node {
                origin: placed.origin,
                rotation: rotation(placed.angles),
                scale: placed.prop.scale,
                extras: NodeExtras {
                    static_prop: Some(index as u32),
                    ..NodeExtras::default()
                },
                ..Node::new(format!("static_prop_{index}"), self.parent(placed.skybox))
            };
            let variant = Variant {
                render: Render {
                    colour: placed.colour,
                    ..DEFAULT_RENDER
                },
                skin: sources[index].skin as usize,
                body: 0,
                may_change: false,
            };
            let model = &scene.props.models[placed.prop.model as usize];
            let light = (model.record.shape == ORIGINAL && scene.atlas.is_some())
                .then(|| originals::model::vertex_light(scene.map, index, &model.parts));
            let mesh = match light.flatten() {
                Some(light) => self.new_mesh(placed.prop.model, &variant, Some(&light)),
                None => self.shared_mesh(placed.prop.model, variant),
            };
            self.writer.add_node(Node { mesh, ..node });
        }
        for (&entity, prop) in &scene.props.of_entity {
            let (node, render) = self.entity_node(&scene.entities[entity as usize]);
            let keys = scene.map.entities[entity as usize].keys;
            let is_original = scene.props.models[prop.model as usize].record.shape == ORIGINAL;
            let number = |names: &[&str]| {
                let mut names = names.iter().filter(|_| is_original);
                names
                    .find_map(|name| keys.int(name).filter(|&it| it > 0))
                    .unwrap_or(0) as usize
            };
            let variant = Variant {
                render,
                skin: number(&["skin"]),
                body: number(&["SetBodyGroup", "body"]),
                may_change: true,
            };
            let (mesh, scale) = (self.shared_mesh(prop.model, variant), prop.scale);
            self.writer.add_node(Node {
                mesh,
                scale,
                ..node
            });
        }
    }

    /// Each is a hidden node at the origin, for a client to make copies of.
    pub(super) fn add_prepared_models(&mut self) {
        for &model in &self.scene.props.prepared {
            let variant = Variant {
                render: Render {
                    visible: false,
                    ..DEFAULT_RENDER
                },
                skin: 0,
                body: 0,
                may_change: true,
            };
            let mesh = self.shared_mesh(model, variant);
            self.writer.add_node(Node {
                mesh,
                extras: NodeExtras {
                    model: Some(model),
                    hidden: true,
                    ..NodeExtras::default()
                },
                ..Node::new(format!("prepared_model_{model}"), None)
            });
        }
    }

    pub(super) fn add_details(&mut self) {
        if let Some(details) = self.scene.details {
            let accessors = self.writer.store(&details.mesh, Layer::Prop);
            let parts = vec![(
                details.finish.clone(),
                self.writer.lit(accessors, &details.light),
            )];
            let mesh = self.writer.add_mesh("details", parts);
            self.writer.add_node(Node {
                mesh,
                ..Node::new("details", None)
            });
        }
    }

    /// Props of one model share a mesh when they are drawn alike.
    fn shared_mesh(&mut self, model: u32, variant: Variant) -> Option<MeshId> {
        let mut known = self.model_meshes.get(&model).into_iter().flatten();
        if let Some(&(_, mesh)) = known.find(|(known, _)| *known == variant) {
            return mesh;
        }
        let mesh = self.new_mesh(model, &variant, None);
        self.model_meshes
            .entry(model)
            .or_default()
            .push((variant, mesh));
        mesh
    }

    /// All meshes of a model share its vertices. `light` is for each vertex of each part.
    fn new_mesh(
        &mut self,
        index: u32,
        variant: &Variant,
        light: Option<&[Vec<Vec3>]>,
    ) -> Option<MeshId> {
        let model = &self.scene.props.models[index as usize];
        let mut parts = Vec::new();
        for (number, part) in model.parts.iter().enumerate() {
            if part.mesh.triangles.is_empty() || part.body.is_some_and(|it| !it.is_in(variant.body))
            {
                continue;
            }
            let stored = self.model_parts.entry((index, number));
            let stored = stored.or_insert_with(|| self.writer.store(&part.mesh, Layer::Prop));
            let (mut finish, mut accessors) = (finish_of(part, variant), stored.clone());
            accessors.rig_part = model.record.rig.as_ref().map(|_| number);
            if let Some(light) = light {
                finish.vertex_light = true;
                accessors = self.writer.lit(accessors, &light[number]);
            }
            parts.push((finish.rendered(&variant.render), accessors));
        }
        self.writer.add_mesh(&model.record.path, parts)
    }
}

/// A skin that the model does not have is its first. The images of all skins are an entity's frames.
fn finish_of(part: &Part, variant: &Variant) -> Finish {
    let mut finish = part
        .skins
        .get(variant.skin)
        .unwrap_or(&part.skins[0])
        .clone();
    if variant.may_change && part.skins.iter().any(|skin| skin.image != finish.image) {
        finish.frames = part
            .skins
            .iter()
            .filter_map(|it| it.image.clone())
            .collect();
        finish.frame_rate = None;
    }
    finish
}
