//! Manoeuvres: each turns where a body is into the keys and view for its next tick.
//! They press keys fully or not at all, as a keyboard does.

use dotbsp_manifest::{CrouchedJump, Mechanics, Movement};
use dotbsp_plugin::component::{Buttons, Command, facing};
use dotbsp_sim::collide::{Mask, Nearby};
use dotbsp_sim::movement::{Hold, WALKABLE, Walker, air_crouch_lift};
use glam::{DVec2, DVec3};

/// In the air, the most speed that can be gained along the wished direction.
const AIR_CONTROL: f64 = 30.0;
/// Slow enough to catch a ladder after stepping off its top.
const CREEP: f64 = 10.0;

#[derive(Debug, Clone)]
pub(crate) enum Manoeuvre {
    Run(Run),
    Leap(Leap),
    Climb(Climb),
    /// Comes to rest on a spot.
    Settle(DVec3),
    /// Holds the keys for one direction, crouched or not, for so many ticks.
    Press(DVec2, bool, u32),
    /// The ticks that are left.
    Wait(u32),
}

#[derive(Debug, Clone)]
pub(crate) struct Run {
    /// The last is the next.
    pub ahead: Vec<DVec3>,
    pub crouches: bool,
    pub is_careful: bool,
}

/// A jump, or a step off a ledge, steered in the air to land on `aim`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Leap {
    pub aim: DVec3,
    pub takeoff: Takeoff,
    pub crouches: bool,
    pub via: Option<Via>,
    pub is_airborne: bool,
}

/// Somewhere to steer for first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Via {
    /// Round a corner, or straight up past a lip: it is to be there after so many seconds in the air.
    Round(DVec2, f64),
    /// It stays in an updraught until it is as high as its aim.
    Lift(DVec2),
}

/// An edge or a wall brings any jump forward.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Takeoff {
    Never,
    After(u32),
    Passing(DVec3),
    InRange,
    AtEdge,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Climb {
    /// Where a body that holds the ladder is, seen from above, and the way that it faces.
    pub foot: DVec2,
    pub into: DVec2,
    pub aim: DVec3,
    pub has_held: bool,
    pub has_left: bool,
}

/// What a manoeuvre knows.
pub(crate) struct Senses<'a> {
    pub body: &'a Walker,
    pub near: &'a Nearby<'a>,
    pub profile: &'a Movement,
    pub mechanics: &'a Mechanics,
    pub seconds: f64,
}

impl Manoeuvre {
    pub fn run(
        points: impl DoubleEndedIterator<Item = DVec3>,
        crouches: bool,
        is_careful: bool,
    ) -> Self {
        Self::Run(Run {
            ahead: points.rev().collect(),
            crouches,
            is_careful,
        })
    }

    pub fn leap(aim: DVec3, takeoff: Takeoff, crouches: bool) -> Self {
        Self::bent_leap(aim, None, takeoff, crouches)
    }

    pub fn bent_leap(aim: DVec3, via: Option<Via>, takeoff: Takeoff, crouches: bool) -> Self {
        Self::Leap(Leap {
            aim,
            takeoff,
            crouches,
            via,
            is_airborne: false,
        })
    }

    /// Only the run-up to a leap or a ladder looks at what is around.
    pub fn looks_around(&self) -> bool {
        matches!(
            self,
            Self::Leap(Leap {
                is_airborne: false,
                ..
            }) | Self::Climb(Climb {
                has_held: false,
                ..
            })
        )
    }

    /// After this many ticks it has failed.
    pub fn patience(&self, seconds: f64) -> u32 {
        let time = match self {
            Self::Run(run) => {
                0.6 + run.ahead.len() as f64
                    * if run.crouches || run.is_careful {
                        0.3
                    } else {
                        0.15
                    }
            }
            Self::Leap(_) | Self::Settle(_) => 2.0,
            Self::Climb(_) => 20.0,
            Self::Press(.., ticks) | Self::Wait(ticks) => return *ticks,
        };
        (time / seconds) as u32
    }

    /// `None` once it is over.
    pub fn next(&mut self, senses: &Senses) -> Option<Command> {
        match self {
            Self::Run(run) => run.next(senses),
            Self::Leap(leap) => leap.next(senses),
            Self::Climb(climb) => climb.next(senses),
            Self::Settle(spot) => {
                let (way, velocity) = (
                    (*spot - senses.body.origin).truncate(),
                    senses.body.velocity.truncate(),
                );
                let lacking = way * 8.0 - velocity;
                let is_still = way.length() < 2.5 && velocity.length() < 12.0;
                (!is_still).then(|| Command {
                    look: Some([0.0, yaw(lacking)]),
                    forward: f32::from(lacking.length() > 14.0),
                    ..Command::default()
                })
            }
            Self::Press(direction, crouches, ticks) => {
                *ticks = ticks.checked_sub(1)?;
                Some(Command {
                    look: Some([0.0, yaw(*direction)]),
                    forward: 1.0,
                    buttons: Buttons::CROUCH.when(*crouches),
                    ..Command::default()
                })
            }
            Self::Wait(ticks) => {
                *ticks = ticks.checked_sub(1)?;
                Some(Command {
                    buttons: Buttons::JUMP.when(senses.body.water_level >= 2),
                    ..Command::default()
                })
            }
        }
    }
}

impl Run {
    fn next(&mut self, senses: &Senses) -> Option<Command> {
        let body = senses.body;
        let is_swimming = body.water_level >= 2;
        loop {
            let way = *self.ahead.last()? - body.origin;
            let close = match self.ahead.len() {
                1 => 8.0,
                _ if self.is_careful => 10.0,
                _ => 28.0,
            };
            // There is no going back against a strong push.
            let is_swept_past = body.base_velocity.length() > senses.profile.run_speed
                && way.dot(body.base_velocity) < 0.0;
            if !is_swept_past
                && (way.truncate().length() > close
                    || way.z.abs() > if is_swimming { 24.0 } else { 60.0 })
            {
                break;
            }
            self.ahead.pop();
        }
        let aim = *self.ahead.last()?;
        let pace = senses.profile.run_speed * if self.is_careful { 0.4 } else { 1.0 };
        let command = senses.toward(aim, pace);
        Some(Command {
            buttons: command.buttons | Buttons::CROUCH.when(self.crouches),
            ..command
        })
    }
}

impl Leap {
    fn next(&mut self, senses: &Senses) -> Option<Command> {
        let body = senses.body;
        if body.ground.is_none() && body.water_level < 2 && body.hold.is_none() {
            self.is_airborne = true;
            self.via = match self.via {
                Some(Via::Round(point, left)) if left > senses.seconds => {
                    Some(Via::Round(point, left - senses.seconds))
                }
                lift @ Some(Via::Lift(_))
                    if body.origin.z
                        + body.velocity.z.max(0.0).powi(2) / (2.0 * senses.profile.gravity)
                        < self.aim.z + 40.0 =>
                {
                    lift
                }
                _ => None,
            };
            let command = match self.via {
                Some(Via::Round(point, left)) => senses.fly_in(point, left),
                Some(Via::Lift(point)) => {
                    senses.fly_in(point.move_towards(self.aim.truncate(), 8.0), 0.6)
                }
                None => senses.fly(self.aim),
            };
            return Some(Command {
                buttons: Buttons::CROUCH.when(self.crouches),
                ..command
            });
        }
        let is_lifted = matches!(self.via, Some(Via::Lift(_)));
        if (self.is_airborne && !is_lifted) || ((self.aim - body.origin).abs().max_element() < 4.0)
        {
            return None;
        }
        let first = if let Some(Via::Round(point, _) | Via::Lift(point)) = self.via {
            point.extend(self.aim.z)
        } else {
            self.aim
        };
        if body.water_level >= 2 || body.hold.is_some() {
            return Some(senses.toward(first, senses.profile.run_speed));
        }
        let way = (first - body.origin).truncate();
        let jumps = match &mut self.takeoff {
            Takeoff::Never => return Some(senses.toward(first, senses.profile.run_speed)),
            Takeoff::After(ticks) => std::mem::replace(ticks, ticks.saturating_sub(1)) == 0,
            Takeoff::Passing(mark) => {
                (body.origin + body.velocity * senses.seconds - *mark)
                    .truncate()
                    .dot(way)
                    >= 0.0
            }
            Takeoff::InRange => {
                let lift = if self.crouches {
                    crouch_jump_gain(senses.profile, senses.mechanics)
                } else {
                    0.0
                };
                let flight = senses
                    .time_to_fall(senses.profile.jump_speed, self.aim.z - body.origin.z - lift);
                body.velocity.truncate().dot(way.normalize_or_zero()) * flight >= way.length()
            }
            Takeoff::AtEdge => false,
        };
        let jumps = (jumps || senses.is_at_edge_or_wall(way.normalize_or_zero()))
            && !body.held.has(Buttons::JUMP);
        Some(if jumps {
            let crouches = self.crouches && crouches_at_takeoff(senses.mechanics);
            Command {
                buttons: Buttons::JUMP | Buttons::CROUCH.when(crouches),
                ..Command::default()
            }
        } else {
            senses.toward(first, senses.profile.run_speed)
        })
    }
}

impl Climb {
    fn next(&mut self, senses: &Senses) -> Option<Command> {
        let body = senses.body;
        let (rise, way) = (
            self.aim.z - body.origin.z,
            (self.aim - body.origin).truncate(),
        );
        let face = |direction: DVec2, pitch: f32| Command {
            look: Some([pitch, yaw(direction)]),
            forward: 1.0,
            ..Command::default()
        };
        let Some(hold) = body.hold else {
            if self.has_held {
                self.has_left = true;
                return (body.ground.is_none() && body.water_level < 2)
                    .then(|| senses.fly(self.aim));
            }
            let is_there = (self.foot - body.origin.truncate())
                .reject_from(self.into)
                .length()
                < 6.0
                && self.foot.distance(body.origin.truncate()) < 24.0;
            // From above, it must first get out over the ladder's face.
            let is_above = rise < -senses.profile.step && body.ground.is_some();
            // A ladder may hang over a gap, and is then jumped at.
            let to_foot = self.foot - body.origin.truncate();
            if !is_there && !is_above && to_foot.length() > 24.0 && body.water_level < 2 {
                return Some(match body.ground {
                    None => {
                        senses.fly_in(self.foot, 0.1 + to_foot.length() / senses.profile.run_speed)
                    }
                    Some(_)
                        if senses.is_at_edge_or_wall(to_foot.normalize())
                            && !body.held.has(Buttons::JUMP) =>
                    {
                        Command {
                            buttons: Buttons::JUMP,
                            ..Command::default()
                        }
                    }
                    Some(_) => {
                        senses.toward(self.foot.extend(body.origin.z), senses.profile.run_speed)
                    }
                });
            }
            return Some(match is_there && !is_above {
                true => face(self.into, -30.0),
                false => senses.toward(
                    (self.foot - self.into * if is_above { 6.0 } else { 0.0 })
                        .extend(body.origin.z),
                    if is_above && to_foot.length() < 40.0 {
                        CREEP
                    } else {
                        senses.profile.run_speed * 0.4
                    },
                ),
            });
        };
        let into = if let Hold::Face(normal) = hold {
            -normal.truncate().normalize_or(self.into)
        } else {
            self.into
        };
        self.has_held = true;
        let is_ahead = way.normalize_or_zero().dot(into) > 0.3;
        Some(match () {
            _ if self.has_left
                || (rise > -12.0 && rise < -4.0 && !is_ahead)
                || (body.ground.is_some() && rise.abs() < 12.0 && !is_ahead) =>
            {
                // A sideways exit is stepped to, and one behind is jumped to.
                let is_beside =
                    way.normalize_or_zero().dot(into) > -0.5 && matches!(hold, Hold::Face(_));
                if way.length() < 12.0 && body.ground.is_some() {
                    return None;
                }
                if is_beside {
                    face(way.reject_from(into), 0.0)
                } else {
                    Command {
                        buttons: Buttons::JUMP,
                        ..face(way, 0.0)
                    }
                }
            }
            _ if rise > -8.0 => face(into, -45.0),
            _ => Command {
                forward: -1.0,
                ..face(into, -20.0)
            },
        })
    }
}

impl Senses<'_> {
    /// By whatever means it is moving now.
    fn toward(&self, aim: DVec3, pace: f64) -> Command {
        let (body, way) = (self.body, aim - self.body.origin);
        let press = |pitch: f32, direction: DVec2| Command {
            look: Some([pitch, yaw(direction)]),
            forward: 1.0,
            ..Command::default()
        };
        if body.water_level >= 2 {
            return Command {
                buttons: Buttons::JUMP.when(way.z > 4.0),
                ..press(facing(way.as_vec3()).x, way.truncate())
            };
        }
        if body.hold.is_some() {
            return Command {
                buttons: Buttons::JUMP.when(way.z < -8.0),
                ..press(0.0, way.truncate())
            };
        }
        if body.ground.is_none() {
            return self.fly(aim);
        }
        // Leaning against its sideways drift turns it sooner.
        let (direction, velocity) = (
            way.truncate().normalize_or(DVec2::X),
            body.velocity.truncate(),
        );
        let wish = direction * self.profile.run_speed
            - (velocity + body.base_velocity.truncate()).reject_from_normalized(direction) * 1.5;
        if pace < self.profile.run_speed && velocity.dot(direction) > pace {
            Command::default()
        } else {
            press(0.0, wish)
        }
    }

    fn fly(&self, aim: DVec3) -> Command {
        self.fly_in(
            aim.truncate(),
            self.time_to_fall(self.body.velocity.z, aim.z - self.body.origin.z) - self.seconds,
        )
    }

    /// Picks the strafe that brings its velocity nearest to the one that would take it over `aim` in this time.
    fn fly_in(&self, aim: DVec2, time: f64) -> Command {
        let (body, profile) = (self.body, self.profile);
        let (velocity, wanted) = (
            body.velocity.truncate(),
            (aim - body.origin.truncate()) / time.max(4.0 * self.seconds)
                - body.base_velocity.truncate(),
        );
        let (heading, speed) = (
            velocity.normalize_or(wanted.normalize_or(DVec2::X)),
            velocity.length(),
        );
        let mut wished = profile.run_speed;
        if body.is_crouched && self.mechanics.crouch_slows_at_once {
            wished *= self.mechanics.crouch_speed;
        }
        let most = profile.air_accelerate
            * wished
            * self.seconds
            * if body.is_slipping { 0.25 } else { 1.0 };
        let side = heading.perp() * heading.perp_dot(wanted).signum();
        let strafe = |gain: f64| {
            let along = ((AIR_CONTROL - gain) / speed.max(1e-3)).clamp(-1.0, 1.0);
            heading * along + side * (1.0 - along * along).sqrt()
        };
        // Speed is only gained by strafing across the velocity, to one side and then the other.
        let direction = if wanted.length() > speed + 2.0 && wanted.normalize().dot(heading) > 0.9 {
            Some(strafe(most.min(AIR_CONTROL)))
        } else {
            let miss = |direction: &Option<DVec2>| {
                wanted.distance_squared(
                    velocity
                        + direction.map_or(DVec2::ZERO, |direction| {
                            direction * most.min(AIR_CONTROL - velocity.dot(direction)).max(0.0)
                        }),
                )
            };
            let choices = [4.0, 12.0, 30.0, 45.0, 70.0, 110.0, 170.0]
                .map(strafe)
                .into_iter()
                .chain([(wanted - velocity).normalize_or(heading), -heading]);
            [None]
                .into_iter()
                .chain(choices.map(Some))
                .min_by(|a, b| miss(a).total_cmp(&miss(b)))
                .flatten()
        };
        Command {
            look: direction.map(|direction| [0.0, yaw(direction)]),
            forward: f32::from(direction.is_some()),
            ..Command::default()
        }
    }

    /// Until it comes down to a height. If it will never be that high, a moment.
    fn time_to_fall(&self, rising: f64, height: f64) -> f64 {
        let gravity = self.body.gravity_under(self.profile).max(1.0);
        (rising + (rising * rising - 2.0 * gravity * height).max(0.0).sqrt()).max(0.0) / gravity
    }

    fn is_at_edge_or_wall(&self, direction: DVec2) -> bool {
        let (hull, step) = (
            self.body
                .hull(self.profile)
                .moved(DVec3::Z * self.profile.step),
            self.profile.step,
        );
        let onward = (self.body.velocity.truncate() * self.seconds + direction).extend(0.0);
        self.near.sweep(&hull, onward, Mask::PLAYER).piece.is_some()
            || self
                .near
                .sweep(
                    &hull.moved(onward),
                    DVec3::NEG_Z * (step + 8.0),
                    Mask::PLAYER,
                )
                .normal
                .z
                < WALKABLE
    }
}

/// How much higher the feet get in a leap that crouches than in a plain one.
pub(crate) fn crouch_jump_gain(profile: &Movement, mechanics: &Mechanics) -> f64 {
    /// About what a crouched takeoff adds.
    const TAKEOFF_GAIN: f64 = 2.0;
    let lift = air_crouch_lift(profile, mechanics);
    if crouches_at_takeoff(mechanics) {
        lift + TAKEOFF_GAIN
    } else {
        lift
    }
}

/// Where crouching in the air lifts the feet little, maps count on the higher jump of a crouched takeoff.
fn crouches_at_takeoff(mechanics: &Mechanics) -> bool {
    mechanics.air_crouch_lift < 1.0 && mechanics.crouched_jump == CrouchedJump::Higher
}

fn yaw(direction: DVec2) -> f32 {
    libm::atan2(direction.y, direction.x).to_degrees() as f32
}
