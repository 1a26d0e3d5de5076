//! Which props can be worn, what wearing one does, and what shooting a real one costs.

use crate::settings::WRONG_GUESS_DAMAGE;
use crate::{HUNTERS, PROPS, PropHunt};
use dotbsp_plugin::component::WornProp;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Decoy);

pub const REACH: f32 = 96.0;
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
    pub fn of_entity(world: &dyn World, prop: EntityId) -> Option<Self> {
        if world.role(prop) != Some("wearable") {
            return None;
        }
        Self::of(world.physical_shape(prop)?.bounds)
    }

    pub fn of([low, high]: [Vec3; 2]) -> Option<Self> {
        let size = high - low;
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

    pub fn prompt(&self) -> String {
        format!("Press E to become this, with {} health", self.health)
    }

    /// The player keeps the same fraction of their health.
    pub fn wear(&self, world: &mut dyn World, player: EntityId, likeness: WornProp) {
        let body = world.body(player).unwrap_or_default();
        let model = likeness.model.as_str().into();
        world.set_fact_for(PROPS.into(), Some(player), "wearing", model);
        world.set_fact_for(PROPS.into(), Some(player), "size", self.size.into());
        world.set_appearance(player, likeness.into());
        world.set_size(player, self.width(), self.size.z);
        let health = body.health.saturating_mul(self.health) / body.max_health.max(1);
        world.set_health(player, health.max(1), self.health);
    }
}

/// Gives each loose prop the prompt that a player on the props' side reads on it.
pub fn offer_props(world: &mut dyn World) {
    for site in world.sites("wearable") {
        let Some(prop) = site.entity else { continue };
        let text = Disguise::of_entity(world, prop).map_or(UNWEARABLE.to_owned(), |it| it.prompt());
        world.set_prompt(prop, PROPS.into(), Some(&text));
    }
}

/// Disguises a player as the loose prop that they look at.
pub fn put_on(world: &mut dyn World, player: EntityId) {
    let Some(prop) = world.aim(player, REACH).and_then(|hit| hit.entity) else {
        return;
    };
    if world.role(prop) != Some("wearable") {
        return;
    }
    match Disguise::of_entity(world, prop).zip(world.likeness(prop)) {
        Some((disguise, likeness)) => disguise.wear(world, player, likeness),
        None => world.hint(player, UNWEARABLE),
    }
}

pub fn punish_wrong_guess(world: &mut dyn World, hunter: EntityId) {
    world.hurt(Damage {
        victim: hunter,
        amount: WRONG_GUESS_DAMAGE.get(world),
        kind: Damage::GENERIC,
        attacker: None,
    });
    world.hint(hunter, "That was only a prop.");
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
            punish_wrong_guess(cx.world, player);
        }
        cx.wrapped().damaged(damage);
    }
}
