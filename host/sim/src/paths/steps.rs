//! The steps that a body can take from one place of the grid.

use super::terrain::Terrain;
use crate::collide::{Aabb, Mask, Nearby, Piece, Region};
use crate::{Entity, Sim, bodies, movement, space};
use dotbsp_manifest::Treatment;
use dotbsp_plugin::component::{EntityId, Gait, Ladder};
use foldhash::HashMap;
use glam::{DVec2, DVec3, Vec3};
use std::sync::{Arc, Mutex, PoisonError};

/// The width of a cell of the grid.
pub(super) const CELL: f32 = 16.0;
pub(super) const STRIDE: f64 = CELL as f64;
/// The most cells that a jump over a gap covers.
pub(super) const LONGEST_LEAP: u32 = 7;
/// What a crouch in the air surely adds to the height of a jump.
const CROUCH_GAIN: f64 = 8.0;
const MOST_CACHED: usize = 400_000;

#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Where it ends.
    pub place: Vec3,
    pub gait: Gait,
    pub obstacle: Option<EntityId>,
    pub cost: f32,
}

/// The steps from places that have no entity near them. They follow from the scenery and the body
/// alone, so forks share them, and no result depends on what has been asked before.
#[derive(Clone, Default)]
pub(crate) struct StepCache(Arc<Mutex<HashMap<CacheKey, Arc<[Step]>>>>);

/// The bits of a place, and of the figures of a [`Walker`].
type CacheKey = ([u32; 3], [u32; 6]);

/// A body that looks for a way.
pub(super) struct Walker<'a> {
    pub sim: &'a Sim,
    player: Option<EntityId>,
    pub avoid: &'a [EntityId],
    pub standing: Aabb,
    pub crouched: Aabb,
    pub step_height: f64,
    pub jump_height: f64,
    /// The deepest fall that does not hurt.
    pub safe_drop: f64,
}

impl<'a> Walker<'a> {
    pub fn new(sim: &'a Sim, player: Option<EntityId>, avoid: &'a [EntityId]) -> Self {
        let profile = bodies::profile(sim);
        let mut hulls = [false, true].map(|is_crouched| movement::hull(profile, is_crouched));
        if let Some(body) = player.and_then(|player| bodies::walker(sim, player))
            && body.size.is_some()
        {
            hulls = [body.hull(profile).moved(-body.origin); 2];
        }
        let height_for = |speed: f64| speed * speed / (2.0 * profile.gravity.max(1.0));
        Self {
            sim,
            player,
            avoid,
            standing: hulls[0],
            crouched: hulls[1],
            step_height: profile.step,
            jump_height: height_for(profile.jump_speed).min(256.0) + CROUCH_GAIN,
            safe_drop: height_for(profile.safe_fall_speed).min(512.0),
        }
    }

    /// Where a body at a point comes to rest.
    pub fn first_step(&self, from: Vec3) -> Option<Step> {
        let mut from = from.as_dvec3();
        let near = self.gather(self.reach(from));
        let hull = self.crouched.moved(from);
        if near.overlap(&hull, Mask::PLAYER).is_some() {
            from += near.free_spot(&hull, 32.0).unwrap_or_default();
        }
        [false, true].into_iter().find_map(|passes| {
            let (walker, near) = (self, &near);
            let terrain = Terrain {
                walker,
                near,
                passes,
            };
            terrain.land(from, from, &self.crouched, Gait::Walk)
        })
    }

    /// Of a body whose feet are at `place`, the point of its upright axis that is nearest to `goal`.
    pub fn nearest_point(&self, place: Vec3, goal: Vec3) -> Vec3 {
        place.with_z(goal.z.clamp(place.z, place.z + self.standing.high.z as f32))
    }

    /// Whether no wall of the world stands between a body and a goal that is near.
    pub fn is_in_the_open(&self, place: Vec3, goal: Vec3) -> bool {
        let from = place.as_dvec3() + self.crouched.centre();
        let by = goal.as_dvec3() + DVec3::Z - from;
        let near = space::gather(self.sim, &self.sim.blueprint, &Region::Line(from, by));
        let end = Aabb::point(from + by);
        let is_wall = |piece: &Piece| {
            piece.owner.is_none() && piece.mask.meets(Mask::SHOT) && !piece.overlaps(&end)
        };
        let sweep = near.sweep_among(&Aabb::point(from), by, is_wall);
        sweep.piece.is_none()
    }

    pub fn steps_from(&self, place: Vec3) -> Arc<[Step]> {
        let reach = self.reach(place.into());
        if self.has_entities_in(reach) {
            return self.find_steps(place.into(), reach);
        }
        let figures = [
            self.standing.high.x,
            self.standing.high.z,
            self.crouched.high.z,
            self.step_height,
            self.jump_height,
            self.safe_drop,
        ];
        let key = (
            place.to_array().map(f32::to_bits),
            figures.map(|figure| (figure as f32).to_bits()),
        );
        let cache = self.sim.step_cache.0.lock();
        let mut cache = cache.unwrap_or_else(PoisonError::into_inner);
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        let steps = cache.entry(key);
        steps
            .or_insert_with(|| self.find_steps(place.into(), reach))
            .clone()
    }

    /// All that a step from a place can touch.
    fn reach(&self, place: DVec3) -> Aabb {
        let across = STRIDE * f64::from(LONGEST_LEAP + 1);
        let mut reach = self.standing.moved(place);
        reach.low -= DVec3::new(across, across, self.safe_drop + STRIDE);
        reach.high += DVec3::new(across, across, self.jump_height.max(self.step_height));
        reach
    }

    fn has_entities_in(&self, reach: Aabb) -> bool {
        let counts = |entity: &&Entity| {
            entity.is_solid()
                || self.avoid.contains(&entity.id)
                || self.sim.space.is_barrier(entity.id)
        };
        let has_ladder = space::ladders(self.sim).iter().any(|(_, ladder)| {
            matches!(*ladder, Ladder::Box(ends) | Ladder::Line(ends)
                if Aabb::around(ends.map(DVec3::from)).touches(&reach))
        });
        let near = space::entities_in(self.sim, &Region::Box(reach));
        has_ladder || near.iter().any(counts)
    }

    /// What is to be avoided counts as a wall.
    fn gather(&self, reach: Aabb) -> Nearby<'a> {
        let sim = self.sim;
        let mut near = match self.player {
            Some(player) => space::nearby_for(sim, player, reach),
            None => space::nearby(sim, reach),
        };
        for entity in self.avoid.iter().filter_map(|&id| sim.entity(id)) {
            let own = space::pieces(&sim.blueprint, entity, reach);
            near.pieces.extend(own.map(|piece| Piece {
                mask: Mask::PLAYER,
                ..piece
            }));
        }
        near
    }

    /// Whether a body can get a solid out of its way: by opening, pushing or breaking it.
    pub fn yields(&self, id: EntityId) -> bool {
        let Some(entity) = self.sim.entity(id) else {
            return false;
        };
        let gives_way = entity.is_loose
            || entity.logic.has_input("Open")
            || self.sim.blueprint.treatment_of(entity) == Treatment::Breakable;
        gives_way && !self.avoid.contains(&id) && !self.sim.space.is_barrier(id)
    }

    fn find_steps(&self, from: DVec3, reach: Aabb) -> Arc<[Step]> {
        let near = self.gather(reach);
        let mut owners = near.pieces.iter().filter_map(|piece| piece.owner);
        let has_yielding = owners.any(|owner| self.yields(owner));
        let [solid, passable] = [false, true].map(|passes| Terrain {
            walker: self,
            near: &near,
            passes,
        });
        let centre = (from.truncate() / STRIDE).round() * STRIDE;
        let mut steps = solid.vertical_steps(from);
        for way in directions() {
            let to = centre + way * STRIDE;
            let mut step = solid.stride_or_sidestep(from, to, way);
            if step.is_none() && has_yielding {
                step = passable.stride_or_sidestep(from, to, way);
            }
            if step.is_none_or(|step| f64::from(step.place.z) < from.z - self.step_height) {
                steps.extend(solid.leap(from, centre, way));
            }
            steps.extend(step);
        }
        steps.into()
    }
}

/// To the eight cells around one.
fn directions() -> impl Iterator<Item = DVec2> {
    let all = (-1..=1).flat_map(|x| (-1..=1).map(move |y| DVec2::new(x.into(), y.into())));
    all.filter(|&way| way != DVec2::ZERO)
}
