//! What each side reads on the screen, and the seekers' hint.

use crate::settings::{HINT_SECONDS, pacing};
use crate::{HIDERS, HideNSeek, SEEKERS};
use dotbsp_plugin::prelude::*;

/// A hint names only the cell, of this width, that a hider is in.
const HINT_CELL: f32 = 256.0;

const TO_SEEKERS: Objectives = Objectives {
    warm_up: "",
    preparing: "The others are hiding. When you can see again, find them.",
    playing: "Find every hider, and run into them. Whoever you catch helps you.",
};
const TO_HIDERS: Objectives = Objectives {
    warm_up: "Look for good places to hide.",
    preparing: "Run and hide while the seekers are blind.",
    playing: "Let no seeker touch you until the time is up.",
};
const TO_HINTED_HIDERS: Objectives = Objectives {
    playing: "The seekers now know roughly where you are. Let none of them touch you.",
    ..TO_HIDERS
};

impl HideNSeek {
    pub fn show_hud(&self, world: &mut dyn World) {
        let (round, pacing) = (&self.referee.round, pacing(world));
        let is_hinting =
            round.is_playing() && round.seconds(world) >= pacing.play - HINT_SECONDS.get(world);
        let to_hiders = if is_hinting {
            TO_HINTED_HIDERS
        } else {
            TO_HIDERS
        };
        let sides = [(SEEKERS, TO_SEEKERS), (HIDERS, to_hiders)];
        self.referee
            .show_sides(world, pacing, "The search begins in", &sides);
        if round.phase() != Phase::Waiting {
            let left = HIDERS.count_living(world, "Hiders left");
            world.show(Audience::All, "hiders", left);
        }
        let hinted = if is_hinting {
            HIDERS.living(world)
        } else {
            Vec::new()
        };
        show_hints(world, &hinted);
    }
}

/// The hints are numbered, so that their keys do not say who is where.
fn show_hints(world: &mut dyn World, hiders: &[EntityId]) {
    // One more than there are players, as one may have left.
    for number in 0..=world.players().len() {
        let key = format!("hint {number}");
        match hiders.get(number).and_then(|&hider| world.middle(hider)) {
            Some(middle) => {
                let cell = (middle / HINT_CELL).round() * HINT_CELL;
                let place = cell.with_z((middle.z / 32.0).round() * 32.0);
                let marker = Marker::at(place, "A hider is near here", HIDERS.colour);
                world.show(SEEKERS, &key, marker);
            }
            None => world.hide(SEEKERS, &key),
        }
    }
}
