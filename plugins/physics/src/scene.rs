//! What the solver knows of the map. An object gets a body only once it is disturbed, and the
//! map's own shapes are loaded only around such bodies, so a map at rest costs nearly nothing.

use crate::drive::Drive;
use dotbsp_plugin::component::{EntityId, Pose, Solidity, Vec3, World};
use rapier3d::prelude as rapier;
use rapier3d::prelude::{
    ColliderBuilder, ImpulseJointHandle, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const UNITS_PER_METRE: f32 = 39.37;
/// The side of the cubes by which scenery is loaded.
const CELL: f32 = 512.0;
/// Around a body that covers more cubes than this, scenery is loaded in one piece.
const MOST_CELLS: i32 = 512;
const FRICTION: f32 = 0.6;
/// No map reaches farther, so what does has fallen out of it.
pub const EDGE: f32 = 40_000.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    pub solver: Solver,
    pub objects: BTreeMap<EntityId, Object>,
    /// The other solid entities that a body has come near. They push, and are never pushed.
    pub obstacles: BTreeMap<EntityId, Placement>,
    pub drives: BTreeMap<EntityId, Drive>,
    pub joints: BTreeMap<EntityId, Joint>,
    /// Something has changed, or was still moving after the last step.
    pub needs_step: bool,
    ground: Option<RigidBodyHandle>,
    cells: BTreeSet<[i32; 3]>,
    scenery: BTreeSet<u32>,
}

/// An entity that physics moves: a physics prop or a physbox.
#[derive(Clone, Serialize, Deserialize)]
pub struct Object {
    /// In kilograms.
    pub mass: f32,
    pub is_frozen: bool,
    /// `None` until it is first disturbed.
    pub placed: Option<Placement>,
}

/// An entity's rigid body in the solver.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placement {
    pub body: RigidBodyHandle,
    /// Where the world last had it.
    pub pose: Pose,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Joint {
    pub handle: ImpulseJointHandle,
    /// The force and the torque at which it breaks; 0 for never.
    pub limits: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Solver(pub PhysicsWorld);

impl Default for Solver {
    fn default() -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.length_unit = UNITS_PER_METRE;
        Self(world)
    }
}

/// The fields that are not copied are scratch space, which is not saved either.
impl Clone for Solver {
    fn clone(&self) -> Self {
        let Self(world) = self;
        Self(PhysicsWorld {
            gravity: world.gravity,
            integration_parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            impulse_joints: world.impulse_joints.clone(),
            ..PhysicsWorld::default()
        })
    }
}

impl Scene {
    /// An object's rigid body, which is made, asleep, on the first call.
    /// `None` if the entity is no object, has a parent or has no shape.
    pub fn handle(&mut self, world: &dyn World, entity: EntityId) -> Option<RigidBodyHandle> {
        let object = self.objects.get(&entity)?.clone();
        if let Some(placed) = object.placed {
            return Some(placed.body);
        }
        if world.parent(entity).is_some() || !world.is_alive(entity) {
            return None;
        }
        let pose = world.pose(entity)?;
        let shapes = Vec::from_iter(
            world
                .hulls(entity)
                .iter()
                .filter_map(|corners| shape(corners)),
        );
        let volume: f32 = shapes
            .iter()
            .map(|shape| shape.shape.mass_properties(1.0).mass())
            .sum();
        if !volume.is_normal() {
            return None;
        }
        let builder = if object.is_frozen {
            RigidBodyBuilder::fixed()
        } else {
            RigidBodyBuilder::dynamic()
        };
        let builder = builder
            .sleeping(true)
            .linear_damping(0.1)
            .angular_damping(0.1)
            .ccd_enabled(true);
        let is_ghost = world.solidity(entity) == Solidity::None;
        let body = self.insert(
            builder,
            pose,
            shapes
                .into_iter()
                .map(|shape| shape.density(object.mass / volume).sensor(is_ghost)),
        );
        self.objects.insert(
            entity,
            Object {
                placed: Some(Placement { body, pose }),
                ..object
            },
        );
        self.load_scenery(world, world.bounds(entity)?);
        Some(body)
    }

    /// Wakes an object's rigid body, and returns it to be changed.
    pub fn body(&mut self, world: &dyn World, entity: EntityId) -> Option<&mut RigidBody> {
        let handle = self.handle(world, entity)?;
        self.needs_step = true;
        self.solver.0.wake_up(handle, true);
        self.solver.0.bodies.get_mut(handle)
    }

    pub fn wake(&mut self, world: &dyn World, entity: EntityId) {
        if let Some(placed) = self.objects.get(&entity).and_then(|object| object.placed) {
            self.follow(world, entity, placed);
        }
        self.body(world, entity);
    }

    /// What a joint can hold on to: an object, another entity, or with `None` the world.
    pub fn anchor(
        &mut self,
        world: &dyn World,
        entity: Option<EntityId>,
    ) -> Option<RigidBodyHandle> {
        if let Some(entity) = entity {
            return self
                .handle(world, entity)
                .or_else(|| self.obstacle(world, entity));
        }
        if self.ground.is_none() {
            self.ground = Some(self.solver.0.insert_body(RigidBodyBuilder::fixed()));
        }
        self.ground
    }

    pub fn obstacle(&mut self, world: &dyn World, entity: EntityId) -> Option<RigidBodyHandle> {
        if let Some(placed) = self.obstacles.get(&entity) {
            return Some(placed.body);
        }
        let pose = world.pose(entity)?;
        let hulls = world.hulls(entity);
        let body = self.insert(
            RigidBodyBuilder::kinematic_position_based(),
            pose,
            hulls.iter().filter_map(|corners| shape(corners)),
        );
        self.obstacles.insert(entity, Placement { body, pose });
        Some(body)
    }

    /// Takes an entity's body away, and wakes what lay on it.
    pub fn remove_body(&mut self, entity: EntityId) {
        let own = self
            .objects
            .get_mut(&entity)
            .and_then(|object| object.placed.take());
        for placed in own.into_iter().chain(self.obstacles.remove(&entity)) {
            self.solver.0.remove_body(placed.body);
            self.needs_step = true;
        }
    }

    pub fn load_scenery(&mut self, world: &dyn World, bounds: [Vec3; 2]) {
        let [low, high] = bounds.map(|corner| {
            (corner.clamp(Vec3::splat(-EDGE), Vec3::splat(EDGE)) / CELL)
                .floor()
                .as_ivec3()
        });
        if (high - low + 1).element_product() > MOST_CELLS {
            return self.load_shapes(world, bounds);
        }
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z]))
        });
        for cell in cells {
            let is_new_cell = self.cells.insert(cell);
            if is_new_cell {
                let corner = Vec3::from(cell.map(|part| part as f32)) * CELL;
                self.load_shapes(world, [corner, corner + CELL]);
            }
        }
    }

    fn load_shapes(&mut self, world: &dyn World, bounds: [Vec3; 2]) {
        for (number, corners) in world.scenery(bounds) {
            let is_new_shape = self.scenery.insert(number);
            if !is_new_shape {
                continue;
            }
            // Built around its own middle, because floats are coarse far from the origin.
            let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
            let corners = Vec::from_iter(corners.iter().map(|corner| corner - middle));
            if let Some(shape) = shape(&corners) {
                self.solver
                    .0
                    .insert_collider(shape.translation(middle), None);
            }
        }
    }

    fn insert(
        &mut self,
        body: RigidBodyBuilder,
        pose: Pose,
        shapes: impl Iterator<Item = ColliderBuilder>,
    ) -> RigidBodyHandle {
        let world = &mut self.solver.0;
        let body = world.insert_body(body.pose(to_solver(pose)));
        for shape in shapes {
            world.insert_collider(shape, Some(body));
        }
        world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
        body
    }
}

fn shape(corners: &[Vec3]) -> Option<ColliderBuilder> {
    let shape = match *corners {
        [a, b, c] => ColliderBuilder::triangle(a, b, c),
        [_, _, _, _, ..] => ColliderBuilder::convex_hull(corners)?,
        _ => return None,
    };
    Some(shape.friction(FRICTION))
}

pub fn to_solver(pose: Pose) -> rapier::Pose {
    rapier::Pose::from_parts(pose.origin, rapier::Rotation::from_array(pose.rotation()))
}

pub fn from_solver(pose: &rapier::Pose) -> Pose {
    Pose::turned(pose.translation, pose.rotation.to_array())
}
