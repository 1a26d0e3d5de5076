//! Draining the queue: each event is delivered to whoever has its target's name by then.

use super::component::with_instance;
use super::queue::Event;
use super::wire::Wire;
use super::{blame, chains, common};
use crate::{Entity, Sim, trace};
use dotbsp_keys::{Label, Target, by_name_or_class, name_matches};
use dotbsp_plugin::component::{EntityId, Value};

/// Why an entity did nothing with an input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Refusal {
    NoHandler,
    NoConversion,
    /// It is known and deliberately not acted on, for this reason.
    Ignored(&'static str),
}

impl Refusal {
    fn reason(self) -> &'static str {
        match self {
            Self::NoHandler => "nothing implements it",
            Self::NoConversion => "its value does not convert, so the engine drops it too",
            Self::Ignored(reason) => reason,
        }
    }
}

/// Delivers all that is due in this tick, and all that this sets off within it.
pub(crate) fn drain_queue(sim: &mut Sim) {
    let time = sim.clock.seconds();
    // Reused by every search, to save an allocation for each event.
    let mut found = Vec::new();
    while let Some(mut event) = sim.logic.queue.pop(sim.clock.now, time) {
        let chains = &mut sim.logic.chains;
        chains.current = Some(event.chain.unwrap_or_else(|| chains.begin()));
        // An event outlives its caller and activator, with that role left empty.
        for role in [&mut event.roles.activator, &mut event.roles.caller] {
            role.take_if(|id| sim.entities.get(*id).is_none());
        }
        dispatch(sim, &event, &mut found);
    }
    sim.logic.instigator = None;
    chains::close(sim);
}

/// Finds an event's receivers, and delivers it to them.
fn dispatch(sim: &mut Sim, event: &Event, found: &mut Vec<EntityId>) {
    if let Some(receiver) = event.to {
        return deliver(sim, receiver, event);
    }
    if let Some(receiver) = sim.logic.names.sole(&event.wire) {
        let created = sim.entities.created();
        deliver(sim, receiver, event);
        // What the receiver has spawned may have the name too.
        if sim.entities.created() != created {
            deliver_to_matches(sim, event, Label::Name, Some(receiver), found);
        }
        return;
    }
    let target = &event.wire.target;
    let receiver = match target.kind {
        Target::Activator => event.roles.activator,
        Target::Caller | Target::Itself => event.roles.caller,
        Target::Player | Target::VisiblePlayer => sim.bodies.players().first().copied(),
        // `!picker` is not followed, so it is reported like any name that nothing has.
        Target::Pattern | Target::Picker => {
            let deliver_by =
                |label| deliver_to_matches(sim, event, label, None, found).then_some(());
            if by_name_or_class(deliver_by).is_none() {
                let why = "nothing had that name or class";
                sim.unhandled.add(&format!("target {}", target.text), why);
            }
            return;
        }
    };
    if let Some(receiver) = receiver {
        deliver(sim, receiver, event);
    }
}

/// Delivers to each match that is younger than `last`, oldest first. One that an earlier receiver
/// renames is passed over, and one that it spawns is reached. Returns whether there were any.
fn deliver_to_matches(
    sim: &mut Sim,
    event: &Event,
    label: Label,
    mut last: Option<EntityId>,
    found: &mut Vec<EntityId>,
) -> bool {
    let target = event.wire.target.text.as_str();
    loop {
        let created = sim.entities.created();
        let index = match label {
            Label::Name => &sim.logic.names,
            Label::Class => &sim.logic.classes,
        };
        index.find_after(target, last.unwrap_or(EntityId(0)), found);
        if !sim
            .logic
            .chains
            .count_receivers(found.len(), event.roles.caller)
        {
            return true;
        }
        for (place, &id) in found.iter().enumerate() {
            let still_matches = |entity| matches(target, label, entity);
            if place == 0 || sim.entity(id).is_some_and(still_matches) {
                deliver(sim, id, event);
            }
        }
        last = found.last().copied().or(last);
        if sim.entities.created() == created {
            return last.is_some();
        }
    }
}

fn matches(pattern: &str, label: Label, entity: &Entity) -> bool {
    match label {
        Label::Name => !entity.name.is_empty() && name_matches(pattern, &entity.name),
        Label::Class => name_matches(pattern, &entity.class),
    }
}

fn deliver(sim: &mut Sim, id: EntityId, event: &Event) {
    if sim.entity(id).is_none() {
        return;
    }
    sim.logic.delivered += 1;
    if sim.logic.trace.is_some() && event.wire.id != Wire::UNTRACED {
        record_in_trace(sim, id, event);
    }
    let input = event.wire.input.as_str();
    let mut receiver = id;
    blame::pass_on_blame(sim, receiver, event.roles);
    while let Err(refusal) = accept(sim, receiver, event) {
        let Some(entity) = sim.entities.get(receiver) else {
            return;
        };
        // An entity that has no `Use` of its own hands it to its parent.
        if refusal == Refusal::NoHandler
            && input.eq_ignore_ascii_case("Use")
            && let Some(parent) = entity.parent
        {
            receiver = parent;
            blame::inherit_instigator(sim, receiver);
            continue;
        }
        let what = format!("input {}.{input}", entity.class).to_ascii_lowercase();
        return sim.unhandled.add(&what, refusal.reason());
    }
}

/// Offers an input to the entity's component, and then to the inputs that every entity has.
fn accept(sim: &mut Sim, id: EntityId, event: &Event) -> Result<(), Refusal> {
    let Some(entity) = sim.entity(id) else {
        return Ok(());
    };
    let Some(kind) = entity.logic.kind else {
        sim.entities
            .edit(id, |entity| common::record(entity, &event.wire.input));
        return common::accept(sim, id, event);
    };
    let wanted = event.wire.input_word;
    let Some(index) = kind.inputs.iter().position(|&word| word == wanted) else {
        return common::accept(sim, id, event);
    };
    if let Some(reason) = kind.declaration.inputs[index].ignored {
        return Err(Refusal::Ignored(reason));
    }
    let has_converted = with_instance(sim, id, event.roles, event.wire.id, |instance, cx| {
        instance.input(cx, index, &event.value).is_some()
    });
    if has_converted == Some(false) {
        return Err(Refusal::NoConversion);
    }
    Ok(())
}

fn record_in_trace(sim: &mut Sim, receiver: EntityId, event: &Event) {
    let (Some(trace), Some(entity)) = (&mut sim.logic.trace, sim.entities.get(receiver)) else {
        return;
    };
    let label = |id: Option<EntityId>| id.map_or("", |id| sim.entities.label(id)).to_owned();
    let line = trace::Line {
        tick: sim.clock.now.0,
        caller: Some(label(event.roles.caller)),
        output: Some(event.wire.output.clone()),
        target: entity.name.clone(),
        class: Some(entity.class.clone()),
        input: event.wire.input.clone(),
        param: Some(match &event.value {
            Value::Entity(id) => label(Some(*id)),
            other => other.to_string(),
        }),
        activator: Some(label(event.roles.activator)),
    };
    trace.push((line, (event.roles.caller, receiver)));
}
