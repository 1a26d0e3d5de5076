//! The original's player movement. It knows only a body, a command and the pieces
//! nearby, so the world, a bot that looks ahead and a client all share it.
//!
//! The order of the work in a tick is the original's, and recorded runs depend on it.

mod crouch;
mod ground;
mod jump;
mod ladder;
mod slide;
mod walk;
mod water;

pub use crouch::air_crouch_lift;
pub(crate) use ladder::extra_reach;
pub use walk::AIR_CONTROL;

use crate::collide::{Aabb, Mask, Nearby};
use dotbsp_manifest::{Landing, Mechanics, Movement};
use dotbsp_plugin::component::{Buttons, Command, EntityId, Ladder};
use glam::{DVec3, Vec3, dvec3};
use serde::{Deserialize, Serialize};

/// A surface is a floor if the upward part of its normal is at least this.
pub const WALKABLE: f64 = 0.7;

/// All that movement reads and changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Walker {
    /// Under the middle of its feet.
    pub origin: DVec3,
    pub velocity: DVec3,
    pub view: Vec3,
    /// Added to the velocity for the length of a move: a push, or the speed of ground just left.
    pub base_velocity: DVec3,
    /// A push has set the base velocity since the last move.
    pub is_pushed: bool,
    /// Multiplies gravity; 0 acts as 1.
    pub gravity: f64,
    /// Replaces the profile's run speed.
    pub run_speed: Option<f64>,
    /// Replaces the profile's width and height.
    pub size: Option<[f32; 2]>,
    pub ground: Option<Ground>,
    pub hold: Option<Hold>,
    /// It has the crouched hull.
    pub is_crouched: bool,
    /// 0 when dry, 1 with its feet in water, 2 to the waist, 3 over the eyes.
    pub water_level: u8,
    pub is_in_slime: bool,
    /// How far it has crouched, from 0, standing, to 1.
    pub crouch: f64,
    /// The seconds left of a jump out of water, and its level velocity.
    pub hop: Option<(f64, DVec3)>,
    /// The normal of what it last slid along.
    pub slope: Option<DVec3>,
    /// The buttons of the last move.
    pub held: Buttons,
    /// The jump key has not been let go since the last jump.
    pub has_jumped: bool,
    /// It rises slowly, so it has a quarter of its air control.
    pub is_slipping: bool,
    /// The seconds until it has recovered from its last jump.
    #[serde(default)]
    pub fatigue: f64,
    /// It has been teleported since the last move.
    #[serde(default)]
    pub was_teleported: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// `None` for the world.
    pub entity: Option<EntityId>,
    pub(crate) grip: f32,
    pub(crate) velocity: Vec3,
}

/// How a body holds on to a ladder.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Hold {
    /// To the face with this normal.
    Face(DVec3),
    /// To the line between the two points of this entity.
    Line(EntityId),
}

/// What a body moves among, and the rules that it moves by.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub nearby: &'a Nearby<'a>,
    pub ladders: &'a [(EntityId, Ladder)],
    pub profile: &'a Movement,
    pub mechanics: &'a Mechanics,
}

/// What happened in one move.
#[derive(Debug, Default)]
pub struct Moved {
    /// The entities that it ran into, and at what speed.
    pub bumped: Vec<(EntityId, f64)>,
    pub fall_damage: f64,
    /// How far it hovers above the floor that it stands on.
    pub floor_gap: f64,
}

/// One tick of one body.
struct Step<'a> {
    body: &'a mut Walker,
    near: &'a Nearby<'a>,
    ladders: &'a [(EntityId, Ladder)],
    profile: &'a Movement,
    mechanics: &'a Mechanics,
    command: Command,
    seconds: f64,
    /// Along the view, on the level.
    ahead: DVec3,
    right: DVec3,
    /// The share of the run speed that crouching leaves in this tick.
    speed_share: f64,
    /// The floor that it last ran into in this tick, and where its feet then were.
    struck_floor: Option<(Ground, DVec3)>,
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
        let around_feet = match self.size {
            Some([width, height]) => upright_box(width.into(), height.into()),
            None => hull(profile, self.is_crouched),
        };
        around_feet.moved(self.origin)
    }

    pub fn eyes(&self, profile: &Movement) -> DVec3 {
        if let Some([_, height]) = self.size {
            return self.origin + DVec3::Z * f64::from(height) * 0.9;
        }
        let crouch = if self.is_crouched { 1.0 } else { self.crouch };
        let drop = profile.eye_height - profile.crouched_eye_height;
        self.origin + DVec3::Z * (profile.eye_height - drop * crouch)
    }

    /// The acceleration of its fall.
    pub fn gravity_under(&self, profile: &Movement) -> f64 {
        if self.gravity == 0.0 {
            profile.gravity
        } else {
            self.gravity * profile.gravity
        }
    }

    /// A box around all that the next move can touch.
    pub fn reach(&self, profile: &Movement, mechanics: &Mechanics, seconds: f64) -> Aabb {
        let limit = DVec3::splat(profile.speed_limit);
        let own = (self.velocity + self.base_velocity).clamp(-limit, limit);
        let of_ground = self.ground.map_or(0.0, |ground| ground.velocity.length());
        let speed = own.length()
            + self.base_velocity.length()
            + f64::from(of_ground)
            + self.run_speed.unwrap_or(profile.run_speed)
            + profile.jump_speed
            + profile.gravity * self.gravity.abs().max(1.0) * seconds;

        let mut margin = if self.water_level > 0 {
            dvec3(26.0, 26.0, profile.height + 10.0)
        } else {
            dvec3(3.0, 3.0, profile.step + 1.0)
        };
        margin.z += mechanics.ground_reach + mechanics.jump_lift;
        if self.hold.is_some() {
            margin += mechanics.ladder_hold_reach;
        }
        if self.is_crouching() {
            margin.z += profile.height - profile.crouched_height;
        }
        // The edge fix looks ahead by a fall and a slide, each a tick long.
        let ticks = if mechanics.edge_fix { 3.0 } else { 1.0 };
        self.hull(profile).grown(margin + speed * seconds * ticks)
    }

    /// Moves for one tick. `around` must hold all that is within [`reach`](Self::reach).
    pub fn step(&mut self, command: Command, around: Surroundings, seconds: f64) -> Moved {
        if let Some([pitch, yaw]) = command.look {
            self.view = Vec3::new(pitch.clamp(-89.0, 89.0), yaw % 360.0, 0.0);
        }
        // Unless a push keeps it up, the base velocity becomes the body's own.
        if !self.is_pushed {
            self.velocity += self.base_velocity * (1.0 + seconds / 2.0);
            self.base_velocity = DVec3::ZERO;
        }
        self.is_pushed = false;

        let mut step = Step::new(self, command, around, seconds);
        step.run();
        let moved = step.moved;
        self.held = command.buttons;
        moved
    }

    /// Finds its ground, its water and the solids beside it, without moving it.
    pub fn feel(&mut self, around: Surroundings) -> Moved {
        let mut step = Step::new(self, Command::default(), around, 0.0);
        step.find_water();
        self.ground = step.floor_below().map(|floor| floor.ground);
        self.base_velocity = DVec3::ZERO;
        self.is_pushed = false;

        let skin = self.hull(around.profile).grown(DVec3::ONE);
        let mut moved = Moved::default();
        for piece in &around.nearby.pieces {
            if let Some(owner) = piece.owner
                && piece.mask.meets(Mask::PLAYER)
                && piece.overlaps(&skin)
            {
                moved.bumped.push((owner, self.velocity.length()));
            }
        }
        moved.bumped.dedup();
        moved
    }

    /// It keeps its velocity, and loses hold of ground and ladder.
    pub fn teleport(&mut self, origin: DVec3) {
        self.origin = origin;
        self.ground = None;
        self.hold = None;
        self.slope = None;
        self.hop = None;
        self.was_teleported = true;
    }

    /// Adds a push to the next move. An upward one takes it off the ground.
    pub fn push(&mut self, velocity: DVec3, around: &Nearby, profile: &Movement) {
        if !self.is_pushed {
            self.base_velocity = DVec3::ZERO;
        }
        self.base_velocity += velocity;
        self.is_pushed = true;
        if self.base_velocity.z > 0.0 && self.ground.is_some() {
            self.ground = None;
            let lift = around.sweep(&self.hull(profile), DVec3::Z, Mask::PLAYER);
            self.origin.z += lift.share;
        }
    }

    /// It is crouched, or on its way down or up.
    fn is_crouching(&self) -> bool {
        self.is_crouched || self.crouch > 0.0
    }
}

impl<'a> Step<'a> {
    fn new(body: &'a mut Walker, command: Command, around: Surroundings<'a>, seconds: f64) -> Self {
        let (yaw_sin, yaw_cos) = libm::sincos(f64::from(body.view.y).to_radians());
        let ahead = dvec3(yaw_cos, yaw_sin, 0.0);
        Self {
            body,
            near: around.nearby,
            ladders: around.ladders,
            profile: around.profile,
            mechanics: around.mechanics,
            command,
            seconds,
            ahead,
            right: dvec3(yaw_sin, -yaw_cos, 0.0),
            speed_share: 1.0,
            struck_floor: None,
            moved: Moved::default(),
        }
    }

    fn run(&mut self) {
        /// A body that is thrown upward faster than this leaves the ground before it moves.
        const LIFT_OFF: f64 = 250.0;
        self.limit_speed();
        self.body.fatigue = (self.body.fatigue - self.seconds).max(0.0);
        if !self.holds(Buttons::JUMP) || self.profile.auto_jump {
            self.body.has_jumped = false;
        }
        let fall_speed = match self.body.ground {
            None => -self.body.velocity.z,
            Some(_) => 0.0,
        };
        let was_teleported = std::mem::take(&mut self.body.was_teleported);
        if was_teleported && self.mechanics.landing != Landing::Flush {
            self.land_after_teleport();
        } else if self.body.velocity.z > LIFT_OFF {
            self.set_ground(None);
        }
        self.crouch_or_stand();
        if !self.climb() {
            self.walk_or_swim(fall_speed);
        }
        self.limit_speed();
    }

    /// Along the view. Only a swimmer and a climber need it.
    fn forward(&self) -> DVec3 {
        let (sin, cos) = libm::sincos(f64::from(self.body.view.x).to_radians());
        self.ahead * cos - DVec3::Z * sin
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

/// The box of a body whose feet are at the origin.
pub fn hull(profile: &Movement, is_crouched: bool) -> Aabb {
    let height = if is_crouched {
        profile.crouched_height
    } else {
        profile.height
    };
    upright_box(profile.width, height)
}

fn upright_box(width: f64, height: f64) -> Aabb {
    let half = width / 2.0;
    Aabb {
        low: dvec3(-half, -half, 0.0),
        high: dvec3(half, half, height),
    }
}
