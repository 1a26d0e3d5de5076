//! Props whose guessed shape would bar a way that the map has: a passage, a spawn or a destination.

use super::Placed;
use super::walls::Walls;
use crate::drawn::Drawn;
use dotbsp_manifest::Model;
use dotbsp_manifest::space::Bounds;
use glam::{Affine3A, Vec3};

/// A player's size, and the heights that they step and jump onto.
const WIDTH: f32 = 33.0;
const HEIGHT: f32 = 72.0;
const STEP: f32 = 18.0;
const JUMP: f32 = 56.0;

/// `arrivals` are the feet of players who spawn, or who are sent somewhere.
pub(super) fn is_in_the_way(
    drawn: &Drawn,
    prop: &Placed,
    model: &Model,
    arrivals: &[Vec3],
) -> bool {
    let corners = |hull: &dotbsp_manifest::Shape| Bounds::around(hull.points.iter().copied());
    let solids = Vec::from_iter(model.hulls.iter().filter_map(corners));
    let Some(whole) = Bounds::around(solids.iter().flat_map(|it| [it.0, it.1])) else {
        return false;
    };
    let pose = prop.pose * Affine3A::from_scale(prop.scale);
    let in_the_world = whole.moved(pose);
    let holds = |&feet: &Vec3| {
        let half = Vec3::new(WIDTH, WIDTH, 0.0) / 2.0 - 1.0;
        let body = Bounds(feet - half + Vec3::Z * STEP, feet + half + Vec3::Z * HEIGHT);
        body.touches(&in_the_world) && {
            let body = body.moved(pose.inverse());
            solids.iter().any(|solid| solid.touches(&body))
        }
    };
    arrivals.iter().any(holds) || (prop.is_upright() && plugs_a_passage(drawn, prop, whole))
}

/// Whether nobody gets over it or past it, where there is room before it and behind it.
fn plugs_a_passage(drawn: &Drawn, prop: &Placed, bounds: Bounds) -> bool {
    if bounds.size().z * prop.scale.z <= JUMP {
        return false;
    }
    let (middle, needed) = (bounds.centre(), bounds.size() / 2.0 + WIDTH / prop.scale);
    let reach = middle.abs().max_element() + needed.truncate().max_element();
    let walls = Walls::around(drawn, prop, reach);
    let waist = middle.with_z(bounds.0.z + HEIGHT / 2.0);
    let open_sides = [0, 1].map(|axis| {
        let ways = [Vec3::AXES[axis], -Vec3::AXES[axis]];
        ways.map(|way| walls.has_room(waist, way, needed[axis]))
    });
    open_sides.contains(&[false; 2]) && open_sides.contains(&[true; 2])
}
