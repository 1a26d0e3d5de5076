//! An entity's keys, and finding entities by the two that are its name and its class.

use super::{EntityLogic, add_link, call_hook, common, wire};
use crate::{Entity, Sim, games, space};
use dotbsp_keys::Target;
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{Call, EntityId, Hook, Motion, Pose, Roles};

/// The entities with a name, oldest first. It may have a `*`, or be `!player`.
pub(crate) fn find(sim: &Sim, name: &str) -> Vec<EntityId> {
    if Target::of(name) == Target::Player {
        return Vec::from_iter(sim.bodies.players().first().copied());
    }
    sim.logic.names.find(name)
}

/// As [`find`], for a parent's name, which may be followed by `,attachment`.
pub(crate) fn find_parents(sim: &Sim, name: &str) -> Vec<EntityId> {
    find(sim, name.split_once(',').map_or(name, |(name, _)| name))
}

/// Looks up the name in a key now, so that renaming changes nothing later.
pub(crate) fn bind(sim: &mut Sim, id: EntityId, key: &str) {
    let name = sim.entity(id).and_then(|entity| entity.key(key));
    let found = name.and_then(|name| find(sim, name).first().copied());
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    entity.logic.bound.retain(|(known, _)| known != key);
    if let Some(found) = found {
        entity.logic.bound.push((key.to_owned(), found));
    }
}

/// The last value of a plain key wins, and each value of an output adds a link.
pub(crate) fn set_key(sim: &mut Sim, id: EntityId, key: &str, value: &str) {
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    if is_link(&entity.logic, key, value) {
        return add_link(sim, id, &wire::parse(key, value));
    }
    let keys = &mut entity.logic.keys;
    match keys
        .iter_mut()
        .find(|(known, _)| known.eq_ignore_ascii_case(key))
    {
        Some((_, known)) => value.clone_into(known),
        None => keys.push((key.to_owned(), value.to_owned())),
    }
    match key.to_ascii_lowercase().as_str() {
        "targetname" if !entity.is_dying => sim.logic.names.rename(&mut entity.name, value, id),
        "classname" => sim.logic.classes.rename(&mut entity.class, value, id),
        "rendercolor" => entity.colour[..3].copy_from_slice(&dotbsp_keys::colour(value)),
        "renderamt" => entity.colour[3] = dotbsp_keys::int(value) as u8,
        "skin" | "texframeindex" => entity.frame = dotbsp_keys::int(value),
        "teamnum" => entity.team = dotbsp_keys::int(value),
        "startdisabled" => entity.enabled = dotbsp_keys::int(value) == 0,
        _ => {}
    }
}

/// Sets a key as `AddOutput` does. The entity is not spawned again, but it moves if the key is its
/// origin or angles, and otherwise its component's `key_changed` is called.
pub(super) fn change_key(sim: &mut Sim, id: EntityId, key: &str, value: &str) {
    let is_undrawn = |sim: &Sim| sim.entity(id).map(Entity::render_mode) == Some(RenderMode::None);
    let was_undrawn = is_undrawn(sim);
    set_key(sim, id, key, value);
    if was_undrawn && !is_undrawn(sim) {
        sim.entities
            .edit(id, |entity| entity.is_visible = entity.enabled);
    }
    let Some(pose) = sim.entity(id).map(|entity| entity.pose) else {
        return;
    };
    let vector = dotbsp_keys::floats(value).into();
    let (pose, angles) = match key.to_ascii_lowercase().as_str() {
        "origin" => (pose.with_origin(vector), None),
        "angles" => (Pose::new(pose.origin, vector), Some(vector)),
        _ => {
            call_hook(sim, id, Roles::default(), Hook::KeyChanged(key));
            return;
        }
    };
    if sim.bodies.is_player(id) {
        let origin = pose.origin;
        games::call(sim, Call::MoveBody(id, Motion::Teleport { origin, angles }));
    } else {
        space::set_pose(sim, id, pose);
    }
}

/// For an entity that has been killed, which no link can find by name from now on.
pub(crate) fn erase_name(sim: &mut Sim, id: EntityId) {
    if let Some(entity) = sim.entities.get_mut(id) {
        sim.logic.names.rename(&mut entity.name, "", id);
    }
}

/// Makes an entity from a snapshot findable.
pub(crate) fn index_entity(sim: &mut Sim, id: EntityId) {
    if let Some(entity) = sim.entities.get(id) {
        sim.logic.names.add(&entity.name, id);
        sim.logic.classes.add(&entity.class, id);
    }
}

/// For an entity that is about to be freed.
pub(crate) fn remove_entity(sim: &mut Sim, id: EntityId) {
    if let Some(entity) = sim.entities.get(id) {
        sim.logic.names.remove(&entity.name, id);
        sim.logic.classes.remove(&entity.class, id);
    }
}

/// Five fields make a link under any key. A shorter value is one only under an output's name.
fn is_link(logic: &EntityLogic, key: &str, value: &str) -> bool {
    let own = logic.kind.map(|kind| &kind.declaration);
    let is_output = own.is_some_and(|own| own.raises(key)) || common::declaration().raises(key);
    if is_output && !value.is_empty() && !own.is_some_and(|own| own.reads(key)) {
        return true;
    }
    let may_be_output = is_output || dotbsp_keys::name_matches("On*", key);
    if may_be_output && dotbsp_keys::link_fields(value).nth(1).is_some() {
        return true;
    }
    dotbsp_keys::whole_link(value).is_some()
}
