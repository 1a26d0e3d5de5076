//! Entities that follow a course, and the bodies that they carry, push or are blocked by.

use crate::collide::{Aabb, Mask, Piece, Region, turn_of};
use crate::{Entity, Tick, World};
use dotbsp_plugin::component::{
    EntityId, Hook, Place, Pose, Progress, Roles, Solidity, Space, Trajectory,
};
use glam::{DMat3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// A course under way. The pose follows from these few numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub from: Place,
    pub course: Trajectory,
    /// How many steps it has taken. One that is blocked does not count.
    pub steps: u64,
    ordered: Tick,
}

impl Run {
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

/// Where a course has led after so many steps, and whether that is its end.
pub(crate) fn along(from: Place, course: Trajectory, steps: f64, rate: f64) -> (Place, bool) {
    let seconds = steps / rate;
    let moved = |from: Vec3, by: Vec3, times: f64| from.as_dvec3() + by.as_dvec3() * times;
    let Place { origin, angles } = from;
    match course {
        Trajectory::To {
            goal,
            seconds: whole,
        } => {
            // The slack keeps a whole number of ticks from rounding up through 32-bit error.
            if steps >= f64::from(whole) * rate - 1e-3 {
                return (goal, true);
            }
            let share = seconds / f64::from(whole);
            (
                Place {
                    origin: moved(origin, goal.origin - origin, share).as_vec3(),
                    angles: moved(angles, goal.angles - angles, share).as_vec3(),
                },
                false,
            )
        }
        Trajectory::Steady(pace) => (
            Place {
                origin: moved(origin, pace.origin, seconds).as_vec3(),
                angles: (moved(angles, pace.angles, seconds) % 360.0).as_vec3(),
            },
            false,
        ),
    }
}

impl World {
    pub(crate) fn start_course(&mut self, id: EntityId, course: Option<Trajectory>) {
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        entity.run = course.map(|course| Run {
            from: entity.place(),
            course,
            steps: 0,
            ordered: self.state.now,
        });
        match entity.run {
            Some(_) => self.state.moving.insert(id),
            None => self.state.moving.remove(&id),
        };
    }

    /// A course goes on from wherever the entity has been put, or under its new parent.
    pub(crate) fn rebase_course(&mut self, id: EntityId) {
        self.state.may_be_stuck = true;
        let rate = self.state.settings.rate;
        self.edit(id, |entity| {
            let Some((now, run)) = entity
                .run
                .is_some()
                .then(|| entity.place())
                .zip(entity.run.as_mut())
            else {
                return;
            };
            let (was, _) = run.after(run.steps, rate);
            let shift = |place: &mut Place| {
                (place.origin, place.angles) = (
                    place.origin + (now.origin - was.origin),
                    place.angles + (now.angles - was.angles),
                )
            };
            shift(&mut run.from);
            if let Trajectory::To { goal, .. } = &mut run.course {
                shift(goal);
            }
        });
    }

    /// Its own and its ancestors', without their spin.
    pub(crate) fn velocity(&self, entity: &Entity) -> Vec3 {
        let parent = |entity: &Entity| self.entity(entity.parent?);
        let family = std::iter::successors(Some(entity), |entity| parent(entity));
        family
            .filter_map(|member| {
                Some(
                    parent(member)
                        .map(|above| above.pose)
                        .unwrap_or_default()
                        .turn(member.run?.velocity()),
                )
            })
            .sum()
    }

    /// In the order of creation.
    pub(crate) fn run_movers(&mut self) {
        for id in Vec::from_iter(self.state.moving.iter().copied()) {
            self.step_mover(id);
        }
    }

    fn step_mover(&mut self, id: EntityId) {
        let Some(entity) = self.entity(id).filter(|entity| !entity.is_dying) else {
            return;
        };
        let Some(run) = entity.run.filter(|run| {
            run.ordered < self.state.now || matches!(run.course, Trajectory::Steady(_))
        }) else {
            // Clients who were told of its course expect a step.
            return self.edit(id, |_| {});
        };
        let (next, has_arrived) = run.after(run.steps + 1, self.state.settings.rate);
        let (before, place, former_blocker) = (
            entity.pose,
            Place {
                origin: entity.offset.origin,
                angles: entity.angles,
            },
            entity.blocker,
        );

        let mut blocker = None;
        if next != place {
            self.put(id, next);
            blocker = self.carry_bodies(id, &before).err();
            match blocker {
                Some(_) => self.put(id, place),
                None => self.touch_as_mover(id),
            }
        }
        self.edit(id, |entity| {
            entity.blocker = blocker;
            entity.run = Some(Run {
                steps: run.steps + u64::from(blocker.is_none()),
                ..run
            });
        });
        if blocker.is_some() {
            return self.report(
                id,
                blocker,
                Progress::Blocked {
                    is_new: blocker != former_blocker,
                },
            );
        }
        if has_arrived {
            self.start_course(id, None);
        }
        if former_blocker.is_some() {
            self.report(id, None, Progress::Unblocked);
        }
        if has_arrived {
            self.report(id, None, Progress::Arrived);
        }
    }

    fn report(&mut self, id: EntityId, activator: Option<EntityId>, progress: Progress) {
        self.run_hook(
            id,
            Roles {
                activator,
                caller: None,
            },
            Hook::Moved(progress),
        );
    }

    /// The mover has taken its step. Either every body makes way, or none moves and one is the blocker.
    /// Gives those that were shoved, not carried.
    pub(crate) fn carry_bodies(
        &mut self,
        mover: EntityId,
        before: &Pose,
    ) -> Result<Vec<EntityId>, EntityId> {
        let solids: Vec<_> = self
            .family(mover)
            .filter(|member| member.solidity == Solidity::Solid && !member.is_dying)
            .filter_map(|member| Some((member.id, member.bounds?)))
            .collect();
        let Some(all) = solids.iter().map(|(_, bounds)| *bounds).reduce(Aabb::join) else {
            return Ok(Vec::new());
        };
        let is_member = |id: Option<EntityId>| solids.iter().any(|(member, _)| Some(*member) == id);
        let mut moves = Vec::new();
        for &id in &self.state.players {
            let Some(body) = self
                .entity(id)
                .and_then(|player| player.body.as_ref())
                .filter(|body| body.is_present())
            else {
                continue;
            };
            let (hull, is_rider) = (
                body.walker.hull(&self.state.profile),
                is_member(body.walker.ground.and_then(|ground| ground.entity)),
            );
            if is_rider
                || (all.touches(&hull) && solids.iter().any(|(_, bounds)| bounds.touches(&hull)))
            {
                let carried = displacement(
                    before,
                    &self.pose(mover).unwrap_or(*before),
                    if is_rider {
                        body.walker.origin
                    } else {
                        hull.centre()
                    },
                );
                moves.push((
                    id,
                    is_rider,
                    self.make_way(&hull, carried, is_rider, |piece| is_member(piece.owner))
                        .ok_or(id)?,
                ));
            }
        }
        moves.retain(|(.., by)| *by != DVec3::ZERO);
        for &(id, _, by) in &moves {
            self.edit_body(id, |body| body.walker.origin += by);
        }
        Ok(Vec::from_iter(
            moves
                .into_iter()
                .filter(|(_, is_rider, _)| !is_rider)
                .map(|(id, ..)| id),
        ))
    }

    /// The move that takes a body along with a mover and clear of it; `None` if there is no room.
    fn make_way(
        &self,
        hull: &Aabb,
        carried: DVec3,
        is_rider: bool,
        is_mover: impl Fn(&Piece) -> bool,
    ) -> Option<DVec3> {
        /// A turning face can need more than the move of the body's middle.
        const EXTRA: f64 = 16.0;
        let near = self.gather(
            &self.blueprint,
            &Region::Box(hull.swept(carried).grown(DVec3::splat(EXTRA))),
        );
        let pushes = |piece: &Piece| piece.mask.meets(Mask::PLAYER) && is_mover(piece);
        if !is_rider && near.way_out(hull, pushes).is_none() {
            return Some(DVec3::ZERO);
        }
        // Axis by axis, so that a wall in the way of one does not hold up the others.
        let shifted = |moved: DVec3, by: DVec3| {
            [DVec3::Z, DVec3::X, DVec3::Y]
                .into_iter()
                .fold(moved, |moved, axis| {
                    let stops = |piece: &Piece| piece.mask.meets(Mask::PLAYER) && !is_mover(piece);
                    moved + by * axis * near.sweep_among(&hull.moved(moved), by * axis, stops).share
                })
        };
        let (mut moved, mut extra) = (shifted(DVec3::ZERO, carried), 0.0);
        for _ in 0..4 {
            let Some(out) = near.way_out(&hull.moved(moved), pushes) else {
                return Some(moved);
            };
            extra += out.length();
            moved = shifted(moved, (extra < EXTRA).then_some(out)?);
        }
        None
    }
}

/// How far a point that is fixed to a mover has gone.
fn displacement(before: &Pose, after: &Pose, point: DVec3) -> DVec3 {
    let [from, to] = [before, after].map(|pose| turn_of(pose).unwrap_or(DMat3::IDENTITY));
    let arm = point - before.origin.as_dvec3();
    let swing = if from == to {
        DVec3::ZERO
    } else {
        to * (from.transpose() * arm) - arm
    };
    after.origin.as_dvec3() - before.origin.as_dvec3() + swing
}
