//! What bots want: to get a prop into the goal, or else to leave a few about the map.

use crate::props::{GOAL_MARGIN, level_distance};
use crate::{Playground, menu};
use dotbsp_plugin::prelude::*;

/// In seconds: the shortest and the longest that a bot walks about before each prop.
const IDLING: [f32; 2] = [8.0, 20.0];
const MOST_PROPS: usize = 4;
/// It throws from this near to the goal.
const THROW_WITHIN: f32 = 96.0;
/// The first of the menu's props are those that are easy to carry.
const HANDY_PROPS: usize = 3;

impl Playground {
    pub fn intent(&self, world: &dyn World, bot: &Bot) -> Intent {
        let props = self.props.of(world, bot.player);
        let idling = IDLING[0] + bot.whim(0) * (IDLING[1] - IDLING[0]);
        let spawn = |choices: usize| {
            let choice = bot.whim(1 + props.len() as u64) * choices as f32;
            Intent::roam().pressing(Buttons::choice(choice as usize))
        };
        let Some(&goal) = self.goals.first() else {
            let is_due = props.len() < MOST_PROPS.min((bot.age / idling) as usize);
            return if is_due {
                spawn(menu::PROPS.len())
            } else {
                Intent::roam()
            };
        };
        let here = world.middle(bot.player).unwrap_or_default();
        let to_goal = level_distance(goal, here);
        let target = goal[0].midpoint(goal[1]);
        if self.grabbers.held_by(bot.player).is_some() {
            return if to_goal < THROW_WITHIN {
                Intent::wait().watching(target).pressing(Buttons::ATTACK2)
            } else {
                Intent::go_to(target).watching(target.with_z(here.z + 32.0))
            };
        }
        match props
            .last()
            .and_then(|&prop| Some((prop, world.middle(prop)?)))
        {
            Some((prop, _)) if bot.done_with.contains(&prop) => {
                Intent::wait().pressing(Buttons::DROP)
            }
            Some((prop, middle)) => Intent::approach(prop)
                .watching(middle)
                .pressing(Buttons::ATTACK),
            None if bot.age > idling && to_goal > 4.0 * GOAL_MARGIN => spawn(HANDY_PROPS),
            None => Intent::roam(),
        }
    }
}
