//! A fork of the world, and the commands that one body has been given in it.

use crate::Game;
use crate::goal::Goal;
use crate::nature::{Nature, has_flag, number};
use crate::pilot::{Move, Physics, Senses};
use dotbsp_plugin::component::{Command, EntityId, Space, World as _};
use dotbsp_sim::Entity;
use dotbsp_sim::collide::{Aabb, Mask, Nearby};
use dotbsp_sim::movement::{WALKABLE, Walker, hull};
use dotbsp_world::World;
use glam::DVec3;
use std::rc::Rc;

/// In seconds: the longest that it waits for a way to clear.
const LONGEST_WAIT: f64 = 40.0;
/// A body that ends a tick this far from where its velocity led has been teleported.
const TELEPORTED: f64 = 100.0;
const MOST_TELEPORTS_IN_A_FALL: usize = 4;
/// The flags by which a volume takes players.
const FOR_PLAYERS: i32 = 1 | 64;

pub(crate) struct Trial {
    pub world: World,
    pub player: EntityId,
    /// The gates that the bot has opened on the way here.
    pub opened: Vec<EntityId>,
    /// The round in which it began.
    round: u32,
    /// In stretches that forks share.
    earlier: Vec<Rc<[Command]>>,
    recent: Vec<Command>,
}

/// What a body tries in one go.
#[derive(Clone, Default)]
pub(crate) struct Action {
    pub parts: Vec<Part>,
    /// A teleport is part of the plan, and does not end it.
    pub expects_teleports: bool,
}

#[derive(Clone)]
pub(crate) enum Part {
    Do(Move),
    /// Stands until a body could be at this place, on a floor if so marked.
    Await(DVec3, bool),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Done,
    Arrived,
    Teleported,
    /// It died, the round ended, or it waited in vain.
    Failed,
}

impl Action {
    pub fn of(moves: impl IntoIterator<Item = Move>) -> Self {
        Self {
            parts: moves.into_iter().map(Part::Do).collect(),
            expects_teleports: false,
        }
    }
}

impl Trial {
    pub fn new(world: &World, player: EntityId, game: Game) -> Self {
        Self {
            world: world.fork(game()),
            player,
            opened: Vec::new(),
            round: world.round(),
            earlier: Vec::new(),
            recent: Vec::new(),
        }
    }

    pub fn fork(&self, game: Game) -> Self {
        let mut earlier = self.earlier.clone();
        if !self.recent.is_empty() {
            earlier.push(self.recent.as_slice().into());
        }
        Self {
            earlier,
            opened: self.opened.clone(),
            round: self.round,
            ..Self::new(&self.world, self.player, game)
        }
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let earlier = self.earlier.iter().flat_map(|stretch| stretch.iter());
        earlier.chain(&self.recent).copied()
    }

    pub fn walker(&self) -> Walker {
        self.world.walker(self.player).unwrap_or_default()
    }

    /// 0 for the dead.
    pub fn health(&self) -> i32 {
        match self.world.body(self.player) {
            Some(body) if body.is_alive => body.health.max(1),
            _ => 0,
        }
    }

    /// It is dead, or the round has begun anew.
    pub fn is_lost(&self) -> bool {
        self.health() == 0 || self.world.round() != self.round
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

    /// Whether a body could be at a place now: it has a floor if it needs one, and nothing solid or hurtful is there.
    pub fn is_ready(&self, at: DVec3, needs_floor: bool) -> bool {
        /// The floor may lie this much higher or lower.
        const LEEWAY: f64 = 9.0;
        let body = hull(self.world.profile(), true).moved(at + DVec3::Z * LEEWAY);
        let down = DVec3::NEG_Z * 2.0 * LEEWAY;
        let near = self.world.nearby(body.swept(down).grown(DVec3::ONE));
        let below = near.sweep(&body, down, Mask::PLAYER);
        let has_floor = below.normal.z >= WALKABLE;
        let body = body.swept(down / 2.0);
        let is_sent_away = self
            .volumes_at(&body)
            .any(|volume| Nature::of(volume) == Nature::Teleport);
        !below.is_stuck && (has_floor || !needs_floor) && !is_sent_away && self.threat(&body) == 0.0
    }

    /// What the next pulse of the hazards around a box would take.
    pub fn threat(&self, hull: &Aabb) -> f32 {
        let hazards = self
            .volumes_at(hull)
            .filter(|volume| Nature::of(volume) == Nature::Hazard);
        hazards
            .map(|hazard| number(hazard, "damage").max(0.0) / 2.0)
            .sum()
    }

    /// Those that take every player.
    fn volumes_at(&self, hull: &Aabb) -> impl Iterator<Item = &Entity> {
        let touched = self.world.volumes_touched(hull, DVec3::ZERO).into_iter();
        touched
            .filter_map(|id| self.world.entity(id))
            .filter(|volume| {
                volume.key("filtername").is_none_or(str::is_empty) && has_flag(volume, FOR_PLAYERS)
            })
    }

    /// Runs an action, and then lets the body come down.
    pub fn perform(&mut self, action: Action, goal: &Goal) -> Ending {
        for part in action.parts {
            let ending = match part {
                Part::Do(action) => self.make(action, goal),
                Part::Await(at, needs_floor) => self.wait_for(at, needs_floor, goal),
            };
            match ending {
                Ending::Arrived | Ending::Failed => return ending,
                Ending::Teleported if !action.expects_teleports => break,
                Ending::Teleported | Ending::Done => {}
            }
        }
        for _ in 0..MOST_TELEPORTS_IN_A_FALL {
            let ending = self.make(Move::land(), goal);
            if ending != Ending::Teleported {
                return ending;
            }
        }
        Ending::Failed
    }

    fn make(&mut self, mut action: Move, goal: &Goal) -> Ending {
        let physics = Physics::of(&self.world);
        loop {
            let body = self.walker();
            let near = if action.looks_around() {
                let reach = body.reach(&physics.profile, &physics.mechanics, physics.seconds);
                self.world.nearby(reach)
            } else {
                Nearby::default()
            };
            let senses = Senses {
                body: &body,
                near: &near,
                physics: &physics,
            };
            let Some(command) = action.next(&senses) else {
                return Ending::Done;
            };
            self.tick(command);
            let expected = body.origin + (body.velocity + body.base_velocity) * physics.seconds;
            let now = self.walker();
            if self.is_lost() {
                return Ending::Failed;
            } else if goal.holds(&self.world, self.player) {
                return Ending::Arrived;
            } else if now.was_teleported || now.origin.distance(expected) > TELEPORTED {
                return Ending::Teleported;
            }
        }
    }

    fn wait_for(&mut self, at: DVec3, needs_floor: bool, goal: &Goal) -> Ending {
        const TICKS_BETWEEN_LOOKS: u32 = 3;
        for _ in 0..self.ticks(LONGEST_WAIT) / TICKS_BETWEEN_LOOKS {
            let ending = self.make(Move::wait(TICKS_BETWEEN_LOOKS), goal);
            if ending != Ending::Done || self.is_ready(at, needs_floor) {
                return ending;
            }
        }
        Ending::Failed
    }
}
