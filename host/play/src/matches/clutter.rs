//! What stands in ways that the atlas takes to be free: open doors, props that have been moved, and soft ones.

use crate::nature::Nature;
use dotbsp_sim::collide::Aabb;
use dotbsp_world::{Space as _, World};
use foldhash::HashMap;
use glam::{DVec3, IVec2};

const CELL: f64 = 128.0;
/// Anything larger is part of the building.
const LARGEST: f64 = 256.0;

/// By cell: the boxes that a body's feet must keep out of.
#[derive(Default)]
pub(super) struct Clutter(HashMap<IVec2, Vec<Aabb>>);

impl Clutter {
    pub fn of(world: &World) -> Self {
        let (profile, mut clutter) = (world.profile(), Self::default());
        for entity in world.entities() {
            let Some(text) = entity
                .source
                .map(|it| &world.blueprint().entities[it as usize])
            else {
                continue;
            };
            let has_moved = entity.pose.origin.distance(text.origin) > 8.0
                || world.place(entity.id).angles.distance(text.angles) > 20.0;
            let can_move = entity.is_loose || Nature::of(entity) == Nature::Door;
            let is_soft = entity.push_back().is_some_and(|strength| strength > 0.0);
            if entity.is_solid()
                && (is_soft || (can_move && has_moved))
                && let Some(mut bounds) = world.bounds(entity.id).map(Aabb::from)
                && bounds.half().max_element() * 2.0 <= LARGEST
            {
                let reach = profile.width / 2.0 - 1.0;
                bounds.low -= DVec3::new(reach, reach, profile.crouched_height);
                bounds.high += DVec3::new(reach, reach, -profile.step);
                clutter.add(bounds);
            }
        }
        clutter
    }

    /// Whether a short step of the feet meets any.
    pub fn meets(&self, from: DVec3, to: DVec3) -> bool {
        [to, from.midpoint(to)].into_iter().any(|feet| {
            let mut boxes = self.0.get(&cell(feet)).into_iter().flatten();
            boxes.any(|bounds| bounds.touches(&Aabb::point(feet)))
        })
    }

    fn add(&mut self, bounds: Aabb) {
        let [low, high] = [bounds.low, bounds.high].map(cell);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                self.0.entry(IVec2::new(x, y)).or_default().push(bounds);
            }
        }
    }
}

fn cell(point: DVec3) -> IVec2 {
    (point.truncate() / CELL).floor().as_ivec2()
}
