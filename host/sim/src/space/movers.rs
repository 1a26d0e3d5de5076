//! Movers: the entities that follow a trajectory.

use super::hierarchy::put;
use super::riders::{carry_bodies, turn_riders};
use super::touch::touch_as_mover;
use crate::{Entity, Sim, Tick, logic};
use dotbsp_plugin::component::{EntityId, Hook, Place, Pose, Progress, Roles, Trajectory};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A trajectory that is being followed. The pose follows from these few numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ActiveTrajectory {
    pub from: Place,
    pub course: Trajectory,
    /// How many steps it has taken. One that is blocked does not count.
    pub steps: u64,
    /// The tick in which it was set.
    ordered: Tick,
}

impl ActiveTrajectory {
    /// Where it is after so many steps, and whether it has arrived.
    pub fn after(&self, steps: u64, rate: f64) -> (Place, bool) {
        along(self.from, self.course, steps as f64, rate)
    }

    fn velocity(&self) -> Vec3 {
        match self.course {
            Trajectory::To { goal, seconds } => {
                (goal.origin - self.from.origin) / seconds.max(0.01)
            }
            Trajectory::Steady(pace) => pace.origin,
        }
    }
}

/// Where a trajectory has led after so many steps, and whether that is its end.
pub(crate) fn along(from: Place, trajectory: Trajectory, steps: f64, rate: f64) -> (Place, bool) {
    let seconds = steps / rate;
    let moved = |from: Vec3, by: Vec3, times: f64| from.as_dvec3() + by.as_dvec3() * times;
    let Place { origin, angles } = from;
    let place = match trajectory {
        Trajectory::To {
            goal,
            seconds: duration,
        } => {
            // The slack keeps a whole number of ticks from rounding up through 32-bit error.
            if steps >= f64::from(duration) * rate - 1e-3 {
                return (goal, true);
            }
            let share = seconds / f64::from(duration);
            Place {
                origin: moved(origin, goal.origin - origin, share).as_vec3(),
                angles: moved(angles, goal.angles - angles, share).as_vec3(),
            }
        }
        Trajectory::Steady(pace) => Place {
            origin: moved(origin, pace.origin, seconds).as_vec3(),
            angles: (moved(angles, pace.angles, seconds) % 360.0).as_vec3(),
        },
    };
    (place, false)
}

/// Sets an entity moving from where it is. `None` halts it.
pub(crate) fn set_trajectory(sim: &mut Sim, id: EntityId, trajectory: Option<Trajectory>) {
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    entity.run = trajectory.map(|course| ActiveTrajectory {
        from: entity.space.place(),
        course,
        steps: 0,
        ordered: sim.clock.now,
    });
    if trajectory.is_some() {
        sim.space.moving.insert(id);
    } else {
        sim.space.moving.remove(&id);
    }
}

/// For a client's mirror: puts an entity so many steps along a trajectory that began elsewhere.
pub(crate) fn join_trajectory(
    sim: &mut Sim,
    id: EntityId,
    from: Place,
    course: Trajectory,
    steps: u64,
) {
    let run = ActiveTrajectory {
        from,
        course,
        steps,
        ordered: Tick(0),
    };
    sim.entities.edit(id, |entity| entity.run = Some(run));
    sim.space.moving.insert(id);
    put(sim, id, run.after(steps, sim.clock.settings.rate).0);
}

/// For a client's mirror: takes each mover so many steps on or back, through whatever is in its way.
pub(crate) fn wind_movers(sim: &mut Sim, steps: i64) {
    if steps == 0 {
        return;
    }
    for id in sim.space.moving() {
        if let Some(run) = sim.entity(id).and_then(|entity| entity.run) {
            let steps = run.steps.saturating_add_signed(steps);
            join_trajectory(sim, id, run.from, run.course, steps);
        }
    }
}

/// Each mover takes a step, oldest first.
pub(crate) fn run_movers(sim: &mut Sim) {
    for id in sim.space.moving() {
        step(sim, id);
    }
}

/// After an entity has jumped, or has changed its parent: shifts its trajectory, so that it goes
/// on from where the entity now is.
pub(super) fn rebase_trajectory(sim: &mut Sim, id: EntityId) {
    sim.space.note_solid_change();
    let Some(Entity {
        run: Some(run),
        space,
        ..
    }) = sim.entities.get_mut(id)
    else {
        return;
    };
    let now = space.place();
    let (was, _) = run.after(run.steps, sim.clock.settings.rate);
    let shift = |place: &mut Place| {
        place.origin += now.origin - was.origin;
        place.angles += now.angles - was.angles;
    };
    shift(&mut run.from);
    if let Trajectory::To { goal, .. } = &mut run.course {
        shift(goal);
    }
}

/// The sum of an entity's velocity and its ancestors', leaving out their spin.
pub(crate) fn velocity(sim: &Sim, entity: &Entity) -> Vec3 {
    let parent_of = |entity: &Entity| sim.entity(entity.parent?);
    let mut sum = Vec3::ZERO;
    for member in std::iter::successors(Some(entity), |entity| parent_of(entity)) {
        if let Some(run) = member.run {
            let frame = parent_of(member).map_or(Pose::default(), |parent| parent.pose);
            sum += frame.turn(run.velocity());
        }
    }
    sum
}

fn step(sim: &mut Sim, id: EntityId) {
    let Some(entity) = sim.entities.living(id) else {
        return;
    };
    let Some(run) = entity.run else {
        return;
    };
    // A trip to a goal begins in the tick after it was ordered. A client that already has the
    // trajectory would be a step ahead, so it must be sent again.
    if run.ordered >= sim.clock.now && !matches!(run.course, Trajectory::Steady(_)) {
        return sim.entities.mark_changed(id);
    }
    let former_blocker = entity.space.blocker;
    let (next, has_arrived) = run.after(run.steps + 1, sim.clock.settings.rate);
    let blocker = try_to_move(sim, id, next);
    let steps = if blocker.is_some() {
        run.steps
    } else {
        run.steps + 1
    };
    sim.entities.edit(id, |entity| {
        entity.space.blocker = blocker;
        entity.run = Some(ActiveTrajectory { steps, ..run });
    });

    if blocker.is_some() {
        let is_new = blocker != former_blocker;
        return call_moved(sim, id, blocker, Progress::Blocked { is_new });
    }
    if has_arrived {
        set_trajectory(sim, id, None);
    }
    if former_blocker.is_some() {
        call_moved(sim, id, None, Progress::Unblocked);
    }
    if has_arrived {
        call_moved(sim, id, None, Progress::Arrived);
    }
}

/// Moves a mover and the bodies at it. If one has no room, nothing moves, and that body is returned.
fn try_to_move(sim: &mut Sim, id: EntityId, next: Place) -> Option<EntityId> {
    let entity = sim.entity(id)?;
    let before = entity.pose;
    let place = Place {
        origin: entity.space.offset.origin,
        angles: entity.space.angles,
    };
    if next == place {
        return None;
    }
    put(sim, id, next);
    let blocker = carry_bodies(sim, id, &before).err();
    if blocker.is_some() {
        put(sim, id, place);
    } else {
        if next.angles.y != place.angles.y {
            // The shorter way round, because a rotor's angles wrap.
            let turned = (next.angles.y - place.angles.y + 180.0).rem_euclid(360.0) - 180.0;
            turn_riders(sim, id, turned);
        }
        touch_as_mover(sim, id);
    }
    blocker
}

fn call_moved(sim: &mut Sim, id: EntityId, activator: Option<EntityId>, progress: Progress) {
    let roles = Roles {
        activator,
        caller: None,
    };
    logic::call_hook(sim, id, roles, Hook::Moved(progress));
}
