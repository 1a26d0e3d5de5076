//! What the players read on the screen.

use crate::props::spawner_in_view;
use crate::settings::{PROPS_PER_PLAYER, pacing};
use crate::{COLOUR, Playground};
use dotbsp_plugin::prelude::*;

const BUILD: &str = "Build what you like. A number spawns a prop, a click grabs one, and G undoes.";
const SCORE: &str =
    "Get a prop of yours into the goal. A number spawns one, a click grabs it, and G undoes.";

impl Playground {
    pub fn show_hud(&self, world: &mut dyn World) {
        let pacing = pacing(world);
        self.referee
            .round
            .show_clock(world, pacing, "Play begins in");
        let playing = if self.goals.is_empty() { BUILD } else { SCORE };
        let objectives = Objectives {
            warm_up: "",
            preparing: playing,
            playing,
        };
        let identity = Identity::new("You are a builder", COLOUR);
        self.referee
            .brief(world, Audience::All, identity, objectives);
        world.mark_role(Audience::All, "goal", "Goal");
        for player in world.players().to_vec() {
            let count = Counter::new("Your props", self.props.of(world, player).len() as i32);
            world.show(player, "props", count.of(PROPS_PER_PLAYER.get(world)));
            let prompt = self.prompt(world, player);
            let prompt = prompt.map(|text| HudItem::Prompt(text.into()));
            world.set_hud(player.into(), "prompt", prompt);
        }
        self.referee
            .show_scores(world, Audience::All, "Props", |world, player| {
                (COLOUR, self.props.of(world, player).len().to_string())
            });
    }

    fn prompt(&self, world: &dyn World, player: EntityId) -> Option<&'static str> {
        if self.grabbers.held_by(player).is_some() {
            return Some("Click to let go, right-click to throw, or press E to freeze it");
        }
        let can_grab = self.grabbers.target(world, player).is_some();
        match (can_grab, spawner_in_view(world, player).is_some()) {
            (true, true) => Some("Click to grab this, or press E to copy it"),
            (true, false) => Some("Click to grab this"),
            (false, true) => Some("Press E to copy this"),
            (false, false) => None,
        }
    }
}
