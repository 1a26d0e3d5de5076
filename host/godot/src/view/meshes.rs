//! The glb's meshes as Godot's: what never moves once, and each entity's whenever it spawns.

use super::geometry::array_mesh;
use super::glow::Glow;
use super::model::{DotMapModel, Lighting, ModelLook};
use super::paint::{PaintKey, Paints};
use crate::source::{Placed, Source};
use crate::space::{Space, transform};
use dotbsp_manifest::glb::Geometry;
use dotbsp_manifest::{Entity, Prop};
use dotbsp_world::Pose;
use dotbsp_world::replicate::EntityState;
use glam::Vec3;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{ArrayMesh, MeshInstance3D, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use std::collections::BTreeMap;

/// The render layer of all that has baked light. The map's own lights leave it out.
pub const BAKED_LAYER: u32 = 1 << 19;

pub struct Meshes {
    space: Space,
    paints: Paints,
    /// For each mesh of the glb, its primitives and their materials' numbers.
    all: Vec<Vec<(Gd<ArrayMesh>, usize)>>,
    of_entity: BTreeMap<u32, Vec<(usize, Transform3D)>>,
    /// By the path of a model, the mesh that shows it.
    of_model: BTreeMap<String, usize>,
    lighting: Lighting,
    /// For what has no baked light of its own.
    usual_light: Vec3,
}

/// One primitive of an entity.
pub struct EntityMesh {
    pub node: Gd<MeshInstance3D>,
    /// In its entity's space.
    placed: Transform3D,
    paint: PaintKey,
}

impl EntityMesh {
    pub fn deform(&mut self, by: Transform3D) {
        self.node.set_transform(by * self.placed);
    }
}

impl Meshes {
    pub fn new(source: &Source, glow: &Glow, lighting: Lighting) -> Self {
        let mut of_entity = BTreeMap::<_, Vec<_>>::new();
        let mut of_model = BTreeMap::new();
        let mut rigs = BTreeMap::new();
        for node in &source.nodes {
            if let Some(entity) = node.extras.entity {
                let parts = of_entity.entry(entity).or_default();
                parts.push((node.mesh, transform(node.transform)));
            }
            if let Some(model) = source.model_of(node)
                && let Some(record) = source.manifest.models.get(model as usize)
            {
                of_model.entry(record.path.clone()).or_insert(node.mesh);
                rigs.extend(source.rigs.get(&model).map(|rig| (node.mesh, &**rig)));
            }
        }
        let primitives = |(number, mesh): (usize, &Vec<(Geometry, usize)>)| {
            let rig = rigs.get(&number).copied();
            let drawn = mesh.iter().filter(|(it, _)| !it.triangles.is_empty());
            Vec::from_iter(drawn.map(|(geometry, material)| (array_mesh(geometry, rig), *material)))
        };
        let manifest = &source.manifest;
        let is_unlit = manifest.lightmap.is_none() && manifest.lights.is_empty();
        Self {
            space: Space::local(manifest.metres_per_unit),
            paints: Paints::new(source, glow),
            all: source.meshes.iter().enumerate().map(primitives).collect(),
            of_entity,
            of_model,
            lighting,
            usual_light: Vec3::splat(if is_unlit { 1.0 } else { 0.5 }),
        }
    }

    /// `stages` are the map's and the 3D skybox's.
    pub fn add_fixed(&mut self, source: &Source, mut stages: [Gd<Node3D>; 2]) {
        let mut props = BTreeMap::<_, Vec<_>>::new();
        let fixed = source.nodes.iter();
        for node in fixed.filter(|node| node.extras.entity.is_none() && !node.extras.hidden) {
            let is_far = node.extras.skybox;
            let stage = usize::from(is_far);
            let prop = node.extras.static_prop;
            match prop.and_then(|index| source.manifest.static_props.get(index as usize)) {
                Some(placed) => {
                    let first = self.all[node.mesh].first();
                    let has_own_light =
                        first.is_some_and(|it| source.materials[it.1].extras.vertex_light);
                    let light = if has_own_light {
                        Vec3::ONE
                    } else {
                        self.light_of(Some(placed.prop))
                    };
                    props
                        .entry((node.mesh, is_far))
                        .or_default()
                        .push((node, light));
                }
                None => {
                    let placed = transform(node.transform);
                    let light = self.usual_light;
                    for mut part in self.add(node.mesh, placed, light, is_far, &mut stages[stage]) {
                        part.node
                            .set_material_override(&self.paints.of(&part.paint));
                    }
                }
            }
        }
        for ((mesh, is_far), placed) in props {
            self.add_copies(mesh, &placed, is_far, &mut stages[usize::from(is_far)]);
        }
    }

    pub fn add_entity(&self, entity: &Entity, node: &mut Gd<Node3D>) -> Vec<EntityMesh> {
        let pose = Pose::new(entity.origin, entity.angles);
        let back = self.space.transform(&pose).affine_inverse();
        let light = self.light_of(entity.prop);
        let parts = self.of_entity.get(&entity.index).into_iter().flatten();
        parts
            .flat_map(|&(mesh, placed)| self.add(mesh, back * placed, light, entity.skybox, node))
            .collect()
    }

    /// `None` if the glb has no mesh for it.
    pub fn make_model(&mut self, path: &str, look: ModelLook) -> Option<Gd<DotMapModel>> {
        let mesh = *self.of_model.get(path)?;
        let mut materials = Vec::new();
        for &(_, material) in &self.all[mesh] {
            let mut paint = PaintKey::new(material, self.usual_light, false);
            paint.render = Some((look.colour, look.mode));
            paint.frame = usize::try_from(look.skin).ok();
            materials.push(self.paints.make(&paint));
        }
        let node = DotMapModel::new(self.lighting.clone(), materials.clone());
        let parent = &mut node.clone().upcast();
        let parts = self.add(mesh, Transform3D::IDENTITY, Vec3::ONE, false, parent);
        for (mut part, material) in parts.into_iter().zip(&materials) {
            part.node.set_material_override(material);
        }
        Some(node)
    }

    pub fn refresh(&mut self, part: &mut EntityMesh, state: &EntityState) {
        part.node
            .set_visible(is_drawn(state) && state.model.is_none());
        let render = Some((state.colour, state.mode));
        let frame = usize::try_from(state.frame).ok();
        if (part.paint.render, part.paint.frame) != (render, frame) {
            part.paint.render = render;
            part.paint.frame = frame;
            part.node
                .set_material_override(&self.paints.of(&part.paint));
        }
    }

    pub fn animate(&mut self, seconds: f64) {
        self.paints.animate(seconds);
    }

    fn light_of(&self, prop: Option<Prop>) -> Vec3 {
        prop.and_then(|prop| prop.light).unwrap_or(self.usual_light)
    }

    fn add(
        &self,
        mesh: usize,
        placed: Transform3D,
        light: Vec3,
        is_far: bool,
        parent: &mut Gd<Node3D>,
    ) -> Vec<EntityMesh> {
        let part = self.all[mesh].iter().map(|(mesh, material)| {
            let mut node = MeshInstance3D::new_alloc();
            node.set_mesh(mesh);
            node.set_transform(placed);
            node.set_layer_mask(BAKED_LAYER);
            parent.add_child(&node);
            let paint = PaintKey::new(*material, light, is_far);
            EntityMesh {
                node,
                placed,
                paint,
            }
        });
        part.collect()
    }

    /// Each copy's colour is the baked light around it, and multiplies that of its vertices.
    fn add_copies(
        &mut self,
        mesh: usize,
        placed: &[(&Placed, Vec3)],
        is_far: bool,
        parent: &mut Gd<Node3D>,
    ) {
        let numbers = placed.iter().flat_map(|(node, light)| {
            let [x, y, z] = [0, 1, 2].map(|row| node.transform.row(row));
            [x, y, z, light.extend(1.0)].map(|four| four.to_array())
        });
        let numbers = PackedFloat32Array::from_iter(numbers.flatten());
        for (mesh, material) in &self.all[mesh] {
            let mut copies = MultiMesh::new_gd();
            copies.set_transform_format(TransformFormat::TRANSFORM_3D);
            copies.set_use_colors(true);
            copies.set_mesh(mesh);
            copies.set_instance_count(placed.len() as i32);
            copies.set_buffer(&numbers);
            let mut node = MultiMeshInstance3D::new_alloc();
            node.set_multimesh(&copies);
            node.set_layer_mask(BAKED_LAYER);
            node.set_material_override(&self.paints.of(&PaintKey::new(
                *material,
                Vec3::ONE,
                is_far,
            )));
            parent.add_child(&node);
        }
    }
}

/// An entity with an appearance is for the addon's scenes to draw.
pub fn is_drawn(state: &EntityState) -> bool {
    state.is_visible && state.appearance.is_none()
}
