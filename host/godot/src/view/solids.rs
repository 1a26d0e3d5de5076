//! Collision: one physics body for each surface, of the world and of each entity.

use super::Options;
use crate::space::Space;
use dotbsp_manifest::{BrushModel, Entity, HullKind, Manifest, Prop, Treatment};
use dotbsp_world::{Pose, Solidity};
use glam::Vec3;
use godot::classes::{
    AnimatableBody3D, ConcavePolygonShape3D, ConvexPolygonShape3D, PhysicsMaterial, Shape3D,
    StaticBody3D,
};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The friction of most surfaces, which Godot calls 1.
const USUAL_FRICTION: f32 = 0.8;

pub struct Solids {
    manifest: Rc<Manifest>,
    options: Options,
    /// By model and the bits of its scale.
    of_props: BTreeMap<(u32, [u32; 3]), Vec<Gd<Shape3D>>>,
    /// Kept, because each round makes the entities anew.
    of_brushes: BTreeMap<u32, Groups>,
}

pub struct Collider {
    body: Gd<StaticBody3D>,
    is_clip: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Surface {
    /// It stops players, and nothing else.
    is_clip: bool,
    footstep: String,
    impact: String,
    friction_bits: u32,
}

type Groups = BTreeMap<Surface, Vec<(Gd<Shape3D>, Transform3D)>>;

impl Solids {
    pub fn new(manifest: Rc<Manifest>, options: Options) -> Self {
        Self {
            manifest,
            options,
            of_props: BTreeMap::new(),
            of_brushes: BTreeMap::new(),
        }
    }

    pub fn add_fixed(&mut self, folder: &mut Gd<Node3D>) {
        let manifest = self.manifest.clone();
        let space = self.space();
        let world = manifest.brush_models.first();
        let mut groups = world.map(|it| self.brushes(it)).unwrap_or_default();
        for patch in &manifest.terrain {
            let corner = |index: u32| Some(space.point(*patch.points.get(index as usize)?));
            let triangles = patch.triangles.iter();
            let corners =
                triangles.filter_map(|&[a, b, c]| Some([corner(a)?, corner(c)?, corner(b)?]));
            let mut shape = ConcavePolygonShape3D::new_gd();
            shape.set_backface_collision_enabled(true);
            shape.set_faces(&corners.flatten().collect());
            let group = groups
                .entry(self.surface(patch.material, false))
                .or_default();
            group.push((shape.upcast(), Transform3D::IDENTITY));
        }
        for placed in manifest.static_props.iter().filter(|it| !it.skybox) {
            let pose = Pose::new(placed.origin, placed.angles);
            self.add_prop(&placed.prop, space.transform(&pose), &mut groups);
        }
        for (surface, shapes) in &groups {
            let mut collider = Collider::new(StaticBody3D::new_alloc(), surface, shapes);
            self.switch(&mut collider, Solidity::Solid);
            folder.add_child(&collider.body);
        }
    }

    /// Any entity can be given a parent that moves, so each has bodies that carry what stands on them.
    pub fn add_entity(&mut self, entity: &Entity, node: &mut Gd<Node3D>) -> Vec<Collider> {
        if entity.skybox || entity.treatment == Treatment::Pickup {
            return Vec::new();
        }
        let manifest = self.manifest.clone();
        let mut groups = Groups::new();
        // Brush model 0 is the world, which `add_fixed` has made.
        if let Some(number @ 1..) = entity.brush_model
            && let Some(model) = manifest.brush_models.get(number as usize)
        {
            groups = self
                .of_brushes
                .remove(&number)
                .unwrap_or_else(|| self.brushes(model));
            self.of_brushes.insert(number, groups.clone());
        } else if let Some(prop) = &entity.prop {
            self.add_prop(prop, Transform3D::IDENTITY, &mut groups);
        }
        add_bodies(&groups, node)
    }

    /// For an entity that a plugin has given this model.
    pub fn add_model(&mut self, path: &str, node: &mut Gd<Node3D>) -> Vec<Collider> {
        let Some(model) = self.manifest.models.iter().position(|it| it.path == path) else {
            return Vec::new();
        };
        let prop = Prop {
            model: model as u32,
            scale: Vec3::ONE,
            solid: true,
            rigid: false,
            light: None,
        };
        let mut groups = Groups::new();
        self.add_prop(&prop, Transform3D::IDENTITY, &mut groups);
        add_bodies(&groups, node)
    }

    pub fn switch(&self, collider: &mut Collider, solidity: Solidity) {
        let shots = if collider.is_clip {
            0
        } else {
            self.options.shot_layers
        };
        collider.body.set_collision_layer(match solidity {
            Solidity::Solid => self.options.player_layers | shots,
            Solidity::Passable => shots,
            _ => 0,
        });
    }

    fn space(&self) -> Space {
        Space::local(self.manifest.metres_per_unit)
    }

    fn brushes(&self, model: &BrushModel) -> Groups {
        let mut groups = Groups::new();
        let hulls = model.hulls.iter();
        for hull in hulls.filter(|hull| hull.solid && hull.kind != HullKind::Skybox) {
            let surface = self.surface(hull.material, hull.kind != HullKind::Solid);
            let shape = convex(&hull.points, Vec3::ONE, &self.space());
            let group = groups.entry(surface).or_default();
            group.extend(shape.map(|shape| (shape, Transform3D::IDENTITY)));
        }
        groups
    }

    fn add_prop(&mut self, prop: &Prop, placed: Transform3D, groups: &mut Groups) {
        let space = self.space();
        let model = self.manifest.models.get(prop.model as usize);
        let Some(model) = model.filter(|model| prop.solid && !model.hulls.is_empty()) else {
            return;
        };
        let key = (prop.model, prop.scale.to_array().map(f32::to_bits));
        let shapes = self.of_props.entry(key).or_insert_with(|| {
            let hulls = model.hulls.iter();
            Vec::from_iter(hulls.filter_map(|hull| convex(&hull.points, prop.scale, &space)))
        });
        let surface = Surface::new(&model.surface, &model.surface, USUAL_FRICTION, false);
        let group = groups.entry(surface).or_default();
        group.extend(shapes.iter().map(|shape| (shape.clone(), placed)));
    }

    fn surface(&self, material: Option<u32>, is_clip: bool) -> Surface {
        match material.and_then(|index| self.manifest.materials.get(index as usize)) {
            Some(it) => Surface::new(&it.footstep, &it.impact, it.friction, is_clip),
            None => Surface::new("default", "default", USUAL_FRICTION, is_clip),
        }
    }
}

impl Surface {
    fn new(footstep: &str, impact: &str, friction: f32, is_clip: bool) -> Self {
        Self {
            is_clip,
            footstep: footstep.to_owned(),
            impact: impact.to_owned(),
            friction_bits: (friction / USUAL_FRICTION).clamp(0.0, 1.0).to_bits(),
        }
    }
}

impl Collider {
    /// The shapes are added without `CollisionShape3D` nodes, because a map has thousands.
    fn new(
        mut body: Gd<StaticBody3D>,
        surface: &Surface,
        shapes: &[(Gd<Shape3D>, Transform3D)],
    ) -> Self {
        let mut material = PhysicsMaterial::new_gd();
        material.set_friction(f32::from_bits(surface.friction_bits));
        body.set_physics_material_override(&material);
        body.set_meta("footstep", &surface.footstep.to_variant());
        body.set_meta("impact", &surface.impact.to_variant());
        body.set_collision_mask(0);
        let owner = body.clone();
        for (shape, placed) in shapes {
            let number = body.create_shape_owner(&owner);
            body.shape_owner_set_transform(number, *placed);
            body.shape_owner_add_shape(number, shape);
        }
        let is_clip = surface.is_clip;
        Self { body, is_clip }
    }

    /// It stops nothing from now on, and is freed at the end of the frame.
    pub fn remove(mut self) {
        self.body.set_collision_layer(0);
        self.body.queue_free();
    }
}

fn add_bodies(groups: &Groups, node: &mut Gd<Node3D>) -> Vec<Collider> {
    let colliders = groups.iter().map(|(surface, shapes)| {
        let mut body = AnimatableBody3D::new_alloc();
        // A body that is synced to physics does not follow its parent node.
        body.set_sync_to_physics(false);
        let collider = Collider::new(body.upcast(), surface, shapes);
        node.add_child(&collider.body);
        collider
    });
    colliders.collect()
}

fn convex(points: &[Vec3], scale: Vec3, space: &Space) -> Option<Gd<Shape3D>> {
    let points = PackedVector3Array::from_iter(points.iter().map(|&it| space.point(it * scale)));
    let is_a_solid = points.len() >= 4 && points.as_slice().iter().all(|it| it.is_finite());
    is_a_solid.then(|| {
        let mut shape = ConvexPolygonShape3D::new_gd();
        shape.set_points(&points);
        shape.upcast()
    })
}
