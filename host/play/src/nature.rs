//! What an entity is to a traveller. This is the only file of the bot that names components.

use dotbsp_plugin::component::{EntityId, Pose, Value, World as _};
use dotbsp_sim::Entity;
use dotbsp_world::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nature {
    Hazard,
    Teleport,
    /// It carries a body to its partner.
    Portal,
    /// It teleports its target when it is told to.
    PointTeleport,
    /// A line that may hurt whoever crosses it.
    Beam,
    Push,
    Gravity,
    /// A volume that only fires outputs or gives something.
    Sensor,
    Door,
    Platform,
    Button,
    /// A solid that can be switched on and off.
    Toggle,
    Other,
}

impl Nature {
    pub fn of(entity: &Entity) -> Self {
        match entity.component().unwrap_or_default() {
            "hurt_volume" => Self::Hazard,
            "teleport_volume" => Self::Teleport,
            "portal_door" => Self::Portal,
            "point_teleport" => Self::PointTeleport,
            "laser" | "beam" => Self::Beam,
            "push_volume" => Self::Push,
            "gravity_volume" => Self::Gravity,
            "touch_volume" | "soundscape_volume" | "pickup" => Self::Sensor,
            "door" | "rotating_door" | "prop_door" => Self::Door,
            "platform" => Self::Platform,
            "button" | "rotating_button" => Self::Button,
            "toggle_brush" | "toggle_wall" => Self::Toggle,
            // A plugin's own volume.
            _ if entity.is_volume() => Self::Sensor,
            _ => Self::Other,
        }
    }

    /// Whether it is a region that bodies pass through, even while it is switched off.
    pub fn is_volume(self) -> bool {
        matches!(
            self,
            Self::Hazard | Self::Teleport | Self::Push | Self::Gravity | Self::Sensor
        )
    }
}

/// All of an entity that can stand in a body's way: where it is, whether it is solid, and whether it is a volume that is on.
pub(crate) type Signature = (Pose, bool, bool);

pub(crate) fn signature(world: &World, id: EntityId) -> Option<Signature> {
    let entity = world.entity(id)?;
    Some((entity.pose, entity.is_solid(), is_on(entity)))
}

/// Whether it is a volume or a beam that acts on bodies now.
pub(crate) fn is_on(entity: &Entity) -> bool {
    entity.is_volume() || (Nature::of(entity) == Nature::Beam && entity.enabled)
}

/// A key as the engine reads a number.
pub(crate) fn number(entity: &Entity, key: &str) -> f32 {
    let text = entity.key(key).unwrap_or_default();
    Value::from(text).as_float().unwrap_or_default()
}

/// The first entity with the name that is in a key.
pub(crate) fn named_by(world: &World, entity: &Entity, key: &str) -> Option<EntityId> {
    world.find(entity.key(key)?).first().copied()
}

pub(crate) fn is_a_harmful_beam(entity: &Entity) -> bool {
    Nature::of(entity) == Nature::Beam && number(entity, "damage") > 0.0
}

pub(crate) fn has_flag(entity: &Entity, bits: i32) -> bool {
    number(entity, "spawnflags") as i32 & bits != 0
}

/// One of the facts that its component shows.
pub(crate) fn fact(entity: &Entity, name: &str) -> Option<Value> {
    let mut facts = entity.facts().into_iter();
    facts.find(|(known, _)| known == name).map(|fact| fact.1)
}

pub(crate) fn is_true(entity: &Entity, name: &str) -> bool {
    fact(entity, name) == Some(Value::Bool(true))
}

/// An entity as messages name it.
pub(crate) fn name(world: &World, id: EntityId) -> String {
    let Some(entity) = world.entity(id) else {
        return "something that has gone".into();
    };
    if entity.name.is_empty() {
        let at = crate::spot(entity.pose.origin.into());
        format!("the {} at {at}", entity.class)
    } else {
        format!("{} ({})", entity.name, entity.class)
    }
}
