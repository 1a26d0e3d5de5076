//! The original's player movement. It knows only a body, a command and the pieces
//! nearby, so the world, a bot that looks ahead and a client all share it.

mod crouch;
mod ladder;
mod slide;
mod walk;
mod water;

pub(crate) use ladder::extra_reach;

use crate::collide::{Aabb, Mask, Nearby};
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{Buttons, Command, EntityId, Ladder};
use glam::{DVec3, Vec3, dvec3};
use serde::{Deserialize, Serialize};

/// Ground is no steeper than this upward part of its normal.
pub const WALKABLE: f64 = 0.7;

/// All that movement reads and changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    /// Under the middle of its feet.
    pub origin: DVec3,
    pub velocity: DVec3,
    pub view: Vec3,
    pub base_velocity: DVec3,
    /// A push has set the base velocity since the last move.
    pub is_pushed: bool,
    /// Multiplies gravity; 0 acts as 1.
    pub gravity: f64,
    /// Instead of the profile's.
    pub run_speed: Option<f64>,
    /// Its width and height, instead of the profile's.
    pub size: Option<[f32; 2]>,
    pub ground: Option<Ground>,
    pub hold: Option<Hold>,
    pub is_crouched: bool,
    pub water_level: u8,
    pub is_in_slime: bool,
    /// From 0, standing, to 1.
    pub crouch: f64,
    /// The seconds left of a hop out of water, and its level velocity.
    pub hop: Option<(f64, DVec3)>,
    /// The normal of what it last slid along.
    pub slope: Option<DVec3>,
    /// The buttons of the last move.
    pub held: Buttons,
    /// The jump key has not been let go since the last jump.
    pub has_jumped: bool,
    /// It rises slowly, so it has a quarter of its air control.
    pub is_slipping: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub entity: Option<EntityId>,
    grip: f32,
    velocity: Vec3,
}

/// How a body holds on to a ladder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Hold {
    /// To the face with this normal.
    Face(DVec3),
    Line(EntityId),
}

/// What a body moves among.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub nearby: &'a Nearby<'a>,
    pub ladders: &'a [(EntityId, Ladder)],
    pub profile: &'a Movement,
}

/// What happened in one move.
#[derive(Debug, Default)]
pub struct Moved {
    /// The entities that it ran into, and at what speed.
    pub bumped: Vec<(EntityId, f64)>,
    pub fall_damage: f64,
}

struct Step<'a> {
    body: &'a mut Walker,
    near: &'a Nearby<'a>,
    ladders: &'a [(EntityId, Ladder)],
    profile: &'a Movement,
    command: Command,
    seconds: f64,
    /// Along the view, and along it on the level.
    forward: DVec3,
    ahead: DVec3,
    right: DVec3,
    moved: Moved,
}

impl Walker {
    pub fn new(origin: DVec3, view: Vec3) -> Self {
        Self {
            origin,
            view,
            ..Self::default()
        }
    }

    pub fn hull(&self, profile: &Movement) -> Aabb {
        let own = |[width, height]: [f32; 2]| {
            [
                Vec3::new(-width, -width, 0.0) / 2.0,
                Vec3::new(width / 2.0, width / 2.0, height),
            ]
            .into()
        };
        self.size
            .map_or_else(|| hull(profile, self.is_crouched), own)
            .moved(self.origin)
    }

    pub fn eyes(&self, profile: &Movement) -> DVec3 {
        if let Some([_, height]) = self.size {
            return self.origin + DVec3::Z * f64::from(height) * 0.9;
        }
        let lowered = if self.is_crouched { 1.0 } else { self.crouch };
        self.origin
            + DVec3::Z
                * (profile.eye_height
                    + (profile.crouched_eye_height - profile.eye_height) * lowered)
    }

    /// All that the next move can touch.
    pub fn reach(&self, profile: &Movement, seconds: f64) -> Aabb {
        let limit = DVec3::splat(profile.speed_limit);
        let speed = (self.velocity + self.base_velocity)
            .clamp(-limit, limit)
            .length()
            + self.base_velocity.length();
        let travel = (speed
            + self.run_speed.unwrap_or(profile.run_speed)
            + profile.jump_speed
            + profile.gravity * self.gravity.abs().max(1.0) * seconds)
            * seconds;
        let margin = if self.water_level > 0 {
            dvec3(26.0, 26.0, profile.height + 10.0)
        } else {
            dvec3(3.0, 3.0, profile.step + 3.0)
        };
        let rise = if self.is_crouched {
            profile.height - profile.crouched_height
        } else {
            0.0
        };
        self.hull(profile).grown(margin + travel + DVec3::Z * rise)
    }

    /// Moves for one tick. `around` must hold all that is within [`reach`](Self::reach).
    pub fn step(&mut self, command: Command, around: Surroundings, seconds: f64) -> Moved {
        if let Some([pitch, yaw]) = command.look {
            self.view = Vec3::new(pitch.clamp(-89.0, 89.0), yaw % 360.0, 0.0);
        }
        // Once a push ends, what it gave becomes the body's own.
        if !std::mem::take(&mut self.is_pushed) {
            self.velocity += std::mem::take(&mut self.base_velocity) * (1.0 + seconds / 2.0);
        }
        let mut step = Step::new(self, command, around, seconds);
        step.run();
        let moved = step.moved;
        self.held = command.buttons;
        moved
    }

    /// For a body that a game moves: finds its ground, its water and the solids beside it.
    pub fn feel(&mut self, around: Surroundings) -> Moved {
        let mut felt = *self;
        let mut step = Step::new(&mut felt, Command::default(), around, 0.0);
        step.find_ground();
        let (skin, speed) = (step.hull().grown(DVec3::ONE), self.velocity.length());
        let touched = around.nearby.pieces.iter().filter(|piece| {
            piece.mask.meets(Mask::PLAYER) && piece.owner.is_some() && piece.overlaps(&skin)
        });
        let mut bumped: Vec<_> = touched
            .filter_map(|piece| Some((piece.owner?, speed)))
            .collect();
        bumped.dedup();
        (self.ground, self.water_level) = (felt.ground, felt.water_level);
        (self.base_velocity, self.is_pushed) = (DVec3::ZERO, false);
        Moved {
            bumped,
            fall_damage: 0.0,
        }
    }

    /// It keeps its velocity, and loses hold of ground and ladder.
    pub fn teleport(&mut self, origin: DVec3) {
        (self.origin, self.ground, self.hold, self.slope, self.hop) =
            (origin, None, None, None, None);
    }

    /// A push for the next move. An upward one takes it off the ground.
    pub fn push(&mut self, velocity: DVec3, around: &Nearby, profile: &Movement) {
        self.base_velocity = if self.is_pushed {
            self.base_velocity + velocity
        } else {
            velocity
        };
        self.is_pushed = true;
        if self.base_velocity.z > 0.0 && self.ground.take().is_some() {
            self.origin.z += around
                .sweep(&self.hull(profile), DVec3::Z, Mask::PLAYER)
                .share;
        }
    }
}

impl<'a> Step<'a> {
    fn new(body: &'a mut Walker, command: Command, around: Surroundings<'a>, seconds: f64) -> Self {
        let [(down, level), (left, onward)] =
            [body.view.x, body.view.y].map(|angle| libm::sincos(f64::from(angle).to_radians()));
        let ahead = dvec3(onward, left, 0.0);
        Self {
            body,
            near: around.nearby,
            ladders: around.ladders,
            profile: around.profile,
            command,
            seconds,
            forward: ahead * level - DVec3::Z * down,
            ahead,
            right: dvec3(left, -onward, 0.0),
            moved: Moved::default(),
        }
    }

    fn run(&mut self) {
        /// Upward, the speed that takes a body off the ground.
        const LIFT_OFF: f64 = 250.0;
        self.limit_speed();
        if self.body.velocity.z > LIFT_OFF {
            self.set_ground(None);
        }
        self.body.has_jumped &= self.holds(Buttons::JUMP) && !self.profile.auto_jump;
        self.crouch_or_stand();
        if !self.climb() {
            self.walk_or_swim();
        }
        self.limit_speed();
    }

    fn holds(&self, button: Buttons) -> bool {
        self.command.buttons.has(button)
    }

    fn hull(&self) -> Aabb {
        self.body.hull(self.profile)
    }

    /// What the move keys ask for along this forward direction, where 1 is one key held.
    fn wish(&self, forward: DVec3) -> DVec3 {
        forward * f64::from(self.command.forward) + self.right * f64::from(self.command.side)
    }

    fn run_speed(&self) -> f64 {
        self.body.run_speed.unwrap_or(self.profile.run_speed)
    }

    fn limit_speed(&mut self) {
        let limit = DVec3::splat(self.profile.speed_limit);
        self.body.velocity = self.body.velocity.clamp(-limit, limit);
    }
}

/// Around feet at the origin.
pub fn hull(profile: &Movement, is_crouched: bool) -> Aabb {
    let (half, height) = (
        profile.width / 2.0,
        if is_crouched {
            profile.crouched_height
        } else {
            profile.height
        },
    );
    Aabb {
        low: dvec3(-half, -half, 0.0),
        high: dvec3(half, half, height),
    }
}
