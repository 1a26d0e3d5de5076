//! A fork of the world, and the commands that one body has been given in it.

use crate::Game;
use crate::goal::Goal;
use crate::hazards::is_ready;
use crate::pilot::{Move, Physics};
use dotbsp_plugin::component::{Command, EntityId, Space, World as _};
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use glam::DVec3;
use std::rc::Rc;

/// In seconds: the longest that it waits for a way to clear.
const LONGEST_WAIT: f64 = 40.0;
const MOST_TELEPORTS_IN_A_FALL: usize = 4;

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

    /// Lets the body come down, through any teleports on its way.
    pub fn land(&mut self) {
        self.perform(Action::default(), &Goal::boxes(Vec::new()));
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
            let Some(command) = action.next_in(&self.world, &body, &physics) else {
                return Ending::Done;
            };
            self.tick(command);
            if self.is_lost() {
                return Ending::Failed;
            } else if goal.holds(&self.world, self.player) {
                return Ending::Arrived;
            } else if physics.is_teleported(&body, &self.walker()) {
                return Ending::Teleported;
            }
        }
    }

    fn wait_for(&mut self, at: DVec3, needs_floor: bool, goal: &Goal) -> Ending {
        const TICKS_BETWEEN_LOOKS: u32 = 3;
        for _ in 0..self.ticks(LONGEST_WAIT) / TICKS_BETWEEN_LOOKS {
            let ending = self.make(Move::wait(TICKS_BETWEEN_LOOKS), goal);
            if ending != Ending::Done || is_ready(&self.world, at, needs_floor) {
                return ending;
            }
        }
        Ending::Failed
    }
}
