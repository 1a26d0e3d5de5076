//! The sim's four callables, which lead to the node's.

use crate::map::Outgoing;
use crate::node::DotMapWorld;
use crate::values;
use dotbsp_play::matches::Ears;
use dotbsp_world::{
    Call, Callables, Damage, Effect, EntityId, Event, Motion, Settings, Space as _, World, plain,
};
use godot::prelude::*;

type Bound<T> = Option<Box<dyn FnMut(&mut World, T) + Send>>;

/// `ears` are those of the bots, if there are any.
pub fn of(node: InstanceId, ears: Option<Ears>) -> Callables {
    fn bound<T: 'static>(node: InstanceId, call: fn(Gd<DotMapWorld>, &mut World, T)) -> Bound<T> {
        Some(Box::new(move |world, argument| {
            call(Gd::from_instance_id(node), world, argument)
        }))
    }
    Callables {
        damage: bound(node, damage),
        move_body: bound(node, move_body),
        effect: Some(Box::new(move |world, raised| {
            if let Some(ears) = &ears {
                ears.listen(world, &Call::Effect(raised.clone()));
            }
            effect(Gd::from_instance_id(node), world, raised);
        })),
        event: bound(node, event),
    }
}

fn damage(node: Gd<DotMapWorld>, world: &mut World, damage: Damage) {
    let callable = node.bind().on_damage.clone();
    if callable.is_valid() {
        lend(node, world, &callable, values::damage(&damage));
    } else {
        plain::damage(world, &damage);
    }
}

fn move_body(mut node: Gd<DotMapWorld>, world: &mut World, (id, motion): (EntityId, Motion)) {
    world.apply_motion(id, motion);
    let callable = node.bind().on_move_body.clone();
    let space = node.bind().space();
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

/// Moves the running world into the node for as long as a script runs, so that the script can call back into it.
fn lend(
    mut node: Gd<DotMapWorld>,
    world: &mut World,
    callable: &Callable,
    argument: VarDictionary,
) {
    let run_script = |world: World| {
        node.bind_mut().world = Some(world);
        callable.call(vslice![argument]);
        let returned = node.bind_mut().world.take();
        returned.expect("no map can be loaded while a callable runs")
    };
    replace_with::replace_with(world, world_after_panic, run_script);
}

/// Something must take the place of a world that a panic has lost, for the sim to unwind through.
fn world_after_panic() -> World {
    let components = dotbsp_world::components();
    World::new(
        Default::default(),
        components,
        Settings::default(),
        Callables::default(),
    )
}
