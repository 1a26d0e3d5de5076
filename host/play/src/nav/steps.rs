//! Links between neighbouring places: walking, swimming, climbing and riding. A few sweeps decide each.

use super::Nav;
use super::features::Effect;
use super::light::PULSE;
use super::links::{Link, LinkId, Way};
use super::places::{Around, Place, PlaceId, TILE};
use super::sampling::DEADLY;
use super::survey::Locality;
use crate::pilot::Footing;
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::movement::{WALKABLE, hull};
use glam::DVec3;

/// The floor is looked for at least this often along a short step.
const STRIDE: f64 = 17.0;
/// In units of running: what a point of health is worth.
pub(crate) const HEALTH_COST: f32 = 25.0;

impl<'a> Nav<'a> {
    /// Works out the steps from a place, unless that has been done.
    pub fn find_steps(&mut self, id: PlaceId) {
        if self.place(id).steps.is_some() {
            return;
        }
        let from = self.place(id).clone();
        let radius = longest_step(from.spacing, TILE as f32);
        let mut neighbours = self.places_in(Around::within_steps(from.at, from.footing, radius));
        neighbours.retain(|&other| other != id && are_neighbours(&from, self.place(other)));
        let spots = neighbours.iter().map(|&other| self.place(other).at);
        let near = self.around_steps(Aabb::around(spots.chain([from.at])));

        let first = self.links.len() as LinkId;
        for other in neighbours {
            let to = self.place(other);
            if let Some((way, gate)) = self.step(&near, &from, to) {
                let (cost, damage) = self.cost_of_step(&from, to, &way);
                self.add_link(Link {
                    from: id,
                    to: Some(other),
                    cost,
                    damage,
                    gate: gate.or(to.gate),
                    way,
                    doubts: 0,
                });
            }
        }
        self.effort += 10;
        self.places[id as usize].steps = Some(first..self.links.len() as LinkId);
    }

    pub(super) fn can_step(&self, from: &Place, to: &Place) -> bool {
        let near = self.around_steps(Aabb::around([from.at, to.at]));
        self.step(&near, from, to).is_some()
    }

    fn around_steps(&self, feet: Aabb) -> Locality<'a> {
        let body = hull(&self.physics.profile, false);
        let bounds = body.moved(feet.low).join(body.moved(feet.high));
        let mut near = self
            .survey
            .around(bounds.grown(DVec3::Z * 2.0 * self.physics.profile.step + 1.0));
        near.features
            .retain(|&id| self.survey.feature(id).effect != Effect::Ghost);
        near
    }

    /// How a body gets from one place to the next, and what stands in its way.
    fn step(&self, near: &Locality, from: &Place, to: &Place) -> Option<(Way, Option<EntityId>)> {
        let offset = to.at - from.at;
        let is_one_carrier = self.carrier(from).is_some() && self.carrier(from) == self.carrier(to);
        if is_one_carrier
            && to.gate.or(from.gate).is_some()
            && offset.z.abs() > 6.0 + offset.truncate().length()
        {
            return (offset.z.abs() < 64.0).then_some((Way::Ride, None));
        }
        if !self.makes_headway(from, offset) || !self.makes_headway(to, offset) {
            return None;
        }
        let is_walk = from.footing == Footing::Ground && to.footing == Footing::Ground;
        let is_afoot = |place: &Place| matches!(place.footing, Footing::Ground | Footing::Water);
        let step = if is_afoot(from) {
            self.physics.profile.step
        } else {
            0.0
        };
        for is_low in [false, true] {
            if !is_low
                && (from.is_low || to.is_low || self.is_safer_crouched(near, from.at, offset))
            {
                continue;
            }
            let body = hull(&self.physics.profile, is_low).moved(from.at);
            // Lifted, it clears steps and bumps. Unlifted, it clears a lintel.
            for lift in [step, 0.5] {
                let lifted = body.moved(DVec3::Z * lift);
                if near
                    .fixed
                    .sweep(&lifted, offset, Mask::PLAYER)
                    .piece
                    .is_some()
                {
                    continue;
                }
                let needs_floor = is_walk || to.footing == Footing::Ground;
                if needs_floor && !self.has_floor(near, from, to, lift) {
                    return None;
                }
                if !is_walk && is_afoot(from) && !self.stays_wet(near, from, to) {
                    return None;
                }
                let way = if is_low { Way::Crawl } else { Way::Step };
                return Some((way, self.gate_between(near, from, to, &body, lift)?));
            }
        }
        None
    }

    /// Whether something that is to be avoided hangs so that a crouched body passes under it.
    fn is_safer_crouched(&self, near: &Locality, from: DVec3, offset: DVec3) -> bool {
        let [standing, crouched] =
            [false, true].map(|is_low| hull(&self.physics.profile, is_low).moved(from));
        let mut features = near.features.iter().map(|&id| self.survey.feature(id));
        features.any(|feature| {
            feature.is_to_be_avoided()
                && feature.piece.bounds.high.z > crouched.high.z
                && meets(&feature.piece, &standing, offset)
                && !meets(&feature.piece, &crouched, offset)
        })
    }

    /// Whether running beats the push at a place.
    fn makes_headway(&self, place: &Place, offset: DVec3) -> bool {
        let push = place.push.truncate().as_dvec2();
        let Some(heading) = offset.truncate().try_normalize() else {
            return true;
        };
        let speed = self.run_speed();
        let across = push.perp_dot(heading);
        let along = push.dot(heading);
        // A strong push is followed as nearly as the lattice allows.
        let is_swept_along = along > speed && across.abs() < along / 2.0;
        is_swept_along
            || (across.abs() < speed && along + (speed * speed - across * across).sqrt() > 20.0)
    }

    /// Whether there is floor all the way, with no rise or drop of more than a step.
    fn has_floor(&self, near: &Locality, from: &Place, to: &Place, lift: f64) -> bool {
        let step = self.physics.profile.step;
        let length = (to.at - from.at).truncate().length();
        let stride = if length > 64.0 { 2.0 * STRIDE } else { STRIDE };
        let strides = (length / stride).ceil().max(1.0);
        let (mut height, mut slope) = (from.at.z, 0.0_f64);
        for index in 1..=strides as u32 {
            let spot = from.at.lerp(to.at, f64::from(index) / strides) + DVec3::Z * lift;
            let body = hull(&self.physics.profile, true).moved(spot);
            let depth = lift + step + 1.0;
            let sweep = near.fixed.sweep(&body, DVec3::NEG_Z * depth, Mask::PLAYER);
            let mut floor = sweep
                .piece
                .map(|_| (spot.z - depth * sweep.share, sweep.normal));
            for id in near
                .features
                .iter()
                .copied()
                .chain(from.floor)
                .chain(to.floor)
            {
                let feature = self.survey.feature(id);
                let is_floor = feature.is_solid() || [from.floor, to.floor].contains(&Some(id));
                if is_floor
                    && feature
                        .piece
                        .bounds
                        .touches(&body.swept(DVec3::NEG_Z * depth))
                    && let Some(top) = feature.piece.landing(&body)
                    && (spot.z - depth..=spot.z).contains(&top.0)
                    && floor.is_none_or(|floor| floor.0 < top.0)
                {
                    floor = Some(top);
                }
            }
            let Some((next_height, normal)) = floor else {
                // Wading out of water, the floor may begin late.
                if from.footing == Footing::Water {
                    continue;
                }
                return false;
            };
            let next_slope = normal.truncate().length() / normal.z.max(0.01);
            let most = step + 0.1 + slope.max(next_slope) * length / strides;
            if normal.z < WALKABLE || (next_height - height).abs() > most {
                return false;
            }
            (height, slope) = (next_height, next_slope);
        }
        true
    }

    /// Whether a swim is in liquid at its middle, as it is not between two pools.
    fn stays_wet(&self, near: &Locality, from: &Place, to: &Place) -> bool {
        if from.footing != to.footing {
            return true;
        }
        let rise = DVec3::Z * self.physics.profile.height / 2.0;
        [0.25, 0.5, 0.75].into_iter().all(|share| {
            let waist = Aabb::point(from.at.lerp(to.at, share) + rise);
            near.fixed.overlap(&waist, Mask::LIQUID).is_some()
        })
    }

    /// The gate that a step passes through, if any. `None` if it meets something that never lets a body by.
    fn gate_between(
        &self,
        near: &Locality,
        from: &Place,
        to: &Place,
        body: &Aabb,
        lift: f64,
    ) -> Option<Option<EntityId>> {
        let offset = to.at - from.at;
        let mut gate = None;
        for &id in &near.features {
            let feature = self.survey.feature(id);
            if feature.is_solid() {
                if meets(&feature.piece, &body.moved(DVec3::Z * lift), offset) {
                    gate = gate.or(Some(feature.entity));
                }
                continue;
            }
            let may_stop = match feature.effect {
                Effect::Hurt {
                    per_second,
                    may_stop,
                    ..
                } if per_second > DEADLY => may_stop,
                Effect::Teleport {
                    is_on: true,
                    may_stop,
                    ..
                } => may_stop,
                _ => continue,
            };
            // A body that hovers still touches a thin volume on its floor.
            if meets(&feature.piece, &body.swept(DVec3::NEG_Z * 0.1), offset) {
                if !may_stop {
                    return None;
                }
                gate = Some(feature.entity);
            }
        }
        Some(gate)
    }

    /// In units of running, and in health.
    fn cost_of_step(&self, from: &Place, to: &Place, way: &Way) -> (f32, f32) {
        let distance = from.at.distance(to.at) as f32;
        let slowness = match (way, to.footing) {
            (Way::Crawl, _) => 3.0,
            (Way::Ride, _) => 2.0,
            (_, Footing::Ground) => 1.0,
            _ => 1.4,
        };
        let seconds = distance * slowness / self.run_speed() as f32;
        let damage = to.harm * seconds + (to.harm - from.harm).max(0.0) * PULSE as f32;
        let mut cost = distance * slowness + damage * HEALTH_COST + 1.0;
        if to.is_on_rim {
            cost += 16.0;
        }
        if to.is_crowded || to.is_hasty {
            cost += 2.0 * distance;
        }
        (cost, damage)
    }
}

/// Whether a body passes through a piece on a move, or ends in it.
fn meets(piece: &Piece, body: &Aabb, offset: DVec3) -> bool {
    piece.bounds.touches(&body.swept(offset))
        && (piece.is_crossed(body, offset) || piece.overlaps(&body.moved(offset)))
}

/// The level distance over which places with these spacings are linked.
fn longest_step(spacing: f32, other: f32) -> f64 {
    f64::from(spacing.max(other) * 0.75 + spacing.min(other) * 0.85)
}

fn are_neighbours(from: &Place, to: &Place) -> bool {
    let offset = to.at - from.at;
    let level = offset.truncate().length();
    if level > longest_step(from.spacing, to.spacing) {
        return false;
    }
    match (from.footing, to.footing) {
        (Footing::Water, Footing::Water) => true,
        (Footing::Ground | Footing::Water, Footing::Ground | Footing::Water) => {
            let is_on_mover = from.floor.is_some() && to.floor.is_some();
            offset.z.abs() <= level + if is_on_mover { 64.0 } else { 19.0 }
        }
        (Footing::Ladder(held), Footing::Ladder(next)) => {
            let is_one_face =
                held.dot(next) > 0.99 && offset.truncate().dot(held).abs() < 1.0 + offset.z.abs();
            let is_on_a_wall = from.spacing.max(to.spacing) >= TILE as f32;
            is_one_face
                && if is_on_a_wall {
                    offset.z.abs() < 70.0
                } else {
                    offset.length() < 56.0
                }
        }
        (Footing::Line(held), Footing::Line(next)) => held == next && offset.length() < 40.0,
        _ => false,
    }
}
