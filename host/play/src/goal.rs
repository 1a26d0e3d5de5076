//! Where a body is trying to get to, and whether it is there.

use crate::nav::fact;
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{EntityId, Space, Value, Vec3, facing};
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::movement::Walker;
use dotbsp_sim::{Blueprint, Entity};
use dotbsp_world::World;
use glam::{DVec3, dvec3};

/// How near a point entity or a waypoint counts as at it.
const NEAR_POINT: DVec3 = dvec3(8.0, 8.0, 40.0);
/// From farther off, a shot might do as well, but the way there should be walked.
pub(crate) const SHOOTING_RANGE: DVec3 = dvec3(200.0, 200.0, 800.0);
/// Half a cell of the navigator's grid.
const SLACK: DVec3 = dvec3(8.0, 8.0, 0.0);
const USING_RANGE: f64 = 80.0;

pub(crate) enum Goal<'a> {
    /// It touches one of the entities, or is in one of the boxes. The pieces are where the entities were, for planning.
    Enter {
        entities: Vec<EntityId>,
        pieces: Vec<Piece<'a>>,
        boxes: Vec<Aabb>,
    },
    /// The use key would pick it.
    Use(EntityId, Aabb),
    /// A shot would hit it.
    Shoot(EntityId, Aabb),
}

impl<'a> Goal<'a> {
    pub fn point(point: DVec3) -> Self {
        Self::Enter {
            entities: Vec::new(),
            pieces: Vec::new(),
            boxes: vec![Aabb::point(point).grown(NEAR_POINT)],
        }
    }

    /// Inside a volume, against a solid, or at a point entity.
    pub fn at(
        world: &World,
        blueprint: &'a Blueprint,
        entities: &[EntityId],
        boxes: Vec<Aabb>,
    ) -> Self {
        let pieces = entities
            .iter()
            .filter_map(|&id| world.entity(id))
            .flat_map(|entity| shape(world, blueprint, entity));
        Self::Enter {
            entities: entities.to_vec(),
            pieces: pieces.collect(),
            boxes,
        }
    }

    pub fn entities(&self) -> &[EntityId] {
        if let Self::Enter { entities, .. } = self {
            entities
        } else {
            &[]
        }
    }

    pub fn bounds(&self) -> Vec<Aabb> {
        match self {
            Self::Enter { pieces, boxes, .. } => pieces
                .iter()
                .map(|piece| piece.bounds)
                .chain(boxes.iter().copied())
                .collect(),
            Self::Use(_, bounds) | Self::Shoot(_, bounds) => vec![*bounds],
        }
    }

    /// For planning: whether a body that stood so would be there, or nearly.
    pub fn would_hold(&self, world: &World, player: EntityId, body: &Walker) -> bool {
        let hull = body.hull(world.profile()).grown(SLACK);
        match self {
            Self::Enter { pieces, boxes, .. } => {
                pieces.iter().any(|piece| piece.overlaps(&hull))
                    || boxes.iter().any(|bounds| bounds.touches(&hull))
            }
            _ => self.aim(world, player, body).is_some(),
        }
    }

    /// Whether the player is there now. A volume must itself have let the body in.
    pub fn holds(&self, world: &World, player: EntityId) -> bool {
        let (Some(body), Some(toucher)) = (world.walker(player), world.entity(player)) else {
            return false;
        };
        let Self::Enter {
            entities, boxes, ..
        } = self
        else {
            return (body.ground.is_some() || body.water_level >= 2)
                && self.aim(world, player, &body).is_some();
        };
        let hull = body.hull(world.profile());
        let is_at = |entity: &Entity| match is_a_volume(entity) {
            true => {
                toucher.is_touching(entity.id) && fact(entity, "occupants") != Some(Value::Int(0))
            }
            false => shape(world, world.blueprint(), entity)
                .iter()
                .any(|piece| piece.overlaps(&hull)),
        };
        boxes.iter().any(|bounds| bounds.touches(&hull))
            || entities
                .iter()
                .filter_map(|&id| world.entity(id))
                .any(is_at)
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
            .grown(if is_use {
                DVec3::splat(USING_RANGE)
            } else {
                SHOOTING_RANGE
            })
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
        + dotbsp_plugin::component::direction(view) * range.min(2.0 * SHOOTING_RANGE.z) as f32;
    world
        .trace_line(eyes.as_vec3(), to, &[player])
        .map(|hit| hit.entity)
}

pub(crate) fn is_a_volume(entity: &Entity) -> bool {
    entity
        .component()
        .is_some_and(|component| component.ends_with("_volume") || component == "pickup")
}

fn shape<'a>(world: &World, blueprint: &'a Blueprint, entity: &Entity) -> Vec<Piece<'a>> {
    let own = world.pieces_of(blueprint, entity.id);
    match entity.is_solid() && own.iter().any(|piece| piece.mask.meets(Mask::PLAYER)) {
        _ if own.is_empty() => vec![Piece::of_box(
            Aabb::point(entity.pose.origin.into()).grown(NEAR_POINT),
        )],
        true => own
            .iter()
            .map(|piece| Piece::of_box(piece.bounds.grown(DVec3::ONE)))
            .collect(),
        false => own,
    }
}
