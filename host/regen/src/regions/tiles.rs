//! Joins the spans of neighbouring columns into regions, and finds the openings between those.

use super::columns::{Slice, Span, add_spans};
use super::obstacles::Obstacle;
use super::{CELL, CROUCHED_HEIGHT, STEP};
use dotbsp_plugin::regions::{Opening, Region, RegionKind, Regions};
use foldhash::HashMap;
use glam::{IVec2, Vec2};
use std::collections::BTreeMap;
use std::ops::Range;

/// The cells along a tile's side. No region is larger.
const TILE: i32 = 16;
/// How far the floor, and the ceiling, may differ from those of a region's first span.
const UNEVENNESS: f32 = 48.0;
/// The most tiles that all obstacles together may cover. A map with more gets no regions.
const MOST_WORK: usize = 4_000_000;
const NO_REGION: u32 = u32::MAX;

/// Most obstacles are boxes, so a tile is cut only where something begins, ends or slants. A column
/// here is then as wide as it can be.
struct Tile {
    /// Its lowest cell.
    corner: IVec2,
    /// Along X and along Y: the cell at which each column begins, and then [`TILE`].
    cuts: [Vec<i32>; 2],
    /// Row by row, where each column's spans begin, and then their count.
    starts: Vec<usize>,
    spans: Vec<Span>,
    /// The region of each span.
    regions: Vec<u32>,
}

/// For each two regions, the bottom and the top of the opening between them.
type Openings = HashMap<[u32; 2], [f32; 2]>;

pub(super) fn join(obstacles: &[Obstacle]) -> Regions {
    let mut by_tile = BTreeMap::<[i32; 2], Vec<&Obstacle>>::new();
    let mut work = 0;
    for obstacle in obstacles {
        let [low, high] = cells(obstacle);
        let [low, high] = [low, high - 1].map(|cell| cell.div_euclid(IVec2::splat(TILE)));
        work += (high - low + 1).max(IVec2::ZERO).element_product() as usize;
        if work > MOST_WORK {
            return Regions::default();
        }
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                by_tile.entry([y, x]).or_default().push(obstacle);
            }
        }
    }
    let mut graph = Regions::default();
    let mut openings = Openings::default();
    // For each X, the last tile that was made there.
    let mut latest = HashMap::<i32, Tile>::default();
    for ([y, x], obstacles) in by_tile {
        let mut tile = Tile::new(IVec2::new(x, y) * TILE, &obstacles);
        tile.grow_regions(&mut graph.regions);
        tile.open_within(&mut openings);
        for (axis, before) in [latest.get(&(x - 1)), latest.get(&x)]
            .into_iter()
            .enumerate()
        {
            if let Some(before) = before
                && before.corner + IVec2::AXES[axis] * TILE == tile.corner
            {
                tile.open_towards(before, axis, &mut openings);
            }
        }
        latest.insert(x, tile);
        // Each of these openings has a region of this tile, so no other tile can add to it.
        for (between, [bottom, top]) in openings.drain() {
            let mut opening = Opening::default();
            opening.between = between;
            opening.bottom = bottom;
            opening.top = top;
            graph.openings.push(opening);
        }
    }
    graph
        .openings
        .sort_unstable_by_key(|opening| opening.between);
    graph
}

/// The first cell whose middle is within an obstacle's bounds, and the one after the last.
fn cells(obstacle: &Obstacle) -> [IVec2; 2] {
    [obstacle.bounds.0, obstacle.bounds.1]
        .map(|corner| (corner.truncate() / CELL - 0.5).ceil().as_ivec2())
}

impl Tile {
    fn new(corner: IVec2, obstacles: &[&Obstacle]) -> Self {
        let within = |cell: IVec2| (cell - corner).clamp(IVec2::ZERO, IVec2::splat(TILE));
        let extents = Vec::from_iter(obstacles.iter().map(|it| (*it, cells(it).map(within))));
        let cuts = [0, 1].map(|axis| {
            let mut bits = 1_u32 | 1 << TILE;
            for (obstacle, [low, high]) in &extents {
                bits |= 1 << low[axis] | 1 << high[axis];
                if obstacle.slanted.iter().any(|plane| plane[axis] != 0.0) {
                    bits |= (1 << high[axis]) - (1 << low[axis]);
                }
            }
            Vec::from_iter((0..=TILE).filter(|cell| bits >> cell & 1 != 0))
        });
        let mut starts = vec![0];
        let mut spans = Vec::new();
        let mut slices = Vec::new();
        let mut in_row: Vec<&(&Obstacle, [IVec2; 2])> = Vec::new();
        for &y in &cuts[1][..cuts[1].len() - 1] {
            in_row.clear();
            in_row.extend(
                extents
                    .iter()
                    .filter(|(_, [low, high])| low.y <= y && y < high.y),
            );
            for &x in &cuts[0][..cuts[0].len() - 1] {
                let middle = ((corner + IVec2::new(x, y)).as_vec2() + 0.5) * CELL;
                let here = in_row
                    .iter()
                    .filter(|(_, [low, high])| low.x <= x && x < high.x);
                slices.clear();
                slices.extend(here.filter_map(|(obstacle, _)| Slice::of(obstacle, middle)));
                add_spans(&mut slices, &mut spans);
                starts.push(spans.len());
            }
        }
        Self {
            corner,
            cuts,
            starts,
            regions: vec![NO_REGION; spans.len()],
            spans,
        }
    }

    /// How many columns it has along X and along Y.
    fn size(&self) -> [usize; 2] {
        [self.cuts[0].len() - 1, self.cuts[1].len() - 1]
    }

    fn column(&self, [x, y]: [usize; 2]) -> Range<usize> {
        let at = y * self.size()[0] + x;
        self.starts[at]..self.starts[at + 1]
    }

    fn grow_regions(&mut self, regions: &mut Vec<Region>) {
        let [width, depth] = self.size();
        let mut members = Vec::new();
        for y in 0..depth {
            for x in 0..width {
                for first in self.column([x, y]) {
                    if self.regions[first] != NO_REGION {
                        continue;
                    }
                    let end = self.grow_rectangle(first, [x, y], &mut members);
                    for &member in &members {
                        self.regions[member] = regions.len() as u32;
                    }
                    regions.push(self.region([[x, y], end], &members));
                }
            }
        }
    }

    /// Takes like spans along X, and then whole rows of them. Returns the column after the last.
    fn grow_rectangle(
        &self,
        first: usize,
        [x, y]: [usize; 2],
        members: &mut Vec<usize>,
    ) -> [usize; 2] {
        let [width, depth] = self.size();
        members.clear();
        members.push(first);
        for next in x + 1..width {
            let Some(span) = self.continuation(first, members[next - x - 1], [next, y]) else {
                break;
            };
            members.push(span);
        }
        let length = members.len();
        for row in y + 1..depth {
            let count = members.len();
            for along in 0..length {
                let before = members[count - length + along];
                let Some(span) = self.continuation(first, before, [x + along, row]) else {
                    members.truncate(count);
                    return [x + length, row];
                };
                members.push(span);
            }
        }
        [x + length, depth]
    }

    /// The free span of a column that is like a region's first, and a step from the one before.
    fn continuation(&self, first: usize, before: usize, column: [usize; 2]) -> Option<usize> {
        let (first, before) = (self.spans[first], self.spans[before]);
        let (step, unevenness) = match first.kind {
            RegionKind::Floor | RegionKind::Door => (STEP, UNEVENNESS),
            _ => (2.0 * UNEVENNESS, 4.0 * UNEVENNESS),
        };
        self.column(column).find(|&index| {
            let span = self.spans[index];
            self.regions[index] == NO_REGION
                && (span.kind, span.entity) == (first.kind, first.entity)
                && (span.floor - before.floor).abs() <= step
                && (span.floor - first.floor).abs() <= unevenness
                && (span.ceiling - first.ceiling).abs() <= UNEVENNESS
                && span.ceiling.min(before.ceiling) - span.floor.max(before.floor)
                    >= CROUCHED_HEIGHT
        })
    }

    fn region(&self, columns: [[usize; 2]; 2], members: &[usize]) -> Region {
        let [low, high]: [Vec2; 2] = columns.map(|[x, y]| {
            (self.corner + IVec2::new(self.cuts[0][x], self.cuts[1][y])).as_vec2() * CELL
        });
        let first = self.spans[members[0]];
        let mut region = Region::default();
        region.kind = first.kind;
        region.entity = first.entity.map(|entity| entity as usize);
        region.floor = [low.extend(first.floor), high.extend(first.floor)];
        region.ceiling = first.ceiling;
        for span in members.iter().map(|&member| self.spans[member]) {
            region.floor[0].z = region.floor[0].z.min(span.floor);
            region.floor[1].z = region.floor[1].z.max(span.floor);
            region.ceiling = region.ceiling.min(span.ceiling);
        }
        region
    }

    fn open_within(&self, openings: &mut Openings) {
        let [width, depth] = self.size();
        for y in 0..depth {
            for x in 0..width {
                // The inside of a door or a trigger overlaps the room above it.
                self.open_between([x, y], self, [x, y], openings);
                if x > 0 {
                    self.open_between([x, y], self, [x - 1, y], openings);
                }
                if y > 0 {
                    self.open_between([x, y], self, [x, y - 1], openings);
                }
            }
        }
    }

    /// `before` is the tile that comes before it along an axis.
    fn open_towards(&self, before: &Self, axis: usize, openings: &mut Openings) {
        let across = 1 - axis;
        for cell in 0..TILE {
            let found = [self, before].map(|tile| tile.cuts[across].binary_search(&cell));
            if found.iter().all(Result::is_err) {
                continue;
            }
            let [mut own, mut other] = found.map(|found| [found.unwrap_or_else(|at| at - 1); 2]);
            own[axis] = 0;
            other[axis] = before.size()[axis] - 1;
            self.open_between(own, before, other, openings);
        }
    }

    /// Several openings between the same two regions count as one.
    fn open_between(
        &self,
        own: [usize; 2],
        tile: &Self,
        other: [usize; 2],
        openings: &mut Openings,
    ) {
        let others = tile.column(other);
        for a in self.column(own) {
            for b in others.clone() {
                let pair = [self.regions[a], tile.regions[b]];
                if pair[0] == pair[1] {
                    continue;
                }
                let bottom = self.spans[a].floor.max(tile.spans[b].floor);
                let top = self.spans[a].ceiling.min(tile.spans[b].ceiling);
                if top - bottom < CROUCHED_HEIGHT - 0.01 {
                    continue;
                }
                let between = [pair[0].min(pair[1]), pair[0].max(pair[1])];
                let kept = openings.entry(between).or_insert([bottom, top]);
                *kept = [kept[0].min(bottom), kept[1].max(top)];
            }
        }
    }
}
