//! The room that is left between the obstacles in one column.

use super::obstacles::Obstacle;
use super::{CROUCHED_HEIGHT, STEP};
use dotbsp_plugin::regions::RegionKind;
use glam::Vec2;

/// The least upward part of a floor's normal.
const WALKABLE: f32 = 0.7;

/// The part of a column that an obstacle fills.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    kind: Option<RegionKind>,
    entity: Option<u32>,
    bottom: f32,
    top: f32,
    is_steep: bool,
}

/// A part of a column that a crouching player fits into.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub kind: RegionKind,
    pub entity: Option<u32>,
    pub floor: f32,
    pub ceiling: f32,
}

impl Slice {
    /// The column must lie within the obstacle's bounds.
    pub fn of(obstacle: &Obstacle, column: Vec2) -> Option<Self> {
        let mut slice = Self {
            kind: obstacle.kind,
            entity: obstacle.entity,
            bottom: obstacle.bounds.0.z,
            top: obstacle.bounds.1.z,
            is_steep: false,
        };
        for plane in &obstacle.slanted {
            let room = plane.w - plane.x * column.x - plane.y * column.y;
            if plane.z > 1e-4 {
                if room < slice.top * plane.z {
                    slice.top = room / plane.z;
                    slice.is_steep = plane.z < WALKABLE;
                }
            } else if plane.z < -1e-4 {
                slice.bottom = slice.bottom.max(room / plane.z);
            } else if room < 0.0 {
                return None;
            }
        }
        (slice.bottom <= slice.top).then_some(slice)
    }

    fn is_trigger(&self) -> bool {
        matches!(self.kind, Some(RegionKind::Teleport | RegionKind::Hazard))
    }
}

/// Adds a column's spans. Those inside a door or a trigger overlap the others.
pub(super) fn add_spans(slices: &mut [Slice], spans: &mut Vec<Span>) {
    slices.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
    spans.extend(gaps(slices.iter()));
    for slice in slices.iter() {
        let Some(kind) = slice.kind else { continue };
        let inside = |span: Span| Span {
            kind,
            entity: slice.entity,
            ..span
        };
        let meets = |span: &Span| span.floor < slice.top && slice.bottom < span.ceiling;
        if slice.is_trigger() {
            let walls = slices.iter().filter(|other| other.kind.is_none());
            spans.extend(gaps(walls).filter(meets).map(|span| Span {
                floor: span.floor.max(slice.bottom - CROUCHED_HEIGHT),
                ceiling: span.ceiling.min(slice.top + CROUCHED_HEIGHT),
                ..inside(span)
            }));
        } else {
            // Doors often come in layers, which all give way.
            let is_layer = |other: &Slice| {
                other.kind == slice.kind
                    && other.bottom <= slice.top
                    && other.top > (slice.bottom + STEP).min(slice.top - 0.5)
            };
            let left = gaps(slices.iter().filter(|other| !is_layer(other)));
            let floors = left.filter(|span| span.kind == RegionKind::Floor);
            spans.extend(floors.filter(meets).map(inside));
        }
    }
}

/// The spans between slices that are in order of their bottoms. Above the last is the void.
fn gaps<'a>(slices: impl Iterator<Item = &'a Slice>) -> impl Iterator<Item = Span> {
    let mut highest: Option<&Slice> = None;
    slices.filter_map(move |slice| {
        let below = highest;
        // A floor that is level with a trigger's top keeps a player out of it.
        let wins = |below: &Slice| {
            slice.top > below.top || (slice.top == below.top && below.kind.is_some())
        };
        if below.is_none_or(wins) {
            highest = Some(slice);
        }
        let below = below.filter(|below| slice.bottom - below.top >= CROUCHED_HEIGHT)?;
        let kind = if below.is_steep || below.is_trigger() {
            RegionKind::Air
        } else {
            RegionKind::Floor
        };
        Some(Span {
            kind,
            entity: below.entity,
            floor: below.top,
            ceiling: slice.bottom,
        })
    })
}
