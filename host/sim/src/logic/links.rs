//! Firing outputs and sending inputs. Both put events into the queue.

use super::queue::Event;
use super::wire::{Link, Wire, Word};
use super::{chains, find};
use crate::budget::{LINKS, PENDING};
use crate::{Sim, games};
use dotbsp_keys::{Label, all_by_name_or_class};
use dotbsp_plugin::component::{EntityId, Roles, Value};
use std::sync::Arc;

/// Queues an input for the coming tick, as a link with this target would.
pub fn send_to_target(
    sim: &mut Sim,
    target: &str,
    input: &str,
    param: &str,
    activator: Option<EntityId>,
) {
    let wire = Arc::new(Wire::new(0, "", target, input, param, 0.0));
    let roles = Roles {
        activator,
        caller: None,
    };
    enqueue(sim, wire, None, Value::None, roles);
}

/// Fires an output on each entity that `target` stands for, as a touch would.
/// Returns how many of them have a link on it; `None` if there is no such entity.
pub fn fire_on_target(
    sim: &mut Sim,
    target: &str,
    output: &str,
    value: &Value,
    activator: Option<EntityId>,
) -> Option<usize> {
    let found = all_by_name_or_class(|label| match label {
        Label::Name => find(sim, target),
        Label::Class => sim.logic.of_class(target),
    });
    if found.is_empty() {
        return None;
    }
    let delays = found
        .iter()
        .filter_map(|&id| sim.entity(id)?.logic.longest_delay(output));
    let linked = delays.count();
    for id in found {
        let roles = Roles {
            activator,
            caller: Some(id),
        };
        fire(sim, id, output, value, roles);
    }
    Some(linked)
}

/// Queues an event for each of an output's links, from the last to the first. A link that may
/// fire only so often counts down now, whether or not it then finds its target.
pub(crate) fn fire(sim: &mut Sim, id: EntityId, output: &str, value: &Value, roles: Roles) {
    games::note_output(sim, id, output, roles.activator);
    let output = Word::of(output);
    let mut before = usize::MAX;
    let mut is_any_limited = false;
    while let Some((at, link)) = last_link_before(sim, id, output, before) {
        before = at;
        is_any_limited |= link.left.is_some();
        enqueue(sim, link.wire.clone(), None, value.clone(), roles);
    }
    if is_any_limited {
        sim.entities
            .edit(id, |entity| count_down(&mut entity.logic.links, output));
    }
}

/// Queues an input for one entity.
pub(crate) fn send(
    sim: &mut Sim,
    to: EntityId,
    input: &str,
    value: Value,
    delay: f32,
    roles: Roles,
) {
    let wire = Arc::new(Wire::new(0, "", "", input, "", delay));
    enqueue(sim, wire, Some(to), value, roles);
}

/// As [`send`] with no delay. A trace leaves it out.
pub(crate) fn send_untraced(sim: &mut Sim, to: EntityId, input: &str, roles: Roles) {
    let wire = Arc::new(Wire::new(Wire::UNTRACED, "", "", input, "", 0.0));
    enqueue(sim, wire, Some(to), Value::None, roles);
}

pub(crate) fn cancel_pending(sim: &mut Sim, caller: EntityId) {
    sim.logic
        .queue
        .retain(|event| event.roles.caller != Some(caller));
}

pub(crate) fn clear_queue(sim: &mut Sim) {
    sim.logic.queue.retain(|_| false);
}

pub(crate) fn reserve_links(sim: &mut Sim, id: EntityId, count: usize) {
    sim.entities
        .edit(id, |entity| entity.logic.links.reserve_exact(count));
}

pub(crate) fn add_link(sim: &mut Sim, id: EntityId, link: &dotbsp_manifest::Link) {
    sim.logic.last_link = sim.logic.last_link.wrapping_add(1);
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    if entity.logic.links.len() >= LINKS {
        return sim.unhandled.add(
            &format!("runaway links on {}", entity.label()),
            &format!("an entity may have {LINKS} links"),
        );
    }
    let dotbsp_manifest::Link {
        output,
        target,
        input,
        param,
        delay,
        times,
    } = link;
    entity.logic.links.push(Link {
        output: Word::of(output),
        wire: Arc::new(Wire::new(
            sim.logic.last_link,
            output,
            target,
            input,
            param,
            *delay,
        )),
        left: u32::try_from(*times).ok().filter(|&times| times > 0),
    });
}

/// The last link of an output whose place is below `before`, with that place.
fn last_link_before(
    sim: &Sim,
    id: EntityId,
    output: Word,
    before: usize,
) -> Option<(usize, &Link)> {
    let links = sim.entity(id)?.logic.links.iter().enumerate();
    links.take(before).rfind(|(_, link)| link.output == output)
}

/// Takes one from each limited link of an output, and removes those that are used up.
fn count_down(links: &mut Vec<Link>, output: Word) {
    for link in links.iter_mut() {
        if link.output == output
            && let Some(left) = &mut link.left
        {
            *left = left.saturating_sub(1);
        }
    }
    links.retain(|link| link.left != Some(0));
}

/// With no `to`, the event goes to the wire's target.
fn enqueue(sim: &mut Sim, wire: Arc<Wire>, to: Option<EntityId>, value: Value, roles: Roles) {
    let now = sim.clock.now;
    let due = sim.clock.settings.due(now, wire.delay);
    let chain = if due == now {
        sim.logic.chains.current
    } else {
        None
    };
    if let Some(chain) = chain
        && !sim.logic.chains.count_event(chain, roles.caller)
    {
        return;
    }
    let event = Event {
        time: sim.clock.seconds() + f64::from(wire.delay),
        value: wire.param.clone().unwrap_or(value),
        wire,
        to,
        roles,
        chain,
    };
    sim.logic.queue.push(now, due, event);
    if sim.logic.queue.len() > PENDING {
        chains::thin_queue(sim);
    }
}
