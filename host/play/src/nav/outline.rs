//! Seen from above, the region in which the middle of a body can be while a piece holds it up.

use dotbsp_sim::collide::Piece;
use dotbsp_sim::movement::WALKABLE;
use glam::{DVec2, dvec2};

/// A convex polygon, anticlockwise.
pub(super) struct Outline {
    pub corners: Vec<DVec2>,
}

impl Outline {
    /// Around the faces of a piece that can be stood on, widened by `margin` along both axes.
    pub fn of_top(piece: &Piece, margin: f64) -> Self {
        let mut planes = piece.planes();
        planes.retain(|(normal, _)| normal.z >= WALKABLE);
        let mut corners = piece.corners();
        corners.retain(|&corner| {
            let mut planes = planes.iter();
            planes.any(|(normal, distance)| (normal.dot(corner) - distance).abs() < 0.1)
        });
        Self::around(corners.iter().map(|corner| corner.truncate()), margin)
    }

    /// Around a whole piece, widened by `margin` along both axes.
    pub fn of_all(piece: &Piece, margin: f64) -> Self {
        Self::around(
            piece.corners().iter().map(|corner| corner.truncate()),
            margin,
        )
    }

    fn around(points: impl Iterator<Item = DVec2>, margin: f64) -> Self {
        let offsets = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
        let widened = points.flat_map(|point| offsets.map(|(x, y)| point + dvec2(x, y) * margin));
        let mut points = Vec::from_iter(widened);
        points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut corners = half_hull(points.iter().copied());
        corners.extend(half_hull(points.iter().rev().copied()));
        Self { corners }
    }

    /// The nearest point of its border, and the direction out of it there.
    pub fn nearest(&self, point: DVec2) -> Option<(DVec2, DVec2)> {
        let ends = self.corners.iter().cycle().skip(1);
        let on_sides = self.corners.iter().zip(ends).map(|(&start, &end)| {
            let (along, length) = (end - start).normalize_and_length();
            let nearest = start + along * (point - start).dot(along).clamp(0.0, length);
            (nearest, -along.perp())
        });
        on_sides.min_by(|a, b| {
            let [a, b] = [a.0, b.0].map(|nearest| nearest.distance_squared(point));
            a.total_cmp(&b)
        })
    }

    /// Each corner, and the direction out of it.
    pub fn outward_corners(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let count = self.corners.len();
        self.corners
            .iter()
            .enumerate()
            .map(move |(index, &corner)| {
                let [before, after] =
                    [count - 1, 1].map(|step| self.corners[(index + step) % count]);
                let along =
                    (corner - before).normalize_or_zero() + (after - corner).normalize_or_zero();
                (corner, -along.perp().normalize_or_zero())
            })
    }
}

/// The side of the convex hull that lies to the right of sorted points, without its last corner.
fn half_hull(sorted: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let mut chain = Vec::<DVec2>::new();
    for point in sorted {
        while let [.., before, last] = chain[..]
            && (last - before).perp_dot(point - before) <= 0.01
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}
