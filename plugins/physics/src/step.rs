//! One tick: copy the world's changes into the solver, step it, and write the results back.

use crate::scene::{EDGE, Placement, Scene, from_solver, to_solver};
use dotbsp_plugin::component::{Carried, Damage, EntityId, Roles, Solidity, Vec3, World};
use rapier3d::prelude::RigidBody;

/// How often, in ticks, objects at rest look whether the world has changed around them.
const CHECK_INTERVAL: u64 = 8;
pub const FASTEST: f32 = 3500.0;
/// A lighter object stops at a player. A heavier one shoves them, and hurts above this speed.
const PLAYER_MASS: f32 = 85.0;
const HARMLESS_SPEED: f32 = 250.0;

impl Scene {
    pub fn is_busy(&self) -> bool {
        self.needs_step || self.drives.values().any(|drive| drive.wakes())
    }

    /// The entities that the world has moved or removed, and the objects next to a mover.
    pub fn disturbed(&self, world: &dyn World) -> Vec<EntityId> {
        let tick = (world.time() / f64::from(world.tick_length())).round() as u64;
        if self.objects.is_empty() || !tick.is_multiple_of(CHECK_INTERVAL) {
            return Vec::new();
        }
        let mut disturbed = Vec::new();
        let objects = self
            .objects
            .iter()
            .filter_map(|(entity, object)| Some((entity, object.placed.as_ref()?)));
        for (&entity, placed) in objects.chain(&self.obstacles) {
            if world.pose(entity) != Some(placed.pose) {
                disturbed.push(entity);
            }
        }
        for &obstacle in self.obstacles.keys() {
            if !is_solid(world, obstacle) {
                disturbed.push(obstacle);
            }
        }
        for mover in world.moving() {
            if is_solid(world, mover)
                && let Some([low, high]) = world.bounds(mover)
            {
                for near in world.within([low - 4.0, high + 4.0]) {
                    if self.is_free(world, near) && !self.objects[&near].is_frozen {
                        disturbed.push(near);
                    }
                }
            }
        }
        disturbed
    }

    pub fn step(&mut self, world: &mut dyn World) {
        let seconds = world.tick_length();
        self.follow_obstacles(world);
        for (entity, placed) in self.awake() {
            self.follow(world, entity, placed);
        }
        self.apply_drives(world, seconds);
        let mut speeds = Vec::new();
        for (entity, placed) in self.awake() {
            let solver = &mut self.solver.0;
            let body = &mut solver.bodies[placed.body];
            let volume = body
                .colliders()
                .iter()
                .map(|&it| solver.colliders[it].volume())
                .sum();
            apply_buoyancy(world, entity, body, volume, seconds);
            // What is loaded around it grows with its speed, which a map can set to anything.
            limit_speed(body);
            let speed = body.linvel().length();
            speeds.push((entity, placed.body, speed));
            self.load_surroundings(world, entity, speed * seconds);
        }
        let solver = &mut self.solver.0;
        solver.gravity = Vec3::NEG_Z * world.gravity();
        solver.integration_parameters.dt = seconds;
        solver.step();
        for (entity, body, speed) in speeds {
            self.hurt_by_impact(world, entity, body, speed);
        }

        let awake = self.awake();
        self.needs_step = !awake.is_empty();
        for (entity, placed) in awake {
            self.write_back(world, entity, placed);
        }
        self.break_overloaded_joints(world, seconds);
    }

    fn awake(&self) -> Vec<(EntityId, Placement)> {
        let placed = self
            .objects
            .iter()
            .filter_map(|(&entity, object)| Some((entity, object.placed?)));
        let is_awake = |body: &RigidBody| body.is_dynamic() && !body.is_sleeping();
        placed
            .filter(|(_, placed)| is_awake(&self.solver.0.bodies[placed.body]))
            .collect()
    }

    fn follow_obstacles(&mut self, world: &dyn World) {
        for (entity, placed) in self.obstacles.clone() {
            if is_solid(world, entity)
                && let Some(pose) = world.pose(entity)
            {
                if pose != placed.pose {
                    self.solver.0.bodies[placed.body].set_next_kinematic_position(to_solver(pose));
                    self.obstacles.insert(entity, Placement { pose, ..placed });
                }
            } else {
                self.remove_body(entity);
            }
        }
    }

    /// Moves an object's rigid body to where the world has teleported it, or removes the body
    /// if the object now has a parent.
    pub fn follow(&mut self, world: &dyn World, entity: EntityId, placed: Placement) {
        if world.parent(entity).is_some() {
            return self.remove_body(entity);
        }
        let Some(pose) = world.pose(entity) else {
            return self.remove_body(entity);
        };
        if pose != placed.pose {
            self.solver.0.bodies[placed.body].set_position(to_solver(pose), true);
            self.set_placement(entity, Placement { pose, ..placed });
        }
    }

    fn set_placement(&mut self, entity: EntityId, placement: Placement) {
        if let Some(object) = self.objects.get_mut(&entity) {
            object.placed = Some(placement);
        }
    }

    /// Loads all that a body can meet in this step.
    fn load_surroundings(&mut self, world: &dyn World, entity: EntityId, travel: f32) {
        let Some([low, high]) = world.bounds(entity) else {
            return;
        };
        let around = [low - (2.0 * travel + 16.0), high + (2.0 * travel + 16.0)];
        self.load_scenery(world, around);
        for near in world.within(around) {
            let is_known = self.obstacles.contains_key(&near) || self.handle(world, near).is_some();
            // A child of an object is no obstacle, as it would hold its parent fast.
            // Nor is a player: `write_back` deals with those.
            let mut ancestry = std::iter::successors(Some(near), |&entity| world.parent(entity));
            if !is_known
                && !ancestry
                    .any(|member| self.is_free(world, member) || world.body(member).is_some())
            {
                self.obstacle(world, near);
            }
        }
    }

    /// Whether it is an object with no parent.
    fn is_free(&self, world: &dyn World, entity: EntityId) -> bool {
        self.objects.contains_key(&entity) && world.parent(entity).is_none()
    }

    /// Moves the entity to where the solver has put its body, and hurts the players whom it hits hard.
    fn write_back(&mut self, world: &mut dyn World, entity: EntityId, placed: Placement) {
        let body = &mut self.solver.0.bodies[placed.body];
        let mut pose = from_solver(body.position());
        let velocity = body.linvel().clamp_length_max(FASTEST);
        let mass = body.mass();
        if !pose.origin.abs().cmplt(Vec3::splat(EDGE)).all() {
            return world.kill(entity);
        }
        body.set_linvel(velocity, false);
        let struck = match world.carry(entity, pose) {
            Carried::Moved(shoved) => shoved,
            Carried::Blocked(player) => {
                pose = placed.pose;
                body.set_position(to_solver(pose), false);
                body.set_vels(Default::default(), false);
                vec![player]
            }
        };
        if mass < PLAYER_MASS && !struck.is_empty() {
            body.set_linvel(body.linvel() * Vec3::new(0.5, 0.5, 1.0), false);
        }
        if mass >= PLAYER_MASS && velocity.length() > HARMLESS_SPEED {
            let amount =
                (velocity.length() - HARMLESS_SPEED) / 20.0 * (mass / PLAYER_MASS).min(5.0);
            for victim in struck {
                world.hurt(Damage {
                    victim,
                    amount,
                    kind: Damage::CRUSH,
                    attacker: Some(entity),
                });
            }
        }
        self.set_placement(entity, Placement { pose, ..placed });
    }

    fn break_overloaded_joints(&mut self, world: &mut dyn World, seconds: f32) {
        for (&entity, joint) in &self.joints {
            let Some(impulses) = self
                .solver
                .0
                .impulse_joints
                .get(joint.handle)
                .map(|joint| joint.impulses)
            else {
                continue;
            };
            let loads = [0, 3].map(|from| {
                Vec3::new(impulses[from], impulses[from + 1], impulses[from + 2]).length() / seconds
            });
            if loads
                .into_iter()
                .zip(joint.limits)
                .any(|(load, limit)| limit > 0.0 && load > limit)
            {
                world.send(entity, "Break", 0.0, Roles::default());
            }
        }
    }
}

fn is_solid(world: &dyn World, entity: EntityId) -> bool {
    matches!(world.solidity(entity), Solidity::Solid | Solidity::Passable)
}

fn limit_speed(body: &mut RigidBody) {
    /// In radians a second.
    const FASTEST_SPIN: f32 = 100.0;
    let limited = |it: Vec3, most: f32| {
        if it.length() <= most {
            it
        } else {
            it.clamp(Vec3::splat(-1e9), Vec3::splat(1e9))
                .normalize_or_zero()
                * most
        }
    };
    body.set_linvel(limited(body.linvel(), FASTEST), false);
    body.set_angvel(limited(body.angvel(), FASTEST_SPIN), false);
}

/// What is denser than water sinks. The lightest float half submerged, and no higher, so that they lie still.
fn apply_buoyancy(
    world: &dyn World,
    entity: EntityId,
    body: &mut RigidBody,
    volume: f32,
    seconds: f32,
) {
    /// In kilograms for each cubic unit.
    const WATER: f32 = 0.016_387;
    let lift = (volume * WATER / body.mass()).min(2.0);
    const DRAG: f32 = 1.5;
    let is_wet = world
        .bounds(entity)
        .is_some_and(|[low, high]| world.is_in_water(low.midpoint(high).with_z(low.z + 1.0)));
    if !is_wet {
        return;
    }
    let Some(shape) = world.physical_shape(entity) else {
        return;
    };
    let [low, high] = shape.bounds;
    let shares = [0.25, 0.75];
    let points = shares.into_iter().flat_map(|x| {
        shares
            .into_iter()
            .flat_map(move |y| shares.map(|z| Vec3::new(x, y, z)))
    });
    for point in points
        .map(|share| *body.position() * (low + (high - low) * share))
        .collect::<Vec<_>>()
    {
        if world.is_in_water(point) {
            let push = Vec3::Z * lift * world.gravity() - body.velocity_at_point(point) * DRAG;
            body.apply_impulse_at_point(push * body.mass() * seconds / 8.0, point, false);
        }
    }
}
