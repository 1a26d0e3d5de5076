//! Where a player can get to from one region, and which regions lie at a place.

use crate::regions::{Region, RegionKind, Regions};
use glam::{IVec2, Vec3};
use std::collections::BTreeMap;

const CROUCHED_HEIGHT: f32 = 36.0;
pub(super) const STANDING_HEIGHT: f32 = 72.0;
pub(super) const STEP: f32 = 18.0;
/// How high a jump with a crouch lifts the feet.
const JUMP: f32 = 66.0;
/// That of a player who hops, which is more than one who runs.
const SPEED: f32 = 400.0;
const GRAVITY: f32 = 800.0;
/// How far a jump has gone at its highest.
const TO_APEX: f32 = 150.0;
const LONGEST_LEAP: f32 = 640.0;
/// How many regions one jump is followed through. It bounds the work over broken ground.
const MOST_FLIGHTS: usize = 64;
/// The side of the squares by which regions are looked up.
const SQUARE: f32 = 256.0;

/// An opening, as seen from one of its regions.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub to: usize,
    bottom: f32,
    top: f32,
}

/// A walk, a jump, a fall or a ride that ends in a region.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub to: usize,
    /// How far it goes with no floor below, at the height from which it began.
    pub gap: f32,
    /// A region that it passes through, of air over a teleport or a hazard.
    pub over: Option<usize>,
}

pub(super) struct Ground<'a> {
    pub regions: &'a [Region],
    exits: Vec<Vec<Exit>>,
    by_square: BTreeMap<[i32; 2], Vec<usize>>,
}

/// A player in the air.
#[derive(Clone, Copy)]
struct Flight {
    at: usize,
    /// Where the jump began, or the last lift.
    from: usize,
    apex: f32,
    /// The highest that the feet can be, after the ceilings that they have passed under.
    feet: f32,
    over: Option<usize>,
}

/// What [`Ground::moves`] works in. It is called for every region, and so keeps its lists.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each region, the highest that the feet have been there.
    highest: Vec<f32>,
    visited: Vec<usize>,
    flights: Vec<Flight>,
    moves: Vec<Move>,
}

impl<'a> Ground<'a> {
    pub fn new(graph: &'a Regions) -> Self {
        let mut exits = vec![Vec::new(); graph.regions.len()];
        for opening in &graph.openings {
            let [a, b] = opening.between.map(|number| number as usize);
            let (bottom, top) = (opening.bottom, opening.top);
            exits[a].push(Exit { to: b, bottom, top });
            exits[b].push(Exit { to: a, bottom, top });
        }
        let mut by_square = BTreeMap::<_, Vec<_>>::new();
        for (number, region) in graph.regions.iter().enumerate() {
            let square = square_of(region.middle()).to_array();
            by_square.entry(square).or_default().push(number);
        }
        Self {
            regions: &graph.regions,
            exits,
            by_square,
        }
    }

    pub fn exits(&self, region: usize) -> &[Exit] {
        &self.exits[region]
    }

    /// The regions in which a player is inside a box, or for a floor can jump into it.
    pub fn touching(&self, bounds: [Vec3; 2]) -> Vec<usize> {
        let mut found = self.above_or_below(bounds);
        found.retain(|&number| {
            let region = &self.regions[number];
            let head = region.floor[1].z + STANDING_HEIGHT + JUMP;
            let head = head.max(region.lift.map_or(head, |[_, top]| top + STANDING_HEIGHT));
            region.kind != RegionKind::Air
                && region.floor[0].z <= bounds[1].z
                && bounds[0].z < head.min(region.ceiling)
        });
        found
    }

    /// The region into which a player drops from a point, or else the nearest within a step or two.
    pub fn under(&self, point: Vec3) -> Option<usize> {
        let slack = Vec3::splat(40.0);
        let mut found = self.above_or_below([point - slack, point + slack]);
        found.retain(|&number| {
            let region = &self.regions[number];
            region.floor[0].z <= point.z + 2.0 * STEP && point.z < region.ceiling
        });
        let remoteness = |number: usize| {
            let region = &self.regions[number];
            let kind = match region.kind {
                RegionKind::Floor => 4.0,
                RegionKind::Door => 8.0,
                RegionKind::Air => 2.0,
                _ => 0.0,
            };
            gap_between(region.floor, [point, point]) + kind
        };
        let nearest = found.into_iter();
        nearest.min_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)))
    }

    /// All that one jump from a region can reach. It goes on over lower floors, and lands on the others.
    pub fn moves<'s>(&self, start: usize, scratch: &'s mut Scratch) -> &'s [Move] {
        let Scratch {
            highest,
            visited,
            flights,
            moves,
        } = scratch;
        highest.resize(self.regions.len(), f32::MIN);
        let region = &self.regions[start];
        // In the air, a player is on the region's lift if it has one.
        let level = match region.lift {
            Some([bottom, _]) if region.kind == RegionKind::Air => bottom.max(region.floor[1].z),
            _ => region.floor[1].z,
        };
        flights.clear();
        flights.push(self.lifted(Flight {
            at: start,
            from: start,
            apex: level + JUMP,
            feet: level + JUMP,
            over: None,
        }));
        moves.clear();
        visited.push(start);
        highest[start] = f32::MAX;
        let mut next = 0;
        while let Some(&flight) = flights.get(next)
            && next < MOST_FLIGHTS
        {
            next += 1;
            for exit in &self.exits[flight.at] {
                let is_too_low = |feet| feet < exit.bottom - 0.1 || feet <= highest[exit.to] + STEP;
                let under_ceilings = flight.feet.min(exit.top - CROUCHED_HEIGHT);
                if is_too_low(under_ceilings) {
                    continue;
                }
                let region = &self.regions[exit.to];
                let gap = gap_between(self.regions[flight.from].floor, region.floor);
                let falling = (gap - TO_APEX).max(0.0) / SPEED;
                let feet = under_ceilings.min(flight.apex - 0.5 * GRAVITY * falling * falling);
                if is_too_low(feet) || gap > LONGEST_LEAP {
                    continue;
                }
                let is_air = region.kind == RegionKind::Air;
                let is_a_ride = is_air && lift_within_reach(region, feet).is_some();
                if highest[exit.to] == f32::MIN {
                    visited.push(exit.to);
                    if !is_air || is_a_ride {
                        let (to, over) = (exit.to, flight.over);
                        moves.push(Move { to, gap, over });
                    }
                }
                highest[exit.to] = feet;
                let is_lower = region.floor[0].z < flight.apex - JUMP - STEP;
                if (is_air && !is_a_ride) || (region.kind == RegionKind::Floor && is_lower) {
                    let over = flight
                        .over
                        .or((is_air && region.entity.is_some()).then_some(exit.to));
                    let onward = Flight {
                        at: exit.to,
                        feet,
                        over,
                        ..flight
                    };
                    // A ladder that begins in the air is reached only by a jump.
                    let is_in_the_air =
                        lift_within_reach(region, region.floor[1].z + JUMP).is_none();
                    let may_lift = is_in_the_air && flight.from == start;
                    flights.push(if may_lift {
                        self.lifted(onward)
                    } else {
                        onward
                    });
                }
            }
        }
        for number in visited.drain(..) {
            highest[number] = f32::MIN;
        }
        moves
    }

    /// Begins the jump anew from the top of a lift, if the region has one within reach.
    fn lifted(&self, flight: Flight) -> Flight {
        match lift_within_reach(&self.regions[flight.at], flight.feet) {
            Some(top) => Flight {
                from: flight.at,
                apex: top + JUMP,
                feet: top + JUMP,
                ..flight
            },
            None => flight,
        }
    }

    fn above_or_below(&self, [low, high]: [Vec3; 2]) -> Vec<usize> {
        let [first, last] = [low, high].map(square_of);
        let squares = self
            .by_square
            .range(first.to_array()..=last.max(first).to_array());
        let squares = squares.filter(|([_, y], _)| (first.y..=last.y).contains(y));
        let mut found = Vec::from_iter(squares.flat_map(|(_, numbers)| numbers).copied());
        found.retain(|&number| gap_between(self.regions[number].floor, [low, high]) == 0.0);
        found
    }
}

/// The top of a region's lift, if a player whose feet get so high can reach it and gains by it.
fn lift_within_reach(region: &Region, feet: f32) -> Option<f32> {
    let [bottom, top] = region.lift?;
    (bottom <= feet + STANDING_HEIGHT && top + JUMP >= feet).then_some(top)
}

/// The distance between two boxes, as seen from above.
pub(super) fn gap_between(a: [Vec3; 2], b: [Vec3; 2]) -> f32 {
    let apart = (a[0] - b[1]).max(b[0] - a[1]).max(Vec3::ZERO);
    apart.truncate().length()
}

fn square_of(point: Vec3) -> IVec2 {
    (point.truncate() / SQUARE).floor().as_ivec2()
}
