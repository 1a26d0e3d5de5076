//! Players joining, spawning and leaving.

use super::tick::free_if_stuck;
use super::{Body, Control, body, edit_body, people, use_entity};
use crate::logic::{self, EntityLogic};
use crate::movement::Walker;
use crate::{Entity, Sim, display, games, lifecycle, space};
use dotbsp_manifest::Treatment;
use dotbsp_plugin::component::{Buttons, Call, EntityId, Hook, Motion, Pose, Roles};
use dotbsp_plugin::game::HookCall;
use glam::{DVec3, Vec3};

/// The class by which links find a game's players, and the name of their component.
pub(crate) const PLAYER: &str = "player";

/// Adds a player. `wish` is the role of the spawn that they ask the game for.
pub fn join(
    sim: &mut Sim,
    team: i32,
    spawn: Pose,
    control: Control,
    wish: Option<&str>,
) -> EntityId {
    admit(sim, (team, spawn), control, wish, None)
}

/// Adds a player with the reference body, a lasting id and a name. They ask for no side.
pub fn join_named(sim: &mut Sim, team: i32, spawn: Pose, id: &str, name: &str) -> EntityId {
    admit(
        sim,
        (team, spawn),
        Control::Commanded,
        None,
        Some([id, name]),
    )
}

fn admit(
    sim: &mut Sim,
    (team, spawn): (i32, Pose),
    control: Control,
    wish: Option<&str>,
    known_as: Option<[&str; 2]>,
) -> EntityId {
    let logic = EntityLogic::new(sim.components.find(PLAYER));
    let id = sim.entities.create(None, logic, spawn);
    let body = Body {
        control,
        spawn,
        ..Body::default()
    };
    sim.entities
        .edit(id, |entity| entity.body = Some(Box::new(body)));
    logic::set_key(sim, id, "TeamNum", &team.to_string());
    sim.bodies.players.push(id);
    people::admit(sim, id, known_as);
    lifecycle::start(sim, &[id]);
    games::call_hook(sim, || HookCall::Joined(id, wish.map(str::to_owned)));
    respawn_if_dead(sim, id);
    id
}

pub fn remove_player(sim: &mut Sim, id: EntityId) {
    if sim.bodies.is_player(id) {
        use_all_named(sim, "game_playerleave", id);
        sim.bodies.players.retain(|&player| player != id);
        games::call_hook(sim, || HookCall::Left(id));
        lifecycle::kill(sim, id);
    }
}

/// Revives a player with full health. Their entity keeps its name, as in the original.
pub fn respawn(sim: &mut Sim, id: EntityId, spawn: Pose) {
    if !sim.bodies.is_player(id) {
        return;
    }
    let health = sim.bodies.profile.health as i32;
    space::set_parent(sim, id, None);
    edit_body(sim, id, |body| {
        *body = Body {
            walker: Walker::new(DVec3::ZERO, spawn.angles().with_z(0.0)),
            is_alive: true,
            control: body.control,
            last_buttons: body.last_buttons,
            spawn,
            health,
            max_health: health,
            time_scale: 1.0,
            ..Body::default()
        };
        body.jump_to(spawn.origin);
    });
    logic::set_key(sim, id, "classname", PLAYER);
    logic::forget_damage(sim, id);
    display::restore_view(sim, id);
    free_if_stuck(sim, id);
    if body(sim, id).is_some_and(|body| body.control == Control::Reported) {
        reset_game_body(sim, id, spawn);
    }
    games::call_hook(sim, || HookCall::Spawned(id));
    let roles = Roles {
        activator: Some(id),
        caller: Some(id),
    };
    for other in sim.entities.ids() {
        logic::call_hook(sim, other, roles, Hook::PlayerSpawned);
    }
}

/// Where a player last spawned.
pub fn spawn_of(sim: &Sim, id: EntityId) -> Option<Pose> {
    Some(body(sim, id)?.spawn)
}

/// The spawn points that are enabled: those with a role, or else all.
pub fn spawns(sim: &Sim, role: Option<&str>) -> Vec<Pose> {
    let is_spawn = |entity: &Entity| {
        let text = sim.blueprint.text_of(entity);
        text.is_some_and(|text| text.treatment == Treatment::Spawn && !text.skybox)
    };
    let has_role = |entity: &Entity, role: &str| {
        let mut places = sim.blueprint.roles.iter();
        places.any(|place| place.entity == entity.source && place.role == role)
    };
    let places = sim.blueprint.roles.iter();
    let inferred = places.filter(|it| {
        it.is_inferred_spawn() && it.role == role.unwrap_or(dotbsp_manifest::GENERIC_SPAWN)
    });
    sim.entities()
        .into_iter()
        .filter(|entity| entity.enabled && is_spawn(entity))
        .filter(|entity| role.is_none_or(|role| has_role(entity, role)))
        .map(|entity| entity.pose)
        .chain(inferred.map(|place| Pose::at(place.origin)))
        .collect()
}

/// For a new round. Unlike a death, it raises no event.
pub(crate) fn mark_all_dead(sim: &mut Sim) {
    for id in sim.bodies.players.clone() {
        edit_body(sim, id, |body| body.is_alive = false);
    }
}

/// For a new round: those whom no game has respawned come back where they last spawned.
pub(crate) fn respawn_all_dead(sim: &mut Sim) {
    for id in sim.bodies.players.clone() {
        respawn_if_dead(sim, id);
    }
}

/// Sends `Use` to the entities with a name. That is how maps learn of deaths and leavers.
pub(super) fn use_all_named(sim: &mut Sim, name: &str, player: EntityId) {
    for target in logic::find(sim, name) {
        use_entity(sim, player, target);
    }
}

fn respawn_if_dead(sim: &mut Sim, id: EntityId) {
    if let Some(body) = body(sim, id)
        && !body.is_alive
    {
        respawn(sim, id, body.spawn);
    }
}

/// Has a game put its own body at a spawn, and undo every lasting motion.
fn reset_game_body(sim: &mut Sim, id: EntityId, spawn: Pose) {
    let motions = [
        Motion::Teleport {
            origin: spawn.origin,
            angles: Some(spawn.angles()),
        },
        Motion::Velocity(Vec3::ZERO),
        Motion::Gravity(1.0),
        Motion::Speed {
            scale: 1.0,
            suppress: Buttons::NONE,
        },
        Motion::Freeze(false),
    ];
    for motion in motions {
        games::call(sim, Call::MoveBody(id, motion));
    }
}
