//! Queueing events, and delivering each to whoever has the name by then.

use crate::budget::PENDING;
use crate::queue::Event;
use crate::wire::{Wire, Word};
use crate::{World, common, trace};
use dotbsp_keys::name_matches;
use dotbsp_plugin::component::{EntityId, Roles, Value, World as _};
use dotbsp_plugin::game::HookCall;
use std::sync::Arc;

const NO_HANDLER: &str = "nothing implements it";
pub(crate) const NO_CONVERSION: &str = "its value does not convert, so the engine drops it too";

impl World {
    pub(crate) fn enqueue(
        &mut self,
        wire: Arc<Wire>,
        to: Option<EntityId>,
        value: Value,
        roles: Roles,
    ) {
        let (now, settings) = (self.state.now, &self.state.settings);
        let (due, time) = (
            settings.due(now, wire.delay),
            settings.seconds(now) + f64::from(wire.delay),
        );
        let chain = self.chains.current.filter(|_| due == now);
        if chain.is_some() && !self.chains.extend(roles.caller) {
            return;
        }
        let value = wire.param.clone().unwrap_or(value);
        self.state.queue.push(
            now,
            due,
            Event {
                time,
                wire,
                to,
                value,
                roles,
                chain,
            },
        );
        if self.state.queue.len() > PENDING {
            self.thin_queue();
        }
    }

    /// A link counts down when it is queued, whether or not it then finds its target.
    pub(crate) fn raise(&mut self, id: EntityId, output: &str, value: &Value, roles: Roles) {
        if !self.games.is_empty() && self.role(id).is_some() {
            self.tell_games(|| HookCall::Fired(id, output.to_owned(), roles.activator));
        }
        let output = Word::of(output);
        let (mut before, mut any_counted) = (usize::MAX, false);
        while let Some((at, link)) = self.entity(id).and_then(|entity| {
            entity
                .links
                .iter()
                .enumerate()
                .take(before)
                .rfind(|(_, link)| link.output == output)
        }) {
            (before, any_counted) = (at, any_counted || link.left.is_some());
            self.enqueue(link.wire.clone(), None, value.clone(), roles);
        }
        if any_counted {
            self.edit(id, |entity| {
                entity.links.retain_mut(|link| {
                    link.left = link
                        .left
                        .map(|left| left.saturating_sub(u32::from(link.output == output)));
                    link.left != Some(0)
                })
            });
        }
    }

    pub(crate) fn drain(&mut self) {
        let (mut found, time) = (Vec::new(), self.state.settings.seconds(self.state.now));
        while let Some(mut event) = self.state.queue.pop(self.state.now, time) {
            self.chains.current = Some(event.chain.unwrap_or_else(|| self.chains.begin()));
            // An event outlives its caller and activator, with that role left empty.
            for role in [&mut event.roles.activator, &mut event.roles.caller] {
                role.take_if(|id| self.state.entities.get(*id).is_none());
            }
            self.dispatch(&event, &mut found);
        }
        self.close_chains();
    }

    /// Only if no name matches is the target tried as a class.
    fn dispatch(&mut self, event: &Event, found: &mut Vec<EntityId>) {
        if let Some(receiver) = self.names.sole(&event.wire).filter(|_| event.to.is_none()) {
            let created = self.state.entities.created();
            self.deliver(receiver, event);
            if self.state.entities.created() != created {
                self.walk(event, found, false, Some(receiver));
            }
            return;
        }
        let target = event.wire.target.as_str();
        let single = match (event.to, target) {
            (Some(to), _) => Some(to),
            (_, "!activator") => event.roles.activator,
            (_, "!caller" | "!self") => event.roles.caller,
            (_, "!player" | "!pvsplayer") => self.state.players.first().copied(),
            _ => {
                if !self.walk(event, found, false, None) && !self.walk(event, found, true, None) {
                    self.refuse(
                        &format!("target {target}"),
                        "nothing had that name or class",
                    );
                }
                return;
            }
        };
        if let Some(receiver) = single {
            self.deliver(receiver, event);
        }
    }

    /// Walks the matches live: one that an earlier receiver renames is passed
    /// over, and one that it spawns is reached. Says whether there were any.
    fn walk(
        &mut self,
        event: &Event,
        found: &mut Vec<EntityId>,
        by_class: bool,
        mut last: Option<EntityId>,
    ) -> bool {
        let target = event.wire.target.as_str();

        loop {
            let created = self.state.entities.created();
            let index = if by_class { &self.classes } else { &self.names };
            index.find_after(target, last.unwrap_or(EntityId(0)), found);
            if !self.chains.spend(found.len(), event.roles.caller) {
                return true;
            }
            for (place, &id) in found.iter().enumerate() {
                let text = |entity: &crate::Entity| {
                    if by_class {
                        name_matches(target, &entity.class)
                    } else {
                        !entity.name.is_empty() && name_matches(target, &entity.name)
                    }
                };
                if place == 0 || self.entity(id).is_some_and(text) {
                    self.deliver(id, event);
                }
            }
            last = found.last().copied().or(last);
            if self.state.entities.created() == created {
                return last.is_some();
            }
        }
    }

    fn deliver(&mut self, id: EntityId, event: &Event) {
        if self.entity(id).is_none() {
            return;
        }
        self.state.delivered += 1;
        if self.trace.is_some()
            && event.wire.id != Wire::PRIVATE
            && let Some(line) = trace::Line::of(self, id, event)
            && let Some(trace) = &mut self.trace
        {
            trace.push(line);
        }
        let input = event.wire.input.as_str();
        let mut receiver = id;
        let why = loop {
            match self.accept(receiver, event) {
                Ok(()) => return,
                // A class with no use of its own hands it to its parent.
                Err(NO_HANDLER)
                    if input.eq_ignore_ascii_case("Use") && self.parent(receiver).is_some() =>
                {
                    receiver = self.parent(receiver).unwrap_or(receiver)
                }
                Err(why) => break why,
            }
        };
        let class = self
            .class(receiver)
            .unwrap_or_default()
            .to_ascii_lowercase();
        self.refuse(
            &format!("input {class}.{}", input.to_ascii_lowercase()),
            why,
        );
    }

    /// The entity's component comes first, then what every entity has. The error is why nothing was done.
    fn accept(&mut self, id: EntityId, event: &Event) -> Result<(), &'static str> {
        let Some(entity) = self.entity(id) else {
            return Ok(());
        };
        match entity.kind {
            Some(kind) => {
                if let Some(index) = kind
                    .inputs
                    .iter()
                    .position(|&word| word == event.wire.input_word)
                {
                    kind.declaration.inputs[index].ignored.map_or(Ok(()), Err)?;
                    let handled =
                        self.with_instance(id, event.roles, event.wire.id, |instance, cx| {
                            instance.input(cx, index, &event.value)
                        });
                    return handled.unwrap_or(Some(())).ok_or(NO_CONVERSION);
                }
            }
            None => self.edit(id, |entity| common::record(entity, &event.wire.input)),
        }
        common::accept(self, id, event).unwrap_or(Err(NO_HANDLER))
    }
}
