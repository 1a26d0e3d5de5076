//! Where a route's bodies start.

use crate::route::Body;
use dotbsp_manifest::Treatment;
use dotbsp_plugin::component::{EntityId, Pose, World as _};
use dotbsp_world::{Players as _, World};

/// The roles that games give to where a course begins.
pub(crate) const START_ROLES: [&str; 2] = ["runner_spawn", "start"];
/// And those that they give to where it ends.
pub(crate) const FINISH_ROLES: [&str; 2] = ["finish", "end"];

/// At the first spawn of its role that no other player has, and in that spawn's team. A game's plugin has the last word.
pub fn seat(world: &mut World, body: &Body) -> Result<EntityId, String> {
    let with_role = |role| Some((role, first_spawn(world, role)?));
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
    let (pose, team) = (spawn.pose, body.team.unwrap_or(spawn.team));
    let player = match role {
        Some(role) => world.add_body_as(&role.to_lowercase(), team, pose),
        None => world.add_body(team, pose),
    };
    if let Some(team) = body.team {
        world.set_key(player, "TeamNum", &team.to_string());
    }
    Ok(player)
}

/// Seats a person, who asks for no side. A map with no spawn can still be flown through.
pub fn seat_person(world: &mut World, id: &str, name: &str) -> EntityId {
    let mut roles = START_ROLES.into_iter().map(Some).chain([None]);
    let spawn = roles.find_map(|role| first_spawn(world, role));
    let (team, pose) = spawn.map_or(Default::default(), |spawn| (spawn.team, spawn.pose));
    world.add_named_body(id, name, team, pose)
}

/// While the game waits for players, adds idle ones. The game chooses their sides.
pub fn fill_round(world: &mut World) {
    /// A game that wants more is left waiting.
    const MOST_IDLE: usize = 7;
    for _ in 0..MOST_IDLE {
        world.advance(1);
        if phase(world).as_deref() != Some("waiting") {
            return;
        }
        let pose = first_spawn(world, None).map(|spawn| spawn.pose);
        world.add_body(0, pose.unwrap_or_default());
    }
}

/// Where the game's round stands, if it has rounds.
pub(crate) fn phase(world: &World) -> Option<String> {
    Some(world.fact(None, "phase").to_string()).filter(|phase| !phase.is_empty())
}

struct Spawn {
    pose: Pose,
    team: i32,
}

fn first_spawn(world: &World, role: Option<&str>) -> Option<Spawn> {
    let players = world.players().iter();
    let taken: Vec<_> = players.filter_map(|&id| world.spawn_of(id)).collect();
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
    let best = spawns.min_by_key(|spawn| {
        (
            taken.contains(&spawn.pose),
            spawn.class == "info_player_start",
        )
    });
    let inferred = || {
        Some(Spawn {
            pose: *world.spawns(role).first()?,
            team: 0,
        })
    };
    best.map(|it| Spawn {
        pose: it.pose,
        team: it.team,
    })
    .or_else(inferred)
}
