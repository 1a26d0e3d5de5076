//! The room of things: entities that plugins make, their models, and their flight.

mod flight;

pub(crate) use flight::{Flight, is_thrown_by, launch, run_flights, throw};

use crate::logic::{self, EntityLogic};
use crate::{Sim, lifecycle, space};
use dotbsp_manifest::{ClassRule, GENERIC_COMPONENT, Treatment};
use dotbsp_plugin::component::{EntityId, Pose, Solidity, StaticProp, WornProp};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use wildmatch::WildMatch;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Things {
    flights: BTreeMap<EntityId, Flight>,
}

/// This room's part of an entity.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EntityThing {
    /// What the class table gave an entity that is not from the map.
    kind: Option<Box<ClassKind>>,
    /// Among the blueprint's models. It takes the place of the entity's own model or brushes.
    model: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ClassKind {
    pub treatment: Treatment,
    pub component: String,
}

impl EntityThing {
    pub fn kind(&self) -> Option<&ClassKind> {
        self.kind.as_deref()
    }

    pub fn model(&self) -> Option<u32> {
        self.model
    }
}

/// Makes an entity, as the class table has its class.
pub(crate) fn spawn_entity(
    sim: &mut Sim,
    class: &str,
    keys: &[(&str, &str)],
    at: Pose,
) -> Option<EntityId> {
    if sim.blueprint.classes.is_empty() {
        let why = "the manifest has no class table; regenerate the map with its game";
        sim.unhandled.add(&format!("component of {class}"), why);
    }
    let lower = class.to_ascii_lowercase();
    let mut rules = sim.blueprint.classes.iter();
    let kind = match rules.find(|rule| WildMatch::new(&rule.0).matches(&lower)) {
        Some(ClassRule(_, treatment, component)) => ClassKind {
            treatment: *treatment,
            component: component.clone(),
        },
        None => ClassKind {
            treatment: Treatment::Generic,
            component: GENERIC_COMPONENT.to_owned(),
        },
    };
    spawn_as(sim, kind, class, keys, at)
}

/// Makes an entity, whatever the class table says of its class.
pub(crate) fn spawn_as(
    sim: &mut Sim,
    kind: ClassKind,
    class: &str,
    keys: &[(&str, &str)],
    at: Pose,
) -> Option<EntityId> {
    if !lifecycle::has_room(sim, 1, || format!("runaway spawning of {class}")) {
        return None;
    }
    let is_prop = matches!(kind.treatment, Treatment::Prop | Treatment::PhysicsProp);
    let logic = EntityLogic::new(sim.components.find(&kind.component));
    let at = space::tame_pose(at);
    let id = sim.entities.create(None, logic, at);
    sim.entities.edit(id, |entity| {
        entity.thing.kind = Some(Box::new(kind));
        if !is_prop {
            entity.solidity = Solidity::None;
        }
    });
    space::add_entity(sim, id, at.angles());
    logic::inherit_instigator(sim, id);
    logic::set_key(sim, id, "classname", class);
    for (key, value) in keys {
        logic::set_key(sim, id, key, value);
        if key.eq_ignore_ascii_case("model") && !value.is_empty() {
            set_model(sim, id, value);
        }
    }
    lifecycle::start(sim, &[id]);
    Some(id)
}

/// Returns false if the map does not have the model ready.
pub(crate) fn set_model(sim: &mut Sim, id: EntityId, path: &str) -> bool {
    if sim.bodies.is_player(id) {
        let why = "a player wears one through its appearance";
        sim.unhandled.add("giving a player a model", why);
        return false;
    }
    let (Some(model), Some(entity)) = (find_model(sim, path), sim.entities.get_mut(id)) else {
        return false;
    };
    // An entity of the map that has nothing to draw starts unseen.
    let is_blank = sim
        .blueprint
        .text_of(entity)
        .is_some_and(|it| it.render.is_none());
    entity.is_visible |= is_blank && entity.thing.model.is_none();
    entity.thing.model = Some(model);
    space::index_entity(sim, id);
    sim.space.note_solid_change();
    true
}

/// The index of a model, by its path in any letter case. One that is missing is listed in `unhandled`.
pub(crate) fn find_model(sim: &mut Sim, path: &str) -> Option<u32> {
    let found = sim.blueprint.model_named(path);
    if found.is_none() {
        let why = "the map does not use it, and no plugin has declared it";
        sim.unhandled.add(&format!("model {path}"), why);
    }
    found
}

/// The model that an entity shows, as a player would wear it.
pub(crate) fn likeness(sim: &Sim, id: EntityId) -> Option<WornProp> {
    let entity = sim.entity(id)?;
    let (model, scale) = match entity.thing.model {
        Some(model) => (model, Vec3::ONE),
        None => {
            let prop = sim.blueprint.text_of(entity)?.prop?;
            (prop.model, prop.scale)
        }
    };
    let [red, green, blue, _] = entity.colour;
    let mut worn = WornProp::new(&sim.blueprint.models.get(model as usize)?.path);
    worn.scale = scale;
    worn.colour = [red, green, blue];
    worn.skin = entity.frame;
    Some(worn)
}

pub(crate) fn static_props_near(sim: &Sim, point: Vec3, radius: f32) -> Vec<StaticProp> {
    let mut near = Vec::new();
    for placed in sim.blueprint.static_props.iter().filter(|it| !it.skybox) {
        let Some(model) = sim.blueprint.models.get(placed.prop.model as usize) else {
            continue;
        };
        let bounds = model.shape.bounds.map(|corner| corner * placed.prop.scale);
        let reach = bounds[0].abs().max(bounds[1].abs()).length();
        if placed.origin.distance(point) > reach + radius {
            continue;
        }
        let mut likeness = WornProp::new(&model.path);
        (likeness.scale, likeness.colour) = (placed.prop.scale, placed.colour);
        let prop = StaticProp::new(likeness, Pose::new(placed.origin, placed.angles), bounds);
        if prop.distance_to(point) <= radius {
            near.push(prop);
        }
    }
    near
}

pub(crate) fn attach(sim: &mut Sim, id: EntityId, parent: EntityId, offset: Pose) {
    sim.things.flights.remove(&id);
    space::attach_at(sim, id, parent, space::tame_pose(offset));
    if sim.bodies.is_player(parent) && sim.entity(id).is_some_and(|entity| entity.is_solid()) {
        space::set_solidity(sim, id, Solidity::None);
    }
}

/// For an entity that is about to be freed.
pub(crate) fn remove_entity(sim: &mut Sim, id: EntityId) {
    sim.things.flights.remove(&id);
}
