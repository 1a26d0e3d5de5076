//! The sim's four callables, which lead to the node's.

use crate::map::Outgoing;
use crate::node::DotMapWorld;
use crate::values;
use dotbsp_world::{
    Callables, Damage, Effect, EntityId, Event, Motion, Settings, Space as _, World, plain,
};
use godot::prelude::*;

pub fn of(node: InstanceId) -> Callables {
    fn bound<T: 'static>(
        node: InstanceId,
        call: fn(Gd<DotMapWorld>, &mut World, T),
    ) -> dotbsp_sim::Callable<T> {
        Some(Box::new(move |world, argument| {
            call(Gd::from_instance_id(node), world, argument)
        }))
    }
    Callables {
        damage: bound(node, damage),
        move_body: bound(node, move_body),
        effect: bound(node, effect),
        event: bound(node, event),
    }
}

fn damage(node: Gd<DotMapWorld>, world: &mut World, damage: Damage) {
    let callable = node.bind().on_damage.clone();
    match callable.is_valid() {
        true => lend(node, world, &callable, values::damage(&damage)),
        false => plain::damage(world, &damage),
    }
}

fn move_body(mut node: Gd<DotMapWorld>, world: &mut World, (id, motion): (EntityId, Motion)) {
    world.apply_motion(id, motion);
    let (callable, space) = (node.bind().on_move_body.clone(), node.bind().space());
    if let Some(body) = node.bind_mut().body_mut(id, world) {
        body.note(motion);
        if !callable.is_valid() {
            body.carry_out(motion, &space);
        }
    }
    if callable.is_valid() && world.body(id).is_some() {
        lend(node, world, &callable, values::motion(id, motion, &space));
    }
}

/// It waits for the end of the tick, when its entity has a node.
fn effect(mut node: Gd<DotMapWorld>, world: &mut World, effect: Effect) {
    let origin = world.pose(effect.entity).unwrap_or_default().origin;
    if let Some(map) = &mut node.bind_mut().map {
        map.outgoing.push_back(Outgoing::Effect(effect, origin));
    }
}

fn event(node: Gd<DotMapWorld>, world: &mut World, event: Event) {
    let callable = node.bind().on_event.clone();
    if callable.is_valid() {
        lend(node, world, &callable, values::event(&event));
    }
    plain::event(world, &event);
}

/// The node has the running world for as long as the script runs, so that the script can call back into it.
fn lend(mut node: Gd<DotMapWorld>, world: &mut World, callable: &Callable, told: VarDictionary) {
    let (nothing, components) = (Default::default(), dotbsp_world::components());
    let empty = World::new(
        nothing,
        components,
        Settings::default(),
        Callables::default(),
    );
    node.bind_mut().world = Some(std::mem::replace(world, empty));
    callable.call(vslice![told]);
    if let Some(lent) = node.bind_mut().world.take() {
        *world = lent;
    }
}
