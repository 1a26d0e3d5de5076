//! The damage that a thing does to what it crashes into, and to itself if it has a `physdamagescale`.

use crate::scene::Scene;
use dotbsp_plugin::component::{Damage, EntityId, Value, World};
use rapier3d::prelude::RigidBodyHandle;

/// The engine's table: the least speed, for a thing as heavy as its victim, of each amount of damage.
const DAMAGE_BY_SPEED: [(f32, f32); 6] = [
    (1000.0, 500.0),
    (700.0, 100.0),
    (550.0, 50.0),
    (450.0, 20.0),
    (250.0, 10.0),
    (150.0, 5.0),
];
/// A fixed victim, such as a pane of glass, counts as so many kilograms.
const FIXED_MASS: f32 = 10.0;
/// A smaller loss of speed in one step is friction.
const GENTLE: f32 = 60.0;

impl Scene {
    /// Call it after a step, with an object's speed before that.
    pub fn hurt_by_impact(
        &self,
        world: &mut dyn World,
        entity: EntityId,
        body: RigidBodyHandle,
        speed: f32,
    ) {
        let body = &self.solver.0.bodies[body];
        let left = body.linvel().length();
        if speed - left < GENTLE {
            return;
        }
        let energy = speed * speed - left * left;
        let narrow_phase = &self.solver.0.narrow_phase;
        let pairs = body
            .colliders()
            .iter()
            .flat_map(|&it| narrow_phase.contact_pairs_with(it));
        let colliders = pairs
            .filter(|it| it.has_any_active_contact())
            .flat_map(|it| [it.collider1, it.collider2]);
        let touching =
            Vec::from_iter(colliders.filter_map(|it| self.solver.0.colliders[it].parent()));
        let objects = self
            .objects
            .iter()
            .filter_map(|(&id, it)| Some((id, it.placed?, it.mass)));
        let obstacles = self
            .obstacles
            .iter()
            .map(|(&id, &placed)| (id, placed, FIXED_MASS));
        for (victim, _, mass) in objects
            .chain(obstacles)
            .filter(|it| touching.contains(&it.1.body))
        {
            if victim == entity && world.key(entity, "physdamagescale").is_empty() {
                continue;
            }
            let speed = (energy * body.mass() / mass * scale_of(world, victim)).sqrt();
            if let Some(&(_, amount)) = DAMAGE_BY_SPEED.iter().find(|(least, _)| speed >= *least) {
                let (kind, attacker) = (Damage::CRUSH, Some(entity));
                world.hurt(Damage {
                    victim,
                    amount,
                    kind,
                    attacker,
                });
            }
        }
    }
}

/// A prop has the engine's usual scale, unless its key gives another.
fn scale_of(world: &dyn World, victim: EntityId) -> f32 {
    let usual = if world.component(victim) == Some("prop") {
        0.1
    } else {
        1.0
    };
    match world.key(victim, "physdamagescale") {
        "" => usual,
        scale => Value::from(scale).as_float().unwrap_or(usual),
    }
}
