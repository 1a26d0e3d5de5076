//! The services of sweeps, sight, paths and barriers.

use crate::collide::{Aabb, Mask};
use crate::space::{self, Probe, tame};
use crate::{Sim, paths};
use dotbsp_plugin::component::{Audience, EntityId, Impact, Navigation, Waypoint};
use glam::Vec3;

impl Navigation for Sim {
    fn sweep_hull(
        &self,
        from: Vec3,
        to: Vec3,
        hull: [Vec3; 2],
        ignore: &[EntityId],
    ) -> Option<Impact> {
        let probe = Probe {
            hull: Aabb::around(hull.map(|corner| tame(corner).into())),
            mask: Mask::PLAYER,
            meets_bodies: true,
            ignore,
        };
        probe.sweep(self, tame(from), tame(to))
    }

    fn has_sight(&self, from: Vec3, to: Vec3) -> bool {
        space::has_sight(self, tame(from), tame(to))
    }

    fn find_path(
        &self,
        from: Vec3,
        to: Vec3,
        player: Option<EntityId>,
        avoid: &[EntityId],
    ) -> Option<Vec<Waypoint>> {
        paths::find_path(self, tame(from), tame(to), player, avoid)
    }

    fn set_solid_to(&mut self, entity: EntityId, players: Option<Audience>) {
        space::set_solid_to(self, entity, players);
    }

    fn set_blocking(&mut self, player: EntityId, is_blocking: bool) {
        space::set_blocking(self, player, is_blocking);
    }
}
