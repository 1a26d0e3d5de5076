//! How entities come and go, and how a round begins. Each step here concerns several rooms.

use crate::budget::ENTITIES;
use crate::{Sim, bodies, deferred, display, games, logic, space, things};
use dotbsp_plugin::component::{EntityId, Hook, Pose, Roles};
use dotbsp_plugin::game::HookCall;

/// An entity to create.
pub(crate) struct Recipe<'a> {
    /// Its place in the map.
    pub source: u32,
    pub text: &'a dotbsp_manifest::Entity,
    pub pose: Pose,
}

/// An entity that outlives a round, whose parent does not.
struct Orphan {
    id: EntityId,
    /// Its parent's place in the map.
    parent_source: u32,
    /// Its pose relative to that parent.
    offset: Pose,
}

pub(crate) fn start_first_round(sim: &mut Sim) {
    populate(sim, &[]);
    games::call_hook(sim, || HookCall::RoundStarted);
}

/// As the original does: empties the queue, and rebuilds from the map all but the kept classes.
/// Those keep their state and added links, and globals stay. Every player respawns.
pub(crate) fn start_next_round(sim: &mut Sim) {
    let ids = sim.entities.ids().into_iter();
    let (kept, others): (Vec<_>, Vec<_>) = ids.partition(|&id| is_kept(sim, id));
    let orphans = Vec::from_iter(kept.into_iter().filter_map(|id| detach(sim, id)));
    for id in others {
        kill(sim, id);
    }
    free_killed(sim);
    logic::clear_queue(sim);
    games::forget_kept_sites(sim);
    display::clear_screens(sim);
    sim.clock.round += 1;
    // Until the players respawn, the new volumes must not find them.
    bodies::mark_all_dead(sim);
    populate(sim, &orphans);
    games::call_hook(sim, || HookCall::RoundStarted);
    bodies::respawn_all_dead(sim);
}

/// Makes entities from their text. They have no state until [`start`]. All entities, then all
/// links, then all keys are made, so that what delivery reads lies close together in memory.
pub(crate) fn create(sim: &mut Sim, recipes: &[Recipe]) -> Vec<EntityId> {
    let mut ids = Vec::with_capacity(recipes.len());
    for recipe in recipes {
        let logic = logic::EntityLogic::new(sim.components.find(&recipe.text.component));
        ids.push(sim.entities.create(Some(recipe.source), logic, recipe.pose));
    }
    for (&id, recipe) in ids.iter().zip(recipes) {
        logic::reserve_links(sim, id, recipe.text.links.len());
    }
    for (&id, recipe) in ids.iter().zip(recipes) {
        for link in &recipe.text.links {
            logic::add_link(sim, id, link);
        }
    }
    for (&id, Recipe { text, .. }) in ids.iter().zip(recipes) {
        let is_visible = text.render.is_some_and(|render| render.visible);
        sim.entities
            .edit(id, |entity| entity.is_visible = is_visible);
        space::add_entity(sim, id, text.angles);
        logic::inherit_instigator(sim, id);
        logic::set_key(sim, id, "classname", &text.classname);
        for (key, value) in text.defaults.iter().chain(&text.keys) {
            logic::set_key(sim, id, dotbsp_keys::key_name(key), value);
        }
    }
    sim.space.note_solid_change();
    ids
}

/// Whether the budget allows so many more entities. If not, `what` is listed in `unhandled`.
pub(crate) fn has_room(sim: &mut Sim, count: usize, what: impl FnOnce() -> String) -> bool {
    let has_room = sim.entities.len() + count <= sim.blueprint.entities.len() + ENTITIES;
    if !has_room {
        let why = format!("there may be {ENTITIES} entities beyond the map's own");
        sim.unhandled.add(&what(), &why);
    }
    has_room
}

/// Parents are bound first, then all spawn, then all are activated. `ids` are oldest first.
pub(crate) fn start(sim: &mut Sim, ids: &[EntityId]) {
    for &id in ids {
        let name = sim.entity(id).and_then(|entity| entity.key("parentname"));
        let named = logic::find_parents(sim, name.unwrap_or_default());
        // A template's member prefers a parent that was built with it.
        let sibling = named.iter().find(|id| ids.binary_search(id).is_ok());
        if let Some(&parent) = sibling.or(named.first()) {
            space::set_parent(sim, id, Some(parent));
        }
    }
    for &id in ids {
        logic::spawn_component(sim, id);
    }
    deferred::run_waiting(sim);
    for &id in ids {
        if sim.entities.living(id).is_some() {
            logic::bind(sim, id, "damagefilter");
            logic::call_hook(sim, id, Roles::default(), Hook::Activate);
        }
    }
}

/// Marks an entity and its descendants as dying. Players are the game's to remove, so one that is
/// a descendant only loses its parent.
pub(crate) fn kill(sim: &mut Sim, id: EntityId) {
    if sim.bodies.is_player(id) {
        let why = "players are the game's to remove";
        return sim.unhandled.add("killing a player entity", why);
    }
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        space::set_parent(sim, id, None);
        if sim.entities.living(id).is_none() || sim.bodies.is_player(id) {
            continue;
        }
        sim.entities.mark_dying(id);
        pending.extend(space::take_children(sim, id));
        logic::erase_name(sim, id);
        logic::notify_watchers(sim, id);
    }
}

pub(crate) fn free_killed(sim: &mut Sim) {
    while let Some(id) = sim.entities.pop_dying() {
        free(sim, id);
    }
}

fn free(sim: &mut Sim, id: EntityId) {
    logic::call_hook(sim, id, Roles::default(), Hook::Removed);
    space::remove_entity(sim, id);
    games::remove_entity(sim, id);
    things::remove_entity(sim, id);
    display::remove_entity(sim, id);
    bodies::forget(sim, id);
    logic::remove_entity(sim, id);
    sim.entities.remove(id);
}

/// Creates the map's entities in file order, lets templates take their members, and starts the rest.
fn populate(sim: &mut Sim, orphans: &[Orphan]) {
    let blueprint = sim.blueprint.clone();
    let mut recipes = Vec::new();
    for (source, text) in (0..).zip(&blueprint.entities) {
        if sim.clock.round == 0 || !blueprint.keeps(&text.classname) {
            let pose = Pose::new(text.origin, text.angles);
            recipes.push(Recipe { source, text, pose });
        }
    }
    let mut ids = create(sim, &recipes);
    for &id in &ids {
        logic::prepare_component(sim, id);
    }
    // Members never spawn where the map put them. They go only now, as two templates may share one.
    for original in logic::take_template_originals(sim) {
        if ids.binary_search(&original).is_ok() {
            free(sim, original);
        }
    }
    for orphan in orphans {
        let found = recipes.binary_search_by_key(&orphan.parent_source, |recipe| recipe.source);
        if let Ok(at) = found {
            space::attach_at(sim, orphan.id, ids[at], orphan.offset);
        }
    }
    ids.retain(|&id| sim.entity(id).is_some());
    start(sim, &ids);
}

fn is_kept(sim: &Sim, id: EntityId) -> bool {
    let is_of_kept_class = |entity: &crate::Entity| {
        entity.thing.kind().is_none() && sim.blueprint.keeps(&entity.class)
    };
    sim.bodies.is_player(id) || sim.entity(id).is_some_and(is_of_kept_class)
}

/// Takes a kept entity from a parent that is about to be killed, so that it does not die with it.
/// Returns how to attach it to that parent's successor. A player respawns, and so needs none.
fn detach(sim: &mut Sim, id: EntityId) -> Option<Orphan> {
    let entity = sim.entity(id)?;
    let parent = entity.parent?;
    if is_kept(sim, parent) {
        return None;
    }
    let offset = entity.space.offset();
    space::set_parent(sim, id, None);
    if sim.bodies.is_player(id) {
        return None;
    }
    Some(Orphan {
        id,
        parent_source: sim.entity(parent)?.source?,
        offset,
    })
}
