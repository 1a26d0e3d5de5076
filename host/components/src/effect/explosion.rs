//! `env_explosion`, `env_physexplosion`, and damage within a radius.

use super::raise_with_keys;
use dotbsp_plugin::component::{Component, Context, Damage, EntityId, Input, Motion, Vec3};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Explosion, Shockwave);

const NO_DAMAGE: i32 = 1;
/// The mass, in kilograms, that shields from all of a blast.
const FULL_SHIELD: f32 = 350.0;
/// The most entities that a blast passes through.
const MOST_SHIELDS: usize = 6;
/// Water levels of a body.
const DRY: u8 = 0;
const SUBMERGED: u8 = 3;

/// What shields completely.
#[derive(Clone, Copy, PartialEq)]
enum Cover {
    World,
    /// The world, brush entities and doors.
    Walls,
}

/// Hurts everything within the radius that is not shielded. The damage falls with distance.
pub(crate) fn blast(cx: &mut Context, centre: Vec3, amount: f32, radius: f32, kind: i32) {
    for (victim, share) in exposed(cx, centre, radius, Cover::Walls) {
        cx.hurt(victim, amount * share, kind);
    }
}

/// Everything that a blast reaches, each with the share of its strength that arrives.
fn exposed(cx: &Context, centre: Vec3, radius: f32, cover: Cover) -> Vec<(EntityId, f32)> {
    let centre = centre + Vec3::Z;
    let reach = radius.max(0.0);
    // A blast does not cross a water surface.
    let spared_water_level = if cx.world.is_in_water(centre) {
        DRY
    } else {
        SUBMERGED
    };
    let mut victims = Vec::new();
    for victim in cx.world.within([centre - reach, centre + reach]) {
        let body = cx.world.body(victim);
        if victim == cx.me || body.is_some_and(|body| body.water_level == spared_water_level) {
            continue;
        }
        if let Some(share) = share_reaching(cx, victim, centre, radius, cover)
            && share > 0.0
        {
            victims.push((victim, share));
        }
    }
    victims
}

/// `None` if cover, or too many other entities, are in the way. Each such entity absorbs some.
fn share_reaching(
    cx: &Context,
    victim: EntityId,
    centre: Vec3,
    radius: f32,
    cover: Cover,
) -> Option<f32> {
    let [low, high] = cx.world.bounds(victim)?;
    let aim = low.midpoint(high);
    let mut ignored = vec![cx.me];
    let mut unabsorbed = 1.0;
    for _ in 0..=MOST_SHIELDS {
        let (struck, point) = match cx.world.trace_line(centre, aim, &ignored) {
            Some(hit) => (hit.entity?, hit.point),
            None => (victim, aim),
        };
        if struck == victim {
            return Some(unabsorbed * (1.0 - centre.distance(point) / radius));
        }
        let starts_inside = point == centre;
        if cover == Cover::Walls && is_wall(cx, struck) && !starts_inside {
            return None;
        }
        let mass = cx.world.physical_shape(struck).and_then(|shape| shape.mass);
        unabsorbed *= 1.0 - mass.map_or(0.25, |mass| (mass / FULL_SHIELD).min(1.0));
        ignored.push(struck);
    }
    None
}

fn is_wall(cx: &Context, entity: EntityId) -> bool {
    let is_brush = cx.text_of(entity, "model").starts_with('*');
    is_brush || cx.world.component(entity) == Some("prop_door")
}

#[derive(Serialize, Deserialize)]
struct Explosion;

impl Component for Explosion {
    const NAME: &str = "explosion";
    const KEYS: &[&str] = &[
        "iMagnitude",
        "iRadiusOverride",
        "fireballsprite",
        "spawnflags",
    ];
    const INPUTS: &[Input<Self>] = &[Input::void("Explode", |_, cx| {
        const REPEATABLE: i32 = 2;
        const GENERIC_DAMAGE: i32 = 16384;
        let magnitude = cx.int("iMagnitude") as f32;
        let radius = cx.float_or("iRadiusOverride", magnitude * 2.5);
        let keys = ["fireballsprite", "spawnflags"];
        raise_with_keys(cx, true, &keys, effects::Explosion::new(radius));
        if !cx.flag(NO_DAMAGE) && magnitude > 0.0 {
            let kind = if cx.flag(GENERIC_DAMAGE) {
                Damage::GENERIC
            } else {
                Damage::BLAST
            };
            blast(cx, cx.pose().origin, magnitude, radius, kind);
        }
        if !cx.flag(REPEATABLE) && cx.world.time_to_think(cx.me).is_none() {
            cx.think_in(0.3);
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        cx.world.kill(cx.me);
    }
}

/// An unseen blast. It never hurts players, and throws them only if its flag says so.
#[derive(Serialize, Deserialize)]
struct Shockwave;

impl Component for Shockwave {
    const NAME: &str = "shockwave";
    const KEYS: &[&str] = &[
        "magnitude",
        "radius",
        "inner_radius",
        "targetentityname",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnPushedPlayer"];
    const INPUTS: &[Input<Self>] = &[Input::void("Explode", Self::explode)];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

impl Shockwave {
    fn explode(&mut self, cx: &mut Context) {
        const PUSHES_PLAYERS: i32 = 2;
        let centre = cx.pose().origin;
        let magnitude = cx.float("magnitude");
        let radius = cx.float_or("radius", magnitude * 2.5);
        let targets = cx.world.find(cx.text("targetentityname"));
        raise_with_keys(cx, true, Self::KEYS, effects::Shockwave::new());
        for (victim, share) in exposed(cx, centre, radius, Cover::World) {
            if !cx.text("targetentityname").is_empty() && !targets.contains(&victim) {
                continue;
            }
            let away_from_centre = |point: Vec3| {
                Motion::Impulse((point - centre).normalize_or_zero() * magnitude * share)
            };
            if let Some(body) = cx.world.body(victim) {
                if cx.flag(PUSHES_PLAYERS)
                    && body.origin.distance(centre) >= cx.float("inner_radius")
                {
                    cx.move_body(victim, away_from_centre(body.eyes));
                    cx.roles.activator = Some(victim);
                    cx.fire("OnPushedPlayer");
                }
            } else if !cx.flag(NO_DAMAGE) {
                cx.hurt(victim, magnitude * share, Damage::BLAST);
            } else if cx.world.is_loose(victim) {
                let origin = cx.world.pose(victim).unwrap_or_default().origin;
                cx.move_body(victim, away_from_centre(origin));
            }
        }
    }
}
