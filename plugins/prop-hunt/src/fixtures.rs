//! Maps with no loose props, as those of Team Fortress are. There the static props can be worn.

use crate::disguise::{self, Disguise, REACH};
use dotbsp_plugin::component::{StaticProp, direction};
use dotbsp_plugin::prelude::*;

/// A point this near to a prop is on it.
const ON_IT: f32 = 4.0;

pub fn are_worn(world: &dyn World) -> bool {
    world.sites("wearable").is_empty()
}

/// Those of a size to be worn.
pub fn near(world: &dyn World, point: Vec3, radius: f32) -> Vec<(StaticProp, Disguise)> {
    let props = world.static_props_near(point, radius).into_iter();
    let sized = props.filter_map(|prop| Some((Disguise::of(prop.bounds)?, prop)));
    sized.map(|(disguise, prop)| (prop, disguise)).collect()
}

/// Many are not solid, so the line of a player's view is followed in steps.
pub fn in_view(world: &dyn World, player: EntityId) -> Option<(StaticProp, Disguise)> {
    let body = world.body(player)?;
    let reach = world
        .aim(player, REACH)
        .map_or(REACH, |hit| hit.point.distance(body.eyes));
    let mut props = near(world, body.eyes, reach + ON_IT);
    let steps = 0..=(reach / ON_IT).ceil() as u32;
    let mut points = steps.map(|step| body.eyes + direction(body.view) * ON_IT * step as f32);
    let met = points.find_map(|point| {
        props
            .iter()
            .position(|(prop, _)| prop.distance_to(point) <= ON_IT)
    })?;
    Some(props.swap_remove(met))
}

/// For a hunter's shot that has ended at a point.
pub fn judge_shot(world: &mut dyn World, hunter: EntityId, end: Vec3) {
    let mut players = world.within([end - ON_IT, end + ON_IT]).into_iter();
    let has_hit_a_player = players.any(|other| world.body(other).is_some());
    if !has_hit_a_player && !near(world, end, ON_IT).is_empty() {
        disguise::punish_wrong_guess(world, hunter);
    }
}
