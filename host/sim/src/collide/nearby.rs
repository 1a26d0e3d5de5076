//! The few pieces around a body. They are gathered once, and all of a tick's sweeps run over them.

use super::piece::Meeting;
use super::{Aabb, Mask, Piece, SKIN};
use glam::DVec3;

#[derive(Debug, Default)]
pub struct Nearby<'a> {
    pub pieces: Vec<Piece<'a>>,
}

/// How a box's move ended.
#[derive(Debug, Clone, Copy)]
pub struct Sweep<'a> {
    /// How much of the move was made, from 0 to 1.
    pub share: f64,
    pub normal: DVec3,
    /// What stopped it.
    pub piece: Option<&'a Piece<'a>>,
    /// It began inside that piece. The normal is the shortest way out.
    pub is_stuck: bool,
}

impl<'a> Nearby<'a> {
    pub fn sweep(&self, aabb: &Aabb, by: DVec3, mask: Mask) -> Sweep<'_> {
        self.sweep_among(aabb, by, |piece| piece.mask.meets(mask))
    }

    pub fn sweep_among(
        &self,
        aabb: &Aabb,
        by: DVec3,
        counts: impl Fn(&Piece) -> bool,
    ) -> Sweep<'_> {
        let reach = aabb.swept(by).grown(DVec3::splat(SKIN));
        let mut first = Sweep {
            share: 1.0,
            normal: DVec3::ZERO,
            piece: None,
            is_stuck: false,
        };
        for piece in self
            .pieces
            .iter()
            .filter(|piece| counts(piece) && piece.bounds.touches(&reach))
        {
            match piece.meet(aabb, by) {
                Some(Meeting::Inside(_, normal)) => {
                    return Sweep {
                        share: 0.0,
                        normal,
                        piece: Some(piece),
                        is_stuck: true,
                    };
                }
                // Of two at once, the more level one is the floor.
                Some(Meeting::Hit(share, normal))
                    if share < first.share
                        || (share == first.share && normal.z > first.normal.z) =>
                {
                    first = Sweep {
                        share,
                        normal,
                        piece: Some(piece),
                        is_stuck: false,
                    };
                }
                _ => {}
            }
        }
        first
    }

    /// A piece that the box is inside.
    pub fn overlap(&self, aabb: &Aabb, mask: Mask) -> Option<&Piece<'a>> {
        self.pieces
            .iter()
            .find(|piece| piece.mask.meets(mask) && piece.overlaps(aabb))
    }

    /// The shortest move out of the first piece that the box is inside.
    pub fn way_out(&self, aabb: &Aabb, counts: impl Fn(&Piece) -> bool) -> Option<DVec3> {
        self.pieces
            .iter()
            .filter(|piece| counts(piece) && piece.bounds.touches(aabb))
            .find_map(|piece| match piece.meet(aabb, DVec3::ZERO)? {
                Meeting::Inside(depth, normal) => Some(normal * (depth + SKIN)),
                Meeting::Hit(..) => None,
            })
    }

    /// A move of up to `reach` that frees a box from what stops players, and crosses no other wall.
    pub fn free_spot(&self, aabb: &Aabb, reach: f64) -> Option<DVec3> {
        /// Deeper than this, the shortest way out may be the far side of a wall or the underside of terrain.
        const SHALLOW: f64 = 8.0;
        let is_wall = |piece: &Piece| piece.mask.meets(Mask::PLAYER);
        let mut nudge = DVec3::ZERO;
        for _ in 0..4 {
            match self.way_out(&aabb.moved(nudge), is_wall) {
                None if nudge.length() <= SHALLOW => return Some(nudge),
                None => break,
                Some(out) => nudge += out,
            }
        }

        let centre = Aabb::point(aabb.centre());
        let is_free = |by: &DVec3| {
            self.overlap(&aabb.moved(*by), Mask::PLAYER).is_none()
                && self
                    .sweep_among(&centre, *by, |piece| {
                        is_wall(piece) && !piece.overlaps(&centre)
                    })
                    .piece
                    .is_none()
        };
        let level = [
            (0, 0),
            (1, 0),
            (-1, 0),
            (0, 1),
            (0, -1),
            (1, 1),
            (-1, 1),
            (1, -1),
            (-1, -1),
        ];
        let ways = |rises: &'static [i32]| {
            rises
                .iter()
                .flat_map(move |&z| level.map(|(x, y)| glam::ivec3(x, y, z).as_dvec3()))
        };
        let distances = || {
            std::iter::successors(Some(1.0), |distance| Some(f64::ceil(distance * 1.4)))
                .take_while(|&distance| distance <= reach)
        };
        let tries = |rises| {
            distances().flat_map(move |distance| ways(rises).map(move |way| way * distance))
        };
        // Down comes last: what lies below is most often the outside of the map.
        tries(&[1, 0]).chain(tries(&[-1])).find(is_free)
    }
}
