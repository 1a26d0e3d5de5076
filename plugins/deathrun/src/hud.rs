//! What each side reads on the screen.

use crate::settings::pacing;
use crate::traps::Traps;
use crate::{ACTIVATOR, Deathrun, RUNNERS};
use dotbsp_plugin::prelude::*;

const TO_RUNNERS: Objectives = Objectives {
    warm_up: "Practise the course.",
    preparing: "",
    playing: "Get past the traps to the finish. Bait the activator into pressing too early.",
};
const TO_ACTIVATOR: Objectives = Objectives {
    warm_up: "",
    preparing: "",
    playing: "Press E on a button when a runner is at its trap. Let no runner finish.",
};
const TO_THE_CHALLENGER: &str = "Choose a duel if the map offers some, and kill the activator.";
const TO_THE_CHALLENGED: &str = "A runner has got through. Win the duel before its time is up.";
const TRAP_COLOUR: [u8; 3] = [255, 170, 60];

impl Deathrun {
    pub fn show_hud(&self, world: &mut dyn World) {
        let (round, pacing) = (&self.referee.round, pacing(world));
        let duel = self.duel.as_ref().filter(|_| round.is_playing());
        let duel_ends = duel.and_then(|duel| duel.ends(world));
        let mut to_activator = TO_ACTIVATOR;
        if duel_ends.is_some() {
            to_activator.playing = TO_THE_CHALLENGED;
        }
        let sides = [(RUNNERS, TO_RUNNERS), (ACTIVATOR, to_activator)];
        self.referee
            .show_sides(world, pacing, "The run begins in", &sides);
        let clock = duel_ends.map(|ends| Clock::new("The duel ends in", Reading::Until(ends)));
        for side in [RUNNERS, ACTIVATOR] {
            world.set_hud(side.into(), "clock", clock.clone().map(HudItem::from));
        }
        if round.phase() != Phase::Waiting {
            let all = RUNNERS.members(world).len() as i32;
            let left = RUNNERS.count_living(world, "Runners left").of(all);
            world.show(Audience::All, "runners", left);
        }
        let (runners, activators) = (RUNNERS.living(world), ACTIVATOR.living(world));
        world.mark_players(ACTIVATOR, &runners, "Runner", RUNNERS.colour);
        for runner in runners {
            let is_in_duel = duel.is_some_and(|duel| duel.has(runner));
            let objective = is_in_duel.then(|| HudItem::Objective(TO_THE_CHALLENGER.into()));
            world.set_hud(runner.into(), "objective", objective);
            if is_in_duel {
                world.mark_players(runner, &activators, "Activator", ACTIVATOR.colour);
            }
        }
        if let Some(traps) = &self.traps {
            for activator in activators {
                show_nearest_trap(world, activator, traps);
            }
        }
    }
}

/// Marks the nearest button that has not been used, and where its trap is.
fn show_nearest_trap(world: &mut dyn World, activator: EntityId, traps: &Traps) {
    let here = world.middle(activator).unwrap_or_default();
    let buttons = traps.unsprung();
    let buttons = buttons.filter_map(|trap| Some((world.middle(trap.button)?, trap)));
    match buttons.min_by_key(|(place, _)| place.distance(here).to_bits()) {
        Some((place, trap)) => {
            let button = Marker::at(place + Vec3::Z * 16.0, "Button", TRAP_COLOUR);
            world.show(activator, "button", button);
            world.show(
                activator,
                "trap",
                Marker::at(trap.place(), "Its trap", TRAP_COLOUR),
            );
        }
        None => {
            world.hide(activator, "button");
            world.hide(activator, "trap");
        }
    }
}
