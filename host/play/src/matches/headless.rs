//! A match between bots, as fast as the machine plays it.

use super::tally::Tally;
use super::{Bots, Ears, Report};
use crate::seating::phase;
use dotbsp_sim::{Blueprint, Components};
use dotbsp_world::{Services as _, Settings, World, plain};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// In seconds on the map's clock: the longest that a game may wait for players, and that a round may last.
const LONGEST_WAIT: f64 = 30.0;
const LONGEST_ROUND: f64 = 7200.0;

pub struct Match {
    pub players: usize,
    pub rounds: usize,
    pub seed: u64,
}

/// The error says why it cannot be played to its end.
pub fn play(
    blueprint: &Arc<Blueprint>,
    components: Arc<Components>,
    terms: &Match,
) -> Result<Report, String> {
    let (ears, tally) = (Ears::default(), Arc::new(Mutex::new(Tally::default())));
    let callables = plain::observed({
        let (ears, tally) = (ears.clone(), tally.clone());
        move |world, call| {
            ears.listen(world, call);
            lock(&tally).observe(world, call);
        }
    });
    let settings = Settings {
        seed: terms.seed,
        ..Settings::default()
    };
    let mut world = World::new(blueprint.clone(), components, settings, callables);
    if phase(&world).is_none() {
        return Err("its game has no rounds, so there is no match to play; regenerate it for a game that has".into());
    }
    lock(&tally).begin(&world, terms.players);
    let mut bots = Bots::seat(&mut world, blueprint, ears, terms.players);
    let players = bots.players();
    let (mut played, mut since) = (0, 0.0);
    while played < terms.rounds {
        bots.command(&mut world);
        world.advance(1);
        if let Some(fault) = world.fault() {
            return Err(fault.to_owned());
        }
        let mut tally = lock(&tally);
        tally.follow(&world, &players, bots.take_stuck_places());
        if tally.report.rounds.len() > played {
            (played, since) = (tally.report.rounds.len(), world.time());
        }
        let seconds = world.time() - since;
        if played == 0
            && seconds > LONGEST_WAIT
            && world.round() == 0
            && phase(&world).as_deref() == Some("waiting")
        {
            return Err(format!(
                "its game waits for more players than {}; raise --players",
                terms.players
            ));
        }
        if seconds > LONGEST_ROUND {
            return Err(format!(
                "round {} has no result after {LONGEST_ROUND} s",
                played + 1
            ));
        }
    }
    Ok(std::mem::take(&mut *lock(&tally)).finish())
}

fn lock(tally: &Mutex<Tally>) -> MutexGuard<'_, Tally> {
    tally.lock().unwrap_or_else(PoisonError::into_inner)
}
