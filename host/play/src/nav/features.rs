//! The navigator's model of an entity: what it does to a body that meets it.

use super::portal::Portal;
use super::wiring::{Wiring, yields_to_touch};
use crate::hazards::{ends_of_beam, pieces_between};
use crate::nature::{Nature, has_flag, named_by, number};
use dotbsp_plugin::component::{EntityId, Pose, Solidity, Value, World as Services, direction};
use dotbsp_sim::Entity;
use dotbsp_sim::collide::Piece;
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use glam::{DVec3, Vec3};

/// The flags by which a volume lets players set it off.
const FOR_PLAYERS: i32 = 1 | 64 | 512;
const PUSHES_ONCE: i32 = 128;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Effect {
    /// A wall, a liquid or a ladder, as its pieces say.
    Fixed,
    /// Solid now, but it may move or go.
    Gate,
    /// A floor that moves off when it is stood on, and a gate to whoever runs into it.
    Yielding,
    /// A floor only when its entity is there.
    Ghost,
    /// It steers a body back out, and is no floor.
    Soft,
    Hurt {
        per_second: f64,
        may_stop: bool,
    },
    Teleport {
        carry: Carry,
        is_on: bool,
        may_stop: bool,
    },
    /// A teleport that does not take this body now. Hop maps lay these on blocks, and rename whoever lingers.
    Trapdoor,
    Push(DVec3),
    Boost(Vec<Boost>),
}

/// Where a teleport takes a body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Carry {
    To(DVec3),
    By(DVec3),
    /// It keeps its place and its velocity relative to the first pose, which becomes the second.
    Turned(Pose, Pose),
    /// It acts before a move, where the others act after one.
    Portal(Portal),
}

/// A change that a volume makes to a body, some seconds after that enters or leaves it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Boost {
    pub is_on_leaving: bool,
    pub delay: f64,
    pub change: Change,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Change {
    Launch(DVec3),
    Gravity(f64),
}

impl Carry {
    pub fn apply(self, body: &mut Walker) {
        match self {
            Self::Portal(_) => {}
            Self::To(point) => body.teleport(point),
            Self::By(offset) => body.teleport(body.origin + offset),
            Self::Turned(from, to) => {
                let carried = |point: DVec3| {
                    let inner = Pose::at(point.as_vec3()).relative_to(&from);
                    to.place(&inner).origin.as_dvec3()
                };
                let origin = carried(body.origin);
                body.velocity = carried(body.origin + body.velocity) - origin;
                body.teleport(origin);
            }
        }
    }
}

/// Reads entities for one body.
pub(super) struct Reader<'a> {
    /// A fork, since asking a filter fires its outputs.
    pub world: World,
    pub body: EntityId,
    pub wiring: &'a Wiring,
}

impl Reader<'_> {
    /// All that an entity does. `is_restless` says that it changes with no help.
    pub fn effects(&mut self, entity: &Entity, is_restless: bool) -> Vec<Effect> {
        let may_change = is_restless || self.wiring.may_change(&self.world, entity.id);
        let nature = Nature::of(entity);
        let may_stop = is_restless || self.wiring.may_stop(&self.world, entity.id);
        let per_second = f64::from(number(entity, "damage"));
        if nature == Nature::Beam {
            return Vec::from_iter(entity.enabled.then_some(Effect::Hurt {
                per_second,
                may_stop,
            }));
        }
        if !nature.is_volume() {
            return Vec::from_iter(solid_effect(entity, may_change));
        }
        let is_on = entity.is_volume();
        if nature == Nature::Gravity && is_on {
            let change = Change::Gravity(number(entity, "gravity").into());
            return vec![Effect::Boost(vec![Boost::on_entering(change)])];
        }
        if !has_flag(entity, FOR_PLAYERS) || !(is_on || may_change) {
            return Vec::new();
        }
        if !self.lets_body_in(entity) {
            let is_trapdoor = is_on && nature == Nature::Teleport;
            return Vec::from_iter(is_trapdoor.then_some(Effect::Trapdoor));
        }
        let mut effects = Vec::new();
        if let Some(carry) = self.carry(entity, nature) {
            effects.push(Effect::Teleport {
                carry,
                is_on,
                may_stop,
            });
        }
        if !is_on {
            return effects;
        }
        if nature == Nature::Hazard && per_second > 0.0 {
            effects.push(Effect::Hurt {
                per_second,
                may_stop,
            });
        }
        if nature == Nature::Push {
            effects.push(push(entity));
        }
        let boosts = self.boosts(entity);
        if !boosts.is_empty() {
            effects.push(Effect::Boost(boosts));
        }
        effects
    }

    /// Small boxes along a beam, up to the first wall. It has none if an end can move, and is then left to rehearsal.
    pub fn pieces_of_beam(&self, beam: &Entity) -> Vec<Piece<'static>> {
        let ends = ends_of_beam(&self.world, beam);
        let can_move = |end: &&Entity| end.parent.is_some() || end.is_solid() && end.run.is_some();
        match ends {
            Some(ends) if !ends.iter().any(can_move) => {
                pieces_between(&self.world, ends, &[self.body])
            }
            _ => Vec::new(),
        }
    }

    fn lets_body_in(&mut self, volume: &Entity) -> bool {
        let Some(filter) = named_by(&self.world, volume, "filtername") else {
            return true;
        };
        self.world.passes(filter, Some(self.body), None) != Some(false)
    }

    fn carry(&self, volume: &Entity, nature: Nature) -> Option<Carry> {
        if nature != Nature::Teleport {
            return self.carry_by_link(volume);
        }
        let pose = |key| Some(self.world.entity(named_by(&self.world, volume, key)?)?.pose);
        let target = pose("target")?;
        let Some(landmark) = pose("landmark") else {
            return Some(Carry::To(target.origin.into()));
        };
        let is_new_engine = self
            .world
            .map_version()
            .is_some_and(|version| version >= 21);
        if is_new_engine && number(volume, "UseLandmarkAngles") != 0.0 {
            return Some(Carry::Turned(landmark, target));
        }
        Some(Carry::By((target.origin - landmark.origin).into()))
    }

    /// Any volume may teleport through a link: to a point teleport, or by setting the body's origin.
    fn carry_by_link(&self, volume: &Entity) -> Option<Carry> {
        for link in self.world.links(volume.id) {
            if link.delay > 0.1 || is_on_leaving(&link.output) != Some(false) {
                continue;
            }
            if let Some(("origin", value)) = key_set_on_activator(&link) {
                return Some(Carry::To(value.as_vector()?.into()));
            }
            for id in self.world.find(&link.target) {
                let receiver = self.world.entity(id)?;
                let target = receiver.key("target").unwrap_or_default();
                if Nature::of(receiver) == Nature::PointTeleport && is_the_toucher(target) {
                    return Some(Carry::To(receiver.pose.origin.into()));
                }
            }
        }
        None
    }

    fn boosts(&self, volume: &Entity) -> Vec<Boost> {
        let boost = |link: &dotbsp_plugin::map::Link| {
            let change = match key_set_on_activator(link)? {
                ("basevelocity", value) => Change::Launch(value.as_vector()?.into()),
                ("gravity", value) => Change::Gravity(value.as_float()?.into()),
                _ => return None,
            };
            Some(Boost {
                is_on_leaving: is_on_leaving(&link.output)?,
                delay: link.delay.into(),
                change,
            })
        };
        self.world
            .links(volume.id)
            .iter()
            .filter_map(boost)
            .collect()
    }
}

impl Boost {
    fn on_entering(change: Change) -> Self {
        Self {
            is_on_leaving: false,
            delay: 0.0,
            change,
        }
    }
}

fn solid_effect(entity: &Entity, may_change: bool) -> Option<Effect> {
    if entity.push_back().is_some_and(|strength| strength > 0.0) {
        return Some(Effect::Soft);
    }
    match entity.solidity {
        Solidity::Solid if yields_to_touch(entity) => Some(Effect::Yielding),
        Solidity::Solid if may_change => Some(Effect::Gate),
        Solidity::Solid => Some(Effect::Fixed),
        Solidity::None if may_change && Nature::of(entity) == Nature::Toggle => Some(Effect::Ghost),
        _ => None,
    }
}

fn push(volume: &Entity) -> Effect {
    let angles = Value::from(volume.key("pushdir").unwrap_or_default()).as_vector();
    let speed = match number(volume, "speed") {
        0.0 => 100.0,
        speed => speed,
    };
    let velocity = direction(angles.unwrap_or(Vec3::ZERO)) * speed;
    let velocity = velocity.map(|part| if part.abs() < 0.01 { 0.0 } else { part });
    if has_flag(volume, PUSHES_ONCE) {
        Effect::Boost(vec![Boost::on_entering(Change::Launch(velocity.into()))])
    } else {
        Effect::Push(velocity.into())
    }
}

/// `None` for an output that a body neither fires by entering nor by leaving.
fn is_on_leaving(output: &str) -> Option<bool> {
    match output.to_ascii_lowercase().as_str() {
        "onstarttouch" | "onstarttouchall" | "ontrigger" => Some(false),
        "onendtouch" | "onendtouchall" => Some(true),
        _ => None,
    }
}

fn is_the_toucher(target: &str) -> bool {
    target.eq_ignore_ascii_case("!activator") || target.eq_ignore_ascii_case("!player")
}

/// The key and the value, if the link is an `AddOutput` on the body that fired it.
fn key_set_on_activator(link: &dotbsp_plugin::map::Link) -> Option<(&'static str, Value)> {
    if !is_the_toucher(&link.target) || !link.input.eq_ignore_ascii_case("AddOutput") {
        return None;
    }
    let (key, value) = link.param.trim().split_once(' ')?;
    let mut known = ["origin", "basevelocity", "gravity"].into_iter();
    let key = known.find(|known| known.eq_ignore_ascii_case(key))?;
    Some((key, Value::from(value)))
}
