//! Moves: each turns where a body is into the keys and the view for its next tick.
//!
//! They press a key fully or not at all, as a keyboard does. They steer by what the body does, so
//! one move serves the navigator's light body, a rehearsal and the real run alike.

pub(crate) mod guesses;

mod flight;
mod leap;
mod run;
mod settle;
mod steering;

pub(crate) use flight::{Arrival, Crouch, jump_range, time_to_fall};
pub(crate) use leap::{Leap, Via};
pub(crate) use run::Waypoint;

use dotbsp_manifest::{FallDamage, Mechanics, Movement};
use dotbsp_plugin::component::{Buttons, Command, EntityId};
use dotbsp_sim::collide::Nearby;
use dotbsp_sim::movement::{WALKABLE, Walker};
use dotbsp_world::World;
use glam::{DVec2, DVec3};
use std::f64::consts::FRAC_PI_4;

/// No fall is followed for longer, in seconds.
const LONGEST_FALL: f64 = 12.0;

/// How a body stays at a place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    Ground,
    Water,
    /// On the face of a ladder that has this outward normal.
    Ladder(DVec2),
    /// On a ladder that holds the feet to a line.
    Line(EntityId),
}

/// The rules by which a body moves.
#[derive(Clone, Copy)]
pub(crate) struct Physics {
    pub profile: Movement,
    pub mechanics: Mechanics,
    /// The length of a tick.
    pub seconds: f64,
}

/// What a move knows in one tick.
pub(crate) struct Senses<'a> {
    pub body: &'a Walker,
    /// It may be empty, except in the run-up to a leap.
    pub near: &'a Nearby<'a>,
    pub physics: &'a Physics,
}

#[derive(Debug, Clone)]
pub(crate) struct Move {
    kind: Kind,
    /// How many ticks it has run for, and the most that it may.
    ticks: u32,
    limit: u32,
}

#[derive(Debug, Clone)]
enum Kind {
    Run(run::Run),
    Leap(leap::Leaping),
    Settle(settle::Settle),
    Strafe(Strafe),
    Press(DVec2, Buttons),
    Wait,
    /// The spot to come down on, once it is known.
    Land(Option<DVec2>),
    Stop,
}

/// Gains all the speed that it can along a heading, on the ground or in the air, until it next lands.
#[derive(Debug, Clone, Copy)]
struct Strafe {
    heading: DVec2,
    jumps: bool,
    crouches: bool,
    has_flown: bool,
}

impl Physics {
    pub fn of(world: &World) -> Self {
        Self {
            profile: *world.profile(),
            mechanics: world.blueprint().mechanics,
            seconds: 1.0 / world.settings().rate,
        }
    }

    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds / self.seconds).round() as u32
    }

    /// A body that hits dry ground faster than this is dead.
    pub fn fatal_speed(&self) -> f64 {
        if self.mechanics.fall_damage == FallDamage::None {
            return f64::INFINITY;
        }
        self.profile.fatal_fall_speed
    }

    /// Whether a body has got from one tick's state to the next's other than by its velocity.
    pub fn is_teleported(&self, before: &Walker, now: &Walker) -> bool {
        const FARTHEST_MISS: f64 = 100.0;
        let expected = before.origin + (before.velocity + before.base_velocity) * self.seconds;
        now.was_teleported || now.origin.distance(expected) > FARTHEST_MISS
    }

    pub fn run_speed(&self, body: &Walker) -> f64 {
        body.run_speed.unwrap_or(self.profile.run_speed)
    }
}

/// Whether a body stands, swims or holds a ladder.
pub(crate) fn is_supported(body: &Walker) -> bool {
    body.ground.is_some() || body.water_level >= 2 || body.hold.is_some()
}

/// The normal of the slope that a body is on, if that is too steep to stand on.
pub(crate) fn ramp_under(body: &Walker) -> Option<DVec3> {
    body.slope
        .filter(|normal| (0.05..WALKABLE).contains(&normal.z))
}

/// A direction to the nearest eighth of a turn, from 0 to 7.
pub(crate) fn eighth_of(direction: DVec2) -> i32 {
    (direction.to_angle() / FRAC_PI_4).round() as i32 & 7
}

impl Move {
    /// Walks, swims or climbs through the points. With care it is slower, and cuts no corner.
    pub fn run(points: Vec<Waypoint>, is_careful: bool) -> Self {
        Self::new(Kind::Run(run::Run::new(points, is_careful)), u32::MAX)
    }

    pub fn leap(leap: Leap) -> Self {
        Self::new(Kind::Leap(leap::Leaping::new(leap)), u32::MAX)
    }

    /// Comes to rest within `tolerance` of a spot on the floor nearby.
    pub fn settle(spot: DVec3, tolerance: f64) -> Self {
        let settle = settle::Settle::new(spot.truncate(), tolerance);
        Self::new(Kind::Settle(settle), u32::MAX)
    }

    pub fn strafe(heading: DVec2, jumps: bool, crouches: bool, ticks: u32) -> Self {
        let strafe = Strafe {
            heading,
            jumps,
            crouches,
            has_flown: false,
        };
        Self::new(Kind::Strafe(strafe), ticks)
    }

    /// Holds the forward key, facing one way, and the buttons.
    pub fn press(direction: DVec2, buttons: Buttons, ticks: u32) -> Self {
        Self::new(Kind::Press(direction, buttons), ticks)
    }

    pub fn wait(ticks: u32) -> Self {
        Self::new(Kind::Wait, ticks)
    }

    /// If it is in the air, comes straight down.
    pub fn land() -> Self {
        Self::new(Kind::Land(None), u32::MAX)
    }

    /// If it is on the ground, brakes until it hardly moves.
    pub fn stop() -> Self {
        Self::new(Kind::Stop, 200)
    }

    /// The same move, broken off after so many ticks.
    #[must_use]
    pub fn cut_to(self, ticks: u32) -> Self {
        Self::new(self.kind, ticks)
    }

    fn new(kind: Kind, limit: u32) -> Self {
        Self {
            kind,
            ticks: 0,
            limit,
        }
    }

    /// Whether it works whichever way the body looks, as long as it presses the same way.
    pub fn leaves_the_view_free(&self) -> bool {
        matches!(
            self.kind,
            Kind::Run(_) | Kind::Wait | Kind::Stop | Kind::Press(..) | Kind::Land(_)
        )
    }

    /// As [`next`](Self::next), for a body in a world.
    pub fn next_in(&mut self, world: &World, body: &Walker, physics: &Physics) -> Option<Command> {
        // Only the run-up to a leap needs to know what is around, to see the edge coming.
        let near = if matches!(&self.kind, Kind::Leap(leap) if leap.is_running_up()) {
            world.nearby(body.reach(&physics.profile, &physics.mechanics, physics.seconds))
        } else {
            Nearby::default()
        };
        let near = &near;
        self.next(&Senses {
            body,
            near,
            physics,
        })
    }

    /// The command for the next tick, or `None` once it is over.
    pub fn next(&mut self, senses: &Senses) -> Option<Command> {
        if self.ticks >= self.limit {
            return None;
        }
        self.ticks += 1;
        let command = match &mut self.kind {
            Kind::Run(run) => run.next(senses)?,
            Kind::Leap(leap) => leap.next(senses)?,
            Kind::Settle(settle) => settle.next(senses)?,
            Kind::Strafe(strafe) => strafe.next(senses)?,
            Kind::Press(direction, buttons) => Command {
                buttons: *buttons,
                ..steering::press(*direction, *direction)
            },
            Kind::Wait => Command::default(),
            Kind::Land(spot) => {
                if is_supported(senses.body) || self.ticks > senses.physics.ticks(LONGEST_FALL) {
                    return None;
                }
                let spot = *spot.get_or_insert(senses.body.origin.truncate());
                flight::hover_over(senses, spot, false)
            }
            Kind::Stop => steering::brake(senses)?,
        };
        Some(crate::mouse::by_counts(command))
    }
}

impl Strafe {
    fn next(&mut self, senses: &Senses) -> Option<Command> {
        /// The share of the angle to the heading by which it turns in a tick, even if that costs speed.
        const URGENCY: f64 = 0.04;
        let body = senses.body;
        if is_supported(body) && self.has_flown {
            return None;
        }
        self.has_flown = !is_supported(body);
        let jumps = self.jumps && !self.has_flown;
        let wish = if body.ground.is_some() && !jumps {
            steering::gain_on_ground(senses, self.heading)
        } else {
            steering::gain_in_air(senses, self.heading, URGENCY, self.crouches)
        };
        Some(Command {
            buttons: Buttons::JUMP.when(jumps && !body.has_jumped)
                | Buttons::CROUCH.when(self.crouches),
            ..steering::press(wish, self.heading)
        })
    }
}
