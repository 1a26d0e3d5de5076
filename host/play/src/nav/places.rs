//! Places: where a body can stand, float or hold on. They are kept in tiles, which are filled when first asked for.

use super::Nav;
use super::sampling::Sampler;
use super::survey::FeatureId;
use crate::pilot::{Footing, Waypoint};
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::collide::Aabb;
use dotbsp_sim::movement::{Hold, Walker};
use glam::{DVec2, DVec3, IVec2, IVec3, Vec3, ivec2};
use std::ops::Range;

/// The width of a tile. It has every height.
pub(super) const TILE: f64 = 128.0;

pub(crate) type PlaceId = u32;

#[derive(Debug, Clone)]
pub(crate) struct Place {
    /// Of the feet.
    pub at: DVec3,
    pub footing: Footing,
    /// How far apart the places are here. They lie closer where there is more detail.
    pub spacing: f32,
    /// There is no room to stand up.
    pub is_low: bool,
    /// The body overhangs its floor by almost its whole width.
    pub is_on_rim: bool,
    /// The floor sinks or teleports, so a body must jump off at once.
    pub is_hasty: bool,
    /// What must move, stop or appear for a body to be here.
    pub gate: Option<EntityId>,
    /// It lies inside its gate, as that now stands.
    pub is_walled_in: bool,
    /// The piece of an entity that it stands on.
    pub floor: Option<FeatureId>,
    /// Damage a second.
    pub harm: f32,
    pub push: Vec3,
    /// The feet are in liquid, which breaks a fall.
    pub is_wet: bool,
    /// A soft prop is in the way.
    pub is_crowded: bool,
    /// The links to its neighbours, once they are known.
    pub(super) steps: Option<Range<u32>>,
    /// The other links that have been found from here.
    pub(super) leaps: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Tile {
    /// Lowest first.
    places: Vec<(Vec3, PlaceId)>,
    has_wet_places: bool,
}

/// An upright cylinder in which to look for places.
#[derive(Clone, Copy)]
pub(super) struct Around {
    pub middle: DVec3,
    pub radius: f64,
    pub above: f64,
    pub below: f64,
    /// How far down it reaches in a tile that has liquid.
    pub below_if_wet: f64,
}

impl Tile {
    fn add(&mut self, place: &Place, id: PlaceId) {
        let at = place.at.as_vec3();
        let index = self.places.partition_point(|(other, _)| other.z <= at.z);
        self.places.insert(index, (at, id));
        self.has_wet_places |= place.is_wet;
    }
}

impl Around {
    /// All that a step of this level length could lead to. A swimmer may dive or rise any distance.
    pub fn within_steps(middle: DVec3, footing: Footing, radius: f64) -> Self {
        let height = match footing {
            Footing::Water => f64::INFINITY,
            Footing::Ground => radius + 64.0,
            Footing::Ladder(_) | Footing::Line(_) => TILE * 0.75,
        };
        Self {
            middle,
            radius,
            above: height,
            below: height,
            below_if_wet: height,
        }
    }
}

impl Place {
    pub(super) fn new(at: DVec3, footing: Footing, spacing: f64) -> Self {
        Self {
            at,
            footing,
            spacing: spacing as f32,
            is_low: false,
            is_on_rim: false,
            is_hasty: false,
            gate: None,
            is_walled_in: false,
            floor: None,
            harm: 0.0,
            push: Vec3::ZERO,
            is_wet: false,
            is_crowded: false,
            steps: None,
            leaps: Vec::new(),
        }
    }

    /// Whether a body can stay here for as long as it likes.
    pub fn is_restful(&self) -> bool {
        !self.is_hasty && self.harm == 0.0 && self.push == Vec3::ZERO
    }

    pub fn waypoint(&self) -> Waypoint {
        Waypoint {
            at: self.at,
            footing: self.footing,
            is_low: self.is_low,
        }
    }

    /// Equal for places that lie close together.
    pub fn cell(&self, width: f64) -> IVec3 {
        let size = DVec3::new(width, width, width / 2.0);
        (self.at / size).floor().as_ivec3()
    }
}

pub(super) fn tile_of(point: DVec2) -> IVec2 {
    (point / TILE).floor().as_ivec2()
}

/// The tiles that a square around a point touches.
pub(super) fn tiles_around(point: DVec2, radius: f64) -> impl Iterator<Item = IVec2> {
    let [low, high] = [point - radius, point + radius].map(tile_of);
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec2(x, y)))
}

/// How a body is held up, if it is.
pub(crate) fn footing_of(body: &Walker) -> Option<Footing> {
    match body.hold {
        Some(Hold::Face(normal)) => Some(Footing::Ladder(normal.truncate().normalize_or_zero())),
        Some(Hold::Line(ladder)) => Some(Footing::Line(ladder)),
        None if body.water_level >= 2 => Some(Footing::Water),
        None => body.ground.map(|_| Footing::Ground),
    }
}

impl Nav<'_> {
    pub fn place(&self, id: PlaceId) -> &Place {
        &self.places[id as usize]
    }

    /// The entity that a body at a place stands on, if any.
    pub(super) fn carrier(&self, place: &Place) -> Option<EntityId> {
        Some(self.survey.feature(place.floor?).entity)
    }

    /// The places in a neighbourhood.
    pub(super) fn places_in(&mut self, around: Around) -> Vec<PlaceId> {
        self.places_in_but(around, |_| false)
    }

    pub(super) fn places_in_but(
        &mut self,
        around: Around,
        is_left_out: impl Fn(PlaceId) -> bool,
    ) -> Vec<PlaceId> {
        let point = around.middle.truncate();
        let is_near = |spot: DVec2| spot.distance_squared(point) <= around.radius * around.radius;
        let mut found = Vec::new();
        for key in tiles_around(point, around.radius) {
            let corner = key.as_dvec2() * TILE;
            if !is_near(point.clamp(corner, corner + TILE)) {
                continue;
            }
            self.fill(key);
            let tile = &self.tiles[&key];
            let depth = if tile.has_wet_places {
                around.below_if_wet
            } else {
                around.below
            };
            let first = tile
                .places
                .partition_point(|&(at, _)| f64::from(at.z) < around.middle.z - depth);
            for &(at, id) in &tile.places[first..] {
                if f64::from(at.z) > around.middle.z + around.above {
                    break;
                }
                if is_near(at.truncate().into()) && !is_left_out(id) {
                    found.push(id);
                }
            }
        }
        found
    }

    /// The places in a box, of the tiles that have been filled.
    pub fn known_places_in(&self, bounds: Aabb) -> Vec<PlaceId> {
        let tiles = tiles_around(
            bounds.centre().truncate(),
            bounds.half().truncate().max_element(),
        );
        let places = tiles
            .filter_map(|tile| self.tiles.get(&tile))
            .flat_map(|tile| &tile.places)
            .map(|&(_, id)| id);
        places
            .filter(|&id| bounds.touches(&Aabb::point(self.place(id).at)))
            .collect()
    }

    /// The places that a body which is held up can step to at once, nearest first.
    pub fn locate(&mut self, body: &Walker) -> Vec<PlaceId> {
        /// Within this distance a place is taken to be in reach, as no wall fits between.
        const BESIDE: f64 = 24.0;
        let Some(footing) = footing_of(body) else {
            return Vec::new();
        };
        let mut near = self.places_in(Around::within_steps(body.origin, footing, TILE * 0.75));
        near.retain(|&id| {
            let place = self.place(id);
            let offset = place.at - body.origin;
            let level = offset.truncate().length();
            let is_in_range = level <= f64::from(place.spacing).max(40.0);
            is_in_range
                && match (footing, place.footing) {
                    (Footing::Water, Footing::Water) => true,
                    (Footing::Ladder(held), Footing::Ladder(face)) => {
                        held.dot(face) > 0.0 && offset.z.abs() <= 32.0
                    }
                    (Footing::Line(held), Footing::Line(line)) => held == line,
                    (Footing::Ground | Footing::Water, Footing::Ground | Footing::Water) => {
                        offset.z.abs() <= self.physics.profile.step + level
                    }
                    _ => false,
                }
        });
        let distance = |id: &PlaceId| self.place(*id).at.distance(body.origin);
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_beside = |id: &PlaceId| {
            let offset = self.place(*id).at - body.origin;
            let is_level = offset.z.abs() <= self.physics.profile.step;
            body.hold.is_some() || (offset.length() <= BESIDE && is_level)
        };
        let beside = Vec::from_iter(near.iter().copied().filter(is_beside));
        if !beside.is_empty() {
            return beside;
        }
        let here = Place {
            is_low: body.is_crouched,
            ..Place::new(body.origin, footing, 0.0)
        };
        let mut nearest = near.into_iter().take(4);
        Vec::from_iter(nearest.find(|&id| self.can_step(&here, self.place(id))))
    }

    /// As [`locate`](Self::locate), but where there is no place, the body's own spot becomes one.
    pub fn locate_or_add(&mut self, body: &Walker) -> Option<PlaceId> {
        if let Some(&id) = self.locate(body).first() {
            return Some(id);
        }
        // Each ladder has its places, and a grip on its very edge would only add more.
        if body.hold.is_some() {
            return None;
        }
        let place = Sampler::place_of(self, body)?;
        let id = self.places.len() as PlaceId;
        self.tiles
            .get_mut(&tile_of(place.at.truncate()))?
            .add(&place, id);
        self.places.push(place);
        Some(id)
    }

    pub(super) fn fill(&mut self, tile: IVec2) {
        if self.tiles.contains_key(&tile) {
            return;
        }
        let places = Sampler::fill(self, tile);
        self.effort += 10 + 4 * places.len() as u64;
        let mut filled = Tile::default();
        for place in places {
            filled.add(&place, self.places.len() as PlaceId);
            self.places.push(place);
        }
        self.tiles.insert(tile, filled);
    }
}
