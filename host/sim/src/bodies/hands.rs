//! What a body does to the world: the use key, and the attack.

use crate::collide::{Aabb, Mask, Piece};
use crate::space::pieces;
use crate::{Entity, World};
use dotbsp_plugin::component::{
    Buttons, Contact, Damage, EntityId, Roles, Space, World as _, direction,
};
use glam::{DVec3, Vec3};

const USE_REACH: f64 = 80.0;
/// Degrees below the view at which a fat probe is tried, when the straight line finds nothing.
const TILTS: [f32; 7] = [45.0, 30.0, 20.0, 15.0, 10.0, -10.0, -15.0];

impl World {
    /// What the use key would pick if a player pressed it now.
    pub fn use_target(&self, player: EntityId) -> Option<EntityId> {
        let walker = self.walker(player)?;
        self.use_target_from(
            walker.eyes(&self.state.profile),
            walker.view,
            &walker.hull(&self.state.profile),
        )
    }

    /// The same for a body that is anywhere and looks any way.
    pub fn use_target_from(&self, eyes: DVec3, view: Vec3, hull: &Aabb) -> Option<EntityId> {
        let around = hull
            .join(Aabb::point(eyes))
            .grown(DVec3::splat(USE_REACH + 16.0));
        let usable: Vec<&Entity> = self
            .entities_in(&crate::collide::Region::Box(around))
            .into_iter()
            .filter(|entity| self.usable(entity.id).is_some())
            .collect();
        if usable.is_empty() {
            return None;
        }
        // What is not solid can still be used, and then it is its hulls that are aimed at.
        let mut near = self.nearby(around);
        near.pieces.extend(
            usable
                .iter()
                .flat_map(|entity| pieces(&self.blueprint, entity, around))
                .map(|piece| Piece {
                    mask: Mask::SHOT,
                    ..piece
                }),
        );
        // Height within the body's own hull does not count towards the reach.
        let is_in_reach = |point: DVec3| {
            point.distance(eyes.with_z(point.z.clamp(hull.low.z, hull.high.z))) < USE_REACH
        };
        let probe = |tilt: f32, half: f64, length: f64| {
            let by = direction(view + Vec3::X * tilt).as_dvec3() * length;
            let sweep = near.sweep(&Aabb::point(eyes).grown(DVec3::splat(half)), by, Mask::SHOT);
            self.usable(sweep.piece?.owner?)
                .filter(|_| is_in_reach(eyes + by * sweep.share))
        };
        let forward = direction(view).as_dvec3();
        let in_view = || {
            let seen = usable.iter().filter_map(|entity| {
                let to = entity
                    .bounds
                    .map(|bounds| eyes.clamp(bounds.low, bounds.high) - eyes)
                    .filter(|to| to.length() < USE_REACH)?;
                let sight = near.sweep(&Aabb::point(eyes), to, Mask::SHOT).piece;
                (to.normalize_or(forward).dot(forward) >= 0.8
                    && sight.is_none_or(|piece| piece.owner == Some(entity.id)))
                .then(|| (entity.id, to.reject_from_normalized(forward).length()))
            });
            self.usable(seen.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
        };
        probe(0.0, 0.0, 1024.0)
            .or_else(|| TILTS.into_iter().find_map(|tilt| probe(tilt, 16.0, 72.0)))
            .or_else(in_view)
    }

    /// Sends `Use` to an entity, as a player's use key does.
    pub fn use_entity(&mut self, player: EntityId, target: EntityId) {
        self.send(
            target,
            "Use",
            0.0,
            Roles {
                activator: Some(player),
                caller: Some(player),
            },
        );
    }

    pub(super) fn act(&mut self, id: EntityId, held: Buttons, pressed: Buttons) {
        let using = self
            .body_mut(id)
            .and_then(|body| body.using)
            .filter(|_| held.has(Buttons::USE));
        let target = (pressed.has(Buttons::USE) || using.is_some())
            .then(|| self.use_target(id))
            .flatten();
        match target {
            Some(target) if pressed.has(Buttons::USE) => self.use_entity(id, target),
            Some(target) if using == Some(target) => self.contact(target, id, Contact::UseHeld),
            _ => {}
        }
        let (profile, seconds) = (self.state.profile, 1.0 / self.state.settings.rate);
        let Some(body) = self.body_mut(id) else {
            return;
        };
        body.using = target;
        body.reloading = (body.reloading - seconds).max(0.0);
        if !held.has(Buttons::ATTACK)
            || body.reloading > seconds / 2.0
            || body.control != super::Control::Commanded
            || !body.is_alive
        {
            return;
        }
        body.reloading = profile.attack_interval;
        let (eyes, aim) = (
            body.walker.eyes(&profile).as_vec3(),
            direction(body.walker.view),
        );
        if let Some(victim) = self
            .trace_line(eyes, eyes + aim * profile.attack_range as f32, &[id])
            .and_then(|hit| hit.entity)
        {
            self.hurt(Damage {
                victim,
                amount: profile.attack_damage as f32,
                kind: Damage::BULLET,
                attacker: Some(id),
            });
        }
    }

    /// What cannot be used itself defers to a parent that can.
    fn usable(&self, id: EntityId) -> Option<EntityId> {
        std::iter::successors(self.entity(id), |entity| self.entity(entity.parent?))
            .find(|entity| entity.is_usable)
            .map(|entity| entity.id)
    }
}
