//! One attack: a swing, a shot or a projectile, and the damage and effects that come of it.

use crate::collide::{Aabb, Mask};
use crate::deferred::{self, Work};
use crate::logic::Blow;
use crate::space::{self, Probe};
use crate::things::{self, ClassKind, Flight};
use crate::{Sim, bodies, games};
use dotbsp_manifest::{GENERIC_COMPONENT, Treatment, Weapon, WeaponKind};
use dotbsp_plugin::component::{
    Call, Damage, DamageReport, Effect, EntityId, Impact, Pose, Space as _, Stream, direction,
    facing,
};
use dotbsp_plugin::kinds::effects::{Attack, Explosion, HitMark, Sound, Tracer};
use glam::{DVec3, Vec3};

/// Half the width of a swing whose straight line has met nothing.
const SWING_HALF_WIDTH: f64 = 12.0;

pub(super) fn attack(sim: &mut Sim, player: EntityId, weapon: &Weapon) {
    let Some(body) = sim.body(player) else {
        return;
    };
    let attack = Effect::of(player, true, Attack::new(weapon.name.clone()));
    raise(sim, attack.placed(body.eyes));
    if let Some(sound) = &weapon.sound {
        raise(sim, Effect::of(player, true, Sound::new(sound.clone())));
    }
    let mut blows: Vec<Blow> = Vec::new();
    for _ in 0..weapon.pellets {
        let way = scatter(sim, body.view, weapon.spread);
        if weapon.kind == WeaponKind::Projectile {
            fire_projectile(sim, player, weapon, body.eyes, way);
            continue;
        }
        let Some(blow) = strike(sim, player, weapon, body.eyes, way) else {
            continue;
        };
        // The pellets that meet one victim count as one piece of damage.
        let victim = blow.report.damage.victim;
        match blows
            .iter_mut()
            .find(|it| it.report.damage.victim == victim)
        {
            Some(first) => {
                first.report.damage.amount += blow.report.damage.amount;
                first.knock_back += blow.knock_back;
            }
            None => blows.push(blow),
        }
    }
    for blow in blows {
        deferred::add(sim, Work::Blow(Box::new(blow)));
    }
}

/// For a projectile that has met something. With a blast, damage falls off to nothing at its radius.
pub(crate) fn detonate(sim: &mut Sim, weapon: &str, flight: &Flight, impact: &Impact) {
    let blueprint = sim.blueprint.clone();
    let Some(weapon) = super::named(&blueprint, weapon) else {
        return;
    };
    let way = flight.velocity.normalize_or_zero();
    let mut blows = Vec::from_iter(blow(weapon, flight.thrower, impact, way, 1.0));
    if weapon.blast > 0.0 {
        let centre = impact.point + impact.normal;
        raise(sim, Effect::at(centre, Explosion::new(weapon.blast)));
        let reach = Aabb::point(centre.into()).grown(DVec3::splat(weapon.blast.into()));
        for victim in space::within(sim, reach) {
            if Some(victim) != impact.entity {
                blows.extend(blast_blow(sim, weapon, flight.thrower, centre, victim));
            }
        }
    } else {
        mark(sim, weapon, impact);
    }
    for blow in blows {
        deferred::add(sim, Work::Blow(Box::new(blow)));
    }
}

/// A direction within so many degrees of the view, spread evenly over that disc.
fn scatter(sim: &mut Sim, view: Vec3, spread: f32) -> Vec3 {
    if spread == 0.0 {
        return direction(view);
    }
    let radius = spread * sim.logic.random(Stream::Logic).sqrt();
    let (sine, cosine) = libm::sincosf(sim.logic.random(Stream::Logic) * std::f32::consts::TAU);
    let astray = direction(Vec3::new(sine, cosine, 0.0) * radius);
    Pose::new(Vec3::ZERO, view).turn(astray)
}

fn strike(sim: &mut Sim, player: EntityId, weapon: &Weapon, eyes: Vec3, way: Vec3) -> Option<Blow> {
    let end = eyes + way * weapon.range;
    let line = Probe {
        hull: Aabb::default(),
        mask: Mask::SHOT,
        meets_bodies: true,
        ignore: &[player],
    };
    let mut impact = line.sweep(sim, eyes, end);
    if weapon.kind == WeaponKind::Hitscan {
        let tracer = Effect::of(player, true, Tracer::new(eyes));
        raise(sim, tracer.placed(impact.map_or(end, |it| it.point)));
    } else if impact.is_none() {
        let hull = line.hull.grown(DVec3::splat(SWING_HALF_WIDTH));
        let short_end = end - way * SWING_HALF_WIDTH as f32;
        impact = Probe { hull, ..line }.sweep(sim, eyes, short_end);
        impact = impact.filter(|impact| impact.entity.is_some());
    }
    let impact = impact?;
    mark(sim, weapon, &impact);
    blow(weapon, Some(player), &impact, way, 1.0)
}

fn fire_projectile(sim: &mut Sim, player: EntityId, weapon: &Weapon, eyes: Vec3, way: Vec3) {
    let kind = ClassKind {
        treatment: Treatment::Generic,
        component: GENERIC_COMPONENT.to_owned(),
    };
    let keys = [("model", weapon.projectile.as_deref().unwrap_or_default())];
    let class = format!("{}_projectile", weapon.name);
    let Some(id) = things::spawn_as(sim, kind, &class, &keys, Pose::new(eyes, facing(way))) else {
        return;
    };
    let flight = Flight {
        velocity: way * weapon.speed,
        gravity: weapon.gravity,
        thrower: Some(player),
        weapon: Some(weapon.name.clone()),
        seconds_left: weapon.range / weapon.speed,
        is_spent: false,
    };
    things::launch(sim, id, flight);
}

/// `None` if the victim is out of reach, or something other than a body shields it.
fn blast_blow(
    sim: &Sim,
    weapon: &Weapon,
    attacker: Option<EntityId>,
    centre: Vec3,
    victim: EntityId,
) -> Option<Blow> {
    let [low, high] = sim.bounds(victim)?;
    let (nearest, middle) = (centre.clamp(low, high), low.midpoint(high));
    let share = 1.0 - nearest.distance(centre) / weapon.blast;
    let line = Probe {
        hull: Aabb::default(),
        mask: Mask::SHOT,
        meets_bodies: false,
        ignore: &[victim],
    };
    if share <= 0.0 || line.sweep(sim, centre, middle).is_some() {
        return None;
    }
    let way = (middle - centre).normalize_or(Vec3::Z);
    let mut impact = Impact::default();
    impact.entity = Some(victim);
    impact.point = nearest;
    impact.normal = -way;
    blow(weapon, attacker, &impact, way, share)
}

/// `None` if the impact is on the world. `share` multiplies damage and knock-back.
fn blow(
    weapon: &Weapon,
    attacker: Option<EntityId>,
    impact: &Impact,
    way: Vec3,
    share: f32,
) -> Option<Blow> {
    let mut report = DamageReport::from(Damage {
        victim: impact.entity?,
        amount: weapon.damage * share,
        kind: match weapon.kind {
            WeaponKind::Melee => Damage::CLUB,
            WeaponKind::Projectile if weapon.blast > 0.0 => Damage::BLAST,
            WeaponKind::Hitscan | WeaponKind::Projectile => Damage::BULLET,
        },
        attacker,
    });
    report.weapon = Some(weapon.name.clone());
    report.point = Some(impact.point);
    report.normal = Some(impact.normal);
    Some(Blow {
        report,
        knock_back: way * weapon.knock_back * share / weapon.pellets as f32,
    })
}

fn mark(sim: &mut Sim, weapon: &Weapon, impact: &Impact) {
    let is_body = impact
        .entity
        .is_some_and(|id| bodies::body(sim, id).is_some());
    let leaves_a_hole = impact.entity.is_none() && weapon.kind != WeaponKind::Melee;
    let mark = HitMark::new(impact.normal, is_body, leaves_a_hole);
    raise(sim, Effect::at(impact.point, mark));
}

fn raise(sim: &mut Sim, effect: Effect) {
    games::call(sim, Call::Effect(effect));
}
