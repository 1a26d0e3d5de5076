//! What the solver knows of the map. A thing gets a body only once it is disturbed, and the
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
const FRICTION: f32 = 0.6;
/// No map reaches farther, so what does has fallen out of it.
pub const EDGE: f32 = 40_000.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scene {
    pub solver: Solver,
    pub things: BTreeMap<EntityId, Thing>,
    /// The other solid entities that a body has come near. They push, and are never pushed.
    pub obstacles: BTreeMap<EntityId, Placed>,
    pub drives: BTreeMap<EntityId, Drive>,
    pub joints: BTreeMap<EntityId, Joint>,
    /// Something has changed, or was still moving after the last step.
    pub is_restless: bool,
    ground: Option<RigidBodyHandle>,
    cells: BTreeSet<[i32; 3]>,
    scenery: BTreeSet<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Thing {
    /// In kilograms.
    pub mass: f32,
    pub is_frozen: bool,
    pub placed: Option<Placed>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placed {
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

/// What is left out is scratch space, and is not saved either.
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
    /// A thing's body, which starts asleep. `None` for what is no thing, has a parent or has no shape.
    pub fn handle(&mut self, world: &dyn World, entity: EntityId) -> Option<RigidBodyHandle> {
        let thing = self.things.get(&entity)?.clone();
        if let Some(placed) = thing.placed {
            return Some(placed.body);
        }
        let pose = world
            .pose(entity)
            .filter(|_| world.parent(entity).is_none() && world.is_alive(entity))?;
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
        let builder = if thing.is_frozen {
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
                .map(|shape| shape.density(thing.mass / volume).sensor(is_ghost)),
        );
        self.things.insert(
            entity,
            Thing {
                placed: Some(Placed { body, pose }),
                ..thing
            },
        );
        self.load_scenery(world, world.bounds(entity)?);
        Some(body)
    }

    /// For changing how a thing moves. It is woken.
    pub fn body(&mut self, world: &dyn World, entity: EntityId) -> Option<&mut RigidBody> {
        let handle = self.handle(world, entity)?;
        self.is_restless = true;
        self.solver.0.wake_up(handle, true);
        self.solver.0.bodies.get_mut(handle)
    }

    pub fn wake(&mut self, world: &dyn World, entity: EntityId) {
        if let Some(placed) = self.things.get(&entity).and_then(|thing| thing.placed) {
            self.follow(world, entity, placed);
        }
        self.body(world, entity);
    }

    /// What a joint can hold on to: a thing, another entity, or with `None` the world.
    pub fn anchor(
        &mut self,
        world: &dyn World,
        entity: Option<EntityId>,
    ) -> Option<RigidBodyHandle> {
        match entity {
            Some(entity) => self
                .handle(world, entity)
                .or_else(|| self.obstacle(world, entity)),
            None => Some(
                *self
                    .ground
                    .get_or_insert_with(|| self.solver.0.insert_body(RigidBodyBuilder::fixed())),
            ),
        }
    }

    pub fn obstacle(&mut self, world: &dyn World, entity: EntityId) -> Option<RigidBodyHandle> {
        if let Some(placed) = self.obstacles.get(&entity) {
            return Some(placed.body);
        }
        let (pose, hulls) = (world.pose(entity)?, world.hulls(entity));
        let body = self.insert(
            RigidBodyBuilder::kinematic_position_based(),
            pose,
            hulls.iter().filter_map(|corners| shape(corners)),
        );
        self.obstacles.insert(entity, Placed { body, pose });
        Some(body)
    }

    /// Takes an entity's body away, and wakes what lay on it.
    pub fn unplace(&mut self, entity: EntityId) {
        let own = self
            .things
            .get_mut(&entity)
            .and_then(|thing| thing.placed.take());
        for placed in own.into_iter().chain(self.obstacles.remove(&entity)) {
            self.solver.0.remove_body(placed.body);
            self.is_restless = true;
        }
    }

    pub fn load_scenery(&mut self, world: &dyn World, bounds: [Vec3; 2]) {
        let [low, high] = bounds.map(|corner| {
            (corner.clamp(Vec3::splat(-EDGE), Vec3::splat(EDGE)) / CELL)
                .floor()
                .as_ivec3()
        });
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z]))
        });
        for cell in cells.filter(|&cell| self.cells.insert(cell)) {
            let corner = Vec3::from(cell.map(|part| part as f32)) * CELL;
            for (_, corners) in world
                .scenery([corner, corner + CELL])
                .into_iter()
                .filter(|(number, _)| self.scenery.insert(*number))
            {
                // Around its own middle, as far from the origin floats are coarse.
                let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
                if let Some(shape) = shape(&Vec::from_iter(
                    corners.iter().map(|corner| corner - middle),
                )) {
                    self.solver
                        .0
                        .insert_collider(shape.translation(middle), None);
                }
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
        shapes.for_each(|shape| _ = world.insert_collider(shape, Some(body)));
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
