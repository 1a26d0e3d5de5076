//! What each side reads on the screen.

use crate::{HUNTERS, PROPS, PropHunt, colour_of, pacing};
use dotbsp_plugin::prelude::*;

impl PropHunt {
    pub fn show_hud(&self, world: &mut dyn World) {
        let phase = self.round.phase();
        let (to_hunters, to_props) = match phase {
            Phase::Waiting => (
                "Waiting for another player.",
                "Waiting for another player. Look at a prop and press E to try it on.",
            ),
            Phase::Preparing => (
                "The props are hiding. When you can see again, find them.",
                "Look at a prop and press E to become it. Right-click to hold still, and again to turn.",
            ),
            Phase::Playing => (
                "Shoot the players who are disguised as props. A wrong guess hurts you.",
                "Stay hidden until the time is up. Right-click holds you still, and a click taunts.",
            ),
            Phase::Over => ("", ""),
        };
        for (side, who, objective) in [
            (HUNTERS, "You are a hunter", to_hunters),
            (PROPS, "You are a prop", to_props),
        ] {
            world.show(side, "identity", Identity::new(who, colour_of(side)));
            world.show(side, "objective", HudItem::Objective(objective.into()));
        }
        let pacing = pacing(world);
        self.round.show_clock(world, pacing, "The hunt begins in");
        if phase != Phase::Waiting {
            let left = Counter::new("Props left", PROPS.living(world).len() as i32);
            world.show(
                Audience::All,
                "props",
                left.of(PROPS.members(world).len() as i32),
            );
        }
        self.scores
            .show(world, "Side", phase == Phase::Over, status);
    }
}

fn status(world: &dyn World, player: EntityId) -> ([u8; 3], String) {
    let (side, word) = if HUNTERS.has(world, player) {
        (HUNTERS, "Hunter")
    } else {
        (PROPS, "Prop")
    };
    let suffix = if world.is_living(player) { "" } else { ", out" };
    (colour_of(side), format!("{word}{suffix}"))
}
