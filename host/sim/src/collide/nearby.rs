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

    /// A sweep that only the pieces that `counts` accepts can stop.
    pub fn sweep_among(
        &self,
        aabb: &Aabb,
        by: DVec3,
        counts: impl Fn(&Piece) -> bool,
    ) -> Sweep<'_> {
        // Less than the skin, so that a move along a floor or a wall passes it over here.
        let reach = aabb.swept(by).grown(DVec3::splat(SKIN / 2.0));
        let mut first = Sweep {
            share: 1.0,
            normal: DVec3::ZERO,
            piece: None,
            is_stuck: false,
        };
        for piece in &self.pieces {
            if !piece.bounds.touches(&reach) || !counts(piece) {
                continue;
            }
            match piece.meet(aabb, by) {
                Some(Meeting::Inside(_, normal)) => {
                    return Sweep {
                        share: 0.0,
                        normal,
                        piece: Some(piece),
                        is_stuck: true,
                    };
                }
                // Of two surfaces that are hit at once, the more level one counts: it may be a floor.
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

    /// Whether any piece is of this kind.
    pub fn has(&self, mask: Mask) -> bool {
        self.pieces.iter().any(|piece| piece.mask.meets(mask))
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
        self.nudge_out(aabb)
            .or_else(|| self.search_around(aabb, reach, &[1.0, 0.0]))
            // Down comes last: what lies below is most often the outside of the map.
            .or_else(|| self.search_around(aabb, reach, &[-1.0]))
    }

    /// Frees a box that is only just inside, by the shortest way out of each piece in turn.
    fn nudge_out(&self, aabb: &Aabb) -> Option<DVec3> {
        /// Deeper than this, the shortest way out may be the far side of a wall or the underside of terrain.
        const SHALLOW: f64 = 8.0;
        let mut nudge = DVec3::ZERO;
        for _ in 0..4 {
            match self.way_out(&aabb.moved(nudge), stops_players) {
                Some(out) => nudge += out,
                None => return (nudge.length() <= SHALLOW).then_some(nudge),
            }
        }
        None
    }

    /// Tries ever longer moves in each level direction, with each of `rises` as the upward part.
    fn search_around(&self, aabb: &Aabb, reach: f64, rises: &[f64]) -> Option<DVec3> {
        const DIRECTIONS: [(f64, f64); 9] = [
            (0.0, 0.0),
            (1.0, 0.0),
            (-1.0, 0.0),
            (0.0, 1.0),
            (0.0, -1.0),
            (1.0, 1.0),
            (-1.0, 1.0),
            (1.0, -1.0),
            (-1.0, -1.0),
        ];
        let centre = Aabb::point(aabb.centre());
        let is_other_wall = |piece: &Piece| stops_players(piece) && !piece.overlaps(&centre);
        let mut distance = 1.0;
        while distance <= reach {
            for &z in rises {
                for (x, y) in DIRECTIONS {
                    let by = DVec3::new(x, y, z) * distance;
                    if self.overlap(&aabb.moved(by), Mask::PLAYER).is_none()
                        && self.sweep_among(&centre, by, is_other_wall).piece.is_none()
                    {
                        return Some(by);
                    }
                }
            }
            distance = f64::ceil(distance * 1.4);
        }
        None
    }
}

fn stops_players(piece: &Piece) -> bool {
    piece.mask.meets(Mask::PLAYER)
}
