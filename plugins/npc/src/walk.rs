//! A character's legs: straight where the way is clear, and otherwise along a path.

use dotbsp_plugin::component::facing;
use dotbsp_plugin::prelude::*;

const STEP: f32 = 18.0;
/// Narrower than any body, so that it gets through what a player's path does.
const LEGS: [Vec3; 2] = [Vec3::new(-10.0, -10.0, 0.0), Vec3::new(10.0, 10.0, 18.0)];
const FALL_SPEED: f32 = 400.0;
/// In seconds: between two searches, after one that found a way and after one that did not.
const REPLAN: [f64; 2] = [2.0, 6.0];

#[derive(Default, Serialize, Deserialize)]
pub struct Walker {
    /// The next place comes last.
    path: Vec<Vec3>,
    next_search: f64,
}

impl Walker {
    /// Takes one tick's step toward a place.
    pub fn go(&mut self, cx: &mut Context, goal: Vec3, speed: f32) {
        let here = cx.pose().origin;
        let stride = speed * cx.world.tick_length();
        let now = cx.world.time();
        if now >= self.next_search {
            self.plan(cx, here, goal);
        }
        while self
            .path
            .last()
            .is_some_and(|it| it.distance(here) <= stride)
        {
            self.path.pop();
        }
        let (next, is_on_path) = self.path.last().map_or((goal, false), |&it| (it, true));
        let mut pose = Pose::new(here, Vec3::Y * facing(next - here).y);
        if is_on_path {
            pose.origin = here.move_towards(next, stride);
        } else {
            let ahead = here.move_towards(next.with_z(here.z), stride);
            let is_free = is_clear(cx, here, ahead);
            pose.origin = grounded(cx, if is_free { ahead } else { here });
        }
        cx.world.carry(cx.me, pose);
    }

    /// Returns whether it is still falling.
    pub fn fall(&mut self, cx: &mut Context) -> bool {
        self.path.clear();
        let pose = cx.pose();
        let origin = grounded(cx, pose.origin);
        let falls = pose.origin.z - origin.z > 0.1 && origin.z > -20_000.0;
        if falls {
            cx.world.carry(cx.me, pose.with_origin(origin));
        }
        falls
    }

    /// A path ends at the first door or other thing that is in its way.
    fn plan(&mut self, cx: &Context, here: Vec3, goal: Vec3) {
        let now = cx.world.time();
        self.path.clear();
        if (goal.z - here.z).abs() < STEP && is_clear(cx, here, goal) {
            self.next_search = now + 0.3;
            return;
        }
        let found = cx.world.find_path(here, goal, None, &[]);
        self.next_search = now + REPLAN[usize::from(found.is_none())];
        let is_a_character = |it| cx.world.component(it) == Some("character");
        let open = found
            .iter()
            .flatten()
            .take_while(|it| it.obstacle.is_none_or(is_a_character));
        self.path.extend(open.map(|it| it.place));
        self.path.reverse();
    }
}

fn is_clear(cx: &Context, from: Vec3, to: Vec3) -> bool {
    let lift = Vec3::Z * STEP;
    cx.world
        .sweep_hull(from + lift, to + lift, LEGS, cx.world.players())
        .is_none()
}

/// On the floor within a step of a place, or as far below it as one tick's fall goes.
fn grounded(cx: &Context, place: Vec3) -> Vec3 {
    let (top, bottom) = (
        place + Vec3::Z * STEP,
        place - Vec3::Z * FALL_SPEED * cx.world.tick_length(),
    );
    match cx.world.sweep_hull(top, bottom, LEGS, cx.world.players()) {
        Some(floor) if floor.is_stuck => place,
        Some(floor) => floor.point,
        None => bottom,
    }
}
