//! A leap: a run-up, a jump or a step off a ledge or a ladder, and a flight that is steered to an aim.

use super::flight::{fly_past, fly_to, hover_over};
use super::steering::{climb, gain_on_ground, press, press_along, run_along};
use super::{Arrival, Crouch, Footing, LONGEST_FALL, Senses, is_supported};
use dotbsp_plugin::component::{Buttons, Command};
use dotbsp_sim::collide::Mask;
use dotbsp_sim::movement::{Hold, WALKABLE};
use glam::{DVec2, DVec3};

/// In seconds: the longest run-up, and the longest swim to a bank.
const LONGEST_RUN_UP: f64 = 2.5;
const LONGEST_SWIM: f64 = 4.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Leap {
    /// Where the feet are to come down, and how they are to stay there.
    pub aim: DVec3,
    pub footing: Footing,
    /// It jumps once it is so near to its aim, or sooner at an edge or a wall. With `None` it runs off the edge.
    pub jump_within: Option<f64>,
    pub arrival: Arrival,
    pub crouch: Crouch,
    /// In order.
    pub vias: [Option<Via>; 2],
}

/// Somewhere to steer for first: round a corner, out from under a lip, or into an updraught.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Via {
    pub spot: DVec2,
    /// It turns to its aim after so long in the air.
    pub seconds: f64,
    /// It stops over the spot until then. Otherwise it turns as soon as it passes.
    pub lingers: bool,
}

/// A leap that is under way.
#[derive(Debug, Clone)]
pub(super) struct Leaping {
    leap: Leap,
    ticks: u32,
    ticks_in_air: u32,
    is_from_water: bool,
}

impl Leap {
    /// Jumps at once.
    pub fn to(aim: DVec3, footing: Footing) -> Self {
        Self {
            aim,
            footing,
            jump_within: Some(f64::MAX),
            arrival: Arrival::Early,
            crouch: Crouch::Late,
            vias: [None; 2],
        }
    }
}

impl Leaping {
    pub fn new(leap: Leap) -> Self {
        Self {
            leap,
            ticks: 0,
            ticks_in_air: 0,
            is_from_water: false,
        }
    }

    pub fn is_running_up(&self) -> bool {
        self.ticks_in_air == 0
    }

    pub fn next(&mut self, senses: &Senses) -> Option<Command> {
        let Senses { body, physics, .. } = *senses;
        if self.ticks == 0 {
            self.is_from_water = body.water_level >= 2;
        }
        self.ticks += 1;
        if self.is_from_water {
            return self.swim_out(senses);
        }
        if !is_supported(body) {
            self.ticks_in_air += 1;
            if self.ticks_in_air > physics.ticks(LONGEST_FALL) {
                return None;
            }
            return Some(self.fly(senses));
        }
        if self.ticks_in_air > 0 || self.ticks > physics.ticks(LONGEST_RUN_UP) {
            return None;
        }
        match body.hold {
            Some(hold) => self.leave_ladder(senses, hold),
            None if body.ground.is_some() => self.run_up(senses),
            None => None,
        }
    }

    /// Where it heads before it is in the air.
    fn first_spot(&self) -> DVec2 {
        self.leap.vias[0].map_or(self.leap.aim.truncate(), |via| via.spot)
    }

    fn run_up(&self, senses: &Senses) -> Option<Command> {
        let Senses { body, physics, .. } = *senses;
        let offset = self.first_spot() - body.origin.truncate();
        let heading = offset.normalize_or(DVec2::X);
        let is_blocked = self.ticks > physics.ticks(0.15) && body.velocity.length() < 10.0;
        let Some(within) = self.leap.jump_within else {
            if let Some(command) = self.take_ladder(senses) {
                return Some(command);
            }
            if is_blocked || offset.length() < 3.0 {
                return None;
            }
            return Some(Command {
                buttons: Buttons::CROUCH.when(self.leap.crouch == Crouch::Always),
                ..press(run_along(senses, heading), heading)
            });
        };
        let is_near = (self.leap.aim - body.origin).truncate().length() <= within;
        // The jump key must have been let go since the last jump.
        let can_jump = !body.has_jumped || physics.profile.auto_jump;
        if can_jump && (is_near || is_blocked || is_at_edge(senses)) {
            let mut command = self.steer(senses);
            command.buttons = command.buttons | Buttons::JUMP;
            return Some(command);
        }
        Some(press(gain_on_ground(senses, heading), heading))
    }

    fn fly(&mut self, senses: &Senses) -> Command {
        if let Some(via) = self.leap.vias[0] {
            let is_time_up = self.ticks_in_air > senses.physics.ticks(via.seconds);
            let offset = via.spot - senses.body.origin.truncate();
            let is_behind = offset.dot(senses.body.velocity.truncate()) < 0.0;
            let is_passing = offset.length() < if is_behind { 20.0 } else { 10.0 };
            if is_time_up || (is_passing && !via.lingers) {
                self.leap.vias = [self.leap.vias[1], None];
            }
        }
        self.steer(senses)
    }

    fn steer(&self, senses: &Senses) -> Command {
        let leap = &self.leap;
        let crouches = leap.crouch == Crouch::Always;
        match leap.vias[0] {
            Some(via) if via.lingers => return hover_over(senses, via.spot, crouches),
            Some(via) => return fly_past(senses, via.spot, crouches),
            None => {}
        }
        self.take_ladder(senses)
            .unwrap_or_else(|| fly_to(senses, leap.aim, leap.arrival, leap.crouch))
    }

    /// The keys that take hold, if the aim is on a ladder and the body is in front of that.
    fn take_ladder(&self, senses: &Senses) -> Option<Command> {
        let offset = self.leap.aim - senses.body.origin;
        match self.leap.footing {
            Footing::Ladder(normal) => {
                let out = -offset.truncate().dot(normal);
                let aside = offset.truncate().reject_from_normalized(normal);
                let is_in_front = (-0.6..8.0).contains(&out) && aside.length() < 20.0;
                let wish = aside * 0.03 - normal;
                is_in_front.then(|| press(wish, wish))
            }
            Footing::Line(_) if offset.length() < 56.0 => Some(Command {
                buttons: Buttons::USE.when(!senses.body.held.has(Buttons::USE)),
                ..press(offset.truncate(), offset.truncate())
            }),
            _ => None,
        }
    }

    fn leave_ladder(&self, senses: &Senses, hold: Hold) -> Option<Command> {
        let body = senses.body;
        let offset = self.first_spot().extend(self.leap.aim.z) - body.origin;
        let is_on_its_aim = match (hold, self.leap.footing) {
            (Hold::Face(_), Footing::Ladder(_)) => offset.truncate().length() < 24.0,
            (Hold::Line(held), Footing::Line(wanted)) => held == wanted,
            _ => false,
        };
        if is_on_its_aim {
            return None;
        }
        let jumps = self.leap.jump_within.is_some();
        let mut command = match hold {
            Hold::Face(_) if jumps => Command::default(),
            // Leaving on the way up carries it higher.
            Hold::Face(normal) => climb(offset + DVec3::Z * 24.0, normal),
            Hold::Line(_) => press_along(offset.truncate().normalize_or(DVec2::X).extend(0.5)),
        };
        command.buttons = Buttons::JUMP.when(jumps);
        Some(command)
    }

    /// At the surface a body bobs in and out of the water, so only firm footing ends this.
    fn swim_out(&self, senses: &Senses) -> Option<Command> {
        let Senses { body, physics, .. } = *senses;
        let offset = self.leap.aim - body.origin;
        let is_ashore = body.ground.is_some() && body.water_level < 2;
        let is_there = offset.length() < 8.0;
        if is_ashore || is_there || body.hold.is_some() || self.ticks > physics.ticks(LONGEST_SWIM)
        {
            return None;
        }
        let level = offset.truncate().normalize_or(DVec2::X);
        let mut command = if offset.z > 0.0 && body.water_level < 3 {
            press(level, level)
        } else {
            press_along(offset)
        };
        command.buttons = Buttons::JUMP.when(offset.z > 0.0 && self.leap.jump_within.is_some());
        Some(command)
    }
}

/// Whether another tick's run would leave it without a floor.
fn is_at_edge(senses: &Senses) -> bool {
    let Senses {
        body,
        near,
        physics,
    } = *senses;
    let velocity = (body.velocity + body.base_velocity).with_z(0.0);
    let onward = velocity * physics.seconds + velocity.normalize_or_zero() * 0.5;
    let rise = onward.length() + 1.0;
    let ahead = body.hull(&physics.profile).moved(onward + DVec3::Z * rise);
    let floor = near.sweep(&ahead, DVec3::NEG_Z * (2.0 * rise + 4.0), Mask::PLAYER);
    !floor.is_stuck && floor.normal.z < WALKABLE
}
