//! How entities come and go: loading, keys, players, thinking, freeing, and a new round.

use crate::wire::{self, Link, Wire};
use crate::{World, common};
use dotbsp_plugin::component::{Call, EntityId, Motion, Pose, Roles, World as _};
use std::sync::Arc;

/// The class by which links find a game's players.
const PLAYER: &str = "player";

impl World {
    /// Adds a player, which links can then reach and filters can test.
    pub fn add_player(&mut self, team: i32, pose: Pose) -> EntityId {
        let id = self.state.entities.create(None, None, pose);
        self.set_key(id, "classname", PLAYER);
        self.set_key(id, "TeamNum", &team.to_string());
        self.state.players.push(id);
        self.announce(id);
        id
    }

    pub fn remove_player(&mut self, id: EntityId) {
        self.state.players.retain(|&player| player != id);
        self.kill(id);
    }

    /// As the original does: empties the queue, and rebuilds from the map all but
    /// the kept classes. Those keep their state and added links, and globals stay.
    pub fn restart_round(&mut self) {
        let is_kept = |world: &Self, id| {
            world.state.players.contains(&id)
                || world
                    .class(id)
                    .is_some_and(|class| world.blueprint.keeps(class))
        };
        let (kept, others): (Vec<_>, Vec<_>) = self
            .state
            .entities
            .ids()
            .into_iter()
            .partition(|&id| is_kept(self, id));
        for id in kept {
            if self.parent(id).is_some_and(|parent| !is_kept(self, parent)) {
                self.set_parent(id, None);
            }
        }
        others.into_iter().for_each(|id| self.kill(id));
        self.free_dying();
        self.state.queue.retain(|_| false);
        self.state.round += 1;
        self.populate();
        for player in self.state.players.clone() {
            self.set_key(player, "classname", PLAYER);
            self.announce(player);
        }
    }

    /// Creates the map's entities in file order, lets templates take their members, and starts the rest.
    pub(crate) fn populate(&mut self) {
        let blueprint = self.blueprint.clone();
        let wanted = (0..)
            .zip(&blueprint.entities)
            .filter(|(_, source)| self.state.round == 0 || !blueprint.keeps(&source.classname));
        let wanted: Vec<_> = wanted.collect();
        let mut ids: Vec<_> = wanted
            .into_iter()
            .map(|(index, source)| {
                self.create(
                    index,
                    source,
                    Pose::new(source.origin.into(), source.angles.into()),
                )
            })
            .collect();
        for &id in &ids {
            if let Some(kind) = self.entity(id).and_then(|entity| entity.kind) {
                self.with_context(id, kind, Roles::default(), 0, kind.registration.prepare);
            }
        }
        self.remove_template_originals(&mut ids);
        self.start(&ids);
    }

    pub(crate) fn create(
        &mut self,
        index: u32,
        source: &dotbsp_manifest::Entity,
        pose: Pose,
    ) -> EntityId {
        let id =
            self.state
                .entities
                .create(Some(index), self.components.find(&source.component), pose);
        self.set_key(id, "classname", &source.classname);
        source.links.iter().for_each(|link| self.add_link(id, link));
        source
            .keys
            .iter()
            .for_each(|(key, value)| self.set_key(id, dotbsp_keys::key_name(key), value));
        id
    }

    /// Parents are bound first, then all spawn, then all are activated.
    pub(crate) fn start(&mut self, ids: &[EntityId]) {
        for &id in ids {
            // A template's member prefers a parent that was built with it.
            let name = self
                .entity(id)
                .and_then(|entity| entity.key("parentname")?.split(',').next())
                .unwrap_or_default();
            let named = self.find(name);
            if let Some(&parent) = named
                .iter()
                .find(|parent| ids.binary_search(parent).is_ok())
                .or(named.first())
            {
                self.set_parent(id, Some(parent));
            }
        }
        for &id in ids {
            if let Some(kind) = self.entity(id).and_then(|entity| entity.kind) {
                let instance =
                    self.with_context(id, kind, Roles::default(), 0, kind.registration.spawn);
                self.state
                    .entities
                    .get_mut(id)
                    .into_iter()
                    .zip(instance)
                    .for_each(|(entity, instance)| entity.instance = Some(instance));
            }
        }
        for &id in ids {
            if self.is_alive(id) {
                self.with_instance(id, Roles::default(), 0, |instance, cx| {
                    instance.activate(cx)
                });
            }
        }
    }

    /// `AddOutput`: the entity is not spawned again, but it moves, and its component is told.
    pub(crate) fn change_key(&mut self, id: EntityId, key: &str, value: &str) {
        self.set_key(id, key, value);
        let Some(mut pose) = self.pose(id) else {
            return;
        };
        match key.to_ascii_lowercase().as_str() {
            "origin" => pose.origin = dotbsp_keys::floats(value),
            "angles" => pose = Pose::new(pose.origin, dotbsp_keys::floats(value)),
            _ => {
                self.with_instance(id, Roles::default(), 0, |instance, cx| {
                    instance.key_changed(cx, key)
                });
                return;
            }
        }
        self.set_pose(id, pose);
        if self.state.players.contains(&id) {
            self.call(Call::MoveBody(id, Motion::Teleport(pose)));
        }
    }

    /// In the order of creation.
    pub(crate) fn run_thinks(&mut self) {
        while let Some(&(tick, id)) = self
            .state
            .thinks
            .first()
            .filter(|(tick, _)| *tick <= self.state.now)
        {
            self.state.thinks.remove(&(tick, id));
            if let Some(entity) = self
                .state
                .entities
                .get_mut(id)
                .filter(|entity| !entity.is_dying)
            {
                entity.next_think = None;
                self.with_instance(id, Roles::default(), 0, |instance, cx| instance.think(cx));
            }
        }
    }

    pub(crate) fn free_dying(&mut self) {
        while let Some(id) = self.state.dying.pop() {
            self.free(id);
        }
    }

    pub(crate) fn free(&mut self, id: EntityId) {
        self.think_in(id, None);
        if let Some(entity) = self.state.entities.remove(id) {
            self.names.remove(&entity.name, id);
            self.classes.remove(&entity.class, id);
        }
    }

    /// The last value of a plain key wins, and each value of an output adds a link.
    fn set_key(&mut self, id: EntityId, key: &str, value: &str) {
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        let is_declared = entity
            .kind
            .map(|kind| kind.declaration)
            .into_iter()
            .chain([&*common::DECLARATION])
            .any(|declared| declared.raises(key));
        let is_named_like_one = is_declared || dotbsp_keys::name_matches("On*", key);
        if dotbsp_keys::whole_link(value).is_some()
            || (is_named_like_one && dotbsp_keys::link_fields(value).nth(1).is_some())
        {
            return self.add_link(id, &wire::parse(key, value));
        }
        match entity
            .keys
            .iter_mut()
            .find(|(known, _)| known.eq_ignore_ascii_case(key))
        {
            Some((_, known)) => value.clone_into(known),
            None => entity.keys.push((key.to_owned(), value.to_owned())),
        }
        let (index, text) = match key.to_ascii_lowercase().as_str() {
            "targetname" if !entity.is_dying => (&mut self.names, &mut entity.name),
            "classname" => (&mut self.classes, &mut entity.class),
            "rendercolor" => {
                return entity.colour[..3].copy_from_slice(&dotbsp_keys::colour(value));
            }
            "renderamt" => return entity.colour[3] = dotbsp_keys::int(value) as u8,
            "teamnum" => return entity.team = dotbsp_keys::int(value),
            "startdisabled" => return entity.enabled = dotbsp_keys::int(value) == 0,
            _ => return,
        };
        index.remove(text, id);
        index.add(value, id);
        value.clone_into(text);
    }

    fn add_link(&mut self, id: EntityId, link: &dotbsp_manifest::Link) {
        self.state.wires = self.state.wires.wrapping_add(1);
        let wire = Arc::new(Wire::new(
            self.state.wires,
            &link.output,
            &link.target,
            &link.input,
            &link.param,
            link.delay,
        ));
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        if entity.links.len() < crate::budget::LINKS {
            return entity.links.push(Link {
                wire,
                left: u32::try_from(link.times).ok().filter(|&times| times > 0),
            });
        }
        self.refuse(
            &format!("runaway links on {}", self.label(id)),
            &format!("an entity may have {} links", crate::budget::LINKS),
        );
    }

    fn announce(&mut self, player: EntityId) {
        let roles = Roles {
            activator: Some(player),
            caller: Some(player),
        };
        for id in self.state.entities.ids() {
            self.with_instance(id, roles, 0, |instance, cx| instance.player_spawned(cx));
        }
    }
}
