//! `env_explosion`, `env_physexplosion`, and damage within a radius.

use super::describe;
use dotbsp_plugin::component::{Component, Context, Damage, EntityId, Input, Motion, Value, Vec3};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Explosion, Shockwave);

const NO_DAMAGE: i32 = 1;
/// The mass, in kilograms, that shields from all of a blast.
const FULL_SHIELD: f32 = 350.0;

/// Hurts all that it can see, less with distance.
pub(crate) fn blast(cx: &mut Context, centre: Vec3, amount: f32, radius: f32, kind: i32) {
    for (victim, share) in exposed(cx, centre, radius) {
        cx.hurt(victim, amount * share, kind);
    }
}

/// Each victim, with the share that reaches it. The world blocks a blast, and a thing in the way absorbs some.
fn exposed(cx: &Context, centre: Vec3, radius: f32) -> Vec<(EntityId, f32)> {
    let centre = centre + Vec3::Z;
    let is_under_water = cx.world.is_in_water(centre);
    let share = |victim: EntityId| {
        if cx
            .world
            .body(victim)
            .is_some_and(|body| body.water_level == if is_under_water { 0 } else { 3 })
        {
            return None;
        }
        let [low, high] = cx.world.bounds(victim)?;
        let (aim, mut ignored, mut through) = (low.midpoint(high), vec![cx.me], 1.0);
        loop {
            let hit = cx.world.trace_line(centre, aim, &ignored);
            let Some(shield) = hit
                .map_or(Some(victim), |hit| hit.entity)
                .filter(|_| ignored.len() < 8)
            else {
                break None;
            };
            if shield == victim {
                break Some(
                    through * (1.0 - centre.distance(hit.map_or(aim, |hit| hit.point)) / radius),
                );
            }
            through *= 1.0
                - cx.world
                    .physical_shape(shield)
                    .and_then(|bulk| bulk.mass)
                    .map_or(0.25, |mass| (mass / FULL_SHIELD).min(1.0));
            ignored.push(shield);
        }
    };
    let near = cx
        .world
        .within([centre - radius.max(0.0), centre + radius.max(0.0)])
        .into_iter()
        .filter(|&victim| victim != cx.me);
    near.filter_map(|victim| Some((victim, share(victim).filter(|&share| share > 0.0)?)))
        .collect()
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
        describe(
            cx,
            Self::NAME,
            true,
            &["fireballsprite", "spawnflags"],
            [("radius", Value::Float(radius))],
        );
        if !cx.flag(NO_DAMAGE) && magnitude > 0.0 {
            blast(
                cx,
                cx.pose().origin,
                magnitude,
                radius,
                if cx.flag(GENERIC_DAMAGE) {
                    Damage::GENERIC
                } else {
                    Damage::BLAST
                },
            );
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

/// It is unseen. It hurts things and not players, and throws players only if its flag says so.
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
    const INPUTS: &[Input<Self>] = &[Input::void("Explode", |_, cx| {
        const PUSHES_PLAYERS: i32 = 2;
        let (centre, magnitude) = (cx.pose().origin, cx.float("magnitude"));
        let (radius, only) = (
            cx.float_or("radius", magnitude * 2.5),
            cx.world.find(cx.text("targetentityname")),
        );
        describe(cx, Self::NAME, true, Self::KEYS, []);
        for (victim, share) in exposed(cx, centre, radius) {
            match cx.world.body(victim) {
                _ if !cx.text("targetentityname").is_empty() && !only.contains(&victim) => {}
                Some(body)
                    if cx.flag(PUSHES_PLAYERS)
                        && body.origin.distance(centre) >= cx.float("inner_radius") =>
                {
                    cx.move_body(
                        victim,
                        Motion::Impulse(
                            (body.eyes - centre).normalize_or_zero() * magnitude * share,
                        ),
                    );
                    cx.roles.activator = Some(victim);
                    cx.fire("OnPushedPlayer");
                }
                None if !cx.flag(NO_DAMAGE) => cx.hurt(victim, magnitude * share, Damage::BLAST),
                None if cx.world.is_loose(victim) => {
                    let away = cx.world.pose(victim).unwrap_or_default().origin - centre;
                    cx.move_body(
                        victim,
                        Motion::Impulse(away.normalize_or_zero() * magnitude * share),
                    );
                }
                _ => {}
            }
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}
