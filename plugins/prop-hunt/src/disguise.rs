//! Which props can be worn, what wearing one does, and what shooting a real one costs.

use crate::settings::WRONG_GUESS_DAMAGE;
use crate::{HUNTERS, PROPS, PropHunt};
use dotbsp_plugin::component::PhysicalShape;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Decoy);

const REACH: f32 = 96.0;
/// The limits on a prop's longest side.
/// A smaller prop could never be found, and a larger one gets through no door.
const SIZES: std::ops::RangeInclusive<f32> = 8.0..=96.0;
const CUBIC_UNITS_PER_HEALTH: f32 = 250.0;
const MAX_HEALTH: f32 = 200.0;
const UNWEARABLE: &str = "That is too large or too small to wear.";

pub struct Disguise {
    size: Vec3,
    health: i32,
}

impl Disguise {
    pub fn of(shape: &PhysicalShape) -> Option<Self> {
        let size = shape.bounds[1] - shape.bounds[0];
        if !SIZES.contains(&size.max_element()) {
            return None;
        }
        let health =
            (size.element_product() / CUBIC_UNITS_PER_HEALTH).clamp(1.0, MAX_HEALTH) as i32;
        Some(Self { size, health })
    }

    /// A body's hull does not turn, so it is as wide as the prop's narrow side.
    pub fn width(&self) -> f32 {
        self.size.x.min(self.size.y)
    }
}

/// Gives each prop the prompt that a player on the props' side reads on it.
pub fn offer_props(world: &mut dyn World) {
    for site in world.sites("wearable") {
        let Some(prop) = site.entity else { continue };
        let text = match world.physical_shape(prop).and_then(Disguise::of) {
            Some(disguise) => format!("Press E to become this, with {} health", disguise.health),
            None => UNWEARABLE.to_owned(),
        };
        world.set_prompt(prop, PROPS.into(), Some(&text));
    }
}

/// Disguises a player as the prop that they look at. They keep the same fraction of their health.
pub fn put_on(world: &mut dyn World, player: EntityId) {
    let Some(body) = world.body(player) else {
        return;
    };
    let Some(prop) = world.aim(player, REACH).and_then(|hit| hit.entity) else {
        return;
    };
    if world.role(prop) != Some("wearable") {
        return;
    }
    let Some(disguise) = world.physical_shape(prop).and_then(Disguise::of) else {
        return world.hint(player, UNWEARABLE);
    };
    if let Some(likeness) = world.likeness(prop) {
        world.set_appearance(player, likeness.into());
    }
    let Disguise { size, health } = disguise;
    world.set_size(player, disguise.width(), size.z);
    world.set_health(
        player,
        (body.health.saturating_mul(health) / body.max_health.max(1)).max(1),
        health,
    );
    let model = Value::from(world.key(prop, "model"));
    world.set_fact_for(PROPS.into(), Some(player), "wearing", model);
    world.set_fact_for(PROPS.into(), Some(player), "size", size.into());
}

/// Has a worn prop keep the way that it faces while its player looks about, or turn with them again.
pub fn hold_or_release(world: &mut dyn World, player: EntityId) {
    let (Some(Appearance::Prop(mut worn)), Some(body)) =
        (world.appearance(player), world.body(player))
    else {
        return;
    };
    if worn.yaw.take().is_none() {
        worn.yaw = Some(body.view.y);
        world.hint(player, "You hold still. Right-click to turn again.");
    } else {
        world.hint(player, "You turn with your view.");
    }
    world.set_appearance(player, worn.into());
}

pub fn take_off(world: &mut dyn World, player: EntityId) {
    world.set_fact(Some(player), "wearing", Value::None);
    world.set_fact(Some(player), "size", Value::None);
}

/// Wraps every prop: a hunter who shoots a real one is hurt.
#[derive(Serialize, Deserialize)]
struct Decoy;

impl Component for Decoy {
    const NAME: &str = "prop";
    const WRAPS: Option<&str> = Some("prop");

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        let is_playing =
            cx.with_game(|game: &mut PropHunt, _| game.referee.round.is_playing()) == Some(true);
        if is_playing
            && cx.world.role(cx.me) == Some("wearable")
            && let Some(player) = cx.player()
            && HUNTERS.has(cx.world, player)
        {
            let cost = WRONG_GUESS_DAMAGE.get(cx.world);
            cx.hurt(player, cost, Damage::GENERIC);
            cx.world.hint(player, "That was only a prop.");
        }
        cx.wrapped().damaged(damage);
    }
}
