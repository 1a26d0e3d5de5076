//! Corrects the guessed bounds of a model by the places in which the map puts it. The real model has
//! one size and one facing, so all its props vote.

use super::Placed;
use super::walls::Walls;
use crate::drawn::Drawn;
use dotbsp_manifest::space::Bounds;
use dotbsp_rules::rows::Fitting;
use glam::{Vec3, Vec3Swizzles};

/// How many props of a model are asked.
const ASKED: usize = 6;
/// In units: the narrowest and the lowest opening, and how near its side a hinge is.
const NARROWEST: f32 = 24.0;
const LOWEST: f32 = 32.0;
const AT_THE_SIDE: f32 = 8.0;
/// An opening is at most so many times as wide or as high as the guess.
const WIDEST: f32 = 2.6;
/// A footprint is long if its sides differ by this factor.
const LONG: f32 = 1.3;

pub(super) struct Surroundings<'a> {
    pub drawn: &'a Drawn,
    /// Those of this model.
    pub props: &'a [&'a Placed],
    /// Where the map has props that span openings, and so may be the other leaf of a double door.
    pub hinges: &'a [Vec3],
}

/// Along X or Y: the axis, and from where to where.
#[derive(Clone, Copy)]
struct Span {
    axis: usize,
    along: [f32; 2],
    height: Option<[f32; 2]>,
}

impl Surroundings<'_> {
    /// `None` if the places say nothing of a model of this kind.
    pub fn fit(&self, guess: Bounds, fitting: Fitting) -> Option<Bounds> {
        let openings = || self.vote(|prop| self.opening(prop, guess));
        let span = match fitting {
            Fitting::Opening => openings(),
            Fitting::Line => self.vote(|prop| self.line(prop, guess)).or_else(openings),
            Fitting::Ground => None,
        }?;
        let thickness = guess.size().x.min(guess.size().y);
        let [bottom, top] = span.height.unwrap_or([guess.0.z, guess.1.z]);
        let mut fitted = Bounds(
            Vec3::splat(-thickness / 2.0).with_z(bottom),
            Vec3::splat(thickness / 2.0).with_z(top),
        );
        [fitted.0[span.axis], fitted.1[span.axis]] = span.along;
        Some(fitted)
    }

    /// A long model that would stand in the walls is turned by a quarter, and then moved out of them.
    pub fn avoid_walls(&self, guess: Bounds) -> Bounds {
        const WAYS: [Vec3; 4] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y];
        let footprint = guess.size().truncate();
        if footprint.max_element() < LONG * footprint.min_element() {
            return guess;
        }
        let reach = footprint.max_element() + guess.centre().z.abs();
        let rooms = Vec::from_iter(self.asked().map(|prop| {
            let walls = Walls::around(self.drawn, prop, reach);
            WAYS.map(|way| walls.room(Vec3::Z * guess.centre().z, way).unwrap_or(reach))
        }));
        // How far it reaches into the wall on each side; below 0, how far it is from that.
        let depths = |bounds: Bounds, room: &[f32; 4]| {
            let extents = [-bounds.0.x, bounds.1.x, -bounds.0.y, bounds.1.y];
            [0, 1, 2, 3].map(|side| extents[side] - room[side])
        };
        let total = |bounds| -> f32 {
            let all = rooms.iter().flat_map(|room| depths(bounds, room));
            all.map(|depth| depth.max(0.0)).sum()
        };
        let turned = Bounds(guess.0.yxz(), guess.1.yxz());
        let is_better = total(turned) < total(guess) / 2.0 - 2.0 * rooms.len() as f32;
        let bounds = if is_better { turned } else { guess };
        let least = |side: usize| {
            let all = rooms.iter().map(|room| depths(bounds, room)[side]);
            all.reduce(f32::min).unwrap_or(0.0).max(0.0)
        };
        // Only a depth that all its props share can be that of the origin.
        let shift = Vec3::new(least(0) - least(1), least(2) - least(3), 0.0);
        Bounds(bounds.0 + shift, bounds.1 + shift)
    }

    fn asked(&self) -> impl Iterator<Item = &Placed> {
        let spread = self.props.iter().step_by(self.props.len() / ASKED + 1);
        spread.copied().filter(|prop| prop.is_upright())
    }

    /// The middle one of the spans along the likelier axis, if at least half of the props give one.
    fn vote(&self, span_of: impl Fn(&Placed) -> Option<Span>) -> Option<Span> {
        let spans = self.asked().filter_map(span_of);
        let (along_y, along_x): (Vec<_>, Vec<_>) = spans.partition(|span| span.axis == 1);
        let mut spans = if along_x.len() > along_y.len() {
            along_x
        } else {
            along_y
        };
        spans.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let middle = spans.get(spans.len().checked_sub(1)? / 2).copied();
        middle.filter(|_| 2 * spans.len() >= self.asked().count())
    }

    /// To the nearest prop of its model that stands in line with it.
    fn line(&self, prop: &Placed, guess: Bounds) -> Option<Span> {
        let (inward, longest) = (prop.pose.inverse(), 2.0 * WIDEST * guess.size().y);
        let spans = self.props.iter().filter_map(|other| {
            let offset = inward.transform_point3(other.pose.translation.into()) / prop.scale;
            let is_parallel = prop.pose.x_axis.dot(other.pose.x_axis).abs() > 0.99;
            let axis = offset.truncate().abs().max_position();
            let (length, aside) = (offset[axis].abs(), offset[1 - axis].abs());
            let is_in_line = is_parallel && aside < 4.0 && offset.z.abs() < length / 2.0;
            (is_in_line && (NARROWEST..longest).contains(&length)).then_some(Span {
                axis,
                along: [-length / 2.0, length / 2.0],
                height: None,
            })
        });
        spans.min_by(|a, b| a.length().total_cmp(&b.length()))
    }

    /// The narrowest gap between two faces that holds its origin, and that leads somewhere on both sides.
    fn opening(&self, prop: &Placed, guess: Bounds) -> Option<Span> {
        let widest = WIDEST * guess.size().truncate().max_element();
        let walls = Walls::around(self.drawn, prop, widest.max(WIDEST * guess.size().z));
        let is_on_a_floor = !walls.has_room(Vec3::Z * 4.0, Vec3::NEG_Z, 12.0);
        let height = if is_on_a_floor { LOWEST / 2.0 } else { 0.0 };
        let mut spans = Vec::new();
        for axis in [1, 0] {
            let (along, across) = (Vec3::AXES[axis], Vec3::AXES[1 - axis]);
            // A hinge may lie inside the wall, or on its face.
            for (ahead, aside) in [12.0, -12.0]
                .into_iter()
                .flat_map(|it| [0.0, 3.0, -3.0].map(|aside| (it, aside)))
            {
                let from = along * ahead + across * aside + Vec3::Z * height;
                let (Some(back), Some(on)) = (walls.room(from, -along), walls.room(from, along))
                else {
                    continue;
                };
                let [low, high] = [ahead - back, ahead + on];
                let middle = from + along * (on - back) / 2.0;
                if low <= AT_THE_SIDE
                    && high >= -AT_THE_SIDE
                    && (NARROWEST..=widest).contains(&(high - low))
                    && [across, -across]
                        .iter()
                        .all(|&it| walls.has_room(middle, it, NARROWEST))
                {
                    spans.push(Span {
                        axis,
                        along: [low, high],
                        height: sill_and_lintel(&walls, middle, guess),
                    });
                }
            }
        }
        let narrowest = spans
            .into_iter()
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        narrowest.map(|span| self.own_leaf(prop, span))
    }

    /// Half of the span, if it hangs at one side and another at the other.
    fn own_leaf(&self, prop: &Placed, mut span: Span) -> Span {
        let far = usize::from(span.along[1].abs() > span.along[0].abs());
        let side = Vec3::AXES[span.axis] * span.along[far] * prop.scale;
        let side = prop.pose.transform_point3(side);
        let is_there = |hinge: &Vec3| hinge.distance(side) < 2.0 * AT_THE_SIDE;
        if span.along[1 - far].abs() <= AT_THE_SIDE && self.hinges.iter().any(is_there) {
            span.along[far] = span.along[0].midpoint(span.along[1]);
        }
        span
    }
}

impl Span {
    fn length(self) -> f32 {
        self.along[1] - self.along[0]
    }
}

/// With no lintel in reach, it has the guessed height.
fn sill_and_lintel(walls: &Walls, middle: Vec3, guess: Bounds) -> Option<[f32; 2]> {
    let guessed = guess.size().z;
    let below = walls
        .room(middle, Vec3::NEG_Z)
        .filter(|&it| it <= guessed)?;
    let whole = walls.room(middle, Vec3::Z).map(|above| below + above);
    let height = whole.filter(|it| (LOWEST..=1.5 * guessed).contains(it));
    Some([
        middle.z - below,
        middle.z - below + height.unwrap_or(guessed),
    ])
}
