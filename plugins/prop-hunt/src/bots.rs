//! What bots want. A hunter cannot tell a prop that keeps still from a real one, and goes by the taunts.

use crate::disguise::{Disguise, REACH};
use crate::settings::WRONG_GUESS_DAMAGE;
use crate::{HUNTERS, PROPS, PropHunt, TAUNT, fixtures};
use dotbsp_plugin::prelude::*;

/// A hunter suspects the props that lie this near to where a taunt seemed to come from.
const SUSPECT_WITHIN: f32 = 130.0;
/// In seconds: how long a hunter gives each of the suspects where those are static props.
const SECONDS_A_SUSPECT: f32 = 1.2;
/// A wider prop does not get through the gaps that a person does.
const WIDEST_DISGUISE: f32 = 32.0;
/// How far away a bot makes out a static prop.
const SIGHT: f32 = 600.0;
/// In seconds: the longest that a prop walks about before it picks a disguise, and for how long into the
/// hunt it goes on to its hiding place.
const LONGEST_BROWSING: f32 = 4.0;
const LAST_DASH: f32 = 2.0;

impl PropHunt {
    pub fn intent(&self, world: &dyn World, bot: &Bot) -> Intent {
        if HUNTERS.has(world, bot.player) {
            return self.hunt_props(world, bot);
        }
        let Some(Appearance::Prop(worn)) = world.appearance(bot.player) else {
            return self.dress_up(world, bot);
        };
        let round = &self.referee.round;
        let is_found_out = bot.blows.iter().any(|blow| blow.victim == bot.player);
        // A prop that is still on its way when the hunters come is seen to move.
        let hiding = if round.is_playing() && round.seconds(world) > LAST_DASH && !is_found_out {
            Intent::wait()
        } else {
            Intent::hide(HUNTERS.home(world))
        };
        match bot.player_where(|other| HUNTERS.has(world, other)) {
            Some(hunter) if is_found_out => Intent::flee(hunter.place),
            Some(hunter) if hunter.is_in_sight() => Intent::wait(),
            _ if worn.yaw.is_none() => hiding.pressing(Buttons::ATTACK2),
            _ => hiding,
        }
    }

    fn hunt_props(&self, world: &dyn World, bot: &Bot) -> Intent {
        if let Some(prop) = bot.player_where(|other| PROPS.has(world, other)) {
            return Intent::attack(prop.entity);
        }
        let Some(taunt) = bot.noises.iter().find(|noise| noise.sound == TAUNT) else {
            return Intent::roam();
        };
        let health = world.body(bot.player).map_or(0, |body| body.health);
        if health as f32 <= WRONG_GUESS_DAMAGE.get(world) {
            return Intent::go_to(taunt.place);
        }
        let things = bot
            .things
            .iter()
            .filter(|it| looks_like_a_prop(world, it.entity));
        let mut suspects = Vec::from_iter(things.map(|it| (it.place, Some(it.entity))));
        let mut turn = 0;
        if self.wears_fixtures {
            let seen = fixtures_in_sight(world, bot, f32::INFINITY);
            suspects.extend(seen.into_iter().map(|place| (place, None)));
            turn = (bot.age / SECONDS_A_SUSPECT) as usize;
        }
        suspects.retain(|(place, _)| place.distance(taunt.place) < SUSPECT_WITHIN);
        suspects.sort_by_key(|(place, _)| place.distance(taunt.place).to_bits());
        match suspects.get(turn % suspects.len().max(1)) {
            Some(&(_, Some(thing))) => Intent::attack(thing),
            Some(&(place, None)) if is_time_to_shoot(bot) => Intent::go_to(taunt.place)
                .watching(place)
                .pressing(Buttons::ATTACK),
            Some(&(place, None)) => Intent::go_to(taunt.place).watching(place),
            None => Intent::go_to(taunt.place),
        }
    }

    /// It would rather have a narrow prop, and takes any once it has looked for a while.
    fn dress_up(&self, world: &dyn World, bot: &Bot) -> Intent {
        if bot.age < bot.whim(0) * LONGEST_BROWSING {
            return Intent::roam();
        }
        let widest = if bot.age < 2.0 * LONGEST_BROWSING {
            WIDEST_DISGUISE
        } else {
            f32::INFINITY
        };
        let will_do =
            |thing| Disguise::of_entity(world, thing).is_some_and(|it| it.width() <= widest);
        if let Some(prop) = bot.thing_where(will_do) {
            return Intent::use_entity(prop.entity);
        }
        let eyes = world.body(bot.player).unwrap_or_default().eyes;
        if self.wears_fixtures
            && !bot.is_lost
            && let Some(&place) = fixtures_in_sight(world, bot, widest).first()
        {
            let approach = Intent::go_to(place).watching(place);
            return approach.pressing(Buttons::USE.when(place.distance(eyes) < REACH));
        }
        if self.referee.round.is_playing() {
            Intent::hide(HUNTERS.home(world))
        } else {
            Intent::roam()
        }
    }
}

/// Whether it is late in a suspect's turn, when the hunter has had time to face it. So each gets about one shot.
fn is_time_to_shoot(bot: &Bot) -> bool {
    (bot.age / SECONDS_A_SUSPECT).fract() > 0.8
}

fn looks_like_a_prop(world: &dyn World, thing: EntityId) -> bool {
    Disguise::of_entity(world, thing).is_some()
        || matches!(world.appearance(thing), Some(Appearance::Prop(_)))
}

/// The middles of the static props that it could see and wear, the nearest first.
fn fixtures_in_sight(world: &dyn World, bot: &Bot, widest: f32) -> Vec<Vec3> {
    let eyes = world.body(bot.player).unwrap_or_default().eyes;
    let mut places = Vec::new();
    for (prop, disguise) in fixtures::near(world, eyes, SIGHT) {
        let middle = prop.middle();
        let face = eyes.move_towards(middle, prop.distance_to(eyes) - 2.0);
        if disguise.width() <= widest
            && (middle.z - eyes.z).abs() < REACH
            && world.has_sight(eyes, face)
        {
            places.push(middle);
        }
    }
    places.sort_by_key(|place| place.distance(eyes).to_bits());
    places
}
