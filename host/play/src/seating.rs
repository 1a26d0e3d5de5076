//! Where a route's bodies start.

use crate::route::Body;
use dotbsp_manifest::Treatment;
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::{Entity, World};

/// The roles that games give to where a course begins.
const START_ROLES: [&str; 2] = ["runner_spawn", "start"];

/// Each gets the first spawn of its role that no other has, and that spawn's team. A game's plugin has the last word.
pub(crate) fn seat(world: &mut World, bodies: &[Body]) -> Result<(), String> {
    let mut taken = Vec::new();
    for body in bodies {
        let with_role = |role| Some((role, first_spawn(world, role, &taken)?));
        let (role, spawn) = match &body.spawn {
            Some(role) => {
                with_role(Some(role.as_str())).ok_or(format!("no spawn has the role {role}"))?
            }
            None => START_ROLES
                .into_iter()
                .map(Some)
                .chain([None])
                .find_map(with_role)
                .ok_or("the map has no spawn")?,
        };
        let (id, pose, team) = (spawn.id, spawn.pose, spawn.team);
        taken.push(id);
        let player = match role {
            Some(role) => world.add_body_as(&role.to_lowercase(), body.team.unwrap_or(team), pose),
            None => world.add_body(body.team.unwrap_or(team), pose),
        };
        if let Some(team) = body.team {
            dotbsp_plugin::component::World::set_key(world, player, "TeamNum", &team.to_string());
        }
    }
    Ok(())
}

fn first_spawn<'a>(world: &'a World, role: Option<&str>, taken: &[EntityId]) -> Option<&'a Entity> {
    let blueprint = world.blueprint();
    let has_role = |index: u32, role: &str| {
        blueprint
            .roles
            .iter()
            .any(|place| place.entity == Some(index) && place.role.eq_ignore_ascii_case(role))
    };
    let is_one = |index: u32| {
        blueprint.entities[index as usize].treatment == Treatment::Spawn
            && role.is_none_or(|role| has_role(index, role))
    };
    let spawns = world
        .entities()
        .into_iter()
        .filter(|entity| entity.enabled && entity.source.is_some_and(is_one));
    // Where a map has team spawns, a plain start is most often only the editor's camera.
    spawns.min_by_key(|spawn| {
        (
            taken.contains(&spawn.id),
            spawn.class == "info_player_start",
        )
    })
}
