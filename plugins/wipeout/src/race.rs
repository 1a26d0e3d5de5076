//! A race: who has passed which checkpoints, and who has finished.

use crate::settings::LAST_CALL_SECONDS;
use dotbsp_plugin::game::time_text;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// In seconds: what hurts a runner this soon after they come back was there, and it spares them for so long.
const AT_ONCE: f64 = 0.6;
const GRACE: f64 = 15.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Race {
    /// Where each runner goes on after a fall.
    checkpoints: BTreeMap<EntityId, Pose>,
    /// In order, each with their time.
    finishers: Vec<(EntityId, f32)>,
    /// The numbers of the sites that each runner has passed, and when they came to the last new one.
    progress: BTreeMap<EntityId, (BTreeSet<usize>, f64)>,
    /// When each runner last came back, and the hazards that they found there.
    comebacks: BTreeMap<EntityId, (f64, Vec<EntityId>)>,
}

impl Race {
    /// From a save of version 1, which does not count checkpoints.
    pub fn resumed(checkpoints: BTreeMap<EntityId, Pose>, finishers: Vec<(EntityId, f32)>) -> Self {
        Self {
            checkpoints,
            finishers,
            ..Self::default()
        }
    }

    pub fn forget(&mut self, player: EntityId) {
        self.checkpoints.remove(&player);
        self.progress.remove(&player);
        self.comebacks.remove(&player);
        self.finishers.retain(|&(finisher, _)| finisher != player);
    }

    /// Many courses kill whoever is still at the start after a while. A runner who comes back into
    /// such a hazard is given the time to get out of it.
    pub fn spares(&mut self, world: &dyn World, damage: &Damage) -> bool {
        let (Some((since, hazards)), Some(hazard)) =
            (self.comebacks.get_mut(&damage.victim), damage.attacker)
        else {
            return false;
        };
        let seconds = world.time() - *since;
        if seconds < AT_ONCE && !hazards.contains(&hazard) {
            hazards.push(hazard);
        }
        seconds < GRACE && hazards.contains(&hazard)
    }

    pub fn respawn(&mut self, world: &mut dyn World, player: EntityId) {
        self.comebacks.insert(player, (world.time(), Vec::new()));
        match self.checkpoints.get(&player) {
            Some(&checkpoint) => world.respawn(player, Some(checkpoint)),
            None => world.respawn_at(player, "start"),
        }
    }

    pub fn pass_checkpoint(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        self.checkpoints.insert(player, site.pose);
        world.set_fact(Some(player), "checkpoint", site.pose.origin.into());
        let (passed, when) = self.progress.entry(player).or_default();
        if passed.insert(site.number) {
            *when = world.time();
            world.hint(player, "Checkpoint. After a fall you go on from here.");
        }
    }

    /// A finisher gets a point for each runner who is behind them.
    pub fn finish(&mut self, world: &mut dyn World, referee: &mut Referee, player: EntityId) {
        if !referee.round.is_playing() || self.time_of(player).is_some() {
            return;
        }
        let time = referee.round.seconds(world);
        self.finishers.push((player, time));
        let place = self.finishers.len() as i32;
        referee
            .scores
            .add(player, world.players().len() as i32 - place);
        world.set_fact(Some(player), "place", place.into());
        world.set_fact(Some(player), "time", time.into());
        let finished = events::Finished::new().place(place).time(time);
        world.announce(Event::of(Some(player), finished));
        let (name, time) = (world.player_name(player), time_text(time));
        let line = format!("{name} finished in {time}, in place {place}");
        world.feed(Audience::All, line);
    }

    /// The first to finish wins, once all have or the last call is over.
    pub fn judge(&self, world: &mut dyn World, referee: &mut Referee, is_time_up: bool) {
        let Some(&(first, time)) = self.finishers.first() else {
            if is_time_up {
                referee.draw(world, Reason::Time, "Nobody finished in time.");
            }
            return;
        };
        let have_all_finished = self.finishers.len() == world.players().len();
        if have_all_finished
            || is_time_up
            || Some(referee.round.seconds(world)) >= self.last_call(world)
        {
            let why = format!("The first to finish, in {}.", time_text(time));
            referee.win_alone(world, first, Reason::Objective, &why);
        }
    }

    /// After how many seconds of play the race ends, once somebody has finished.
    pub fn last_call(&self, world: &dyn World) -> Option<f32> {
        Some(self.finishers.first()?.1 + LAST_CALL_SECONDS.get(world))
    }

    pub fn time_of(&self, player: EntityId) -> Option<f32> {
        let mut finishers = self.finishers.iter();
        Some(finishers.find(|(finisher, _)| *finisher == player)?.1)
    }

    pub fn checkpoints_of(&self, player: EntityId) -> usize {
        self.progress
            .get(&player)
            .map_or(0, |(passed, _)| passed.len())
    }

    /// 1 for the leader. Finishers go by their times, and the others by their checkpoints.
    pub fn place_of(&self, world: &dyn World, player: EntityId) -> usize {
        // The bits of a time sort as it does.
        let rank = |runner: EntityId| {
            let time = self.time_of(runner).unwrap_or(f32::INFINITY);
            let since = self.progress.get(&runner).map(|(_, when)| when.to_bits());
            (time.to_bits(), Reverse(self.checkpoints_of(runner)), since)
        };
        let own = rank(player);
        1 + world.players().iter().filter(|&&it| rank(it) < own).count()
    }
}
