//! The services of entities, links, time and the map.

use crate::games::Published;
use crate::{Sim, bodies, games, lifecycle, logic, things, view};
use dotbsp_manifest::SettingValue;
use dotbsp_plugin::component::{
    Audience, Call, DamageReport, EntityId, Global, Operation, Pose, Roles, Stream, Value, World,
};
use dotbsp_plugin::game::Intent;
use dotbsp_plugin::map::{Link, Map};

impl World for Sim {
    fn class(&self, entity: EntityId) -> Option<&str> {
        Some(&self.entity(entity)?.class)
    }

    fn name(&self, entity: EntityId) -> &str {
        self.entity(entity).map_or("", |entity| &entity.name)
    }

    fn keys(&self, entity: EntityId) -> &[(String, String)] {
        self.entity(entity)
            .map_or(&[], |entity| entity.logic.keys())
    }

    fn key(&self, entity: EntityId, key: &str) -> &str {
        self.entity(entity)
            .and_then(|entity| entity.key(key))
            .unwrap_or_default()
    }

    fn is_alive(&self, entity: EntityId) -> bool {
        self.entities.living(entity).is_some()
    }

    fn is_enabled(&self, entity: EntityId) -> bool {
        self.entity(entity).is_some_and(|entity| entity.enabled)
    }

    fn set_enabled(&mut self, entity: EntityId, enabled: bool) {
        self.entities
            .edit(entity, |entity| entity.enabled = enabled);
    }

    fn team(&self, entity: EntityId) -> i32 {
        self.entity(entity).map_or(0, |entity| entity.team)
    }

    fn parent(&self, entity: EntityId) -> Option<EntityId> {
        self.entity(entity)?.parent
    }

    fn set_key(&mut self, entity: EntityId, key: &str, value: &str) {
        logic::set_key(self, entity, key, value);
    }

    fn role(&self, entity: EntityId) -> Option<&str> {
        games::role(self, entity)
    }

    fn component(&self, entity: EntityId) -> Option<&str> {
        self.entity(entity)?.component()
    }

    fn number(&self, entity: EntityId) -> Option<usize> {
        Some(self.entity(entity)?.source? as usize)
    }

    fn kill(&mut self, entity: EntityId) {
        lifecycle::kill(self, entity);
    }

    fn find(&self, name: &str) -> Vec<EntityId> {
        logic::find(self, name)
    }

    fn of_class(&self, class: &str) -> Vec<EntityId> {
        self.logic.of_class(class)
    }

    fn players(&self) -> &[EntityId] {
        self.bodies.players()
    }

    fn bind(&mut self, entity: EntityId, key: &str) {
        logic::bind(self, entity, key);
    }

    fn bound(&self, entity: EntityId, key: &str) -> Option<EntityId> {
        self.entity(entity)?.logic.bound(key)
    }

    fn passes(
        &mut self,
        filter: EntityId,
        subject: Option<EntityId>,
        damage: Option<i32>,
    ) -> Option<bool> {
        logic::passes(self, filter, subject, damage)
    }

    fn links(&self, entity: EntityId) -> Vec<Link> {
        self.entity(entity)
            .map_or(Vec::new(), |entity| entity.logic.links())
    }

    fn fire(&mut self, entity: EntityId, output: &str, value: Value, roles: Roles) {
        logic::fire(self, entity, output, &value, roles);
    }

    fn longest_delay(&self, entity: EntityId, output: &str) -> Option<f32> {
        self.entity(entity)?.logic.longest_delay(output)
    }

    fn send(&mut self, to: EntityId, input: &str, delay: f32, roles: Roles) {
        logic::send(self, to, input, Value::None, delay, roles);
    }

    fn send_with(&mut self, to: EntityId, input: &str, value: Value, delay: f32, roles: Roles) {
        logic::send(self, to, input, value, delay, roles);
    }

    fn send_untraced(&mut self, to: EntityId, input: &str, roles: Roles) {
        logic::send_untraced(self, to, input, roles);
    }

    fn cancel_pending(&mut self, caller: EntityId) {
        logic::cancel_pending(self, caller);
    }

    fn set_shared_value(&mut self, entity: EntityId, value: Value) {
        logic::set_shared_value(self, entity, value);
    }

    fn shared_value(&self, entity: EntityId) -> Option<&Value> {
        self.entity(entity)?.logic.shared_value()
    }

    fn watch(&mut self, watcher: EntityId, watched: EntityId, input: &str) {
        logic::watch(self, watcher, watched, input);
    }

    fn global(&self, name: &str) -> Option<Global> {
        self.logic.global(name)
    }

    fn set_global(&mut self, name: &str, global: Global) {
        self.logic.set_global(name, global);
    }

    fn take_members(
        &mut self,
        template: EntityId,
        members: &[EntityId],
        keep_originals: bool,
        fix_up_names: bool,
    ) {
        logic::take_members(self, template, members, keep_originals, fix_up_names);
    }

    fn spawn_members(&mut self, template: EntityId, at: Pose) -> Option<Vec<EntityId>> {
        logic::spawn_members(self, template, at)
    }

    fn spawn_copy(&mut self, number: usize, at: Pose) -> Option<EntityId> {
        logic::spawn_copy(self, number, at)
    }

    fn time(&self) -> f64 {
        self.clock.seconds()
    }

    fn tick_length(&self) -> f32 {
        self.clock.tick_length() as f32
    }

    fn round(&self) -> u32 {
        self.clock.round
    }

    fn think_in(&mut self, entity: EntityId, seconds: Option<f32>) {
        logic::think_in(self, entity, seconds);
    }

    fn time_to_think(&self, entity: EntityId) -> Option<f32> {
        let next = self.entity(entity)?.logic.next_think()?;
        Some((self.clock.settings.seconds(next) - self.clock.seconds()) as f32)
    }

    fn random(&mut self, stream: Stream) -> f32 {
        self.logic.random(stream)
    }

    fn map(&self) -> Map {
        let blueprint = &self.blueprint;
        view::of_parts(
            &blueprint.entities,
            blueprint.bulk.iter().cloned(),
            &blueprint.roles,
        )
    }

    fn map_version(&self) -> Option<u32> {
        self.blueprint.bsp_version
    }

    fn restarts_before_play(&self) -> bool {
        self.blueprint.restarts_before_play
    }

    fn allowed_cvars(&self) -> &[String] {
        &self.blueprint.allow_cvars
    }

    fn operation(&self, entity: EntityId, text: &str) -> Option<Operation> {
        let own = self.blueprint.text_of(self.entity(entity)?);
        let own = own
            .and_then(|it| it.script.as_ref())
            .filter(|it| it.text == text);
        let script = own.or_else(|| self.blueprint.sent_scripts.get(text))?;
        Some(Operation {
            name: script.operation.clone(),
            activator_only: script.activator_only,
            numbers: script.numbers.clone().into_iter().collect(),
        })
    }

    fn call(&mut self, call: Call) {
        games::call(self, call);
    }

    fn refuse(&mut self, what: &str, why: &str) {
        self.unhandled.add(what, why);
    }

    fn player_name(&self, player: EntityId) -> String {
        bodies::player_name(self, player)
    }

    fn player_id(&self, player: EntityId) -> String {
        bodies::player_id(self, player)
    }

    fn set_fact_for(
        &mut self,
        audience: Audience,
        subject: Option<EntityId>,
        name: &str,
        value: Value,
    ) {
        games::set_fact(self, subject, name, Published::addressed(value, audience));
    }

    fn last_damage(&self, victim: EntityId) -> Option<DamageReport> {
        self.entity(victim)?.logic.last_damage().cloned()
    }

    fn blame(&mut self, victim: EntityId, instigator: EntityId) {
        logic::blame(self, victim, instigator);
    }

    fn may_pick_up(&mut self, player: EntityId, item: EntityId) -> bool {
        !things::is_thrown_by(self, item, player) && games::may_pick_up(self, player, item)
    }

    fn setting(&self, name: &str) -> Value {
        match self.blueprint.settings.get(name) {
            Some(SettingValue::Bool(on)) => Value::Bool(*on),
            Some(SettingValue::Int(whole)) => Value::Int(*whole),
            Some(SettingValue::Float(number)) => Value::Float(*number),
            Some(SettingValue::Text(text)) => text.as_str().into(),
            None => Value::None,
        }
    }

    fn keep(&mut self, key: &str, value: Value) {
        games::keep(self, key, value);
    }

    fn kept(&self, key: &str) -> Value {
        games::kept(self).get(key).cloned().unwrap_or_default()
    }

    fn kept_keys(&self, prefix: &str) -> Vec<String> {
        let onward = games::kept(self).range(prefix.to_owned()..);
        let keys = onward.map(|(key, _)| key);
        keys.take_while(|key| key.starts_with(prefix))
            .cloned()
            .collect()
    }

    fn pass_on_by_default(&mut self, call: Call) {
        games::pass_on(self, call);
    }

    fn answer_with_intent(&mut self, intent: Intent) {
        games::note_intent(self, intent);
    }
}
