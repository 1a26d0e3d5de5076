//! Where a body is trying to get to, and whether it is there.

use crate::nature::{Nature, fact};
use dotbsp_plugin::component::{EntityId, Space, Value, Vec3, direction, facing};
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::movement::Walker;
use dotbsp_sim::{Blueprint, Entity};
use dotbsp_world::{Weapons as _, World};
use glam::{DVec3, dvec3};

/// How near a point entity or a waypoint counts as at it.
const NEAR_POINT: DVec3 = dvec3(8.0, 8.0, 40.0);
/// From farther off, a shot might do as well, but the way there should be walked.
const SHOOTING_RANGE: DVec3 = dvec3(200.0, 200.0, 800.0);
const USING_RANGE: DVec3 = DVec3::splat(80.0);

pub(crate) enum Goal<'a> {
    /// It touches one of the entities, or is in one of the boxes.
    Enter {
        entities: Vec<EntityId>,
        /// Where the entities were, for planning.
        pieces: Vec<Piece<'a>>,
        boxes: Vec<Aabb>,
    },
    /// The use key would pick it.
    Use(EntityId, Aabb),
    /// A shot would hit it.
    Shoot(EntityId, Aabb),
}

/// A goal in a world that stands still, for the navigator to plan with.
pub(crate) struct Target<'t> {
    goal: &'t Goal<'t>,
    world: World,
    player: EntityId,
    pub bounds: Vec<Aabb>,
    /// A body that is in the goal touches this box.
    vicinity: Option<Aabb>,
}

/// What ends a light body's move.
pub(crate) trait End {
    /// Whether a body that passes by would be in the goal.
    fn would_hold(&self, body: &Walker) -> bool;
}

impl<'a> Goal<'a> {
    pub fn point(point: DVec3) -> Self {
        Self::boxes(vec![Aabb::point(point).grown(NEAR_POINT)])
    }

    /// With no boxes, it is never met.
    pub fn boxes(boxes: Vec<Aabb>) -> Self {
        Self::Enter {
            entities: Vec::new(),
            pieces: Vec::new(),
            boxes,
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

    /// Those that are to be touched.
    pub fn entities(&self) -> &[EntityId] {
        match self {
            Self::Enter { entities, .. } => entities,
            Self::Use(..) | Self::Shoot(..) => &[],
        }
    }

    pub fn bounds(&self) -> Vec<Aabb> {
        match self {
            Self::Enter { pieces, boxes, .. } => {
                let of_pieces = pieces.iter().map(|piece| piece.bounds);
                of_pieces.chain(boxes.iter().copied()).collect()
            }
            Self::Use(_, bounds) | Self::Shoot(_, bounds) => vec![*bounds],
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
            return can_aim(&body) && self.aim(world, player, &body).is_some();
        };
        let hull = body.hull(world.profile());
        let is_at = |entity: &Entity| {
            if Nature::of(entity).is_volume() {
                toucher.is_touching(entity.id) && fact(entity, "occupants") != Some(Value::Int(0))
            } else {
                let pieces = shape(world, world.blueprint(), entity);
                pieces.iter().any(|piece| piece.overlaps(&hull))
            }
        };
        let mut entities = entities.iter().filter_map(|&id| world.entity(id));
        boxes.iter().any(|bounds| bounds.touches(&hull)) || entities.any(is_at)
    }

    /// The view with which a body's use key or shot reaches the target, by the sim's own tests.
    pub fn aim(&self, world: &World, player: EntityId, body: &Walker) -> Option<Vec3> {
        let (&Self::Use(target, first) | &Self::Shoot(target, first)) = self else {
            return None;
        };
        let profile = world.profile();
        let eyes = body.eyes(profile);
        let bounds = world.bounds(target).map_or(first, Aabb::from);
        if !bounds.grown(self.range()).touches(&Aabb::point(eyes)) {
            return None;
        }
        let reaches = |view: Vec3| match self {
            Self::Use(..) => world.use_target_from(eyes, view, &body.hull(profile)) == Some(target),
            _ => {
                let (range, _) = longest_reach(world, player);
                first_in_line(world, player, eyes, view, range) == Some(Some(target))
            }
        };
        let inner = bounds.grown(-bounds.half().min(DVec3::splat(2.0)));
        [eyes.max(inner.low).min(inner.high), bounds.centre()]
            .into_iter()
            .map(|point| facing((point - eyes).as_vec3()))
            .map(|view| view.with_x(view.x.clamp(-89.0, 89.0)))
            .find(|&view| reaches(view))
    }

    /// How far from its bounds a body may be.
    pub fn range(&self) -> DVec3 {
        match self {
            Self::Enter { .. } => DVec3::ZERO,
            Self::Use(..) => USING_RANGE,
            Self::Shoot(..) => SHOOTING_RANGE,
        }
    }

    /// For planning: whether a body that stood so would be there.
    pub fn would_hold(&self, world: &World, player: EntityId, body: &Walker) -> bool {
        let Self::Enter { pieces, boxes, .. } = self else {
            return self.aim(world, player, body).is_some();
        };
        let hull = body.hull(world.profile());
        pieces.iter().any(|piece| piece.overlaps(&hull))
            || boxes.iter().any(|bounds| bounds.touches(&hull))
    }
}

impl<'t> Target<'t> {
    pub fn new(goal: &'t Goal<'t>, world: World, player: EntityId) -> Self {
        let bounds = goal.bounds();
        let joined = bounds.iter().copied().reduce(Aabb::join);
        Self {
            goal,
            world,
            player,
            bounds,
            vicinity: joined.map(|joined| joined.grown(goal.range())),
        }
    }

    pub fn has_entity(&self, id: EntityId) -> bool {
        self.goal.entities().contains(&id)
    }

    pub fn would_hold_at_rest(&self, body: &Walker) -> bool {
        let hull = body.hull(self.world.profile());
        self.vicinity
            .is_some_and(|vicinity| vicinity.touches(&hull))
            && self.goal.would_hold(&self.world, self.player, body)
    }
}

impl End for Target<'_> {
    fn would_hold(&self, body: &Walker) -> bool {
        (matches!(self.goal, Goal::Enter { .. }) || can_aim(body)) && self.would_hold_at_rest(body)
    }
}

/// How far the attack of a player's farthest-reaching weapon carries, and that weapon's place in their loadout.
pub(crate) fn longest_reach(world: &World, player: EntityId) -> (f64, Option<usize>) {
    let weapons = &world.blueprint().weapons;
    if weapons.is_empty() {
        return (world.profile().attack_range, None);
    }
    let carried = world.loadout(player).weapons.into_iter().enumerate();
    let ranges = carried.filter_map(|(place, carried)| {
        let weapon = weapons.iter().find(|weapon| weapon.name == carried.name)?;
        Some((f64::from(weapon.range), Some(place)))
    });
    ranges
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or_default()
}

/// What a shot along a view would hit. `Some(None)` is the world.
pub(crate) fn first_in_line(
    world: &World,
    player: EntityId,
    eyes: DVec3,
    view: Vec3,
    range: f64,
) -> Option<Option<EntityId>> {
    let eyes = eyes.as_vec3();
    let end = eyes + direction(view) * range.min(2.0 * SHOOTING_RANGE.z) as f32;
    Some(world.trace_line(eyes, end, &[player])?.entity)
}

/// It uses and shoots only while it is held up.
fn can_aim(body: &Walker) -> bool {
    crate::pilot::is_supported(body)
}

/// What a body must overlap to be at an entity.
fn shape<'a>(world: &World, blueprint: &'a Blueprint, entity: &Entity) -> Vec<Piece<'a>> {
    let own = world.pieces_of(blueprint, entity.id);
    if own.is_empty() {
        let around = Aabb::point(entity.pose.origin.into()).grown(NEAR_POINT);
        return vec![Piece::of_box(around)];
    }
    if entity.is_solid() && own.iter().any(|piece| piece.mask.meets(Mask::PLAYER)) {
        let skins = own.iter().map(|piece| piece.bounds.grown(DVec3::ONE));
        return skins.map(Piece::of_box).collect();
    }
    own
}
