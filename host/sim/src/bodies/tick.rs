//! A body's share of a tick: it moves, touches, acts and breathes.

use super::Control;
use crate::World;
use crate::collide::{Mask, Region};
use crate::movement::{self, Hold, Moved, Surroundings, Walker};
use dotbsp_plugin::component::{Buttons, Command, Contact, Damage, EntityId, Space};
use dotbsp_plugin::game::HookCall;
use glam::DVec3;

impl World {
    /// In the order in which they joined.
    pub(crate) fn run_bodies(&mut self) {
        for id in self.state.players.clone() {
            self.run_body(id);
        }
    }

    /// After something solid has appeared or been put somewhere.
    pub(crate) fn free_bodies(&mut self) {
        if std::mem::take(&mut self.state.may_be_stuck) {
            self.state
                .players
                .clone()
                .into_iter()
                .for_each(|id| self.free_body(id));
        }
    }

    /// Moves a body that is inside a solid to the nearest free spot. The original leaves it
    /// stuck, but here a stand-in prop may stand where its model left room.
    pub(crate) fn free_body(&mut self, id: EntityId) {
        let Some(body) = self
            .entity(id)
            .and_then(|player| player.body.as_ref())
            .filter(|body| body.is_alive && body.control == Control::Commanded)
        else {
            return;
        };
        let hull = body.walker.hull(&self.state.profile);
        if self.nearby(hull).overlap(&hull, Mask::PLAYER).is_none() {
            return;
        }
        let way_out = [64.0, 512.0].into_iter().find_map(|reach| {
            self.nearby(hull.grown(DVec3::splat(reach)))
                .free_spot(&hull, reach)
        });
        if let Some(by) = way_out {
            self.edit_body(id, |body| {
                body.walker.origin += by;
                body.tested_at = body.walker.origin;
            });
        }
    }

    fn run_body(&mut self, id: EntityId) {
        let seconds = 1.0 / self.state.settings.rate;
        let Some(body) = self.body_mut(id) else {
            return;
        };
        if !body.is_present() {
            return self.touch(id, Vec::new());
        }
        let command = Command {
            buttons: body
                .command
                .buttons
                .without(body.suppressed | Buttons::CROUCH.when(body.walker.size.is_some())),
            ..body.command
        };
        let pressed = command
            .buttons
            .without(std::mem::replace(&mut body.held, command.buttons));
        body.command.look = None;

        let (before, is_reported, scale) = (
            body.walker,
            body.control == Control::Reported,
            f64::from(body.time_scale),
        );
        let steering = if body.is_frozen {
            Command {
                look: command.look,
                ..Command::default()
            }
        } else {
            command
        };

        let (walker, moved) =
            self.stepped(before, (!is_reported).then_some(steering), seconds * scale);
        let mut travelled = DVec3::ZERO;
        self.edit_body(id, |body| {
            body.walker = walker;
            travelled = walker.origin - std::mem::replace(&mut body.tested_at, walker.origin);
        });
        let hull = walker.hull(&self.state.profile);
        let volumes = self.volumes_touched(&hull, travelled);
        self.visit_zones(id, &hull, travelled, &volumes);
        self.touch(id, volumes);
        self.tell_solids(id, &before, &walker, &moved);
        if moved.fall_damage > 0.0 {
            self.hurt(Damage {
                victim: id,
                amount: moved.fall_damage as f32,
                kind: Damage::FALL,
                attacker: None,
            });
        }
        self.act(id, command.buttons, pressed);
        if pressed != Buttons::NONE && self.body(id).is_some_and(|body| body.is_alive) {
            self.tell_games(|| HookCall::Pressed(id, pressed));
        }
        if !is_reported {
            self.breathe(id, seconds);
        }
    }

    /// With no command, the game has moved it, and it only feels what is around it.
    fn stepped(
        &self,
        mut walker: Walker,
        command: Option<Command>,
        seconds: f64,
    ) -> (Walker, Moved) {
        let (profile, ladders) = (&self.state.profile, &self.state.ladders[..]);
        let reach = walker
            .reach(profile, seconds)
            .grown(DVec3::splat(movement::extra_reach(ladders, walker.origin)));
        let nearby = self.gather(&self.blueprint, &Region::Box(reach));
        let around = Surroundings {
            nearby: &nearby,
            ladders,
            profile,
        };
        let moved = match command {
            Some(command) => walker.step(command, around, seconds),
            None => walker.feel(around),
        };
        (walker, moved)
    }

    fn tell_solids(&mut self, id: EntityId, before: &Walker, after: &Walker, moved: &Moved) {
        for &(solid, speed) in &moved.bumped {
            self.contact(solid, id, Contact::Bumped(speed as u32));
        }
        if let Some(ground) = after.ground.and_then(|ground| ground.entity) {
            self.contact(ground, id, Contact::StoodOn);
        }
        for (walker, contact) in [(before, Contact::Dismounted), (after, Contact::Mounted)] {
            if let Some(Hold::Line(ladder)) = walker.hold.filter(|_| before.hold != after.hold) {
                self.contact(ladder, id, contact);
            }
        }
    }

    /// Once its air is spent it loses 3, 4, then 5 each second, and gets that back after surfacing.
    fn breathe(&mut self, id: EntityId, seconds: f64) {
        let breath = self.state.profile.breath;
        let Some(body) = self.body_mut(id) else {
            return;
        };
        let (amount, kind) = if body.walker.water_level < 3 {
            body.submerged = 0.0;
            (-std::mem::take(&mut body.drowned), Damage::DROWN_RECOVERY)
        } else {
            let [before, after] =
                [body.submerged, body.submerged + seconds].map(|time| (time - breath).ceil());
            body.submerged += seconds;
            let lost = if after > before.max(0.0) {
                (2.0 + after as f32).min(5.0)
            } else {
                0.0
            };
            body.drowned += lost;
            (lost, Damage::DROWN)
        };
        if amount != 0.0 {
            self.hurt(Damage {
                victim: id,
                amount,
                kind,
                attacker: None,
            });
        }
    }
}
