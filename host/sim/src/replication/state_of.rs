//! From an entity to what a client knows of it.

use crate::bodies::{self, Body};
use crate::replicate::{EntityState, Figure, Glide, Position};
use crate::{Entity, Sim, Tick};
use dotbsp_manifest::Movement;

/// Without its effects, which are sent as they are raised.
pub(super) fn state_of(sim: &Sim, entity: &Entity) -> EntityState {
    let body = entity.body.as_deref();
    let armed = body.filter(|body| body.is_alive());
    let weapon = armed.and_then(|body| body.arms.loadout().in_hand());
    EntityState {
        source: entity.source,
        parent: entity.parent,
        position: position(entity, sim.clock.now),
        is_visible: entity.is_drawn(),
        colour: entity.colour,
        mode: entity.render_mode(),
        frame: entity.frame,
        solidity: entity.solidity,
        enabled: entity.enabled || entity.space.bounds().is_none(),
        body: body.map(|body| figure(body, entity.team, bodies::profile(sim))),
        effects: Vec::new(),
        model: sim.blueprint.model_of(entity).map(|it| it.path.clone()),
        appearance: sim.display.appearance(entity.id).cloned(),
        weapon: weapon.map(|weapon| weapon.name.clone()),
    }
}

fn position(entity: &Entity, now: Tick) -> Position {
    match entity.run {
        Some(run) if !entity.space.is_blocked() => Position::Moving(Glide {
            from: run.from,
            course: run.course,
            start: Tick(now.0.saturating_sub(run.steps)),
        }),
        _ => Position::Still(entity.space.offset()),
    }
}

fn figure(body: &Body, team: i32, profile: &Movement) -> Figure {
    let state = body.state(profile);
    let hull = body.hull(profile);
    // Rounded, or the last bits would change with every step.
    let round = |length: f64| ((length * 8.0).round() / 8.0) as f32;
    Figure {
        pitch: state.view.x,
        eye_height: round(body.eye_height(profile)),
        width: round(hull.high.x - hull.low.x),
        height: round(hull.high.z - hull.low.z),
        health: state.health,
        is_alive: state.is_alive,
        team,
        camera: state.camera,
    }
}
