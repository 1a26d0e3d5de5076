//! Judging a move as a player does: by one's own momentum, among things as they stand at this moment.
//! Nothing else moves meanwhile, and no logic runs, so a trap or a mover can still spoil it.

use super::Nav;
use super::features::{Carry, Effect};
use super::light::{Assumptions, Ending, LightBody, Stage};
use super::survey::{FeatureId, Survey};
use super::wiring::yields_to_touch;
use crate::goal::{End, Goal};
use crate::hazards::{takes_everyone, threat};
use crate::nature::{Nature, is_on};
use crate::pilot::Move;
use dotbsp_plugin::component::{EntityId, Value, direction};
use dotbsp_sim::Entity;
use dotbsp_sim::collide::Aabb;
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use std::collections::BTreeMap;

/// Stopping may cost so much health, as on the way out of a hazard.
const BRUISE: f64 = 2.0;

/// A running world, in which a later round may have built anew what the survey knows.
#[derive(Clone, Copy)]
pub(crate) struct Present<'w> {
    pub world: &'w World,
    /// For each entity of the survey, the one that stands for it now.
    pub twins: &'w BTreeMap<EntityId, EntityId>,
    /// Along the beams that are on, and hurt.
    pub beams: &'w [Aabb],
}

/// How some moves would end.
pub(crate) struct Verdict {
    pub body: Walker,
    /// Where it would be if it then stopped; `None` if that would hurt it.
    pub at_rest: Option<Walker>,
    pub damage: f64,
    pub has_arrived: bool,
}

struct Arrival<'g> {
    goal: &'g Goal<'g>,
    world: &'g World,
    player: EntityId,
}

struct Nowhere;

impl End for Nowhere {
    fn would_hold(&self, _: &Walker) -> bool {
        false
    }
}

impl End for Arrival<'_> {
    fn would_hold(&self, body: &Walker) -> bool {
        self.goal.would_hold(self.world, self.player, body)
    }
}

impl<'w> Present<'w> {
    pub fn twin(&self, surveyed: EntityId) -> Option<&'w Entity> {
        self.world.entity(*self.twins.get(&surveyed)?)
    }

    /// What the next pulse of the hazards and beams around a box would take.
    pub fn threat(&self, hull: &Aabb) -> f32 {
        const BY_A_BEAM: f32 = 50.0;
        let is_in_a_beam = self.beams.iter().any(|beam| beam.touches(hull));
        threat(self.world, hull) + if is_in_a_beam { BY_A_BEAM } else { 0.0 }
    }

    /// Whether a floor of the running world sinks under whoever stands on it.
    pub(super) fn sinks(&self, floor: EntityId) -> bool {
        self.world.entity(floor).is_some_and(|floor| {
            let way = Value::from(floor.key("movedir").unwrap_or_default()).as_vector();
            yields_to_touch(floor)
                && Nature::of(floor) == Nature::Door
                && direction(way.unwrap_or_default()).z < -0.5
        })
    }

    /// Whether a volume of the survey acts now. Plain hazards are left to the world, as they may have moved.
    pub(super) fn is_in_force(&self, survey: &Survey, id: FeatureId) -> bool {
        let feature = survey.feature(id);
        let Some(twin) = self.twin(feature.entity) else {
            return false;
        };
        match feature.effect {
            Effect::Teleport {
                carry: Carry::Portal(_),
                ..
            } => twin.enabled,
            Effect::Hurt { .. } if Nature::of(twin) == Nature::Hazard && takes_everyone(twin) => {
                false
            }
            Effect::Hurt { .. }
            | Effect::Teleport { .. }
            | Effect::Push(_)
            | Effect::Boost(_)
            | Effect::Trapdoor => is_on(twin),
            _ => false,
        }
    }
}

impl Nav<'_> {
    /// `None` if a player's body would die of these moves. A teleport ends them, unless it is expected.
    pub fn judge(
        &self,
        present: Present,
        player: EntityId,
        from: Walker,
        moves: &[Move],
        expects_teleports: bool,
        goal: &Goal,
    ) -> Option<Verdict> {
        let world = present.world;
        let end = Arrival {
            goal,
            world,
            player,
        };
        let mut stage = Stage::new(&self.survey, &self.physics, &end, Assumptions::default());
        stage.present = Some(present);
        let mut body = LightBody::new(from);
        let mut ending = Ending::Done;
        for action in moves {
            ending = stage.perform(&mut body, action.clone(), false);
            if ending != Ending::Done && !(ending == Ending::Teleported && expects_teleports) {
                break;
            }
        }
        if matches!(ending, Ending::Done | Ending::Teleported) {
            ending = stage.land(&mut body);
        }
        if ending == Ending::Died {
            return None;
        }
        let mut stopped = body;
        stage.target = &Nowhere;
        let survives = stage.perform(&mut stopped, Move::stop(), false) != Ending::Died
            && stage.land(&mut stopped) != Ending::Died;
        Some(Verdict {
            body: body.walker,
            at_rest: (survives && stopped.damage <= body.damage + BRUISE).then_some(stopped.walker),
            damage: body.damage,
            has_arrived: ending == Ending::Arrived,
        })
    }
}
