//! How entities come and go: loading, keys, thinking, freeing, and a new round.

use crate::wire::{self, Link, Wire, Word};
use crate::{Entity, World, common};
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{Call, EntityId, Hook, Motion, Pose, Roles, Space, World as _};
use dotbsp_plugin::game::HookCall;
use std::sync::Arc;

impl World {
    /// As the original does: empties the queue, and rebuilds from the map all but
    /// the kept classes. Those keep their state and added links, and globals stay.
    /// Every player respawns. From inside a callable, it happens as the tick ends.
    pub fn restart_round(&mut self) {
        self.state.is_restart_due = true;
        self.while_busy(Self::rebuild);
    }

    fn rebuild(&mut self) {
        self.state.is_restart_due = false;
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
        // Until they respawn, the new volumes must not find them.
        for player in self.state.players.clone() {
            self.edit_body(player, |body| body.is_alive = false);
        }
        self.populate();
        self.tell_games(|| HookCall::RoundStarted);
        self.state
            .players
            .clone()
            .into_iter()
            .for_each(|player| self.revive(player));
    }

    /// Creates the map's entities in file order, lets templates take their members, and starts the rest.
    pub(crate) fn populate(&mut self) {
        let blueprint = self.blueprint.clone();
        let wanted = (0..)
            .zip(&blueprint.entities)
            .filter(|(_, source)| self.state.round == 0 || !blueprint.keeps(&source.classname));
        let wanted: Vec<_> = wanted
            .map(|(index, source)| (index, source, Pose::new(source.origin, source.angles)))
            .collect();
        let mut ids = self.create(&wanted);
        for &id in &ids {
            if let Some(kind) = self.entity(id).and_then(|entity| entity.kind) {
                self.with_context(id, kind, Roles::default(), 0, |cx| kind.factory.prepare(cx));
            }
        }
        self.remove_template_originals(&mut ids);
        self.start(&ids);
    }

    /// Each is its place in the map, its text and its pose. Entities, links and keys
    /// are made in turn, so that what delivery reads lies close together in memory.
    pub(crate) fn create(
        &mut self,
        wanted: &[(u32, &dotbsp_manifest::Entity, Pose)],
    ) -> Vec<EntityId> {
        let bare = wanted.iter().map(|&(index, source, pose)| {
            self.state
                .entities
                .create(Some(index), self.components.find(&source.component), pose)
        });
        let ids: Vec<_> = bare.collect();
        let sources = || {
            ids.iter()
                .zip(wanted)
                .map(|(&id, (_, source, _))| (id, source))
        };
        sources().for_each(|(id, source)| {
            self.edit(id, |entity| entity.links.reserve_exact(source.links.len()))
        });
        sources()
            .for_each(|(id, source)| source.links.iter().for_each(|link| self.add_link(id, link)));
        for (id, source) in sources() {
            self.edit(id, |entity| {
                (entity.angles, entity.is_visible) = (
                    source.angles,
                    source.render.is_some_and(|render| render.visible),
                )
            });
            self.index(id);
            self.set_key(id, "classname", &source.classname);
            source
                .keys
                .iter()
                .for_each(|(key, value)| self.set_key(id, dotbsp_keys::key_name(key), value));
        }
        self.state.may_be_stuck = true;
        ids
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
                    self.with_context(id, kind, Roles::default(), 0, |cx| kind.factory.spawn(cx));
                self.state
                    .entities
                    .get_mut(id)
                    .into_iter()
                    .zip(instance)
                    .for_each(|(entity, instance)| entity.instance = Some(instance));
            }
        }
        self.settle();
        for &id in ids {
            if self.is_alive(id) {
                self.bind(id, "damagefilter");
                self.run_hook(id, Roles::default(), Hook::Activate);
            }
        }
    }

    /// `AddOutput`: the entity is not spawned again, but it moves, and its component is told.
    pub(crate) fn change_key(&mut self, id: EntityId, key: &str, value: &str) {
        let mode = |world: &Self| world.entity(id).map(Entity::render_mode);
        let was_undrawn = mode(self) == Some(RenderMode::None);
        self.set_key(id, key, value);
        if was_undrawn && mode(self) != Some(RenderMode::None) {
            self.edit(id, |entity| entity.is_visible = entity.enabled);
        }
        let Some(mut pose) = self.pose(id) else {
            return;
        };
        let (vector, mut angles) = (dotbsp_keys::floats(value).into(), None);
        match key.to_ascii_lowercase().as_str() {
            "origin" => pose.origin = vector,
            "angles" => (pose, angles) = (Pose::new(pose.origin, vector), Some(vector)),
            _ => {
                self.run_hook(id, Roles::default(), Hook::KeyChanged(key));
                return;
            }
        }
        match self.state.players.contains(&id) {
            true => self.call(Call::MoveBody(
                id,
                Motion::Teleport {
                    origin: pose.origin,
                    angles,
                },
            )),
            false => self.set_pose(id, pose),
        }
    }

    /// In the order of creation.
    pub(crate) fn run_thinks(&mut self) {
        let now = self.state.now;
        let mut due = self.state.thinks.remove(&now).unwrap_or_default();
        due.sort_unstable();
        for id in due {
            if let Some(entity) = self
                .state
                .entities
                .get_mut(id)
                .filter(|entity| !entity.is_dying && entity.next_think == Some(now))
            {
                entity.next_think = None;
                self.run_hook(id, Roles::default(), Hook::Think);
            }
        }
    }

    pub(crate) fn free_dying(&mut self) {
        while let Some(id) = self.state.dying.pop() {
            self.free(id);
        }
    }

    pub(crate) fn free(&mut self, id: EntityId) {
        self.run_hook(id, Roles::default(), Hook::Removed);
        self.touch(id, Vec::new());
        self.end_touches();

        self.forget_facts(id);
        self.state.moving.remove(&id);
        self.state.ladders.retain(|(other, _)| *other != id);
        self.occupied.remove(crate::entity::slot(id) as u32);
        if let Some(entity) = self.state.entities.remove(id) {
            self.names.remove(&entity.name, id);
            self.classes.remove(&entity.class, id);
        }
    }

    /// The last value of a plain key wins, and each value of an output adds a link.
    pub(crate) fn write_key(&mut self, id: EntityId, key: &str, value: &str) {
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        let is_declared = entity
            .kind
            .map(|kind| &kind.declaration)
            .into_iter()
            .chain([&*common::DECLARATION])
            .any(|declared| declared.raises(key));
        let is_short_link = (is_declared
            && !value.is_empty()
            && !entity.kind.is_some_and(|kind| kind.declaration.reads(key)))
            || ((is_declared || dotbsp_keys::name_matches("On*", key))
                && dotbsp_keys::link_fields(value).nth(1).is_some());
        if is_short_link || dotbsp_keys::whole_link(value).is_some() {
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
            "skin" | "texframeindex" => return entity.frame = dotbsp_keys::int(value),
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
                output: Word::of(&link.output),
                wire,
                left: u32::try_from(link.times).ok().filter(|&times| times > 0),
            });
        }
        self.refuse(
            &format!("runaway links on {}", self.label(id)),
            &format!("an entity may have {} links", crate::budget::LINKS),
        );
    }
}
