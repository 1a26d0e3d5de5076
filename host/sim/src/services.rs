//! The world as components see it.

use crate::budget::{FILTERS, UNHANDLED};
use crate::deferred::Deferred;
use crate::wire::Wire;
use crate::{Entity, World};

use dotbsp_plugin::component::{
    self, Call, EntityId, Global, Hook, Operation, Pose, Roles, Stream, Value, World as _,
};
use dotbsp_plugin::map::{Link, Map};
use rand_pcg::rand_core::Rng;
use std::sync::Arc;

impl component::World for World {
    fn class(&self, entity: EntityId) -> Option<&str> {
        Some(&self.entity(entity)?.class)
    }

    fn name(&self, entity: EntityId) -> &str {
        self.entity(entity).map_or("", |entity| &entity.name)
    }

    fn keys(&self, entity: EntityId) -> &[(String, String)] {
        self.entity(entity).map_or(&[], |entity| &entity.keys)
    }

    fn key(&self, entity: EntityId, key: &str) -> &str {
        self.entity(entity)
            .and_then(|entity| entity.key(key))
            .unwrap_or_default()
    }

    fn component(&self, entity: EntityId) -> Option<&str> {
        self.entity(entity)?.component()
    }

    fn links(&self, entity: EntityId) -> Vec<Link> {
        let wires = self
            .entity(entity)
            .into_iter()
            .flat_map(|entity| &entity.links)
            .map(|link| &link.wire);
        Vec::from_iter(wires.map(|wire| {
            Link {
                output: wire.output.clone(),
                target: wire.target.clone(),
                input: wire.input.clone(),
                param: wire
                    .param
                    .as_ref()
                    .map(Value::to_string)
                    .unwrap_or_default(),
                delay: wire.delay,
            }
        }))
    }

    fn number(&self, entity: EntityId) -> Option<usize> {
        Some(self.entity(entity)?.source? as usize)
    }

    fn map(&self) -> Map {
        let blueprint = &self.blueprint;
        crate::view::of_parts(
            &blueprint.entities,
            blueprint.bulk.iter().cloned(),
            &blueprint.roles,
        )
    }

    fn is_alive(&self, entity: EntityId) -> bool {
        self.entity(entity).is_some_and(|entity| !entity.is_dying)
    }

    fn is_enabled(&self, entity: EntityId) -> bool {
        self.entity(entity).is_some_and(|entity| entity.enabled)
    }

    fn set_enabled(&mut self, entity: EntityId, enabled: bool) {
        self.edit(entity, |entity| entity.enabled = enabled);
    }

    fn team(&self, entity: EntityId) -> i32 {
        self.entity(entity).map_or(0, |entity| entity.team)
    }

    fn parent(&self, entity: EntityId) -> Option<EntityId> {
        self.entity(entity)?.parent
    }

    fn set_key(&mut self, entity: EntityId, key: &str, value: &str) {
        self.write_key(entity, key, value);
    }

    fn role(&self, entity: EntityId) -> Option<&str> {
        self.blueprint
            .entities
            .get(self.entity(entity)?.source? as usize)?
            .role
            .as_deref()
    }

    fn of_class(&self, class: &str) -> Vec<EntityId> {
        self.classes.find(class)
    }

    fn kill(&mut self, entity: EntityId) {
        self.kill_family(entity);
    }

    fn find(&self, name: &str) -> Vec<EntityId> {
        match name.eq_ignore_ascii_case("!player") {
            true => self.state.players.iter().take(1).copied().collect(),
            false => self.names.find(name),
        }
    }

    fn players(&self) -> &[EntityId] {
        &self.state.players
    }

    fn passes(
        &mut self,
        filter: EntityId,
        subject: Option<EntityId>,
        damage: Option<i32>,
    ) -> Option<bool> {
        let asked = self.chains.filters_asked;
        if asked >= Some(FILTERS) {
            return None;
        }
        self.chains.filters_asked = Some(asked.map_or(1, |asked| asked + 1));
        let verdict = self.run_hook(
            filter,
            Roles {
                activator: subject,
                caller: None,
            },
            Hook::Passes(damage),
        );
        if asked.is_none() && self.chains.filters_asked.take() >= Some(FILTERS) {
            self.refuse(
                &format!("runaway filter {}", self.label(filter)),
                &format!("one test may ask {FILTERS} filters"),
            );
        }
        verdict
    }

    fn fire(&mut self, entity: EntityId, output: &str, value: Value, roles: Roles) {
        self.raise(entity, output, &value, roles);
    }

    fn longest_delay(&self, entity: EntityId, output: &str) -> Option<f32> {
        let wires = self.entity(entity)?.links.iter().map(|link| &link.wire);
        wires
            .filter(|wire| wire.output.eq_ignore_ascii_case(output))
            .map(|wire| wire.delay)
            .reduce(f32::max)
    }

    fn send(&mut self, to: EntityId, input: &str, delay: f32, roles: Roles) {
        self.send_with(to, input, Value::None, delay, roles);
    }

    fn send_with(&mut self, to: EntityId, input: &str, value: Value, delay: f32, roles: Roles) {
        self.enqueue(
            Arc::new(Wire::new(0, "", "", input, "", delay)),
            Some(to),
            value,
            roles,
        );
    }

    fn send_untraced(&mut self, to: EntityId, input: &str, roles: Roles) {
        self.enqueue(
            Arc::new(Wire::new(Wire::PRIVATE, "", "", input, "", 0.0)),
            Some(to),
            Value::None,
            roles,
        );
    }

    fn bind(&mut self, id: EntityId, key: &str) {
        let named = self
            .entity(id)
            .and_then(|entity| self.find(entity.key(key)?).first().copied());
        self.edit(id, |entity| {
            entity.bound.retain(|(known, _)| known != key);
            entity
                .bound
                .extend(named.map(|named| (key.to_owned(), named)));
        });
    }

    fn bound(&self, id: EntityId, key: &str) -> Option<EntityId> {
        self.entity(id)?
            .bound
            .iter()
            .find(|(known, _)| known == key)
            .map(|(_, named)| *named)
    }

    fn cancel_pending(&mut self, caller: EntityId) {
        self.state
            .queue
            .retain(|event| event.roles.caller != Some(caller));
    }

    fn think_in(&mut self, id: EntityId, seconds: Option<f32>) {
        let state = &mut self.state;
        let Some(entity) = state.entities.get_mut(id) else {
            return;
        };
        let next = seconds.map(|seconds| state.settings.think(state.now, seconds));
        let former = std::mem::replace(&mut entity.next_think, next);
        if let Some(tick) = next.filter(|_| next != former) {
            state.thinks.entry(tick).or_default().push(id);
        }
    }

    fn time_to_think(&self, entity: EntityId) -> Option<f32> {
        let seconds = |tick| self.state.settings.seconds(tick);
        Some((seconds(self.entity(entity)?.next_think?) - seconds(self.state.now)) as f32)
    }

    fn set_shared_value(&mut self, entity: EntityId, value: Value) {
        if self.shared_value(entity) != Some(&value) {
            self.edit(entity, |entity| entity.published = Some(value));
            self.tell_watchers(entity);
        }
    }

    fn shared_value(&self, entity: EntityId) -> Option<&Value> {
        self.entity(entity)?.published.as_ref()
    }

    fn watch(&mut self, watcher: EntityId, watched: EntityId, input: &str) {
        let former = self
            .entity(watched)
            .map_or(&[][..], |entity| &entity.watchers)
            .iter();
        let others = former.filter(|(other, _)| *other != watcher && self.is_alive(*other));
        let watchers = others
            .cloned()
            .chain([(watcher, input.to_owned())])
            .collect();
        self.edit(watched, |entity| entity.watchers = watchers);
    }

    fn global(&self, name: &str) -> Option<Global> {
        self.state.globals.get(&name.to_ascii_lowercase()).copied()
    }

    fn set_global(&mut self, name: &str, global: Global) {
        self.state.globals.insert(name.to_ascii_lowercase(), global);
    }

    fn take_members(
        &mut self,
        template: EntityId,
        members: &[EntityId],
        keep_originals: bool,
        fix_up_names: bool,
    ) {
        self.capture(template, members, keep_originals, fix_up_names);
    }

    fn spawn_members(&mut self, template: EntityId, at: Pose) -> Option<Vec<EntityId>> {
        self.build(template, at)
    }

    fn spawn_copy(&mut self, number: usize, at: Pose) -> Option<EntityId> {
        self.build_copy(number, at)
    }

    fn time(&self) -> f64 {
        self.state.settings.seconds(self.state.now)
    }

    fn tick_length(&self) -> f32 {
        (1.0 / self.state.settings.rate) as f32
    }

    fn round(&self) -> u32 {
        self.state.round
    }

    fn random(&mut self, stream: Stream) -> f32 {
        let generator = match stream {
            Stream::Logic => &mut self.state.logic_random,
            Stream::Ambient => &mut self.state.ambient_random,
        };
        (generator.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn allowed_cvars(&self) -> &[String] {
        &self.blueprint.allow_cvars
    }

    fn operation(&self, entity: EntityId, text: &str) -> Option<Operation> {
        let source = self
            .blueprint
            .entities
            .get(self.entity(entity)?.source? as usize)?;
        let script = source
            .script
            .as_ref()
            .filter(|script| script.text == text)?;
        Some(Operation {
            name: script.operation.clone(),
            activator_only: script.activator_only,
            numbers: script.numbers.clone().into_iter().collect(),
        })
    }

    fn call(&mut self, call: Call) {
        self.defer(Deferred::Call(call));
    }

    fn refuse(&mut self, what: &str, why: &str) {
        let unhandled = &mut self.state.unhandled;
        let mut key = (what.to_owned(), why.to_owned());
        if unhandled.len() >= UNHANDLED && !unhandled.contains_key(&key) {
            key = ("others".into(), format!("only {UNHANDLED} are listed"));
        }
        *unhandled.entry(key).or_default() += 1;
    }
}

impl World {
    pub(crate) fn tell_watchers(&mut self, id: EntityId) {
        let roles = Roles {
            activator: Some(id),
            caller: Some(id),
        };
        for (watcher, input) in self
            .entity(id)
            .map(|entity| entity.watchers.clone())
            .unwrap_or_default()
        {
            self.send(watcher, &input, 0.0, roles);
        }
    }

    pub(crate) fn edit(&mut self, id: EntityId, change: impl FnOnce(&mut Entity)) {
        self.state.entities.get_mut(id).map(change);
    }
}
