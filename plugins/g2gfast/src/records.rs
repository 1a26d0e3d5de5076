//! The best times of a map, which are kept from one run of a server to the next. Bots set none.

use crate::run::Run;
use dotbsp_plugin::game::time_text;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

pub const RECORD_SOUND: &str = "dotbsp/whistle";

/// The keys of what is kept of the record.
const TIME: &str = "record/time";
const HOLDER: &str = "record/holder";
const SPLITS: &str = "record/splits";
pub const TRAIL: &str = "record/trail";

pub fn record(world: &dyn World) -> Option<(f32, String)> {
    Some((world.kept(TIME).as_float()?, world.kept(HOLDER).to_string()))
}

/// The record's time at a stage, counted from 0.
pub fn record_split(world: &dyn World, stage: usize) -> Option<f32> {
    let splits = world.kept(SPLITS).to_string();
    splits.split(' ').nth(stage)?.parse().ok()
}

pub fn personal_best(world: &dyn World, player: EntityId) -> Option<f32> {
    world.kept(&personal_key(world, player)).as_float()
}

/// Tells everyone of a run that has just ended, and keeps it if it is a best.
pub fn enter(world: &mut dyn World, player: EntityId, run: &Run) {
    let time = run.seconds(world);
    let record = record(world).map(|(time, _)| time);
    let fastest = [record, world.fact(None, "record").as_float(), Some(time)];
    let fastest = fastest.into_iter().flatten().fold(time, f32::min);
    world.set_fact(None, "record", fastest.into());
    world.announce(Event::of(Some(player), events::Finished::new().time(time)));

    let name = world.player_name(player);
    let mut line = format!("{name} finished in {}", time_text(time));
    match run.returns {
        0 => {}
        1 => line += ", and went back once",
        returns => line += &format!(", and went back {returns} times"),
    }
    let beats = |best: Option<f32>| !world.is_bot(player) && best.is_none_or(|best| time < best);
    let (is_personal_best, is_record) = (beats(personal_best(world, player)), beats(record));
    if is_personal_best {
        world.keep(&personal_key(world, player), time.into());
    }
    if is_record {
        let splits = Vec::from_iter(run.splits.iter().map(f32::to_string)).join(" ");
        world.keep(TIME, time.into());
        world.keep(HOLDER, name.as_str().into());
        world.keep(SPLITS, splits.as_str().into());
        world.keep(TRAIL, run.trail.to_text().as_str().into());
        world.play_sound(player, RECORD_SOUND);
        line += ": a new record";
    } else if is_personal_best {
        line += ": their best";
    }
    world.feed(Audience::All, line);
}

fn personal_key(world: &dyn World, player: EntityId) -> String {
    format!("best/{}", world.player_id(player))
}
