//! What bots want.

use crate::{HIDERS, SEEKERS};
use dotbsp_plugin::prelude::*;

/// A hider who sees a seeker this near leaves their hiding place.
const PANIC_WITHIN: f32 = 450.0;
/// A seeker who is this near to a hint looks around there.
const AT_THE_HINT: f32 = 120.0;

pub fn intent(world: &dyn World, bot: &Bot) -> Intent {
    if SEEKERS.has(world, bot.player) {
        return seek(world, bot);
    }
    match bot.player_where(|other| SEEKERS.has(world, other)) {
        Some(seeker) if seeker.distance < PANIC_WITHIN => Intent::flee(seeker.place),
        _ => Intent::hide(SEEKERS.home(world)),
    }
}

fn seek(world: &dyn World, bot: &Bot) -> Intent {
    if let Some(hider) = bot.quarry(|other| HIDERS.has(world, other)) {
        return Intent::touch(hider.entity).attacking(hider.entity);
    }
    let here = world.middle(bot.player).unwrap_or_default();
    match bot.markers.first() {
        Some(&hint) if hint.distance(here) > AT_THE_HINT && !bot.is_lost => Intent::go_to(hint),
        _ => Intent::roam(),
    }
}
