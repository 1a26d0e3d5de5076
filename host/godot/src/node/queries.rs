//! The node's methods that only answer. Lengths are in metres, and places in the scene's own space.

use super::DotMapWorld;
use crate::map::Map;
use crate::space::vector;
use crate::values::{self, entity, number};
use crate::{profile, screen};
use dotbsp_sim::predict::Mirror;
use dotbsp_world::replicate::Figure;
use dotbsp_world::{EntityId, Pose, Services, Solidity, Space as _, Vec3, World};
use godot::prelude::*;

type Boxes = Vec<[Vec3; 2]>;

#[godot_api(secondary)]
impl DotMapWorld {
    #[func]
    fn ladder_boxes(&self) -> Array<Aabb> {
        self.boxes(World::ladder_boxes, Mirror::ladder_boxes)
    }

    #[func]
    fn water_boxes(&self) -> Array<Aabb> {
        self.boxes(World::water_boxes, Mirror::water_boxes)
    }

    /// As the map starts. `box` is empty for a point.
    #[func]
    fn roles(&self) -> Array<VarDictionary> {
        let space = self.space();
        let places = self.map.iter().flat_map(|map| &map.manifest.roles);
        let roles = places.map(|place| {
            let bounds = place.bounds.map_or([place.origin; 2], |it| [it.0, it.1]);
            vdict! {
                "role" => place.role.as_str(),
                "transform" => space.facing(&Pose::new(place.origin, place.angles)),
                "box" => space.aabb(bounds),
                "borrowed" => place.borrowed,
            }
        });
        roles.collect()
    }

    /// The spawn points that are switched on, whatever their role.
    #[func]
    fn spawns(&self) -> Array<Transform3D> {
        let spawns = self.world.iter().flat_map(|world| world.spawns(None));
        spawns.map(|pose| self.space().facing(&pose)).collect()
    }

    /// The whole movement profile, as the map has now left it.
    #[func]
    fn movement(&self) -> VarDictionary {
        let Some(map) = &self.map else {
            return VarDictionary::new();
        };
        let server = map.own.as_ref().and_then(|own| own.server.as_ref());
        let heard = server.and_then(|server| server.prediction.profile());
        let live = self.world.as_ref().map(World::profile).or(heard);
        profile::in_metres(live.unwrap_or(&map.manifest.movement), &map.manifest)
    }

    /// Converts a point from the map's units and axes, as an effect's data or a fact has it.
    #[func]
    fn map_to_scene(&self, point: Vector3) -> Vector3 {
        self.space().point(point.to_array().into())
    }

    #[func]
    fn scene_to_map(&self, point: Vector3) -> Vector3 {
        vector(self.space().map_point(point))
    }

    /// By name, in any case, and up to a `*`. A client knows the names that the map starts with.
    #[func]
    fn find(&self, name: String) -> PackedInt64Array {
        let found = match (&self.world, &self.map) {
            (Some(world), _) => world.find(&name),
            (None, Some(map)) => {
                let ids = map.replica.things().keys().copied();
                Vec::from_iter(
                    ids.filter(|&id| dotbsp_keys::name_matches(&name, labels(map, id)[1])),
                )
            }
            (None, None) => Vec::new(),
        };
        found.into_iter().map(number).collect()
    }

    /// For a player that `add_body` gave, its body.
    #[func]
    fn node_of(&self, id: i64) -> Option<Gd<Node3D>> {
        let map = self.map.as_ref()?;
        let id = entity(id)?;
        let body = map.bodies.get(&id).map(|body| &body.node);
        let body = body.filter(|node| node.is_instance_valid());
        body.cloned().or_else(|| map.view.node_of(id))
    }

    /// The player or entity that a node belongs to, such as the collider that a ray has hit.
    #[func]
    fn entity_of(&self, node: Option<Gd<Node>>) -> i64 {
        let own = |node: Gd<Node>| {
            let mut bodies = self.map.as_ref()?.bodies.iter();
            let body = bodies.find(|(_, it)| it.node.instance_id_unchecked() == node.instance_id());
            body.map(|(&id, _)| id).or(crate::view::entity_of(&node))
        };
        number(std::iter::successors(node, |node| node.get_parent()).find_map(own))
    }

    /// As the last tick left it. Empty for an entity that has gone.
    #[func]
    fn state_of(&self, id: i64) -> VarDictionary {
        let state = self.map.as_ref().zip(entity(id));
        let state = state.and_then(|(map, id)| self.state(map, id));
        state.unwrap_or_default()
    }

    /// What plugins have published of an entity, or with `NOBODY` of the game.
    #[func]
    fn facts_of(&self, id: i64) -> VarDictionary {
        let facts = self.map.iter().map(|map| map.replica.facts(entity(id)));
        values::named(facts.flatten())
    }
}

impl DotMapWorld {
    fn boxes(&self, of_world: fn(&World) -> Boxes, of_mirror: fn(&Mirror) -> Boxes) -> Array<Aabb> {
        let mirror = self.map.as_ref().and_then(|map| map.mirror.as_ref());
        let boxes = self.world.as_ref().map(of_world);
        let boxes = boxes.or_else(|| mirror.map(of_mirror)).unwrap_or_default();
        let space = self.space();
        boxes.into_iter().map(|it| space.aabb(it)).collect()
    }

    fn state(&self, map: &Map, id: EntityId) -> Option<VarDictionary> {
        let replicated = map.replica.things().get(&id)?;
        let live = self.world.as_ref().and_then(|world| world.entity(id));
        let [class, name] = live.map_or(labels(map, id), |it| [&it.class, &it.name]);
        let [red, green, blue, alpha] = replicated.colour;
        let mut state = vdict! {
            "class" => class,
            "name" => name,
            "transform" => self.space().facing(&map.replica.pose(id, map.tick as f64)?),
            "visible" => replicated.is_visible,
            "solid" => replicated.solidity == Solidity::Solid,
            "color" => Color::from_rgba8(red, green, blue, alpha),
            "frame" => replicated.frame,
        };
        if let Some(appearance) = &replicated.appearance {
            let appearance = screen::appearance(appearance, &map.manifest, &self.space());
            state.set("appearance", &appearance);
        }
        if let Some(weapon) = &replicated.weapon {
            state.set("weapon", &screen::weapon(weapon, &map.manifest));
        }
        if let Some(figure) = replicated.body {
            describe_figure(&mut state, &figure, map.manifest.metres_per_unit);
            state.set("player_name", map.replica.name(id).unwrap_or_default());
        }
        if let Some(world) = &self.world
            && let Some(simulated) = world.body(id)
            && let Some(walker) = world.walker(id)
            && let Some(body) = map.bodies.get(&id)
        {
            let run_speed = walker.run_speed.unwrap_or(world.profile().run_speed);
            state.set("run_speed", run_speed as f32 * map.manifest.metres_per_unit);
            state.set("resized", walker.size.is_some());
            state.set("water_level", simulated.water_level);
            state.set("gravity_scale", simulated.gravity);
            state.set("speed_scale", body.speed_scale);
            state.set("frozen", body.is_frozen);
            state.set("buttons_frozen", body.are_buttons_frozen);
        }
        Some(state)
    }
}

fn describe_figure(state: &mut VarDictionary, figure: &Figure, metres_per_unit: f32) {
    state.set("health", figure.health);
    state.set("alive", figure.is_alive);
    state.set("team", figure.team);
    state.set("camera", number(figure.camera));
    state.set("pitch", -figure.pitch.to_radians());
    state.set("width", figure.width * metres_per_unit);
    state.set("height", figure.height * metres_per_unit);
    state.set("eye_height", figure.eye_height * metres_per_unit);
}

/// Class and name, as the manifest has them. A client knows neither of what a plugin has spawned.
fn labels(map: &Map, id: EntityId) -> [&str; 2] {
    let state = map.replica.things().get(&id);
    let source = state.and_then(|state| map.manifest.entities.get(state.source? as usize));
    match source {
        Some(it) => [&it.classname, it.targetname.as_deref().unwrap_or_default()],
        None if state.is_some_and(|state| state.body.is_some()) => ["player", ""],
        None => ["", ""],
    }
}
