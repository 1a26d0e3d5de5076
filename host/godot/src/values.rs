//! Entities and values as a script sees them.

use crate::node::DotMapWorld;
use crate::space::{Space, vector};
use dotbsp_world::{Buttons, Damage, Effect, EntityId, Event, Motion, Value, Vec3};
use godot::prelude::*;

/// No entity: the world as an attacker, or everyone as an audience.
pub const NOBODY: i64 = -1;

pub fn number(id: impl Into<Option<EntityId>>) -> i64 {
    id.into().map_or(NOBODY, |id| id.0 as i64)
}

pub fn entity(number: i64) -> Option<EntityId> {
    u64::try_from(number).ok().map(EntityId)
}

/// From the node's `BUTTON_*` bits.
pub fn buttons(bits: i64) -> Buttons {
    let named = [
        (DotMapWorld::BUTTON_JUMP, Buttons::JUMP),
        (DotMapWorld::BUTTON_CROUCH, Buttons::CROUCH),
        (DotMapWorld::BUTTON_USE, Buttons::USE),
        (DotMapWorld::BUTTON_ATTACK, Buttons::ATTACK),
        (DotMapWorld::BUTTON_ATTACK2, Buttons::ATTACK2),
        (DotMapWorld::BUTTON_RELOAD, Buttons::RELOAD),
        (DotMapWorld::BUTTON_DROP, Buttons::DROP),
    ];
    let held = named.map(|(bit, button)| button.when(bits & bit != 0));
    held.into_iter().fold(Buttons::NONE, |all, one| all | one)
}

pub fn bytes(colour: Color) -> [u8; 4] {
    [colour.r8(), colour.g8(), colour.b8(), colour.a8()]
}

pub fn named<'a>(values: impl IntoIterator<Item = (&'a str, &'a Value)>) -> VarDictionary {
    let pairs = values.into_iter();
    pairs
        .map(|(name, it)| (name.to_variant(), variant(it)))
        .collect()
}

pub fn damage(damage: &Damage) -> VarDictionary {
    vdict! {
        "victim" => number(damage.victim),
        "amount" => damage.amount,
        "kind" => damage.kind,
        "attacker" => number(damage.attacker),
    }
}

pub fn motion(player: EntityId, motion: Motion, space: &Space) -> VarDictionary {
    let speed = |velocity| vdict! { "velocity" => space.vector(velocity) };
    let (kind, mut values) = match motion {
        Motion::Velocity(velocity) => ("velocity", speed(velocity)),
        Motion::Impulse(velocity) | Motion::BaseVelocity(velocity) => ("impulse", speed(velocity)),
        Motion::Push(velocity) => ("push", speed(velocity)),
        Motion::Teleport { origin, angles } => {
            let mut values = vdict! { "position" => space.point(origin) };
            if let Some(angles) = angles {
                let pose = dotbsp_world::Pose::new(origin, angles);
                values.set("basis", space.facing(&pose).basis);
            }
            ("teleport", values)
        }
        Motion::Gravity(0.0) => ("gravity", vdict! { "scale" => 1.0 }),
        Motion::Gravity(scale) => ("gravity", vdict! { "scale" => scale }),
        Motion::Speed { scale, .. } => ("speed", vdict! { "scale" => scale }),
        Motion::Freeze(is_frozen) => ("freeze", vdict! { "frozen" => is_frozen }),
        Motion::UnfreezeButtons => ("unfreeze_buttons", VarDictionary::new()),
        Motion::Camera(camera) => ("camera", vdict! { "camera" => number(camera) }),
        _ => ("other", VarDictionary::new()),
    };
    values.set("kind", kind);
    values.set("player", number(player));
    values
}

pub fn effect(effect: &Effect, origin: Vec3, space: &Space) -> VarDictionary {
    vdict! {
        "kind" => effect.kind.as_str(),
        "entity" => number(effect.entity),
        "on" => effect.on,
        "position" => space.point(origin),
        "data" => &data(&effect.data),
    }
}

pub fn event(event: &Event) -> VarDictionary {
    vdict! {
        "kind" => event.kind.as_str(),
        "player" => number(event.player),
        "data" => &data(&event.data),
    }
}

fn data(data: &[(String, Value)]) -> VarDictionary {
    named(data.iter().map(|(name, value)| (name.as_str(), value)))
}

/// A vector keeps the map's units and axes, because it may be a place, a direction or three angles.
fn variant(value: &Value) -> Variant {
    match *value {
        Value::None => Variant::nil(),
        Value::Bool(on) => on.to_variant(),
        Value::Int(number) => number.to_variant(),
        Value::Float(number) => number.to_variant(),
        Value::Text(ref text) => (&**text).to_variant(),
        Value::Vector(parts) => vector(parts).to_variant(),
        Value::Colour([r, g, b, a]) => Color::from_rgba8(r, g, b, a).to_variant(),
        Value::Entity(id) => number(id).to_variant(),
    }
}
