//! What the runners read on the screen.

use crate::records::{personal_best, record, record_split};
use crate::run::Run;
use crate::settings::pacing;
use crate::{COLOUR, G2gFast, button};
use dotbsp_plugin::game::time_text;
use dotbsp_plugin::prelude::*;

const BETWEEN_ZONES: &str =
    "Get to the end as fast as you can. Your clock starts as you leave the start. R starts again.";
const BETWEEN_BUTTONS: &str =
    "Press E on the start button, climb, and press E on the end button. R starts again.";
const PRACTICE: &str = "This map has no end, so practise freely. R starts again.";

impl G2gFast {
    pub fn show_hud(&self, world: &mut dyn World) {
        let pacing = pacing(world);
        self.referee
            .round
            .show_clock(world, pacing, "Runs begin in");
        let has_end = self.layout.is_some_and(|layout| layout.has_end);
        let has_buttons = button(world, "start").is_some();
        let (identity, playing) = match (has_end, has_buttons) {
            (false, _) => ("Free practice", PRACTICE),
            (true, false) => ("You are a runner", BETWEEN_ZONES),
            (true, true) => ("You are a climber", BETWEEN_BUTTONS),
        };
        let objectives = Objectives {
            warm_up: "",
            preparing: playing,
            playing,
        };
        let identity = Identity::new(identity, COLOUR);
        self.referee
            .brief(world, Audience::All, identity, objectives);
        world.mark_role(Audience::All, "end", "End");
        if has_buttons {
            world.mark_role(Audience::All, "start", "Start");
        }
        if let Some((time, holder)) = record(world) {
            let clock = Clock::new(format!("Record, by {holder}"), Reading::Stopped(time));
            world.show(Audience::All, "time 4 record", clock);
        }
        for player in world.players().to_vec() {
            self.show_times(world, player, has_end);
        }
        self.referee
            .show_scores(world, Audience::All, "Best", |world, player| {
                let best = self.best_of(world, player);
                (COLOUR, best.map(time_text).unwrap_or_default())
            });
    }

    /// The numbers in the keys put the clocks in order.
    fn show_times(&self, world: &mut dyn World, player: EntityId, has_end: bool) {
        let run = self.runs.get(&player);
        let reading = run.map_or(Reading::Stopped(0.0), |run| Reading::Since(run.began));
        let best = self.best_of(world, player);
        let clocks = [
            (
                "time 1 run",
                has_end.then(|| Clock::new("Your run", reading)),
            ),
            ("time 2 split", run.and_then(|run| last_split(world, run))),
            (
                "time 3 best",
                best.map(|time| Clock::new("Your best", Reading::Stopped(time))),
            ),
        ];
        for (key, clock) in clocks {
            world.set_hud(player.into(), key, clock.map(HudItem::from));
        }
    }

    fn best_of(&self, world: &dyn World, player: EntityId) -> Option<f32> {
        personal_best(world, player).or(self.times.get(&player).copied())
    }
}

pub fn show_speeds(world: &mut dyn World) {
    for player in world.players().to_vec() {
        let velocity = world.body(player).unwrap_or_default().velocity;
        let speed = velocity.truncate().length().round() as i32;
        world.show(player, "speed", Counter::new("Speed", speed));
    }
}

/// With how far that is behind the record, or ahead of it.
fn last_split(world: &dyn World, run: &Run) -> Option<Clock> {
    let (&time, count) = (run.splits.last()?, run.splits.len());
    let mut label = format!("Split {count}");
    if let Some(record) = record_split(world, count - 1) {
        label += &format!(", {:+.2}", time - record);
    }
    Some(Clock::new(label, Reading::Stopped(time)))
}
