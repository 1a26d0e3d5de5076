//! What each side reads on the screen.

use crate::settings::pacing;
use crate::{HUNTERS, PROPS, PropHunt, fixtures};
use dotbsp_plugin::prelude::*;

const TO_HUNTERS: Objectives = Objectives {
    warm_up: "",
    preparing: "The props are hiding. When you can see again, find them.",
    playing: "Shoot the players who are disguised as props. A wrong guess hurts you.",
};
const TO_PROPS: Objectives = Objectives {
    warm_up: "Look at a prop and press E to try it on.",
    preparing: "Look at a prop and press E to become it. Right-click to hold still, and again to turn.",
    playing: "Stay hidden until the time is up. Right-click holds you still, and a click taunts.",
};

impl PropHunt {
    pub fn show_hud(&self, world: &mut dyn World) {
        let sides = [(HUNTERS, TO_HUNTERS), (PROPS, TO_PROPS)];
        let pacing = pacing(world);
        self.referee
            .show_sides(world, pacing, "The hunt begins in", &sides);
        if self.referee.round.phase() != Phase::Waiting {
            let all = PROPS.members(world).len() as i32;
            let left = PROPS.count_living(world, "Props left").of(all);
            world.show(Audience::All, "props", left);
        }
        if self.wears_fixtures {
            for player in PROPS.living(world) {
                let prompt = fixtures::in_view(world, player).map(|(_, it)| it.prompt());
                world.set_hud(player.into(), "prompt", prompt.map(HudItem::Prompt));
            }
        }
    }
}
