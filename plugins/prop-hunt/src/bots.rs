//! What bots want. A hunter cannot tell a prop that keeps still from a real one, and goes by the taunts.

use crate::disguise::Disguise;
use crate::settings::WRONG_GUESS_DAMAGE;
use crate::{HUNTERS, PROPS, TAUNT};
use dotbsp_plugin::prelude::*;

/// A hunter suspects the props that lie this near to where a taunt seemed to come from.
const SUSPECT_WITHIN: f32 = 130.0;
/// A wider prop does not get through the gaps that a person does.
const WIDEST_DISGUISE: f32 = 32.0;
/// In seconds: the longest that a prop walks about before it picks a disguise.
const LONGEST_BROWSING: f32 = 6.0;

pub fn intent(world: &dyn World, bot: &Bot) -> Intent {
    if HUNTERS.has(world, bot.player) {
        hunt(world, bot)
    } else {
        hide(world, bot)
    }
}

fn hunt(world: &dyn World, bot: &Bot) -> Intent {
    if let Some(prop) = bot.player_where(|other| PROPS.has(world, other)) {
        return Intent::attack(prop.entity);
    }
    let Some(taunt) = bot.noises.iter().find(|noise| noise.sound == TAUNT) else {
        return Intent::roam();
    };
    let health = world.body(bot.player).map_or(0, |body| body.health);
    let can_afford_a_guess = health as f32 > WRONG_GUESS_DAMAGE.get(world);
    let from_taunt = |place: Vec3| place.distance(taunt.place);
    let props = bot.things.iter().filter(|thing| {
        looks_like_a_prop(world, thing.entity) && from_taunt(thing.place) < SUSPECT_WITHIN
    });
    match props.min_by(|a, b| from_taunt(a.place).total_cmp(&from_taunt(b.place))) {
        Some(suspect) if can_afford_a_guess => Intent::attack(suspect.entity),
        _ => Intent::go_to(taunt.place),
    }
}

fn hide(world: &dyn World, bot: &Bot) -> Intent {
    let Some(Appearance::Prop(worn)) = world.appearance(bot.player) else {
        let has_browsed = bot.age > bot.whim(0) * LONGEST_BROWSING;
        return match bot.thing_where(|thing| is_handy(world, thing)) {
            Some(prop) if has_browsed => Intent::use_entity(prop.entity),
            _ => Intent::roam(),
        };
    };
    let hunter = bot.player_where(|other| HUNTERS.has(world, other));
    let is_found_out = bot.blows.iter().any(|blow| blow.victim == bot.player);
    let hiding = Intent::hide(HUNTERS.home(world));
    match hunter {
        Some(hunter) if is_found_out => Intent::flee(hunter.place),
        Some(hunter) if hunter.is_in_sight() => Intent::wait(),
        _ if worn.yaw.is_none() => hiding.pressing(Buttons::ATTACK2),
        _ => hiding,
    }
}

fn looks_like_a_prop(world: &dyn World, thing: EntityId) -> bool {
    disguise_of(world, thing).is_some()
        || matches!(world.appearance(thing), Some(Appearance::Prop(_)))
}

fn is_handy(world: &dyn World, thing: EntityId) -> bool {
    disguise_of(world, thing).is_some_and(|disguise| disguise.width() <= WIDEST_DISGUISE)
}

fn disguise_of(world: &dyn World, thing: EntityId) -> Option<Disguise> {
    if world.role(thing) != Some("wearable") {
        return None;
    }
    Disguise::of(world.physical_shape(thing)?)
}
