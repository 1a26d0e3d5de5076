//! The box that a model fills: from its record, or else guessed from its row and its surroundings.

use super::fit::Surroundings;
use super::floor;
use dotbsp_manifest::space::Bounds;
use dotbsp_rules::rows::{Anchor, Fitting, ModelRow};
use glam::Vec3;

/// The side of a model that nothing is known about: too small to bar a way or a view.
const UNKNOWN_SIZE: f32 = 16.0;

pub(super) struct Guess {
    pub bounds: Bounds,
    /// It spans an opening or reaches its neighbours, and so is meant to bar the way.
    pub is_a_barrier: bool,
}

/// `is_vague` is for a row that knows the model only by a word of its name.
pub(super) fn guess(row: &ModelRow, is_vague: bool, surroundings: &Surroundings) -> Guess {
    let size = row.size.unwrap_or(Vec3::splat(UNKNOWN_SIZE)) * row.scale.unwrap_or(1.0);
    let anchored = around_origin(size, row.anchor.unwrap_or_default());
    let bounds = on_the_floor(anchored, row, surroundings);
    let fitted = row.fit.and_then(|fit| surroundings.fit(bounds, fit));
    Guess {
        is_a_barrier: fitted.is_some(),
        bounds: match fitted {
            Some(fitted) => fitted,
            // A door that stands open lies along a wall, and must not be turned across its doorway.
            None if is_vague && row.anchor != Some(Anchor::Hinge) => {
                surroundings.avoid_walls(bounds)
            }
            None => bounds,
        },
    }
}

pub(super) fn around_origin(size: Vec3, anchor: Anchor) -> Bounds {
    let origin = origin_in(anchor);
    Bounds(Vec3::ZERO - size * origin, size * (1.0 - origin))
}

/// In shares of a box's size.
pub(super) fn origin_in(anchor: Anchor) -> Vec3 {
    match anchor {
        Anchor::Base => Vec3::new(0.5, 0.5, 0.0),
        Anchor::Centre => Vec3::splat(0.5),
        Anchor::Top => Vec3::new(0.5, 0.5, 1.0),
        Anchor::Hinge => Vec3::new(0.5, 0.0, 0.5),
    }
}

/// A row can only guess where the origin is. If the floor is within reach, the model stands on it.
pub(super) fn on_the_floor(bounds: Bounds, row: &ModelRow, surroundings: &Surroundings) -> Bounds {
    let height = bounds.size().z;
    let reach = if row.fit == Some(Fitting::Ground) {
        2.0
    } else {
        0.8
    };
    match floor::usual_clearance(surroundings.drawn, surroundings.props) {
        Some(clearance) if clearance < reach * height => Bounds(
            bounds.0.with_z(0.0 - clearance),
            bounds.1.with_z(height - clearance),
        ),
        _ => bounds,
    }
}
