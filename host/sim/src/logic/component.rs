//! Calling an entity's component.

use crate::budget::{FILTERS, NESTING};
use crate::components::Kind;
use crate::{Sim, deferred};
use dotbsp_plugin::component::{Context, EntityId, Hook, Instance, Roles};

pub(crate) fn prepare_component(sim: &mut Sim, id: EntityId) {
    if let Some(kind) = kind_of(sim, id) {
        with_context(sim, id, kind, Roles::default(), 0, |cx| {
            kind.factory.prepare(cx)
        });
    }
}

pub(crate) fn spawn_component(sim: &mut Sim, id: EntityId) {
    if let Some(kind) = kind_of(sim, id) {
        let instance = with_context(sim, id, kind, Roles::default(), 0, |cx| {
            kind.factory.spawn(cx)
        });
        sim.entities
            .edit(id, |entity| entity.logic.instance = instance);
    }
}

/// Gives an entity from a snapshot its component back.
pub(crate) fn restore_component(
    sim: &mut Sim,
    id: EntityId,
    kind: Option<Kind>,
    instance: Option<Box<dyn Instance>>,
) {
    if let Some(entity) = sim.entities.get_mut(id) {
        entity.logic.kind = kind;
        entity.logic.instance = instance;
    }
}

/// A filter answers whether it passes.
pub(crate) fn call_hook(sim: &mut Sim, id: EntityId, roles: Roles, hook: Hook) -> Option<bool> {
    with_instance(sim, id, roles, 0, |instance, cx| instance.run(cx, hook))?
}

/// Asks a filter. `None` if the entity is not one, or the test has run out of its budget.
pub(crate) fn passes(
    sim: &mut Sim,
    filter: EntityId,
    subject: Option<EntityId>,
    damage: Option<i32>,
) -> Option<bool> {
    let asked_before = sim.logic.chains.filters_asked;
    let asked = asked_before.unwrap_or(0);
    if asked >= FILTERS {
        return None;
    }
    sim.logic.chains.filters_asked = Some(asked + 1);
    let roles = Roles {
        activator: subject,
        caller: None,
    };
    let verdict = call_hook(sim, filter, roles, Hook::Passes(damage));
    let is_outermost = asked_before.is_none();
    if is_outermost && sim.logic.chains.filters_asked.take() >= Some(FILTERS) {
        sim.unhandled.add(
            &format!("runaway filter {}", sim.entities.label(filter)),
            &format!("one test may ask {FILTERS} filters"),
        );
    }
    verdict
}

/// Calls an entity's component. `None` if it has none, or if that is already running:
/// a filter that asks itself gets no answer.
pub(super) fn with_instance<T>(
    sim: &mut Sim,
    id: EntityId,
    roles: Roles,
    link: u32,
    call: impl FnOnce(&mut dyn Instance, &mut Context) -> T,
) -> Option<T> {
    let logic = &mut sim.entities.get_mut(id)?.logic;
    let kind = logic.kind?;
    let mut instance = logic.instance.take()?;
    let result = with_context(sim, id, kind, roles, link, |cx| call(&mut *instance, cx));
    // Entities are freed only between calls, so it is still there.
    sim.entities.get_mut(id)?.logic.instance = Some(instance);
    deferred::run_waiting(sim);
    result
}

fn kind_of(sim: &Sim, id: EntityId) -> Option<Kind> {
    sim.entity(id)?.logic.kind
}

fn with_context<T>(
    sim: &mut Sim,
    id: EntityId,
    kind: Kind,
    roles: Roles,
    link: u32,
    call: impl FnOnce(&mut Context) -> T,
) -> Option<T> {
    if sim.deferred.depth() >= NESTING {
        report_nesting(sim, id);
        return None;
    }
    Some(deferred::hold_during(sim, |sim| {
        call(&mut Context::new(sim, &kind.declaration, id, roles, link))
    }))
}

#[cold]
fn report_nesting(sim: &mut Sim, id: EntityId) {
    sim.unhandled.add(
        &format!("runaway nesting at {}", sim.entities.label(id)),
        &format!("components may call each other {NESTING} deep"),
    );
}
