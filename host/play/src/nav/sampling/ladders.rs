//! The places on ladders.

use super::{CLEARANCE, FINE, Sampler};
use crate::nav::Place;
use crate::nav::places::TILE;
use crate::pilot::Footing;
use dotbsp_plugin::component::Ladder;
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use dotbsp_sim::movement::{WALKABLE, hull};
use glam::DVec3;

/// How far apart the places are, across and up.
const ON_A_LADDER: [f64; 2] = [40.0, FINE];
const ON_A_WALL: [f64; 2] = [160.0, 2.0 * FINE];
/// A face that is wider and higher than this is a wall that can be climbed anywhere.
const LEAST_WALL: [f64; 2] = [100.0, 320.0];

impl Sampler<'_, '_> {
    pub(super) fn add_ladders(&mut self) {
        let mut ladders = self.near.fixed.pieces.clone();
        ladders.retain(|piece| piece.mask.meets(Mask::LADDER));
        for ladder in ladders {
            let corners = ladder.corners();
            for (normal, distance) in ladder.planes() {
                if normal.z.abs() < WALKABLE && ladder.is_climbable_from(normal) {
                    let mut face = corners.clone();
                    face.retain(|&corner| (normal.dot(corner) - distance).abs() < 0.1);
                    self.add_ladder_face(&ladder, normal, &face);
                }
            }
        }
    }

    fn add_ladder_face(&mut self, ladder: &Piece, normal: DVec3, face: &[DVec3]) {
        /// The edge of a flat ladder is not worth climbing.
        const LEAST_WIDTH: f64 = 6.0;
        let across = DVec3::Z.cross(normal).normalize();
        let up = normal.cross(across);
        let extent = Aabb::around(
            face.iter()
                .map(|&corner| DVec3::new(across.dot(corner), up.dot(corner), normal.dot(corner))),
        );
        let size = extent.half() * 2.0;
        if face.len() < 3
            || (size.x < LEAST_WIDTH && ladder.bounds.half().truncate().max_element() > LEAST_WIDTH)
        {
            return;
        }
        let body = hull(&self.nav.physics.profile, false);
        let out = normal.abs().dot(body.half()) + CLEARANCE;
        let is_a_wall = size.y > LEAST_WALL[1] && size.x > LEAST_WALL[0];
        let (spacing, [column_width, row_height]) = if is_a_wall {
            (TILE, ON_A_WALL)
        } else {
            (FINE, ON_A_LADDER)
        };
        let columns = (size.x / column_width).ceil().max(1.0);
        let rows = (size.y / row_height).ceil().max(1.0);
        for column in 0..columns as u32 {
            // The top row is as high as the feet can be and still hold on.
            for row in 0..=rows as u32 {
                let sideways = extent.low.x + size.x * (f64::from(column) + 0.5) / columns;
                let upward = extent.high.y - 4.0 - size.y * f64::from(row) / rows;
                let on_face = across * sideways + up * upward + normal * extent.low.z;
                let at = on_face + normal * out - body.centre() * normal.z.abs();
                let is_held = ladder.overlaps(&body.moved(at - normal * 2.0));
                if is_held && self.has(at.truncate()) {
                    let footing = Footing::Ladder(normal.truncate().normalize());
                    self.places
                        .extend(self.judge(Place::new(at, footing, spacing)));
                }
            }
        }
    }

    pub(super) fn add_lines(&mut self) {
        for &(entity, ladder) in &self.nav.survey.lines {
            let Ladder::Line([start, end]) = ladder else {
                continue;
            };
            let rungs = (f64::from(start.distance(end)) / FINE).ceil().max(1.0);
            for rung in 0..=rungs as u32 {
                let at = start.as_dvec3().lerp(end.into(), f64::from(rung) / rungs);
                if self.has(at.truncate()) {
                    self.places
                        .extend(self.judge(Place::new(at, Footing::Line(entity), FINE)));
                }
            }
        }
    }
}
