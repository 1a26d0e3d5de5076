//! Moving a point or a box through the world as it stands: shots, swings, sight and sweeps.

use super::gather;
use crate::collide::{Aabb, Mask, Piece, Region, Shape, turn_of};
use crate::movement::Walker;
use crate::{Sim, bodies};
use dotbsp_plugin::component::{Appearance, EntityId, Hit, Impact, Pose, WornProp};
use glam::{DVec3, Vec3};

/// From the eyes to the top of the head. In some movement profiles the eyes are above the hull.
const FOREHEAD: f64 = 8.0;
/// A longer sweep of a box is made in parts, so that each gathers only what lies near its way.
const LONGEST_PART: f32 = 512.0;

/// What is moved, and what stops it.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    /// Around the point that moves.
    pub hull: Aabb,
    pub mask: Mask,
    pub meets_bodies: bool,
    pub ignore: &'a [EntityId],
}

impl Probe<'_> {
    /// `None` if it gets there.
    pub fn sweep(&self, sim: &Sim, from: Vec3, to: Vec3) -> Option<Impact> {
        if self.hull == Aabb::default() {
            return self.sweep_part(sim, from, to);
        }
        let parts = (from.distance(to) / LONGEST_PART).ceil().max(1.0);
        let along = |part: u32| from.lerp(to, part as f32 / parts);
        (0..parts as u32).find_map(|part| self.sweep_part(sim, along(part), along(part + 1)))
    }

    fn sweep_part(&self, sim: &Sim, from: Vec3, to: Vec3) -> Option<Impact> {
        let start = from.as_dvec3();
        let by = (to - from).as_dvec3();
        let hull = self.hull.moved(start);
        let is_a_line = self.hull == Aabb::default();
        let region = if is_a_line {
            Region::Line(start, by)
        } else {
            Region::Box(hull.swept(by))
        };
        let mut nearby = gather(sim, &sim.blueprint, &region);
        if self.meets_bodies {
            for (id, walker) in bodies::living_walkers(sim) {
                self.add_body(sim, id, walker, &mut nearby.pieces);
            }
        }
        let stops_it = |piece: &Piece| match piece.owner {
            Some(owner) => !self.ignore.contains(&owner),
            // Authors often sink an emitter into a wall, and it still works.
            None => !is_a_line || !piece.overlaps(&hull),
        };
        let sweep = nearby.sweep_among(&hull, by, |piece| {
            piece.mask.meets(self.mask) && stops_it(piece)
        });
        let mut impact = Impact::default();
        impact.entity = sweep.piece?.owner;
        impact.point = (start + by * sweep.share).as_vec3();
        impact.normal = sweep.normal.as_vec3();
        impact.is_stuck = sweep.is_stuck;
        Some(impact)
    }

    /// A shot meets what is drawn for a body: up to the top of its head, or the prop that it wears.
    fn add_body<'a>(&self, sim: &'a Sim, id: EntityId, walker: &Walker, to: &mut Vec<Piece<'a>>) {
        let profile = bodies::profile(sim);
        let mut hull = walker.hull(profile);
        let first = to.len();
        if self.mask == Mask::SHOT {
            if let Some(Appearance::Prop(worn)) = sim.display.appearance(id) {
                add_worn(sim, worn, walker, to);
            }
            if walker.size.is_none() {
                hull.high.z = hull.high.z.max(walker.eyes(profile).z + FOREHEAD);
            }
        }
        if to.len() == first {
            to.push(Piece::new(Shape::Box, hull, self.mask, 1.0));
        }
        for piece in &mut to[first..] {
            piece.owner = Some(id);
        }
    }
}

/// The first living body or solid on a line, as a shot would find it.
pub(crate) fn trace_line(sim: &Sim, from: Vec3, to: Vec3, ignore: &[EntityId]) -> Option<Hit> {
    let shot = Probe {
        hull: Aabb::default(),
        mask: Mask::SHOT,
        meets_bodies: true,
        ignore,
    };
    let Impact { entity, point, .. } = shot.sweep(sim, from, to)?;
    Some(Hit { entity, point })
}

/// Whether nothing that is drawn and opaque lies between two points.
pub(crate) fn has_sight(sim: &Sim, from: Vec3, to: Vec3) -> bool {
    let (start, by) = (from.as_dvec3(), (to - from).as_dvec3());
    let nearby = gather(sim, &sim.blueprint, &Region::Line(start, by));
    let is_drawn = |id: EntityId| sim.entity(id).is_some_and(|entity| entity.is_opaque());
    let hides = |piece: &Piece| {
        piece.mask.meets(Mask::SHOT)
            && !piece.mask.meets(Mask::CLEAR)
            && piece.owner.is_none_or(is_drawn)
    };
    let sweep = nearby.sweep_among(&Aabb::point(start), by, hides);
    sweep.piece.is_none()
}

/// A worn model stands with the middle of its underside at the body's feet.
fn add_worn<'a>(sim: &'a Sim, worn: &WornProp, walker: &Walker, to: &mut Vec<Piece<'a>>) {
    let Some(index) = sim.blueprint.model_named(&worn.model) else {
        return;
    };
    let bounds = sim.blueprint.models[index as usize].shape.bounds;
    let [low, high] = bounds.map(|corner| corner * worn.scale);
    let pose = Pose::new(Vec3::ZERO, Vec3::Y * worn.yaw.unwrap_or(walker.view.y));
    let offset = walker.origin - DVec3::from(pose.turn(low.midpoint(high).with_z(low.z)));
    let turn = turn_of(&pose);
    let solids = sim.blueprint.scenery.model(index);
    if worn.scale == Vec3::ONE && !solids.is_empty() {
        to.extend(solids.iter().map(|solid| Piece {
            mask: Mask::SHOT,
            ..solid.placed(offset, turn)
        }));
    } else {
        let own = Aabb::from([low, high]);
        let turned = turn.map_or(own, |turn| own.turned(&turn));
        to.push(Piece::new(
            Shape::Box,
            turned.moved(offset),
            Mask::SHOT,
            1.0,
        ));
    }
}
