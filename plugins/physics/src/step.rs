//! One tick: the solver learns what the world has done, steps, and the world learns what it has done.

use crate::scene::{EDGE, Placed, Scene, from_solver, to_solver};
use dotbsp_plugin::component::{Carried, Damage, EntityId, Roles, Solidity, Vec3, World};
use rapier3d::prelude::RigidBody;

/// How often, in ticks, things at rest look whether the world has changed around them.
const WATCH: u64 = 8;
const FASTEST: f32 = 3500.0;
/// A lighter thing stops at a player. A heavier one shoves them, and hurts above this speed.
const PLAYER_MASS: f32 = 85.0;
const HARMLESS_SPEED: f32 = 250.0;

impl Scene {
    pub fn is_busy(&self) -> bool {
        self.is_restless || self.drives.values().any(|drive| drive.wakes())
    }

    /// The entities that the world has moved or taken away, and the things that a mover has come up to.
    pub fn disturbed(&self, world: &dyn World) -> Vec<EntityId> {
        let tick = (world.time() / f64::from(world.tick_length())).round() as u64;
        if self.things.is_empty() || !tick.is_multiple_of(WATCH) {
            return Vec::new();
        }
        let things = self
            .things
            .iter()
            .filter_map(|(entity, thing)| Some((entity, thing.placed.as_ref()?)));
        let moved = things
            .chain(&self.obstacles)
            .filter(|(entity, placed)| world.pose(**entity) != Some(placed.pose));
        let gone = self
            .obstacles
            .keys()
            .filter(|&&entity| !is_solid(world, entity));
        let movers = world
            .moving()
            .into_iter()
            .filter(|&mover| is_solid(world, mover))
            .filter_map(|mover| world.bounds(mover));
        let met = movers.flat_map(|[low, high]| world.within([low - 4.0, high + 4.0]));
        let met = met.filter(|entity| {
            self.things
                .get(entity)
                .is_some_and(|thing| !thing.is_frozen)
                && world.parent(*entity).is_none()
        });
        moved
            .map(|(entity, _)| entity)
            .chain(gone)
            .copied()
            .chain(met)
            .collect()
    }

    pub fn step(&mut self, world: &mut dyn World) {
        let seconds = world.tick_length();
        self.follow_obstacles(world);
        for (entity, placed) in self.awake() {
            self.follow(world, entity, placed);
        }
        self.apply_drives(world, seconds);
        for (entity, placed) in self.awake() {
            self.surround(
                world,
                entity,
                self.solver.0.bodies[placed.body].linvel().length() * seconds,
            );
            float(
                world,
                entity,
                &mut self.solver.0.bodies[placed.body],
                seconds,
            );
        }
        let solver = &mut self.solver.0;
        (solver.gravity, solver.integration_parameters.dt) =
            (Vec3::NEG_Z * world.gravity(), seconds);
        solver.step();

        let awake = self.awake();
        self.is_restless = !awake.is_empty();
        awake
            .into_iter()
            .for_each(|(entity, placed)| self.report(world, entity, placed));
        self.strain_joints(world, seconds);
    }

    fn awake(&self) -> Vec<(EntityId, Placed)> {
        let placed = self
            .things
            .iter()
            .filter_map(|(&entity, thing)| Some((entity, thing.placed?)));
        let is_awake = |body: &RigidBody| body.is_dynamic() && !body.is_sleeping();
        placed
            .filter(|(_, placed)| is_awake(&self.solver.0.bodies[placed.body]))
            .collect()
    }

    fn follow_obstacles(&mut self, world: &dyn World) {
        for (entity, placed) in self.obstacles.clone() {
            match world.pose(entity).filter(|_| is_solid(world, entity)) {
                Some(pose) if pose == placed.pose => {}
                Some(pose) => {
                    self.solver.0.bodies[placed.body].set_next_kinematic_position(to_solver(pose));
                    self.obstacles.insert(entity, Placed { pose, ..placed });
                }
                None => self.unplace(entity),
            }
        }
    }

    /// A thing may have been teleported, or given a parent.
    pub fn follow(&mut self, world: &dyn World, entity: EntityId, placed: Placed) {
        match world
            .pose(entity)
            .filter(|_| world.parent(entity).is_none())
        {
            Some(pose) if pose == placed.pose => {}
            Some(pose) => {
                self.solver.0.bodies[placed.body].set_position(to_solver(pose), true);
                self.things
                    .entry(entity)
                    .and_modify(|thing| thing.placed = Some(Placed { pose, ..placed }));
            }
            None => self.unplace(entity),
        }
    }

    /// Loads all that a body can meet in this step.
    fn surround(&mut self, world: &dyn World, entity: EntityId, travel: f32) {
        let Some([low, high]) = world.bounds(entity) else {
            return;
        };
        let around = [low - (2.0 * travel + 16.0), high + (2.0 * travel + 16.0)];
        self.load_scenery(world, around);
        for near in world.within(around) {
            let is_known = self.obstacles.contains_key(&near) || self.handle(world, near).is_some();
            // What is parented to a thing would hold it fast, and players are met in `report`.
            let mut line = std::iter::successors(Some(near), |&entity| world.parent(entity));
            if !is_known
                && !line.any(|member| self.is_free(world, member) || world.body(member).is_some())
            {
                self.obstacle(world, near);
            }
        }
    }

    fn is_free(&self, world: &dyn World, entity: EntityId) -> bool {
        self.things.contains_key(&entity) && world.parent(entity).is_none()
    }

    fn report(&mut self, world: &mut dyn World, entity: EntityId, placed: Placed) {
        let body = &mut self.solver.0.bodies[placed.body];
        let (mut pose, velocity, mass) = (
            from_solver(body.position()),
            body.linvel().clamp_length_max(FASTEST),
            body.mass(),
        );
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
        for victim in struck
            .into_iter()
            .filter(|_| mass >= PLAYER_MASS && velocity.length() > HARMLESS_SPEED)
        {
            let amount =
                (velocity.length() - HARMLESS_SPEED) / 20.0 * (mass / PLAYER_MASS).min(5.0);
            world.hurt(Damage {
                victim,
                amount,
                kind: Damage::CRUSH,
                attacker: Some(entity),
            });
        }
        self.things
            .entry(entity)
            .and_modify(|thing| thing.placed = Some(Placed { pose, ..placed }));
    }

    fn strain_joints(&mut self, world: &mut dyn World, seconds: f32) {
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

/// Everything floats half under, as no stand-in has a true density.
fn float(world: &dyn World, entity: EntityId, body: &mut RigidBody, seconds: f32) {
    const DRAG: f32 = 1.5;
    let is_wet = world
        .bounds(entity)
        .is_some_and(|[low, high]| world.is_in_water(low.midpoint(high).with_z(low.z + 1.0)));
    let Some([low, high]) = world
        .physical_shape(entity)
        .filter(|_| is_wet)
        .map(|bulk| bulk.bounds)
    else {
        return;
    };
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
            let push = Vec3::Z * 2.0 * world.gravity() - body.velocity_at_point(point) * DRAG;
            body.apply_impulse_at_point(push * body.mass() * seconds / 8.0, point, false);
        }
    }
}
