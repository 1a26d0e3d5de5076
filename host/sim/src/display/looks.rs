//! Appearances, concealment, blindness and spectators.

use super::{Viewer, put};
use crate::{Sim, bodies, things};
use dotbsp_plugin::component::{Appearance, Audience, EntityId, Spectating};
use serde::{Deserialize, Serialize};

/// A dead player's view.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spectator {
    pub view: Spectating,
    /// The player whom it follows.
    pub target: Option<EntityId>,
}

/// A prop whose model the map does not have ready is refused.
pub(crate) fn set_appearance(sim: &mut Sim, id: EntityId, mut appearance: Appearance) {
    if sim.entity(id).is_none() {
        return;
    }
    if let Appearance::Prop(worn) = &mut appearance {
        let Some(model) = things::find_model(sim, &worn.model) else {
            return;
        };
        worn.model = sim.blueprint.models[model as usize].path.clone();
        worn.scale = crate::space::tame(worn.scale).abs();
        worn.yaw = worn.yaw.map(crate::space::tame_number);
    }
    if put!(sim, appearances, id, Some(appearance)) {
        sim.entities.mark_changed(id);
    }
}

pub(crate) fn set_seen_by(sim: &mut Sim, id: EntityId, audience: Audience) {
    if sim.entity(id).is_some() {
        put!(sim, seen_by, id, unless_all(audience));
    }
}

pub(crate) fn set_name_seen_by(sim: &mut Sim, player: EntityId, audience: Audience) {
    if sim.bodies.is_player(player) {
        put!(sim, name_seen_by, player, unless_all(audience));
    }
}

pub(crate) fn set_blind(sim: &mut Sim, player: EntityId, reason: Option<&str>) {
    if sim.bodies.is_player(player) {
        put!(sim, blind, player, reason.map(str::to_owned));
    }
}

pub(crate) fn set_spectating(sim: &mut Sim, player: EntityId, view: Option<Spectating>) {
    if bodies::body(sim, player).is_none_or(|body| body.is_alive()) {
        return;
    }
    let target = sim.display.spectator(player).and_then(|it| it.target);
    let spectator = view.map(|view| Spectator { view, target });
    put!(sim, spectators, player, spectator);
    follow_living(sim, player);
}

/// Has a spectator go on to the next player, if theirs has died or may no longer be watched.
pub(crate) fn follow_living(sim: &mut Sim, player: EntityId) {
    let Some(spectator) = sim.display.spectator(player) else {
        return;
    };
    let is_valid = |target| may_watch(sim, player, &spectator.view, target);
    if !spectator.target.is_some_and(is_valid) {
        watch_next(sim, player);
    }
}

/// Has a spectator go on to the next player, in the order of their joining.
pub(crate) fn watch_next(sim: &mut Sim, player: EntityId) {
    let Some(Spectator { view, target }) = sim.display.spectator(player).cloned() else {
        return;
    };
    let mut candidates = sim.bodies.players().to_vec();
    candidates.retain(|&other| may_watch(sim, player, &view, other));
    let next = candidates.iter().find(|&&other| Some(other) > target);
    let target = next.or(candidates.first()).copied();
    put!(sim, spectators, player, Some(Spectator { view, target }));
}

fn may_watch(sim: &Sim, player: EntityId, view: &Spectating, other: EntityId) -> bool {
    let Spectating::Following(audience) = view else {
        return false;
    };
    bodies::body(sim, other).is_some_and(|body| body.is_present())
        && Viewer::of(sim, Some(other)).is_in(audience)
        && !Viewer::of(sim, Some(player)).is_denied(sim, other)
}

fn unless_all(audience: Audience) -> Option<Audience> {
    if audience == Audience::All {
        None
    } else {
        Some(audience)
    }
}
