//! Between the game and the map's entities. Their components hold nothing: they hand their inputs to
//! the game, which reads their keys and fires their outputs.

use crate::Objectives;
use dotbsp_plugin::prelude::*;

/// Declares a component with no state. Further items of the trait may follow its inputs.
macro_rules! component {
    ($type:ident = $name:literal, keys: $keys:expr, outputs: $outputs:expr, inputs: $inputs:expr $(, $($more:tt)+)?) => {
        dotbsp_plugin::register!($type);

        #[derive(Serialize, Deserialize)]
        struct $type;

        impl Component for $type {
            const NAME: &str = $name;
            const KEYS: &[&str] = &$keys;
            const OUTPUTS: &[&str] = &$outputs;
            const INPUTS: &[Input<Self>] = &$inputs;

            fn spawn(_: &mut Context) -> Self {
                Self
            }

            $($($more)+)?
        }
    };
}

pub(crate) use component;

/// Lets an input work on the game. `work` also gets the input's receiver.
pub fn act<T>(cx: &mut Context, work: impl FnOnce(&mut Objectives, &mut dyn World, EntityId) -> T) {
    let me = cx.me;
    cx.with_game(|game, world| work(game, world, me));
}

pub fn fire(world: &mut dyn World, entity: EntityId, output: &str) {
    fire_by(world, entity, output, Value::None, entity);
}

pub fn fire_by(
    world: &mut dyn World,
    entity: EntityId,
    output: &str,
    value: Value,
    activator: EntityId,
) {
    let roles = Roles {
        activator: Some(activator),
        caller: Some(entity),
    };
    world.fire(entity, output, value, roles);
}

/// A key as a number, or `usual` if it is absent.
pub fn number(world: &dyn World, entity: EntityId, key: &str, usual: f32) -> f32 {
    match world.key(entity, key) {
        "" => usual,
        text => Value::from(text).as_float().unwrap_or(usual),
    }
}

pub fn is_on(world: &dyn World, entity: EntityId, key: &str) -> bool {
    number(world, entity, key, 0.0) != 0.0
}

pub fn named_by(world: &dyn World, entity: EntityId, key: &str) -> Option<EntityId> {
    world.find(world.key(entity, key)).first().copied()
}

/// A key's text, unless it is the editor's placeholder or a token for a translation that is not at hand.
pub fn readable(text: &str) -> Option<&str> {
    Some(text).filter(|it| !it.is_empty() && !it.starts_with('#') && !it.starts_with("TODO"))
}
