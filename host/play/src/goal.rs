//! Where a body is trying to get to, and whether it is there.

use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{EntityId, Space, Vec3, facing};
use dotbsp_sim::collide::{Aabb, Piece};
use dotbsp_sim::movement::Walker;
use dotbsp_sim::{Blueprint, World};
use glam::{DVec3, dvec3};

/// How near a point entity or a waypoint counts as at it.
const NEAR_POINT: DVec3 = dvec3(8.0, 8.0, 40.0);
/// From farther off, a shot might do as well, but the way there should be walked.
const SHOOTING_RANGE: f64 = 200.0;
const USING_RANGE: f64 = 80.0;

pub(crate) enum Goal<'a> {
    /// The hull is in any of these brushes or boxes.
    Enter(Vec<Piece<'a>>, Vec<Aabb>),
    /// The use key would pick it.
    Use(EntityId, Aabb),
    /// A shot would hit it.
    Shoot(EntityId, Aabb),
}

impl<'a> Goal<'a> {
    pub fn point(point: DVec3) -> Aabb {
        Aabb::point(point).grown(NEAR_POINT)
    }

    /// Inside a volume, against a solid, or at a point entity.
    pub fn at(
        world: &World,
        blueprint: &'a Blueprint,
        entities: &[EntityId],
        mut boxes: Vec<Aabb>,
    ) -> Self {
        let mut pieces = Vec::new();
        for entity in entities.iter().filter_map(|&id| world.entity(id)) {
            let own = world.pieces_of(blueprint, entity.id);
            match own
                .iter()
                .any(|piece| piece.mask.meets(dotbsp_sim::collide::Mask::PLAYER))
            {
                _ if own.is_empty() => boxes.push(Self::point(entity.pose.origin.into())),
                true if entity.is_solid() => {
                    boxes.extend(own.iter().map(|piece| piece.bounds.grown(DVec3::ONE)))
                }
                _ => pieces.extend(own),
            }
        }
        Self::Enter(pieces, boxes)
    }

    pub fn bounds(&self) -> Vec<Aabb> {
        match self {
            Self::Enter(pieces, boxes) => pieces
                .iter()
                .map(|piece| piece.bounds)
                .chain(boxes.iter().copied())
                .collect(),
            Self::Use(_, bounds) | Self::Shoot(_, bounds) => vec![*bounds],
        }
    }

    /// `slack` lets a place of the navigator's grid count that is only nearly there.
    pub fn holds(&self, world: &World, player: EntityId, body: &Walker, slack: f64) -> bool {
        let hull = body.hull(world.profile());
        match self {
            Self::Enter(pieces, boxes) => {
                let hull = hull.grown(dvec3(slack, slack, 0.0));
                pieces.iter().any(|piece| piece.overlaps(&hull))
                    || boxes.iter().any(|bounds| bounds.touches(&hull))
            }
            _ => self.aim(world, player, body).is_some(),
        }
    }

    /// The view with which a body's use key or shot reaches the target, by the sim's own tests.
    pub fn aim(&self, world: &World, player: EntityId, body: &Walker) -> Option<Vec3> {
        let (&Self::Use(target, first) | &Self::Shoot(target, first)) = self else {
            return None;
        };
        let (profile, is_use): (&Movement, _) = (world.profile(), matches!(self, Self::Use(..)));
        let (eyes, hull) = (body.eyes(profile), body.hull(profile));
        let bounds = world.bounds(target).map_or(first, Aabb::from);
        if !bounds
            .grown(DVec3::splat(if is_use {
                USING_RANGE
            } else {
                SHOOTING_RANGE
            }))
            .touches(&Aabb::point(eyes))
        {
            return None;
        }
        let inner = bounds.grown(-bounds.half().min(DVec3::splat(2.0)));
        let views = [eyes.max(inner.low).min(inner.high), bounds.centre()]
            .map(|point| facing((point - eyes).as_vec3()));
        views
            .into_iter()
            .map(|view| view.with_x(view.x.clamp(-89.0, 89.0)))
            .find(|&view| match is_use {
                true => world.use_target_from(eyes, view, &hull) == Some(target),
                false => {
                    first_in_line(world, player, eyes, view, profile.attack_range).flatten()
                        == Some(target)
                }
            })
    }
}

/// `Some(None)` is the world.
pub(crate) fn first_in_line(
    world: &World,
    player: EntityId,
    eyes: DVec3,
    view: Vec3,
    range: f64,
) -> Option<Option<EntityId>> {
    let to = eyes.as_vec3()
        + dotbsp_plugin::component::direction(view) * range.min(2.0 * SHOOTING_RANGE) as f32;
    world
        .trace_line(eyes.as_vec3(), to, &[player])
        .map(|hit| hit.entity)
}
