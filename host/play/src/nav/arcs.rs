//! A quick test of whether a leap has room. Most leaps that look possible have a wall in the way.

use super::Nav;
use dotbsp_sim::collide::{Aabb, Mask, Piece};
use glam::DVec3;

/// The walls that have stopped leaps are remembered by cells of this width, and so many for each.
const CELL: f64 = 128.0;
const MOST_WALLS: usize = 12;

impl Nav<'_> {
    /// Whether any of a few lines that a leap might follow is free of walls.
    pub(super) fn has_clear_arc(&mut self, from: DVec3, aim: DVec3) -> bool {
        let profile = &self.physics.profile;
        let middle = DVec3::Z * profile.crouched_height / 2.0;
        let apex = DVec3::Z * profile.jump_speed * profile.jump_speed / (2.0 * self.gravity());
        let (start, end) = (from + middle, aim + middle);
        let known = self
            .walls
            .entry((from / CELL).floor().as_ivec3())
            .or_default();
        self.effort += 1;
        if walls_across(known, start, apex, end).is_some() {
            return false;
        }
        let near = self
            .survey
            .around(Aabb::around([start, start + apex, end]).grown(DVec3::ONE));
        self.effort += 1 + near.fixed.pieces.len() as u64 / 4;
        let Some(mut walls) = walls_across(&near.fixed.pieces, start, apex, end) else {
            return true;
        };
        walls.dedup();
        for index in walls {
            known.insert(0, near.fixed.pieces[index]);
        }
        known.truncate(MOST_WALLS);
        false
    }
}

/// The indices of pieces that between them stop every line. `None` if a line is free.
///
/// A line goes up by `apex` or not at all, and from there straight to the end, or level and then down.
fn walls_across(pieces: &[Piece], start: DVec3, apex: DVec3, end: DVec3) -> Option<Vec<usize>> {
    let wall_on = |from: DVec3, to: DVec3| {
        // It has some width, so that it does not slip through the seam between two pieces.
        let thread = Aabb::point(from).grown(DVec3::splat(0.1));
        let reach = thread.swept(to - from);
        pieces.iter().position(|piece| {
            piece.mask.meets(Mask::PLAYER)
                && piece.bounds.touches(&reach)
                && piece.is_crossed(&thread, to - from)
        })
    };
    let mut walls = Vec::new();
    for top in [start + apex, start] {
        if let Some(ceiling) = wall_on(start, top) {
            walls.push(ceiling);
            continue;
        }
        let above_end = end.with_z(top.z.max(end.z));
        walls.push(wall_on(top, end)?);
        walls.push(wall_on(top, above_end).or_else(|| wall_on(above_end, end))?);
    }
    Some(walls)
}
