//! `env_fire`: it grows, hurts what stands in its flames, and spreads to the fires that they reach.

use super::raise_with_keys;
use dotbsp_plugin::OldState;
use dotbsp_plugin::component::{Component, Context, Damage, EntityId, Input, Value, Vec3};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Fire);

const ENDLESS: i32 = 1;
const STARTS_ON: i32 = 4;
const STARTS_FULL: i32 = 8;
const STAYS_ALOFT: i32 = 16;
const GOES_WHEN_OUT: i32 = 128;

/// The seconds between two steps of growing and spreading.
const STEP: f32 = 0.1;
/// The seconds between two hits on what stands in the flames.
const HURT_INTERVAL: f64 = 1.0;
/// The seconds that a fire takes to go out once its fuel is spent.
const DYING_TIME: f64 = 1.0;
/// However small a fire is, its flames reach this far to each side.
const LEAST_REACH: f32 = 16.0;
/// An unlit fire catches once it has had this share of its `ignitionpoint` in heat.
const IGNITION_SHARE: f32 = 0.05 / 3.0;
/// The heat that a fire loses as it goes out, which can leave it colder than at the start.
const COOLING: f32 = 20.0;

#[derive(Default, Serialize, Deserialize)]
struct Fire {
    /// `None` while it is out.
    flames: Option<Flames>,
}

#[derive(Serialize, Deserialize)]
struct Flames {
    /// From 0 to 1 of `firesize`.
    grown: f32,
    next_hurt: f64,
    /// The time at which it stops hurting and spreading; `None` for never.
    burns_until: Option<f64>,
    end: Option<End>,
    /// The other fires that were within its full reach as it was lit.
    neighbours: Vec<Neighbour>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct End {
    time: f64,
    is_removed: bool,
}

#[derive(Serialize, Deserialize)]
struct Neighbour {
    fire: EntityId,
    /// The heat that it has had from this fire since it last burned.
    heat: f32,
}

/// The fields of [`Fire`] as version 1 saved them.
#[derive(Deserialize)]
struct FireV1 {
    lit: Option<f64>,
    end: Option<End>,
    next_burn: f64,
}

impl Component for Fire {
    const NAME: &str = "fire";
    const KEYS: &[&str] = &[
        "firesize",
        "fireattack",
        "firetype",
        "health",
        "damagescale",
        "ignitionpoint",
        "StartDisabled",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnIgnited", "OnExtinguished"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("StartFire", |fire, cx| fire.light(cx, cx.flag(STARTS_FULL))),
        Input::float("Extinguish", |fire, cx, seconds| {
            fire.extinguish(cx, seconds, true)
        }),
        Input::float("ExtinguishTemporary", |fire, cx, seconds| {
            fire.extinguish(cx, seconds, false)
        }),
        Input::ENABLE,
        Input::void("Disable", |fire, cx| {
            cx.set_enabled(false);
            fire.go_out(cx, false);
        }),
    ];
    const STATE_VERSION: u32 = 2;

    /// Version 1 kept no size and no neighbours, so its fire goes on at full size and alone.
    fn upgrade_state(old: &OldState) -> Option<Self> {
        let FireV1 {
            lit,
            end,
            next_burn,
        } = old.read()?;
        if lit.is_none() {
            return Some(Self::default());
        }
        let flames = Flames {
            grown: 1.0,
            next_hurt: next_burn,
            burns_until: end.map(|end| end.time),
            end,
            neighbours: Vec::new(),
        };
        Some(Self {
            flames: Some(flames),
        })
    }

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        if self.flames.is_some() {
            vec![("harmful", Value::Bool(true))]
        } else {
            Vec::new()
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        if cx.flag(STARTS_ON) {
            self.light(cx, true);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        let Some(flames) = &mut self.flames else {
            return;
        };
        // Half a tick ahead, because a think is rounded to the nearest tick.
        let now = cx.world.time() + f64::from(cx.world.tick_length()) / 2.0;
        if flames.burns_until.is_none_or(|time| now < time) {
            flames.step(cx, now);
            cx.think_in(STEP);
        } else if let Some(end) = flames.end {
            if now >= end.time {
                self.go_out(cx, end.is_removed);
            } else {
                cx.think_in((end.time - cx.world.time()) as f32);
            }
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        if self.flames.is_some() {
            cx.raise_effect(false, effects::Fire::new());
        }
    }
}

impl Fire {
    fn light(&mut self, cx: &mut Context, is_full: bool) {
        if !cx.is_enabled() || self.flames.is_some() {
            return;
        }
        if !cx.flag(STAYS_ALOFT) && cx.world.parent(cx.me).is_none() {
            drop_to_floor(cx);
        }
        let now = cx.world.time();
        let mut flames = Flames {
            grown: if is_full { 1.0 } else { 0.0 },
            next_hurt: now,
            burns_until: None,
            end: None,
            neighbours: find_neighbours(cx),
        };
        let fuel = f64::from(cx.float("health"));
        if fuel > 0.0 && !cx.flag(ENDLESS) {
            flames.burns_until = Some(now + fuel);
            flames.end = Some(End {
                time: now + fuel + DYING_TIME,
                is_removed: true,
            });
        }
        self.flames = Some(flames);
        let keys = ["firesize", "fireattack", "firetype", "spawnflags"];
        raise_with_keys(cx, true, &keys, effects::Fire::new());
        cx.take_activator();
        cx.fire("OnIgnited");
        cx.think_in(STEP);
    }

    /// It stops burning at once, and goes out after so many seconds.
    fn extinguish(&mut self, cx: &mut Context, seconds: f32, is_for_good: bool) {
        let Some(flames) = &mut self.flames else {
            return;
        };
        let now = cx.world.time();
        let would_be_removed =
            cx.flag(GOES_WHEN_OUT) || flames.end.is_some_and(|end| end.is_removed);
        flames.burns_until = Some(now);
        flames.end = Some(End {
            time: now + f64::from(seconds),
            is_removed: is_for_good && would_be_removed,
        });
        cx.think_in(seconds);
    }

    fn go_out(&mut self, cx: &mut Context, is_removed: bool) {
        if self.flames.take().is_none() {
            return;
        }
        cx.world.think_in(cx.me, None);
        cx.raise_effect(false, effects::Fire::new());
        cx.take_activator();
        cx.fire("OnExtinguished");
        if is_removed {
            cx.world.kill(cx.me);
        }
    }
}

impl Flames {
    fn step(&mut self, cx: &mut Context, now: f64) {
        self.grown = (self.grown + STEP / cx.float("fireattack").max(STEP)).min(1.0);
        let size = cx.float("firesize").max(0.0) * self.grown;
        if now >= self.next_hurt {
            self.next_hurt = cx.world.time() + HURT_INTERVAL;
            hurt_those_inside(cx, size);
        }
        self.spread(cx, size);
    }

    /// Shares its heat among the fires in its flames, and lights each that has had enough.
    fn spread(&mut self, cx: &mut Context, size: f32) {
        let flames = flame_box(cx, size, 1.0);
        let mut reached = Vec::new();
        for neighbour in &mut self.neighbours {
            if unlit_box(cx, neighbour.fire).is_some_and(|unlit| do_boxes_touch(flames, unlit)) {
                reached.push(neighbour);
            }
        }
        let share = heat_output(size) * STEP / reached.len() as f32;
        for Neighbour { fire, heat } in reached {
            let is_burning = cx.world.time_to_think(*fire).is_some();
            if is_burning {
                *heat = (heat_at(cx.float_of(*fire, "firesize")) - COOLING).min(0.0);
            } else if cx.world.is_enabled(*fire) && can_catch(cx, *fire) {
                *heat += share;
                if *heat > cx.float_of(*fire, "ignitionpoint") * IGNITION_SHARE {
                    cx.world.send_untraced(*fire, "StartFire", cx.roles);
                }
            }
        }
    }
}

fn drop_to_floor(cx: &mut Context) {
    let pose = cx.pose();
    let below = pose.origin - Vec3::Z * 1024.0;
    if let Some(floor) = cx.world.trace_line(pose.origin, below, cx.world.players()) {
        cx.world.set_pose(cx.me, pose.with_origin(floor.point));
    }
}

/// Height is left out, because a fire may drop when it is lit.
fn find_neighbours(cx: &Context) -> Vec<Neighbour> {
    let [low, high] = flame_box(cx, cx.float("firesize"), 1.0);
    let column = [low.with_z(f32::MIN), high.with_z(f32::MAX)];
    let mut neighbours = Vec::new();
    for fire in cx.world.of_class("env_fire") {
        if fire != cx.me && unlit_box(cx, fire).is_some_and(|unlit| do_boxes_touch(column, unlit)) {
            neighbours.push(Neighbour { fire, heat: 0.0 });
        }
    }
    neighbours
}

/// The engine counts a fire that starts full as hot already, so another's heat never lights it.
fn can_catch(cx: &Context, fire: EntityId) -> bool {
    cx.float_of(fire, "spawnflags") as i32 & STARTS_FULL == 0
}

/// For anything but a player, the flames count as half their size.
fn hurt_those_inside(cx: &mut Context, size: f32) {
    let amount = (1.0 + 0.1 * cx.float("damagescale") * heat_output(size)).trunc();
    let middle = cx.pose().origin + Vec3::Z * size / 2.0;
    for victim in cx.world.within(flame_box(cx, size, 1.0)) {
        let Some([low, high]) = cx.world.bounds(victim) else {
            continue;
        };
        let is_player = cx.world.body(victim).is_some();
        if !is_player && !do_boxes_touch(flame_box(cx, size, 0.5), [low, high]) {
            continue;
        }
        let first_hit = cx.world.trace_line(middle, low.midpoint(high), &[]);
        if first_hit.is_none_or(|hit| hit.entity == Some(victim)) {
            cx.hurt(victim, amount, Damage::BURN);
        }
    }
}

/// The engine's measure of flames of this size.
fn heat_at(size: f32) -> f32 {
    size / 4.0
}

/// The heat that flames of this size give off in a second.
fn heat_output(size: f32) -> f32 {
    heat_at(size).powi(2) / 64.0
}

/// The room that flames of this size take, scaled about the fire's foot.
fn flame_box(cx: &Context, size: f32, scale: f32) -> [Vec3; 2] {
    let foot = cx.pose().origin;
    let reach = (size / 2.0).max(LEAST_REACH);
    [
        foot - Vec3::new(reach, reach, 0.0) * scale,
        foot + Vec3::new(reach, reach, size) * scale,
    ]
}

/// The room that a fire takes before it is lit; `None` once it has gone.
fn unlit_box(cx: &Context, fire: EntityId) -> Option<[Vec3; 2]> {
    let foot = cx.world.pose(fire)?.origin;
    Some([foot - Vec3::new(8.0, 8.0, 0.0), foot + 8.0])
}

fn do_boxes_touch([low, high]: [Vec3; 2], [other_low, other_high]: [Vec3; 2]) -> bool {
    low.cmple(other_high).all() && other_low.cmple(high).all()
}
