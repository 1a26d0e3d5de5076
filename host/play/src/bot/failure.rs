//! When the bot cannot reach its goal: where the way ends, what stops it there, and what it tried.

use super::gates::BY_FORCE;
use super::{Attempt, Bot, DEPTH, Journey, Stopped, stop};
use crate::goal::Goal;
use crate::nature::{Nature, name};
use crate::nav::{Field, Flood, PlaceId};
use crate::rehearse::Trial;
use crate::spot;
use dotbsp_plugin::component::Space;
use dotbsp_sim::collide::{Aabb, Mask};
use dotbsp_sim::movement::hull;
use dotbsp_world::World;
use glam::DVec3;

/// The effort that is kept for walking to where the way ends.
const LAST_WALK: u64 = 8_000_000;

impl Bot<'_> {
    /// Takes the body to where the way ends, and says why it ends there.
    pub(super) fn give_up(&mut self, mut journey: Journey, mut flood: Flood) -> Attempt {
        let far_end = self.far_end(&flood);
        let length = far_end.map_or(0.0, |id| flood.cost(id));
        match journey.farthest.take() {
            Some((come, stopped)) if flood.has_found_goal() || come > length / 2.0 => {
                return Err(stopped);
            }
            _ => {}
        }
        if flood.has_found_goal() {
            return stop(journey.start, "it ran out of tries");
        }
        let Some(far_end) = far_end else {
            return stop(journey.start, "it has nowhere to stand");
        };
        let approach = self.nearest_approach(&journey.quest.target.bounds, &flood);
        let gap = approach.map_or(String::new(), |(from, to)| {
            gap_to_goal(&journey.start.world, from, to)
        });
        let (end, cause) = self.blocking_gate(&mut journey, &mut flood).unwrap_or_else(|| {
            let at = spot(self.nav.place(far_end).at);
            (far_end, format!("no walk, leap, climb or ride leads on from {at}, the far end of its way{gap}"))
        });
        self.limit = self.nav.effort + LAST_WALK;
        let goal = Goal::point(self.nav.place(end).at);
        let there = self.run_errand(journey.start, &goal, DEPTH);
        let mut stopped = Stopped::new(there.unwrap_or_else(|stopped| stopped.trial), cause);
        stopped.nearest = approach.map(|(from, _)| from);
        Err(stopped)
    }

    pub(super) fn what_it_tried(&self) -> String {
        let counts = self.nav.counts;
        format!(
            ". It tried {} leaps, {} moves in search of a stunt, {} moves in rehearsal and {} switches",
            counts.leaps,
            counts.stunt_moves,
            self.rehearsed,
            self.worked.union(&self.explored).count()
        )
    }

    /// If only gates keep it from the goal: the place before the first, and that gate's name.
    fn blocking_gate(
        &mut self,
        journey: &mut Journey,
        flood: &mut Flood,
    ) -> Option<(PlaceId, String)> {
        self.force_gates(flood, &mut journey.quest);
        let field = Field::to_goal(&mut self.nav, flood);
        let mut path = field
            .path(&self.nav, flood.reached[0])
            .map(|id| self.nav.link(id));
        path.find_map(|link| {
            let gate = link
                .gate
                .filter(|gate| flood.tolls.get(gate) == Some(&BY_FORCE))?;
            let called = name(&journey.start.world, gate);
            Some((
                link.from,
                format!("it is blocked by {called}, which it found no way to open"),
            ))
        })
    }

    /// The reached place that is nearest to any of the boxes, and the nearest point of that box.
    fn nearest_approach(&self, boxes: &[Aabb], flood: &Flood) -> Option<(DVec3, DVec3)> {
        let places = flood.reached.iter().map(|&id| self.nav.place(id).at);
        let pairs = places.flat_map(|at| {
            boxes
                .iter()
                .map(move |bounds| (at, at.clamp(bounds.low, bounds.high)))
        });
        pairs.min_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)))
    }
}

/// How near it can come to the goal, and what lies between.
fn gap_to_goal(world: &World, from: DVec3, to: DVec3) -> String {
    let obstacle = obstacle(world, from, to);
    format!(
        "; the goal is {:.0} units from {}, where {obstacle}",
        from.distance(to),
        spot(from)
    )
}

/// What lies just beyond a place, on the line to a point.
fn obstacle(world: &World, from: DVec3, to: DVec3) -> String {
    let body = hull(world.profile(), true).moved(from + DVec3::Z);
    let onward = (to - from).with_z(0.0).clamp_length_max(64.0);
    let near = world.nearby(body.swept(onward).grown(DVec3::ONE));
    if let Some(piece) = near.sweep(&body, onward, Mask::PLAYER).piece {
        let wall = piece
            .owner
            .map_or("a wall".into(), |owner| name(world, owner));
        return format!("{wall} is in the way");
    }
    match world.volumes_touched(&body.moved(onward), onward).first() {
        Some(&volume) => format!("{} is in the way", name(world, volume)),
        None if onward.length() < 24.0 => "it lies straight above or below".into(),
        None => "the gap is too wide".into(),
    }
}

/// Why a body that stands where its goal was has not arrived.
pub(super) fn refusal(trial: &Trial, goal: &Goal) -> Option<String> {
    let world = &trial.world;
    let hull = trial.walker().hull(world.profile());
    let is_near = |bounds: &Aabb| bounds.grown(DVec3::splat(32.0)).touches(&hull);
    if !goal.bounds().iter().any(is_near) {
        return None;
    }
    let toucher = world.entity(trial.player)?;
    let touched = goal.entities().iter().find(|&&id| toucher.is_touching(id));
    let &id = touched.or(goal.entities().first())?;
    let called = name(world, id);
    let Some(entity) = world.entity(id) else {
        return Some("its goal was removed before it got there".into());
    };
    if Nature::of(entity).is_volume() && !entity.is_volume() {
        Some(format!("{called} is switched off"))
    } else if touched.is_some() {
        Some(format!(
            "the filter or the flags of {called} do not let it in"
        ))
    } else if goal.entities().len() == 1
        && world
            .bounds(id)
            .is_some_and(|bounds| !is_near(&bounds.into()))
    {
        Some(format!("{called} has moved away"))
    } else {
        None
    }
}
