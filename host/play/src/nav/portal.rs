//! The navigator's model of a portal door: a body goes through in the tick in which it would touch the opening.

use crate::nature::number;
use crate::pilot::Physics;
use dotbsp_plugin::component::{Pose, World as _};
use dotbsp_sim::Entity;
use dotbsp_sim::collide::Aabb;
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use glam::{DVec3, Vec3};

/// How near to the opening a body goes in, and how far from its partner it comes out.
const ENTRY_GAP: f32 = 1.0;
const EXIT_GAP: f32 = 2.0;
const USUAL_HALF_SIZE: f32 = 128.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Portal {
    door: Pose,
    partner: Pose,
    /// Half of its depth, width and height.
    half: Vec3,
}

impl Portal {
    /// `None` if it has no partner.
    pub fn of(world: &World, door: &Entity) -> Option<Self> {
        let mut named = world.find(door.key("partnername")?).into_iter();
        let partner = world.entity(named.find(|&other| other != door.id)?)?;
        let size = |key| match number(door, key) {
            0.0 => USUAL_HALF_SIZE,
            half => half,
        };
        Some(Self {
            door: door.pose,
            partner: partner.pose,
            half: Vec3::new(ENTRY_GAP, size("width"), size("height")),
        })
    }

    pub fn bounds(&self) -> Aabb {
        let reach = Vec3::AXES.map(|axis| self.door.turn(axis * self.half).abs());
        Aabb::point(self.door.origin.into()).grown(reach.into_iter().sum::<Vec3>().into())
    }

    /// Carries a body that is about to go in. Returns false if it is not.
    pub fn carry(&self, body: &mut Walker, physics: &Physics) -> bool {
        let hull = body.hull(&physics.profile);
        let half = hull.half().as_vec3();
        let middle = Pose::at(hull.centre().as_vec3());
        let front = self.door.forward();
        let offset = middle.relative_to(&self.door).origin;
        let approach = -(body.velocity + body.base_velocity).as_vec3().dot(front);
        let step = approach.max(0.0) * physics.seconds as f32;
        let is_going_in = approach > 1.0 || (body.ground.is_some() && front.z > 0.7);
        let is_at_opening = (-step..=front.abs().dot(half) + step + ENTRY_GAP).contains(&offset.x)
            && offset.y.abs() <= self.half.y
            && offset.z.abs() <= self.half.z;
        if !is_going_in || !is_at_opening {
            return false;
        }
        // In the partner's terms, forward and sideways are reversed.
        let reversed = Vec3::new(-1.0, -1.0, 1.0);
        let out = self.partner.forward().abs().dot(half) + EXIT_GAP;
        let arrived = self.partner.origin + self.partner.turn((offset * reversed).with_x(out));
        let unturned = self.door.with_origin(Vec3::ZERO);
        let velocity = Pose::at(body.velocity.as_vec3())
            .relative_to(&unturned)
            .origin;
        body.velocity = self.partner.turn(velocity * reversed).into();
        body.teleport(DVec3::from(arrived - Vec3::Z * half.z));
        true
    }
}
