//! What the surroundings make of a place: whether a body fits there, and what happens to it.

use super::Sampler;
use crate::nav::Place;
use crate::nav::features::Effect;
use dotbsp_sim::collide::{Mask, SKIN};
use dotbsp_sim::movement::hull;
use glam::DVec3;

/// More damage a second than this cannot be run through.
pub(crate) const DEADLY: f64 = 120.0;

impl Sampler<'_, '_> {
    /// `None` if no body can be there.
    pub(super) fn judge(&self, mut place: Place) -> Option<Place> {
        let profile = &self.nav.physics.profile;
        let survey = &self.nav.survey;
        let [standing, crouched] =
            [false, true].map(|is_low| hull(profile, is_low).moved(place.at));
        if self.near.fixed.overlap(&crouched, Mask::PLAYER).is_some() {
            return None;
        }
        place.is_low = self.near.fixed.overlap(&standing, Mask::PLAYER).is_some();
        place.is_wet = self.near.fixed.overlap(&crouched, Mask::LIQUID).is_some();
        let floor = place.floor.map(|id| survey.feature(id));
        if let Some(floor) = floor {
            place.is_hasty =
                floor.effect == Effect::Yielding && floor.piece.bounds.half().z < 512.0;
            if floor.effect == Effect::Ghost || survey.restless.contains(&floor.entity) {
                place.gate = Some(floor.entity);
            }
        }
        let touching = crouched.swept(DVec3::NEG_Z * SKIN);
        for &id in &self.near.features {
            let feature = survey.feature(id);
            let body = if feature.is_solid() {
                &crouched
            } else {
                &touching
            };
            if feature.effect == Effect::Ghost || !feature.piece.overlaps(body) {
                place.is_low |= feature.is_to_be_avoided() && feature.piece.overlaps(&standing);
                continue;
            }
            let is_own_floor = floor.is_some_and(|floor| floor.entity == feature.entity);
            match feature.effect {
                // The lower steps of a lift or a sinking block lie inside it as it now stands.
                Effect::Gate | Effect::Yielding if is_own_floor && place.gate.is_none() => {
                    return None;
                }
                Effect::Gate | Effect::Yielding => {
                    place.gate = place.gate.or(Some(feature.entity));
                    place.is_walled_in = !survey.restless.contains(&feature.entity);
                }
                Effect::Hurt { per_second, .. } if per_second <= DEADLY / 4.0 => {
                    place.harm += per_second as f32;
                }
                Effect::Hurt { may_stop: true, .. }
                | Effect::Teleport {
                    is_on: true,
                    may_stop: true,
                    ..
                } => {
                    place.gate = Some(feature.entity);
                }
                Effect::Hurt { per_second, .. } if per_second <= DEADLY => {
                    place.harm += per_second as f32;
                }
                Effect::Hurt { .. } | Effect::Teleport { is_on: true, .. } => return None,
                Effect::Trapdoor => place.is_hasty = true,
                Effect::Push(velocity) => place.push += velocity.as_vec3(),
                Effect::Soft => place.is_crowded = true,
                _ => {}
            }
        }
        let is_lifted = f64::from(place.push.z) > self.nav.gravity();
        (!is_lifted).then_some(place)
    }
}
