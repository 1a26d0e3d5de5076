//! The node's methods that only answer. Lengths are in metres, and places in the scene's own space.

use super::DotMapWorld;
use crate::map::Map;
use crate::space::vector;
use crate::values::{self, entity, number};
use dotbsp_world::{EntityId, Pose, Services, Solidity, Space as _, Vec3, World};
use godot::prelude::*;

type Boxes = Vec<[Vec3; 2]>;

#[godot_api(secondary)]
impl DotMapWorld {
    #[func]
    fn ladder_boxes(&self) -> Array<Aabb> {
        self.boxes(World::ladder_boxes, |map| &map.ladder_boxes)
    }

    #[func]
    fn water_boxes(&self) -> Array<Aabb> {
        self.boxes(World::water_boxes, |map| &map.water_boxes)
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

    /// The sizes and speeds that the map was made for.
    #[func]
    fn movement(&self) -> VarDictionary {
        let Some(map) = &self.map else {
            return VarDictionary::new();
        };
        let profile = self
            .world
            .as_ref()
            .map_or(&map.manifest.movement, World::profile);
        let lengths = [
            ("width", profile.width),
            ("height", profile.height),
            ("crouched_height", profile.crouched_height),
            ("eye_height", profile.eye_height),
            ("crouched_eye_height", profile.crouched_eye_height),
            ("step", profile.step),
            ("gravity", profile.gravity),
            ("run_speed", profile.run_speed),
            ("jump_speed", profile.jump_speed),
        ];
        let metres = |units: f64| units * f64::from(map.manifest.metres_per_unit);
        let pairs = lengths.map(|(name, units)| (name.to_variant(), metres(units).to_variant()));
        pairs.into_iter().collect()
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
    /// The authority's boxes as they are now, or a client's as the map starts.
    fn boxes(&self, live: fn(&World) -> Boxes, at_start: fn(&Map) -> &Boxes) -> Array<Aabb> {
        let boxes = match (&self.world, &self.map) {
            (Some(world), _) => live(world),
            (None, Some(map)) => at_start(map).clone(),
            (None, None) => Vec::new(),
        };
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
        if let Some(figure) = replicated.body {
            state.set("health", figure.health);
            state.set("alive", figure.is_alive);
            state.set("team", figure.team);
            state.set("camera", number(figure.camera));
        }
        if let Some(world) = &self.world
            && let Some(simulated) = world.body(id)
            && let Some(body) = map.bodies.get(&id)
        {
            state.set("water_level", simulated.water_level);
            state.set("gravity_scale", simulated.gravity);
            state.set("speed_scale", body.speed_scale);
            state.set("frozen", body.is_frozen);
            state.set("buttons_frozen", body.are_buttons_frozen);
        }
        Some(state)
    }
}

/// Class and name, as the manifest has them.
fn labels(map: &Map, id: EntityId) -> [&str; 2] {
    let source = map.replica.things().get(&id).and_then(|state| state.source);
    let source = source.and_then(|index| map.manifest.entities.get(index as usize));
    source.map_or(["player", ""], |it| {
        [&it.classname, it.targetname.as_deref().unwrap_or_default()]
    })
}
