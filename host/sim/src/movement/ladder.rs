//! Ladders: a face that a body presses against, or a line that holds its feet.

use super::{Hold, Step, WALKABLE};
use crate::collide::Mask;
use dotbsp_plugin::component::{Buttons, EntityId, Ladder};
use glam::{DVec3, Vec3};

const CLIMB_SPEED: f64 = 200.0;
const FACE_REACH: f64 = 2.0;
const JUMP_OFF_FACE: f64 = 270.0;
/// How far from a line the use key takes hold of it.
const LINE_REACH: f64 = 64.0;
const EXIT_REACH: f64 = 100.0;
const NEAR_END: f64 = 16.0;

impl Step<'_> {
    /// Moves on a ladder, and says whether it did.
    pub(super) fn climb(&mut self) -> bool {
        let held = self.body.hold.take();
        let is_climbing = self.climb_line(held) || self.climb_face(held);
        if is_climbing {
            self.body.gravity = 0.0;
        }
        is_climbing
    }

    fn climb_face(&mut self, held: Option<Hold>) -> bool {
        let wish = self.wish(self.forward);
        let Some(toward) = (if let Some(Hold::Face(normal)) = held {
            Some(-normal)
        } else {
            wish.try_normalize()
        }) else {
            return false;
        };
        let face = self
            .near
            .sweep(&self.hull(), toward * FACE_REACH, Mask::LADDER);
        // Inside a ladder that is not solid, the face is the side that it came from.
        let normal = if face.is_stuck {
            -toward.with_z(0.0).normalize_or_zero()
        } else {
            face.normal
        };
        if face.piece.is_none() || normal.z >= WALKABLE || normal == DVec3::ZERO {
            return false;
        }
        if self.holds(Buttons::JUMP) {
            self.body.velocity = normal * JUMP_OFF_FACE;
            return false;
        }
        // The part of the wish that points into the ladder becomes a climb.
        let (wish, up) = (
            wish * CLIMB_SPEED,
            normal.cross(DVec3::Z.cross(normal).normalize_or_zero()),
        );
        let away = wish.dot(normal);
        self.body.velocity = wish - (normal + up) * away;
        if self.body.ground.is_some() && away > 0.0 {
            self.body.velocity += normal * CLIMB_SPEED;
        }
        self.body.hold = Some(Hold::Face(normal));
        self.carried(Self::slide);
        self.find_ground();
        true
    }

    fn climb_line(&mut self, held: Option<Hold>) -> bool {
        let has_used = self.holds(Buttons::USE) && !self.body.held.has(Buttons::USE);
        let mut lines = self.ladders.iter().filter_map(|&(id, ladder)| {
            if let Ladder::Line(ends) = ladder {
                Some((id, ordered(ends)))
            } else {
                None
            }
        });
        let Some(Hold::Line(holding)) = held else {
            return lines.any(|(id, ends)| self.wants_line(ends, has_used) && self.mount(id, ends));
        };
        let Some((id, ends @ [bottom, top])) = lines.find(|(id, _)| *id == holding) else {
            return false;
        };
        if self.holds(Buttons::JUMP) {
            self.body.velocity = self.forward * CLIMB_SPEED
                + DVec3::Z * if self.forward.z >= -0.707 { 50.0 } else { 0.0 };
            return false;
        }
        // Forward climbs, unless the view is well below the level.
        let pace = f64::from(self.command.forward)
            * if self.forward.z < -0.5 {
                -CLIMB_SPEED
            } else {
                CLIMB_SPEED
            };
        self.body.velocity = (top - bottom).normalize_or_zero() * pace;
        let goal = nearest(ends, self.body.origin + self.body.velocity * self.seconds);
        let is_stopped = self.go(goal - self.body.origin).piece.is_some();
        let is_past_an_end = pace != 0.0
            && (is_stopped || goal.distance(if pace > 0.0 { top } else { bottom }) < 1e-6);
        if (is_past_an_end || has_used) && (self.step_off() || has_used || pace < 0.0) {
            self.body.velocity = DVec3::ZERO;
            return false;
        }
        self.body.hold = Some(Hold::Line(id));
        // At a top with no exit, it walks off the way that it faces.
        if is_past_an_end && self.sweep(self.ahead * NEAR_END).piece.is_none() {
            (self.body.velocity, self.body.hold) =
                (self.ahead * CLIMB_SPEED + DVec3::Z * 50.0, None);
        }
        self.body.hold.is_some()
    }

    /// By the use key, or by walking at it.
    fn wants_line(&self, ends: [DVec3; 2], has_used: bool) -> bool {
        let (way, distance) =
            (nearest(ends, self.body.origin) - self.body.origin).normalize_and_length();
        let facing = way.with_z(0.0).normalize_or_zero().dot(self.ahead);
        let is_at_an_end = ends
            .iter()
            .any(|end| end.distance(self.body.origin) <= NEAR_END);
        let is_walking_at_it = self.command.forward > 0.0
            && !self.holds(Buttons::JUMP)
            && ((distance <= 32.0 && facing > 0.966) || (is_at_an_end && facing > 0.0));
        is_walking_at_it || (has_used && distance <= LINE_REACH)
    }

    fn mount(&mut self, id: EntityId, ends: [DVec3; 2]) -> bool {
        let is_on = self.shift_to(nearest(ends, self.body.origin));
        if is_on {
            (self.body.hold, self.body.ground, self.body.velocity) =
                (Some(Hold::Line(id)), None, DVec3::ZERO);
        }
        is_on
    }

    /// To the exit that lies most nearly along the view.
    fn step_off(&mut self) -> bool {
        let exits = self.ladders.iter().filter_map(|(_, ladder)| {
            if let Ladder::Exit(at) = ladder {
                Some(at.as_dvec3())
            } else {
                None
            }
        });
        let along = |exit: &DVec3| {
            (*exit - self.body.origin)
                .normalize_or_zero()
                .dot(self.ahead)
        };
        let best = exits
            .filter(|exit| exit.distance(self.body.origin) <= EXIT_REACH)
            .max_by(|a, b| along(a).total_cmp(&along(b)));
        best.is_some_and(|exit| self.shift_to(exit))
    }

    /// Puts the feet on a spot, or just above it, if there is room.
    fn shift_to(&mut self, spot: DVec3) -> bool {
        let is_free = |spot: &DVec3| {
            self.near
                .overlap(&self.hull().moved(*spot - self.body.origin), Mask::PLAYER)
                .is_none()
        };
        let free = [0.0, 1.0, 8.0]
            .map(|rise| spot + DVec3::Z * rise)
            .into_iter()
            .find(is_free);
        free.inspect(|&spot| self.body.origin = spot).is_some()
    }
}

fn ordered(ends: [Vec3; 2]) -> [DVec3; 2] {
    let [a, b] = ends.map(DVec3::from);
    if a.z <= b.z { [a, b] } else { [b, a] }
}

fn nearest([a, b]: [DVec3; 2], point: DVec3) -> DVec3 {
    a.lerp(
        b,
        ((point - a).dot(b - a) / a.distance_squared(b).max(1e-9)).clamp(0.0, 1.0),
    )
}

/// How much farther than usual a body here may be moved: on to a line, or off one.
pub(crate) fn extra_reach(ladders: &[(EntityId, Ladder)], origin: DVec3) -> f64 {
    let is_near = |(_, ladder): &(EntityId, Ladder)| matches!(ladder, Ladder::Line(ends) if nearest(ordered(*ends), origin).distance(origin) <= LINE_REACH);
    if ladders.iter().any(is_near) {
        EXIT_REACH + 8.0
    } else {
        0.0
    }
}
