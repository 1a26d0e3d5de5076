//! The `env_*` effects and the lights. The game draws them, through its `effect` callable.

mod beam;
pub(crate) mod explosion;
mod fire;
mod fire_source;
mod light;
mod material;
mod screen;
mod shooter;
mod switched;

use dotbsp_plugin::component::{Call, Context, Effect, Value};
use dotbsp_plugin::kinds::EffectData;

/// Raises an effect, with the text of those of `keys` that the entity has in front of its own
/// values, and the entity's colour after them.
fn raise_with_keys(cx: &mut Context, on: bool, keys: &[&str], data: impl EffectData) {
    let mut effect = Effect::of(cx.me, on, data);
    let texts = keys
        .iter()
        .filter(|key| !cx.text(key).is_empty())
        .map(|key| (key.to_ascii_lowercase(), Value::from(cx.text(key))));
    effect.data.splice(..0, texts);
    let colour = Value::Colour(cx.world.colour(cx.me));
    effect.data.push(("colour".to_owned(), colour));
    cx.world.call(Call::Effect(effect));
}

/// Sets the entity's switch. Returns false if it was in that state already.
fn set_switch(cx: &mut Context, on: bool) -> bool {
    let was_on = cx.is_enabled();
    cx.set_enabled(on);
    was_on != on
}

/// A sprite or a beam starts on if its flag says so, or if it has no name to be switched by.
fn is_unnamed_or_flagged(cx: &Context) -> bool {
    const STARTS_ON: i32 = 1;
    cx.world.name(cx.me).is_empty() || cx.flag(STARTS_ON)
}
