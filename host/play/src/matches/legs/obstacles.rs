//! What stands in the way: doors to open, things to break or push, and gates that need a switch.

use super::{Chore, Legs, PAUSE, SHUT_SECONDS};
use crate::goal::Goal;
use crate::matches::atlas::Errand;
use crate::matches::ground::Ground;
use crate::matches::senses::middle;
use crate::matches::strides::Stride;
use crate::matches::way::{Standing, Way};
use crate::nature::{Nature, fact, is_true};
use crate::nav::Switch;
use dotbsp_plugin::component::{Buttons, EntityId, World as _};
use dotbsp_sim::collide::Mask;
use dotbsp_sim::movement::hull;
use glam::DVec3;

/// In seconds: how long a door is given after a press.
const DOOR_SECONDS: f64 = 3.0;

impl<'a> Legs<'a> {
    /// Opens, breaks or pushes what stands in the way. `None` if there is nothing that it could.
    pub(super) fn clear_the_way(
        &mut self,
        ground: &mut Ground<'_, 'a>,
        goal: &Goal<'a>,
        way: &Way,
        standing: Standing,
    ) -> Option<Stride> {
        let (world, now) = (ground.present.world, ground.present.world.time());
        let nav = &ground.atlas.bot.nav;
        let ahead = way.places.iter().skip(standing.at + 1).take(3);
        let beyond = goal
            .bounds()
            .first()
            .map(|bounds| bounds.centre().with_z(ground.body.origin.z));
        let ahead = ahead.map(|&place| nav.place(place).at).chain(beyond);
        let blocker = world.entity(blocker(ground, ahead)?)?;
        let is_a_door = Nature::of(blocker) == Nature::Door;
        let was_just_worked = self
            .worked
            .get(&blocker.id)
            .is_some_and(|at| now - at < DOOR_SECONDS);
        if blocker.run.is_some() && is_a_door {
            return Some(ground.pause());
        }
        // Using an open door shuts it, which helps only if there is no getting round it.
        let is_open = fact(blocker, "stage") == Some("open".into());
        if is_open && self.setbacks.1 == 0 {
            return None;
        }
        if is_a_door && blocker.is_usable && !is_true(blocker, "locked") && !was_just_worked {
            self.chore = Some(Chore::Use(blocker.id));
            return Some(ground.pause());
        }
        if is_true(blocker, "fragile") || (self.breaks_through && !is_a_door) {
            self.chore = Some(Chore::Break(blocker.id));
            let state = format!("{:?}", blocker.facts());
            if std::mem::replace(&mut self.broken_so_far, state) != self.broken_so_far {
                self.progress = Some((standing.left, now));
            }
        } else if !blocker.is_loose && !is_a_door {
            return None;
        }
        let towards = (DVec3::from(middle(world, blocker.id)?) - ground.body.origin).truncate();
        let push = ground.chooser(goal).steps(towards, Buttons::NONE, PAUSE);
        Some(push.unwrap_or_else(|| ground.pause()))
    }

    /// Returns false if it knows of no way to one that it has not just worked.
    pub(super) fn turn_to_a_switch(&mut self, ground: &mut Ground<'_, 'a>, gate: EntityId) -> bool {
        const MOST_SWITCHES: usize = 4;
        let (world, now) = (ground.present.world, ground.present.world.time());
        let Some(from) = ground.place() else {
            return false;
        };
        let mut shut = self.shut.clone();
        shut.insert(gate);
        let traveller = ground.traveller(&shut, self.breaks_through);
        let atlas = &mut *ground.atlas;
        let switches = atlas.bot.nav.wiring.switches(&atlas.study.world, gate);
        for surveyed in switches.into_iter().take(MOST_SWITCHES) {
            let twin = ground.present.twin(surveyed.entity());
            let Some(switch) = twin
                .filter(|_| surveyed.entity() != gate)
                .and_then(Switch::of)
            else {
                continue;
            };
            let is_fresh = self
                .worked
                .get(&switch.entity())
                .is_none_or(|at| now - at > SHUT_SECONDS);
            let Some(goal) = atlas.bot.goal_of(switch, world).filter(|_| is_fresh) else {
                continue;
            };
            let errand = Errand::plain(goal);
            let way = atlas.way_to(traveller, from, &errand);
            if way.is_whole {
                self.take(Some(way));
                self.detour = Some((switch, errand));
                self.searched_at = now;
                self.worked.remove(&switch.entity());
                return true;
            }
        }
        false
    }

    pub(super) fn end_detour_if_done(&mut self, ground: &Ground) {
        /// In seconds since it last searched for a way.
        const LONGEST: f64 = 40.0;
        let Some((switch, errand)) = &self.detour else {
            return;
        };
        let (world, id) = (ground.present.world, switch.entity());
        let is_touched = matches!(switch, Switch::Touch(_))
            && errand.goal.would_hold(world, ground.player, &ground.body);
        let is_over = world.time() - self.searched_at > LONGEST;
        if is_touched || is_over || self.worked.contains_key(&id) || !world.is_alive(id) {
            self.worked.insert(id, world.time());
            self.detour = None;
            self.take(None);
        }
    }
}

/// The first entity that a body would run into, within its arm's reach, on its way through some points.
fn blocker(ground: &Ground, points: impl Iterator<Item = DVec3>) -> Option<EntityId> {
    const REACH: f64 = 48.0;
    let world = ground.present.world;
    let profile = world.profile();
    let mut shape = hull(profile, false).grown(DVec3::new(-1.0, -1.0, 0.0));
    shape.low.z += profile.step;
    let (mut from, mut left) = (ground.body.origin, REACH);
    for point in points {
        let by = (point - from).clamp_length_max(left);
        let body = shape.moved(from);
        let near = world.nearby(body.swept(by));
        let sweep = near.sweep_among(&body, by, |piece| {
            piece.mask.meets(Mask::PLAYER) && piece.owner.is_some()
        });
        if let Some(piece) = sweep.piece {
            return piece.owner;
        }
        from += by;
        left -= by.length();
        if left < 1.0 {
            break;
        }
    }
    None
}
