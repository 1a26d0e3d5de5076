//! All that a bot's legs need in a tick.

use super::atlas::Atlas;
use super::clutter::Clutter;
use super::legs::PAUSE;
use super::search::Traveller;
use super::strides::{Chooser, Stride};
use crate::dice::Dice;
use crate::goal::Goal;
use crate::nav::{PlaceId, Present};
use crate::pilot::Move;
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::movement::Walker;
use std::collections::BTreeSet;

pub(super) struct Ground<'g, 'a> {
    pub atlas: &'g mut Atlas<'a>,
    pub present: Present<'g>,
    pub clutter: &'g Clutter,
    pub player: EntityId,
    pub body: Walker,
    pub dice: &'g mut Dice,
}

impl<'g, 'a> Ground<'g, 'a> {
    pub fn traveller<'t>(&self, shut: &'t BTreeSet<EntityId>, breaks_through: bool) -> Traveller<'t>
    where
        'g: 't,
    {
        Traveller {
            present: self.present,
            clutter: self.clutter,
            player: self.player,
            shut,
            breaks_through,
            is_on_a_course: false,
        }
    }

    /// The place that the body is at, or else a new one at its feet.
    pub fn place(&mut self) -> Option<PlaceId> {
        self.atlas.bot.nav.locate_or_add(&self.body)
    }

    pub fn chooser<'c>(&'c mut self, goal: &'c Goal<'a>) -> Chooser<'c, 'a> {
        Chooser {
            nav: &mut self.atlas.bot.nav,
            present: self.present,
            player: self.player,
            body: self.body,
            goal,
            dice: self.dice,
        }
    }

    pub fn pause(&self) -> Stride {
        let ticks = self.atlas.bot.nav.physics.ticks(PAUSE);
        Stride {
            moves: vec![Move::stop(), Move::wait(ticks)],
            expects_teleports: false,
        }
    }
}
