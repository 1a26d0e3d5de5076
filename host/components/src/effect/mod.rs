//! The `env_*` effects and the lights. The game draws them, through its `effect` callable.

mod beam;
pub(crate) mod explosion;
mod fire;
mod light;
mod screen;
mod switched;

use dotbsp_plugin::component::{Context, Value};

/// Tells the game of an effect, with its colour and those of `keys` that it has.
fn describe(
    cx: &mut Context,
    kind: &str,
    on: bool,
    keys: &[&str],
    more: impl IntoIterator<Item = (&'static str, Value)>,
) {
    let own = keys
        .iter()
        .filter(|key| !cx.text(key).is_empty())
        .map(|key| (key.to_ascii_lowercase(), Value::from(cx.text(key))));
    let own: Vec<_> = own.collect();
    let colour = ("colour", Value::Colour(cx.world.colour(cx.me)));
    let more = more
        .into_iter()
        .chain([colour])
        .map(|(name, value)| (name as &str, value));
    cx.effect(
        kind,
        on,
        own.iter()
            .map(|(key, value)| (key.as_str(), value.clone()))
            .chain(more),
    );
}

/// Sets the entity's switch, and says whether that changed it.
fn flip(cx: &mut Context, on: bool) -> bool {
    let was_on = cx.is_enabled();
    cx.set_enabled(on);
    was_on != on
}

/// Sprites and beams are on from the start unless they have a name to be switched by.
fn is_unnamed_or_flagged(cx: &Context) -> bool {
    cx.world.name(cx.me).is_empty() || cx.flag(1)
}
