//! What the players read on the screen.

use crate::race::Race;
use crate::settings::{SUDDEN_DEATH_SECONDS, pacing};
use crate::{Wipeout, colour_of, standing};
use dotbsp_plugin::game::time_text;
use dotbsp_plugin::prelude::*;

const TO_RACERS: Objectives = Objectives {
    warm_up: "",
    preparing: "",
    playing: "Be the first to reach the finish. A click shoves a rival, and R goes back to your checkpoint.",
};
const TO_FINISHERS: Objectives = Objectives {
    playing: "You have finished. The others have a little longer.",
    ..TO_RACERS
};
const TO_THE_STANDING: Objectives = Objectives {
    warm_up: "Look around.",
    preparing: "Get ready. Whoever dies is out.",
    playing: "Be the last one standing. Click to shove the others, or to break what they stand on.",
};
const IN_SUDDEN_DEATH: Objectives = Objectives {
    playing: "Sudden death: shots hurt now. Be the last one standing.",
    ..TO_THE_STANDING
};

impl Wipeout {
    pub fn show_hud(&self, world: &mut dyn World) {
        match &self.race {
            Some(race) => self.show_race(world, race),
            None => self.show_last_standing(world),
        }
    }

    fn show_race(&self, world: &mut dyn World, race: &Race) {
        let round = &self.referee.round;
        let mut pacing = pacing(world, true);
        pacing.play = pacing.play.min(race.last_call(world).unwrap_or(f32::MAX));
        round.show_clock(world, pacing, "The race begins in");
        world.mark_role(Audience::All, "finish", "Finish");
        let checkpoints = world.sites("checkpoint").len();
        let players = world.players().to_vec();
        for &player in &players {
            let time = race.time_of(player);
            let identity = Identity::new("You are a racer", colour_of(player));
            let objectives = time.map_or(TO_RACERS, |_| TO_FINISHERS);
            self.referee.brief(world, player, identity, objectives);
            let running = round.is_playing().then(|| round.stopwatch());
            let clock = time.map(Reading::Stopped).or(running);
            let clock = clock.map(|reading| Clock::new("Your time", reading).into());
            world.set_hud(player.into(), "race clock", clock);
            let place = Counter::new("Place", race.place_of(world, player) as i32);
            world.show(player, "place", place.of(players.len() as i32));
            let passed = race.checkpoints_of(player);
            if checkpoints.max(passed) > 0 {
                let counter = Counter::new("Checkpoint", passed as i32);
                world.show(
                    player,
                    "checkpoint",
                    counter.of(checkpoints.max(passed) as i32),
                );
            }
        }
        self.referee
            .show_scores(world, Audience::All, "Time", |_, player| {
                let time = race.time_of(player).map(time_text);
                (colour_of(player), time.unwrap_or_default())
            });
    }

    fn show_last_standing(&self, world: &mut dyn World) {
        let round = &self.referee.round;
        let pacing = pacing(world, false);
        round.show_clock(world, pacing, "It begins in");
        let is_sudden_death = self.is_sudden_death(world);
        let standing = standing(world);
        let objectives = if is_sudden_death {
            IN_SUDDEN_DEATH
        } else {
            TO_THE_STANDING
        };
        let countdown = (round.is_playing() && !is_sudden_death).then(|| {
            let reading = round.countdown(SUDDEN_DEATH_SECONDS.get(world));
            Clock::new("Shots hurt in", reading).into()
        });
        world.set_hud(Audience::All, "sudden death", countdown);
        for player in world.players().to_vec() {
            if standing.contains(&player) || round.is_before_play() {
                let identity = Identity::new("You are still in", colour_of(player));
                self.referee.brief(world, player, identity, objectives);
            } else {
                self.referee.brief_the_benched(world, player);
            }
        }
        let left = Counter::new("Still standing", standing.len() as i32);
        world.show(Audience::All, "standing", left);
        let marked = if is_sudden_death { &standing[..] } else { &[] };
        world.mark_players(Audience::All, marked, "Rival", [236, 84, 70]);
        self.referee
            .show_scores(world, Audience::All, "State", |_, player| {
                let state = if standing.contains(&player) {
                    "Standing"
                } else {
                    "Out"
                };
                (colour_of(player), state.to_owned())
            });
    }
}
