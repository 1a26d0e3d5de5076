//! A fork of the world, and the commands that one body has been given in it.

use super::options::{Action, Part};
use crate::Game;
use crate::goal::Goal;
use crate::nav::number;
use crate::pilot::{Manoeuvre, Senses};
use dotbsp_plugin::component::{Command, EntityId, Space};
use dotbsp_sim::collide::{Aabb, Mask, Nearby};
use dotbsp_sim::movement::{WALKABLE, Walker, hull};
use dotbsp_world::World;
use glam::DVec3;
use std::rc::Rc;

/// The longest that it waits for a way to clear, and falls.
const LONGEST_WAIT: f64 = 40.0;
const LONGEST_FALL: f64 = 12.0;

pub(crate) struct Trial {
    pub world: World,
    pub player: EntityId,
    /// In stretches that forks share.
    earlier: Vec<Rc<[Command]>>,
    recent: Vec<Command>,
}

impl Trial {
    pub fn new(world: &World, player: EntityId, game: Game) -> Self {
        Self {
            world: world.fork(game()),
            player,
            earlier: Vec::new(),
            recent: Vec::new(),
        }
    }

    pub fn fork(&self, game: Game) -> Self {
        let earlier = self
            .earlier
            .iter()
            .cloned()
            .chain([self.recent.as_slice().into()])
            .collect();
        Self {
            earlier,
            ..Self::new(&self.world, self.player, game)
        }
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        self.earlier
            .iter()
            .flat_map(|stretch| stretch.iter())
            .chain(&self.recent)
            .copied()
    }

    pub fn walker(&self) -> Walker {
        self.world.walker(self.player).unwrap_or_default()
    }

    /// 0 for the dead.
    pub fn health(&self) -> i32 {
        self.world
            .body(self.player)
            .filter(|body| body.is_alive)
            .map_or(0, |body| body.health.max(1))
    }

    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds * self.world.settings().rate).round() as u32
    }

    pub fn tick(&mut self, command: Command) {
        let command = crate::mouse::by_counts(command);
        self.recent.push(command);
        self.world.command(self.player, command);
        self.world.advance(1);
    }

    /// Whether a body could be at a place now: it has a floor, and nothing solid or hurtful is there.
    pub fn is_ready(&self, at: DVec3, needs_floor: bool) -> bool {
        let body: Aabb = hull(self.world.profile(), true).moved(at + DVec3::Z * 9.0);
        let below = self.world.nearby(body.swept(DVec3::NEG_Z * 20.0));
        let below = below.sweep(&body, DVec3::NEG_Z * 18.0, Mask::PLAYER);
        !below.is_stuck && (below.normal.z >= WALKABLE || !needs_floor) && self.threat(&body) == 0.0
    }

    /// What the next pulse of the hazards around a box would take.
    pub fn threat(&self, hull: &Aabb) -> f32 {
        let volumes = self
            .world
            .volumes_touched(hull, DVec3::ZERO)
            .into_iter()
            .filter_map(|id| self.world.entity(id));
        let hazards = volumes.filter(|volume| {
            volume.component() == Some("hurt_volume")
                && volume.key("filtername").is_none_or(str::is_empty)
                && number(volume, "spawnflags") as i32 & 65 != 0
        });
        hazards
            .map(|volume| number(volume, "damage").max(0.0) / 2.0)
            .sum()
    }

    /// Ends on firm ground, unless it dies. Says whether it came to the goal; `None` if it waited in vain.
    pub fn perform(&mut self, action: Action, goal: &Goal) -> Option<bool> {
        for part in action {
            let ended = match part {
                Part::Do(manoeuvre) => self.fly(manoeuvre, goal),
                Part::Await(at) => self.wait_for(at, goal)?,
            };
            match ended {
                Ended::Arrived => return Some(true),
                Ended::Done => {}
                Ended::Upset => break,
            }
        }
        let is_falling =
            |body: Walker| body.ground.is_none() && body.water_level < 2 && body.hold.is_none();
        for _ in 0..self.ticks(LONGEST_FALL) {
            if !is_falling(self.walker()) || self.health() == 0 {
                break;
            }
            if self.step(Command::default(), goal) == Ended::Arrived {
                return Some(true);
            }
        }
        Some(false)
    }

    fn fly(&mut self, mut manoeuvre: Manoeuvre, goal: &Goal) -> Ended {
        let (profile, seconds) = (*self.world.profile(), 1.0 / self.world.settings().rate);
        let mechanics = self.world.blueprint().mechanics;
        let (mut patience, is_flight) = (
            manoeuvre.patience(seconds) + 1,
            matches!(manoeuvre, Manoeuvre::Leap(_)),
        );
        for _ in 0..patience + self.ticks(LONGEST_FALL) {
            let body = self.walker();
            let near = if manoeuvre.looks_around() {
                self.world.nearby(body.reach(&profile, &mechanics, seconds))
            } else {
                Nearby::default()
            };
            let Some(command) = manoeuvre.next(&Senses {
                body: &body,
                near: &near,
                profile: &profile,
                mechanics: &mechanics,
                seconds,
            }) else {
                return Ended::Done;
            };
            patience -= u32::from(!is_flight || body.ground.is_some() || body.water_level >= 2);
            match self.step(command, goal) {
                Ended::Done if patience > 0 => {}
                Ended::Arrived => return Ended::Arrived,
                _ => break,
            }
        }
        Ended::Upset
    }

    fn wait_for(&mut self, at: DVec3, goal: &Goal) -> Option<Ended> {
        for _ in 0..self.ticks(LONGEST_WAIT) / 3 {
            let ended = self.fly(Manoeuvre::Wait(3), goal);
            if ended != Ended::Done || self.is_ready(at, true) {
                return Some(ended);
            }
        }
        None
    }

    /// Dying or being teleported upsets a plan.
    fn step(&mut self, command: Command, goal: &Goal) -> Ended {
        let (before, seconds) = (self.walker(), 1.0 / self.world.settings().rate);
        self.tick(command);
        match () {
            _ if self.health() == 0 => Ended::Upset,
            _ if goal.holds(&self.world, self.player) => Ended::Arrived,
            _ if self
                .walker()
                .origin
                .distance(before.origin + (before.velocity + before.base_velocity) * seconds)
                > 100.0 =>
            {
                Ended::Upset
            }
            _ => Ended::Done,
        }
    }
}

#[derive(PartialEq)]
enum Ended {
    Arrived,
    Done,
    Upset,
}
