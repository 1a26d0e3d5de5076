//! Looking, aiming and pressing. A bot turns at a finite rate, aims where its target last was, and is off by a little.

use super::senses::{Senses, middle};
use crate::dice::Dice;
use crate::goal::Goal;
use crate::nature::is_true;
use dotbsp_manifest::WeaponKind;
use dotbsp_plugin::component::{BodyState, Buttons, EntityId, direction, facing};
use dotbsp_world::{Navigation as _, Services as _, Space as _, Weapons as _, World};
use glam::{Vec2, Vec3};

/// In degrees a second, and the share of what is left that it turns in a second.
const FASTEST_TURN: f32 = 600.0;
const TURN_SHARE: f32 = 14.0;
/// In degrees: it presses once its view is this near to where it means to look.
const ON_TARGET: f32 = 3.0;
/// In seconds: how often its aim slips anew, and how long it takes to steady on a new target.
const SLIP_SECONDS: f64 = 0.25;
const STEADYING: f64 = 0.6;
/// How far it reaches to use what the use key does not pick by itself.
const REACH: f32 = 72.0;
/// It does not mean to fight from farther away, whatever its gun.
const FARTHEST_FIGHT: f32 = 700.0;

pub(super) struct Hands {
    /// In degrees: the most by which its steady aim is off.
    clumsiness: f32,
    slip: (Vec2, f64),
    /// What it aims at, and since when.
    target: Option<(EntityId, f64)>,
}

/// What the hands do in a tick.
#[derive(Default)]
pub(super) struct Grip {
    /// The pitch and yaw to turn towards.
    pub view: Option<Vec2>,
    pub buttons: Buttons,
}

/// What a player attacks with.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub range: f32,
    /// The distance from which it likes to fight.
    pub comfort: f32,
    pub is_melee: bool,
    /// Its shots leave so fast, and fall by this share of gravity.
    flight: Option<(f32, f32)>,
    /// It has a shot ready.
    is_loaded: bool,
}

impl Arm {
    /// `None` for empty hands.
    pub fn of(world: &World, player: EntityId) -> Option<Self> {
        let weapons = &world.blueprint().weapons;
        if weapons.is_empty() {
            let range = world.profile().attack_range as f32;
            return Some(Self {
                range,
                comfort: range.min(FARTHEST_FIGHT),
                is_melee: false,
                flight: None,
                is_loaded: true,
            });
        }
        let loadout = world.loadout(player);
        let carried = loadout.in_hand()?;
        let weapon = weapons.iter().find(|it| it.name == carried.name)?;
        let is_melee = weapon.kind == WeaponKind::Melee;
        Some(Self {
            range: weapon.range,
            comfort: if is_melee {
                0.0
            } else {
                weapon
                    .range
                    .min(FARTHEST_FIGHT / (1.0 + weapon.spread * 0.6))
            },
            is_melee,
            flight: (weapon.kind == WeaponKind::Projectile)
                .then_some((weapon.speed, weapon.gravity)),
            is_loaded: !loadout.is_reloading && carried.loaded != Some(0),
        })
    }
}

impl Hands {
    pub fn new(dice: &mut Dice) -> Self {
        Self {
            clumsiness: dice.between(1.5, 3.5) as f32,
            slip: (Vec2::ZERO, 0.0),
            target: None,
        }
    }

    /// Aims at what it sees, and attacks once that is in range with nothing but breakables between.
    pub fn attack(
        &mut self,
        world: &World,
        player: EntityId,
        target: EntityId,
        senses: &Senses,
        dice: &mut Dice,
    ) -> Grip {
        let (now, body) = (world.time(), world.body(player).unwrap_or_default());
        let track = senses.track(target, now);
        let Some(arm) = Arm::of(world, player) else {
            return Grip::default();
        };
        let Some(mut place) = senses.place_of(world, target) else {
            return Grip::default();
        };
        let distance = place.distance(body.eyes);
        if track.is_some_and(|track| !track.is_in_sight) {
            self.target = None;
            let is_worth_a_look = world.has_sight(body.eyes, place);
            return if is_worth_a_look {
                look_at(&body, place)
            } else {
                Grip::default()
            };
        }
        let is_clear = has_line_of_fire(world, player, target, place);
        if track.is_none() && (!is_clear || distance > arm.comfort.max(arm.range.min(96.0)) + 64.0)
        {
            return Grip::default();
        }
        if let Some(track) = track {
            place += track.velocity * (now - track.known_at) as f32;
        }
        if let Some((speed, gravity)) = arm.flight {
            let seconds = distance / speed;
            place.z += gravity * world.profile().gravity as f32 * seconds * seconds / 2.0;
        }
        let view = view_of(place - body.eyes) + self.error(target, now, dice);
        let is_in_range =
            distance < arm.range + 24.0 && (arm.is_melee || distance < 2.0 * arm.comfort);
        let tolerance = if arm.is_melee {
            4.0 * ON_TARGET
        } else {
            ON_TARGET
        };
        let fires = is_clear && is_in_range && arm.is_loaded && off_by(&body, view) < tolerance;
        Grip {
            view: Some(view),
            buttons: Buttons::ATTACK.when(fires),
        }
    }

    /// Pitch and yaw, in degrees.
    fn error(&mut self, target: EntityId, now: f64, dice: &mut Dice) -> Vec2 {
        let since = match self.target {
            Some((known, since)) if known == target => since,
            _ => now,
        };
        self.target = Some((target, since));
        if now >= self.slip.1 {
            let slip = dice.direction() * dice.between(0.0, 1.0).sqrt();
            self.slip = (slip.as_vec2(), now + SLIP_SECONDS);
        }
        let unsteadiness = (1.0 - (now - since) / STEADYING).max(0.0) as f32;
        self.slip.0 * self.clumsiness * (1.0 + unsteadiness)
    }
}

/// Looks at something that is in reach, and presses the use key once it does.
pub(super) fn use_key(world: &World, player: EntityId, target: EntityId) -> Grip {
    let (Some(body), Some(walker), Some(place)) = (
        world.body(player),
        world.walker(player),
        middle(world, target),
    ) else {
        return Grip::default();
    };
    let [low, high] = world.bounds(target).unwrap_or([place; 2]);
    let is_picked = world.entity(target).is_some_and(|it| it.is_usable);
    let view = if is_picked {
        let goal = Goal::Use(target, [low, high].into());
        goal.aim(world, player, &walker).map(Vec3::truncate)
    } else {
        let is_near = body.eyes.distance(body.eyes.max(low).min(high)) <= REACH + 12.0;
        (is_near && has_line_of_fire(world, player, target, place))
            .then(|| view_of(place - body.eyes))
    };
    let is_ready = view.is_some_and(|view| off_by(&body, view) < ON_TARGET)
        && (!is_picked || world.use_target(player) == Some(target))
        && !walker.held.has(Buttons::USE);
    Grip {
        view,
        buttons: Buttons::USE.when(is_ready),
    }
}

/// Attacks the nearest part of something that stands in its way.
pub(super) fn smash(world: &World, player: EntityId, target: EntityId) -> Grip {
    let (Some(body), Some([low, high])) = (world.body(player), world.bounds(target)) else {
        return Grip::default();
    };
    let nearest = body.eyes.max(low).min(high).lerp(low.midpoint(high), 0.3);
    press_at(&body, nearest, Buttons::ATTACK)
}

pub(super) fn look_at(body: &BodyState, place: Vec3) -> Grip {
    press_at(body, place, Buttons::NONE)
}

pub(super) fn press_at(body: &BodyState, place: Vec3, buttons: Buttons) -> Grip {
    let view = view_of(place - body.eyes);
    Grip {
        view: Some(view),
        buttons: buttons.when(off_by(body, view) < ON_TARGET),
    }
}

/// The button that takes the newest weapon with ammunition, if the one in hand has none.
pub(super) fn change_of_weapon(world: &World, player: EntityId) -> Buttons {
    let loadout = world.loadout(player);
    if loadout
        .in_hand()
        .is_none_or(|held| held.shots_left() != Some(0))
    {
        return Buttons::NONE;
    }
    let place = loadout
        .weapons
        .iter()
        .rposition(|it| it.shots_left() != Some(0));
    place.map_or(Buttons::NONE, Buttons::weapon)
}

/// The view after one tick of turning towards another.
pub(super) fn turn(from: Vec2, to: Vec2, seconds: f32) -> Vec2 {
    let left = difference(from, to);
    let step = left * (TURN_SHARE * seconds).min(1.0);
    from + step
        .clamp_length(left.length().min(0.25), FASTEST_TURN * seconds)
        .map(|part| if part.is_nan() { 0.0 } else { part })
}

pub(super) fn view_of(way: Vec3) -> Vec2 {
    let view = facing(way);
    Vec2::new(view.x.clamp(-89.0, 89.0), view.y)
}

/// Whether a shot at a place would get to the target, or only meet something that breaks.
pub(super) fn has_line_of_fire(
    world: &World,
    player: EntityId,
    target: EntityId,
    place: Vec3,
) -> bool {
    let eyes = world.body(player).unwrap_or_default().eyes;
    let Some(hit) = world.trace_line(eyes, place, &[player]) else {
        return true;
    };
    let met = hit.entity.and_then(|id| world.entity(id));
    hit.point.distance(place) < 8.0
        || met.is_some_and(|met| met.id == target || is_true(met, "fragile"))
}

/// In degrees.
fn off_by(body: &BodyState, view: Vec2) -> f32 {
    let apart = direction(body.view).distance(direction(view.extend(0.0)));
    apart.to_degrees()
}

fn difference(from: Vec2, to: Vec2) -> Vec2 {
    Vec2::new(
        to.x - from.x,
        (to.y - from.y + 180.0).rem_euclid(360.0) - 180.0,
    )
}
