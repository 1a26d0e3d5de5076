//! Ladders: a face that a body presses against, or a line that holds its feet.

use super::{Hold, Step, WALKABLE};
use crate::collide::Mask;
use dotbsp_plugin::component::{Buttons, EntityId, Ladder};
use glam::{DVec3, Vec3};

const CLIMB_SPEED: f64 = 200.0;
/// How far from a face a body takes hold of it.
const FACE_REACH: f64 = 2.0;
const JUMP_OFF_FACE: f64 = 270.0;
/// How far from a line the use key takes hold of it.
const LINE_REACH: f64 = 64.0;
/// How far from an exit a body can step off a line.
const EXIT_REACH: f64 = 100.0;
const NEAR_END: f64 = 16.0;
/// The upward speed with which a body leaves a line.
const HOP_OFF_LINE: f64 = 50.0;

/// The places that feet can take on a ladder of that kind.
#[derive(Clone, Copy)]
struct Line {
    entity: EntityId,
    bottom: DVec3,
    top: DVec3,
}

/// How much farther than usual a body here may be moved: on to a line, or off one.
pub(crate) fn extra_reach(ladders: &[(EntityId, Ladder)], origin: DVec3) -> f64 {
    if lines(ladders).any(|line| line.nearest(origin).distance(origin) <= LINE_REACH) {
        EXIT_REACH + 8.0
    } else {
        0.0
    }
}

impl Step<'_> {
    /// Moves on a ladder. Returns false if it is not on one.
    pub(super) fn climb(&mut self) -> bool {
        let held = self.body.hold.take();
        let is_climbing =
            self.mechanics.climbs_ladders && (self.climb_line(held) || self.climb_face(held));
        if is_climbing {
            self.body.gravity = 0.0;
        }
        is_climbing
    }

    fn climb_face(&mut self, held: Option<Hold>) -> bool {
        let Some(normal) = self.face_in_reach(held) else {
            return false;
        };
        if self.holds(Buttons::JUMP) {
            self.body.velocity = normal * JUMP_OFF_FACE;
            return false;
        }
        let mut wish = self.wish(self.forward()) * CLIMB_SPEED;
        if self.holds(Buttons::CROUCH) {
            wish *= self.mechanics.ladder_crouch_speed;
        }
        let across = DVec3::Z.cross(normal).normalize_or_zero();
        let up = normal.cross(across);
        let inward = -wish.dot(normal);
        let sideways = wish.dot(across);
        // The part of the wish that points into the ladder becomes a climb.
        self.body.velocity = wish + (normal + up) * inward;
        if inward > sideways.abs() {
            self.body.velocity -= across * sideways * (1.0 - self.mechanics.ladder_sideways);
        }
        if self.body.ground.is_some() && inward < 0.0 {
            self.body.velocity += normal * CLIMB_SPEED;
        }
        self.body.hold = Some(Hold::Face(normal));
        self.with_base_velocity(Self::slide);
        self.find_ground();
        true
    }

    /// The normal of the face that it still holds, or that it is moving into.
    fn face_in_reach(&self, held: Option<Hold>) -> Option<DVec3> {
        if !self.near.has(Mask::LADDER) {
            return None;
        }
        let by = match held {
            Some(Hold::Face(normal)) => -normal * self.mechanics.ladder_hold_reach,
            _ => self.wish(self.forward()).try_normalize()? * FACE_REACH,
        };
        let face = self.near.sweep(&self.hull(), by, Mask::LADDER);
        let piece = face.piece?;
        // Inside a ladder that is not solid, the face is the side that it came from.
        let normal = if face.is_stuck {
            -by.with_z(0.0).try_normalize()?
        } else {
            face.normal
        };
        (normal.z < WALKABLE && piece.is_climbable_from(normal)).then_some(normal)
    }

    fn climb_line(&mut self, held: Option<Hold>) -> bool {
        let has_used = self.holds(Buttons::USE) && !self.body.held.has(Buttons::USE);
        let mut lines = lines(self.ladders);
        let Some(Hold::Line(holding)) = held else {
            return lines.any(|line| self.wants_line(line, has_used) && self.mount(line));
        };
        let Some(line) = lines.find(|line| line.entity == holding) else {
            return false;
        };
        if self.holds(Buttons::JUMP) {
            self.body.velocity = self.forward() * CLIMB_SPEED;
            if self.forward().z >= -0.707 {
                self.body.velocity.z += HOP_OFF_LINE;
            }
            return false;
        }
        // Forward climbs, unless the view is well below the level.
        let mut pace = f64::from(self.command.forward) * CLIMB_SPEED;
        if self.forward().z < -0.5 {
            pace = -pace;
        }
        self.body.velocity = (line.top - line.bottom).normalize_or_zero() * pace;
        let goal = line.nearest(self.body.origin + self.body.velocity * self.seconds);
        let is_stopped = self.go(goal - self.body.origin).piece.is_some();
        let end = if pace > 0.0 { line.top } else { line.bottom };
        let is_at_end = pace != 0.0 && (is_stopped || goal.distance(end) < 1e-6);
        if is_at_end || has_used {
            let has_found_exit = self.step_off();
            if has_found_exit || has_used || pace < 0.0 {
                self.body.velocity = DVec3::ZERO;
                return false;
            }
        }
        // At a top with no exit, it walks off the way that it faces.
        if is_at_end && self.sweep(self.ahead * NEAR_END).piece.is_none() {
            self.body.velocity = self.ahead * CLIMB_SPEED + DVec3::Z * HOP_OFF_LINE;
            return false;
        }
        self.body.hold = Some(Hold::Line(line.entity));
        true
    }

    /// Whether it asks to get on, by the use key or by walking at the line.
    fn wants_line(&self, line: Line, has_used: bool) -> bool {
        let origin = self.body.origin;
        let (way, distance) = (line.nearest(origin) - origin).normalize_and_length();
        let facing = way.with_z(0.0).normalize_or_zero().dot(self.ahead);
        let is_at_an_end = line.bottom.distance(origin).min(line.top.distance(origin)) <= NEAR_END;
        let is_walking_at_it = self.command.forward > 0.0
            && !self.holds(Buttons::JUMP)
            && ((distance <= 32.0 && facing > 0.966) || (is_at_an_end && facing > 0.0));
        is_walking_at_it || (has_used && distance <= LINE_REACH)
    }

    /// Gets on to a line. Returns false if there is no room.
    fn mount(&mut self, line: Line) -> bool {
        if !self.shift_to(line.nearest(self.body.origin)) {
            return false;
        }
        self.body.hold = Some(Hold::Line(line.entity));
        self.body.ground = None;
        self.body.velocity = DVec3::ZERO;
        true
    }

    /// Moves to the exit that lies most nearly along the view. Returns false if none is in reach and free.
    fn step_off(&mut self) -> bool {
        let origin = self.body.origin;
        let exits = self.ladders.iter().filter_map(|(_, ladder)| match ladder {
            Ladder::Exit(at) => Some(at.as_dvec3()),
            _ => None,
        });
        let along_view = |exit: &DVec3| (*exit - origin).normalize_or_zero().dot(self.ahead);
        let best = exits
            .filter(|exit| exit.distance(origin) <= EXIT_REACH)
            .max_by(|a, b| along_view(a).total_cmp(&along_view(b)));
        best.is_some_and(|exit| self.shift_to(exit))
    }

    /// Puts the feet on a spot, or just above it. Returns false if there is no room.
    fn shift_to(&mut self, spot: DVec3) -> bool {
        for rise in [0.0, 1.0, 8.0] {
            let feet = spot + DVec3::Z * rise;
            let hull = self.hull().moved(feet - self.body.origin);
            if self.near.overlap(&hull, Mask::PLAYER).is_none() {
                self.body.origin = feet;
                return true;
            }
        }
        false
    }
}

impl Line {
    fn new(entity: EntityId, ends: [Vec3; 2]) -> Self {
        let [a, b] = ends.map(DVec3::from);
        let (bottom, top) = if a.z <= b.z { (a, b) } else { (b, a) };
        Self {
            entity,
            bottom,
            top,
        }
    }

    fn nearest(&self, point: DVec3) -> DVec3 {
        let along = self.top - self.bottom;
        let share = (point - self.bottom).dot(along) / along.length_squared().max(1e-9);
        self.bottom.lerp(self.top, share.clamp(0.0, 1.0))
    }
}

fn lines(ladders: &[(EntityId, Ladder)]) -> impl Iterator<Item = Line> {
    ladders.iter().filter_map(|&(entity, ladder)| match ladder {
        Ladder::Line(ends) => Some(Line::new(entity, ends)),
        _ => None,
    })
}
