//! What each side reads on the screen, and the zombies' scent.

use crate::settings::{SCENT_SECONDS, pacing};
use crate::{HUMANS, ZOMBIES, ZombieZone};
use dotbsp_plugin::prelude::*;

const TO_HUMANS: Objectives = Objectives {
    warm_up: "Look for weapons and for a place to defend.",
    preparing: "Find a weapon and a place to defend. Push things into the doorways.",
    playing: "Let no zombie reach you until the time is up. Shots throw them back.",
};
const TO_ZOMBIES: Objectives = Objectives {
    warm_up: "",
    preparing: "The humans are getting ready. When you are released, hunt them.",
    playing: "Get close to the humans, and click to infect them. Your claws break barricades.",
};

impl ZombieZone {
    pub fn show_hud(&self, world: &mut dyn World) {
        let (round, pacing) = (&self.referee.round, pacing(world));
        let sides = [(HUMANS, TO_HUMANS), (ZOMBIES, TO_ZOMBIES)];
        self.referee
            .show_sides(world, pacing, "The zombies are released in", &sides);
        if round.phase() != Phase::Waiting {
            let left = HUMANS.count_living(world, "Humans left");
            world.show(Audience::All, "humans", left);
        }
        let has_scent =
            round.is_playing() && round.seconds(world) >= pacing.play - SCENT_SECONDS.get(world);
        let scented = if has_scent {
            HUMANS.living(world)
        } else {
            Vec::new()
        };
        world.mark_players(ZOMBIES, &scented, "Human", HUMANS.colour);
    }
}
