//! What a component sets off outside itself. It waits until that component has
//! returned, so that neither a game nor another component finds it half-way through a call.

use crate::World;
use crate::budget::CHAIN;
use dotbsp_plugin::component::{Call, Damage, EntityId, Hook, Roles, World as _};
use dotbsp_plugin::game::HookCall;

pub(crate) enum Deferred {
    Call(Call),
    Damage(Damage),
    FindOccupants(EntityId),
    EndContacts(EntityId),
    Games(Box<HookCall>),
}

impl World {
    pub(crate) fn defer(&mut self, work: Deferred) {
        self.deferred.push_back(work);
        self.settle();
    }

    /// Does nothing while a component or a callable is running.
    pub(crate) fn settle(&mut self) {
        if self.depth > 0 || self.deferred.is_empty() {
            return;
        }
        self.depth += 1;
        for _ in 0..self.deferred.len() + CHAIN as usize {
            match self.deferred.pop_front() {
                Some(Deferred::Call(call)) => self.call_game(call),
                Some(Deferred::Damage(damage)) => self.deal(damage),
                Some(Deferred::FindOccupants(volume)) => self.find_occupants(volume),
                Some(Deferred::EndContacts(volume)) => self.evict_all(volume),
                Some(Deferred::Games(hook)) => {
                    (0..self.games.len()).for_each(|slot| self.run_game(slot, (*hook).clone()))
                }
                None => break,
            }
        }
        if !std::mem::take(&mut self.deferred).is_empty() {
            self.refuse(
                "runaway damage or calls",
                &format!("one call may set off {CHAIN} more"),
            );
        }
        self.depth -= 1;
    }

    /// A damage filter tests the attacker.
    fn deal(&mut self, damage: Damage) {
        let Some(victim) = self
            .entity(damage.victim)
            .filter(|victim| !victim.is_dying && damage.amount.is_finite())
        else {
            return;
        };
        let (is_alive, filter) = (
            victim.body.as_ref().map(|body| body.is_alive),
            self.bound(victim.id, "damagefilter")
                .filter(|_| damage.amount >= 0.0),
        );
        // The world is an attacker too: one with no name and no team.
        let attacker = damage
            .attacker
            .or_else(|| self.classes.find("worldspawn").first().copied());
        if filter
            .is_some_and(|filter| self.passes(filter, attacker, Some(damage.kind)) == Some(false))
        {
            return;
        }
        match is_alive {
            Some(true) => self.call_game(Call::Damage(damage)),
            Some(false) => {}
            None => {
                _ = self.run_hook(
                    damage.victim,
                    Roles {
                        activator: damage.attacker,
                        caller: None,
                    },
                    Hook::Damaged(damage),
                )
            }
        }
    }
}
