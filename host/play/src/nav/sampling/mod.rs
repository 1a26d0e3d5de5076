//! Finds the places of one tile, from the surfaces that bodies collide with.
//!
//! Open floor gets a lattice, as coarse as its surroundings allow. Each floor also gets places along
//! its rim, and each wall at its corners, so a ledge or a doorway is found however narrow it is.

mod judging;
mod ladders;

pub(super) use judging::DEADLY;

use super::Nav;
use super::features::Effect;
use super::outline::Outline;
use super::places::{Place, TILE, footing_of};
use super::survey::{FeatureId, Locality};
use crate::pilot::Footing;
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::movement::{WALKABLE, Walker, hull};
use glam::{DVec2, DVec3, IVec2, dvec2};

/// The spacing of places among detail, and on bare terrain. Elsewhere a tile has one for each floor.
const FINE: f64 = 32.0;
const ON_TERRAIN: f64 = 64.0;
/// How much of a body's width stays over its floor at a rim.
const TOEHOLD: f64 = 1.0;
/// How far from a wall's corner a place is put.
const CLEARANCE: f64 = 0.25;
/// Higher and lower than any map.
const SKY: f64 = 1e5;

pub(super) struct Sampler<'n, 'a> {
    nav: &'n Nav<'a>,
    /// The tile's lowest corner.
    corner: DVec2,
    near: Locality<'a>,
    /// All that can be stood on.
    floors: Vec<Floor<'a>>,
    /// The range of heights of each piece that has an edge in the tile.
    details: Vec<[f64; 2]>,
    places: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Floor<'a> {
    piece: Piece<'a>,
    feature: Option<FeatureId>,
}

impl<'n, 'a> Sampler<'n, 'a> {
    pub fn fill(nav: &'n Nav<'a>, tile: IVec2) -> Vec<Place> {
        let corner = tile.as_dvec2() * TILE;
        let column = Aabb {
            low: corner.extend(-SKY),
            high: (corner + TILE).extend(SKY),
        };
        let mut sampler = Self::new(nav, column);
        let shaped = sampler.find_details(column);
        for floor in &shaped {
            sampler.add_wall_corners(&floor.piece);
        }
        sampler.add_lattice();
        for floor in &shaped {
            sampler.add_rim(floor);
        }
        sampler.add_ladders();
        sampler.add_lines();
        sampler.places
    }

    /// The place at which a body is.
    pub fn place_of(nav: &'n Nav<'a>, body: &Walker) -> Option<Place> {
        let sampler = Self::new(
            nav,
            body.hull(&nav.physics.profile).grown(DVec3::splat(80.0)),
        );
        let mut features = sampler.near.features.iter().copied();
        let stood_on = body.ground.and_then(|ground| ground.entity);
        let floor = features.find(|&id| Some(nav.survey.feature(id).entity) == stood_on);
        sampler.judge(Place {
            floor,
            ..Place::new(body.origin, footing_of(body)?, FINE)
        })
    }

    fn new(nav: &'n Nav<'a>, bounds: Aabb) -> Self {
        let margin = nav.physics.profile.width / 2.0 + 4.0;
        let near = nav.survey.around(bounds.grown(DVec3::splat(margin)));
        let mut floors = Vec::new();
        for &piece in &near.fixed.pieces {
            if piece.mask.meets(Mask::PLAYER) {
                let feature = None;
                floors.push(Floor { piece, feature });
            }
        }
        // What is there now comes first, so that it wins a spot that a ghost shares.
        for wants_ghosts in [false, true] {
            for &id in &near.features {
                let feature = nav.survey.feature(id);
                let is_ghost = feature.effect == Effect::Ghost;
                if (feature.is_solid() || is_ghost) && is_ghost == wants_ghosts {
                    floors.push(Floor {
                        piece: feature.piece,
                        feature: Some(id),
                    });
                }
            }
        }
        Self {
            nav,
            corner: bounds.low.truncate(),
            near,
            floors,
            details: Vec::new(),
            places: Vec::new(),
        }
    }

    /// Notes the heights at which the tile has detail. Returns the solids that have an edge in it.
    fn find_details(&mut self, column: Aabb) -> Vec<Floor<'a>> {
        let column = column.grown(DVec3::splat(self.nav.physics.profile.width / 2.0));
        let survey = &self.nav.survey;
        let features = self
            .near
            .features
            .iter()
            .map(|&id| (&survey.feature(id).piece, Some(id)));
        let fixed = self.near.fixed.pieces.iter().map(|piece| (piece, None));
        let mut shaped = Vec::new();
        for (&piece, feature) in fixed.chain(features) {
            if piece.is_terrain() || covers(&piece, column) {
                continue;
            }
            self.details.push([piece.bounds.low.z, piece.bounds.high.z]);
            if feature.map_or(piece.mask.meets(Mask::PLAYER), |id| {
                survey.feature(id).is_solid()
            }) {
                shaped.push(Floor { piece, feature });
            }
        }
        shaped
    }

    fn has_detail_at(&self, feet: f64) -> bool {
        let head = feet + self.nav.physics.profile.height;
        let mut details = self.details.iter();
        details.any(|&[low, high]| low < head && high > feet - 2.0)
    }

    /// Each point of the finest lattice, and the coarsest spacing whose lattice has it too.
    fn lattice(&self) -> impl Iterator<Item = (DVec2, f64)> + use<> {
        let corner = self.corner;
        (0..16).map(move |index| {
            let (x, y) = (index % 4, index / 4);
            let spacing = match (x, y) {
                (1, 1) => TILE,
                (1 | 3, 1 | 3) => ON_TERRAIN,
                _ => FINE,
            };
            (corner + (dvec2(x.into(), y.into()) + 0.5) * FINE, spacing)
        })
    }

    fn add_lattice(&mut self) {
        let has_terrain = self.floors.iter().any(|floor| floor.piece.is_terrain());
        for (spot, coarsest) in self.lattice() {
            let is_bare = self.details.is_empty();
            if is_bare && (coarsest == FINE || (coarsest == ON_TERRAIN && !has_terrain)) {
                continue;
            }
            for index in 0..self.floors.len() {
                let floor = self.floors[index];
                let Some(at) = self.landing(&floor, spot) else {
                    continue;
                };
                let spacing = self.spacing_at(at, floor.piece.is_terrain());
                if spacing <= coarsest && !self.add_on(&floor, at, spacing, 10.0) && spacing == FINE
                {
                    self.add_beside_wall(&floor, at);
                }
            }
            self.add_afloat(spot, coarsest);
        }
    }

    fn spacing_at(&self, feet: DVec3, is_on_terrain: bool) -> f64 {
        if self.has_detail_at(feet.z) {
            FINE
        } else if is_on_terrain && !self.is_wet(feet) {
            ON_TERRAIN
        } else {
            TILE
        }
    }

    /// A lattice point that lies a little inside a wall is moved out of it, which follows narrow passages.
    fn add_beside_wall(&mut self, floor: &Floor, at: DVec3) {
        let body = hull(&self.nav.physics.profile, true).moved(at);
        let is_wall = |piece: &Piece| piece.mask.meets(Mask::PLAYER) && !piece.is_terrain();
        if let Some(out) = self.near.fixed.way_out(&body, is_wall)
            && out.z.abs() < 0.01
            && out.length() <= FINE / 2.0 + 1.0
            && let spot = (at + out + out.normalize() * CLEARANCE).truncate()
            && let Some(at) = self.landing(floor, spot)
        {
            self.add_on(floor, at, FINE, 12.0);
        }
    }

    /// The shortest way past a wall goes by its corners.
    fn add_wall_corners(&mut self, wall: &Piece) {
        let profile = &self.nav.physics.profile;
        let (step, height) = (profile.step, profile.height);
        if wall.bounds.half().z * 2.0 <= step {
            return;
        }
        for spot in Outline::of_all(wall, profile.width / 2.0 + CLEARANCE).corners {
            if !self.has(spot) {
                continue;
            }
            for index in 0..self.floors.len() {
                let floor = self.floors[index];
                let bounds = floor.piece.bounds;
                let is_beside = bounds.high.z + height > wall.bounds.low.z
                    && bounds.low.z + step < wall.bounds.high.z;
                if is_beside
                    && let Some(at) = self.landing(&floor, spot)
                    && at.z + step < wall.bounds.high.z
                    && at.z + height > wall.bounds.low.z
                {
                    self.add_on(&floor, at, FINE, 10.0);
                }
            }
        }
    }

    fn add_rim(&mut self, floor: &Floor) {
        let outline = Outline::of_top(&floor.piece, self.nav.physics.profile.width / 2.0 - TOEHOLD);
        let mut spots = Vec::from_iter(outline.outward_corners().filter(|spot| self.has(spot.0)));
        for (point, _) in self.lattice() {
            let nearest = outline.nearest(point);
            spots.extend(nearest.filter(|near| (near.0 - point).abs().max_element() <= FINE / 2.0));
        }
        for (spot, outward) in spots {
            let Some(at) = self.landing(floor, spot) else {
                continue;
            };
            if !self.has_place_near(at, 1.0)
                && !self.floor_goes_on(at, outward)
                && !self.has_rim_near(at)
                && self.add_on(floor, at, FINE, 0.0)
                && let Some(place) = self.places.last_mut()
            {
                place.is_on_rim = true;
            }
        }
    }

    /// Whether there is floor at the same height just beyond a rim.
    fn floor_goes_on(&self, at: DVec3, outward: DVec2) -> bool {
        let beyond = at + (outward * 3.0 * TOEHOLD).extend(4.0);
        let body = hull(&self.nav.physics.profile, true).moved(beyond);
        let below = self
            .near
            .fixed
            .sweep(&body, DVec3::NEG_Z * 8.0, Mask::PLAYER);
        !below.is_stuck && below.normal.z >= WALKABLE
    }

    /// At the surface of each liquid.
    fn add_afloat(&mut self, spot: DVec2, coarsest: f64) {
        let depth = self.nav.physics.profile.height * 0.6;
        for index in 0..self.near.fixed.pieces.len() {
            let liquid = self.near.fixed.pieces[index];
            if !liquid.mask.meets(Mask::LIQUID) {
                continue;
            }
            let Some((surface, _)) = liquid.landing(&Aabb::point(spot.extend(0.0))) else {
                continue;
            };
            let at = spot.extend(surface - depth);
            let spacing = self.spacing_at(at, false);
            if spacing <= coarsest && self.is_wet(at) && !self.has_place_near(at, 10.0) {
                self.places
                    .extend(self.judge(Place::new(at, Footing::Water, spacing)));
            }
        }
    }

    fn has(&self, spot: DVec2) -> bool {
        spot.cmpge(self.corner).all() && spot.cmplt(self.corner + TILE).all()
    }

    /// Where the feet are when a body stands on this floor alone.
    fn landing(&self, floor: &Floor, spot: DVec2) -> Option<DVec3> {
        let bounds = floor.piece.bounds;
        let body = hull(&self.nav.physics.profile, true).moved(spot.extend(bounds.high.z));
        if !bounds.touches(&body) {
            return None;
        }
        let (height, normal) = floor.piece.landing(&body)?;
        (normal.z >= WALKABLE).then_some(spot.extend(height))
    }

    /// Returns false if a body cannot be there, or a place lies within `gap` already.
    fn add_on(&mut self, floor: &Floor, at: DVec3, spacing: f64, gap: f64) -> bool {
        if self.has_place_near(at, gap) {
            return false;
        }
        let footing = if self.is_wet(at) {
            Footing::Water
        } else {
            Footing::Ground
        };
        let Some(place) = self.judge(Place {
            floor: floor.feature,
            ..Place::new(at, footing, spacing)
        }) else {
            return false;
        };
        self.places.push(place);
        true
    }

    fn has_place_near(&self, at: DVec3, gap: f64) -> bool {
        self.places.iter().any(|place| is_within(place, at, gap))
    }

    fn has_rim_near(&self, at: DVec3) -> bool {
        let mut places = self.places.iter();
        places.any(|place| place.is_on_rim && is_within(place, at, 12.0))
    }

    /// Whether a body with its feet here would swim.
    fn is_wet(&self, feet: DVec3) -> bool {
        let waist = feet + DVec3::Z * self.nav.physics.profile.height / 2.0;
        let liquid = self.near.fixed.overlap(&Aabb::point(waist), Mask::LIQUID);
        liquid.is_some()
    }
}

fn is_within(place: &Place, at: DVec3, gap: f64) -> bool {
    let offset = place.at - at;
    offset.z.abs() < 6.0 && offset.truncate().length_squared() < gap * gap
}

/// Whether a piece lies over the whole of a column, with one face on top.
fn covers(piece: &Piece, column: Aabb) -> bool {
    let (low, high) = (column.low.truncate(), column.high.truncate());
    let corners = [low, high, dvec2(low.x, high.y), dvec2(high.x, low.y)];
    let mut tops = corners.into_iter().map(|corner| {
        let (_, normal) = piece.landing(&Aabb::point(corner.extend(0.0)))?;
        Some(normal)
    });
    let first = tops.next().flatten();
    first.is_some() && tops.all(|top| top == first)
}
