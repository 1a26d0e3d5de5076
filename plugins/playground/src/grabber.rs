//! The grabber: it picks a prop up, carries it before its player's eyes, throws it, and freezes it.

use dotbsp_plugin::component::direction;
use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;

pub const WEAPON: &str = "grabber";

const REACH: f32 = 400.0;
/// Between a player's eyes and what they hold.
const LEAST_GAP: f32 = 40.0;
/// A prop that has been left this far behind is let go.
const LONGEST_LAG: f32 = 300.0;
/// The share of the way to its place that a held prop would go in a second.
const PULL: f32 = 12.0;
const TOP_SPEED: f32 = 1200.0;
const THROW_SPEED: f32 = 800.0;

/// What each player holds, and how far from their eyes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grabbers(BTreeMap<EntityId, (EntityId, f32)>);

impl Grabbers {
    pub fn held_by(&self, player: EntityId) -> Option<EntityId> {
        Some(self.0.get(&player)?.0)
    }

    /// What a player's click would grab: a loose prop of the map, or one of their own.
    pub fn target(&self, world: &dyn World, player: EntityId) -> Option<EntityId> {
        let loadout = world.loadout(player);
        if loadout.in_hand().is_some_and(|held| held.name != WEAPON) {
            return None;
        }
        let prop = world.aim(player, REACH)?.entity?;
        let is_free = match world.fact(Some(prop), "owner") {
            Value::Entity(owner) => owner == player,
            _ => world.is_loose(prop) || world.fact(Some(prop), "frozen_by") == player.into(),
        };
        let is_taken = self.0.values().any(|&(held, _)| held == prop);
        (is_free && !is_taken).then_some(prop)
    }

    pub fn grab(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(prop) = self.target(world, player) else {
            return;
        };
        let (Some(body), Some([low, high])) = (world.body(player), world.bounds(prop)) else {
            return;
        };
        let least = (high - low).length() / 2.0 + LEAST_GAP;
        let distance = body.eyes.distance(low.midpoint(high)).max(least);
        self.0.insert(player, (prop, distance));
        world.set_fact(Some(prop), "frozen_by", Value::None);
        world.send(prop, "EnableMotion", 0.0, Roles::default());
    }

    pub fn let_go(&mut self, player: EntityId) {
        self.0.remove(&player);
    }

    /// The attack lets go, the second attack throws, and use freezes.
    pub fn press_while_holding(
        &mut self,
        world: &mut dyn World,
        player: EntityId,
        buttons: Buttons,
    ) {
        let (Some(prop), Some(body)) = (self.held_by(player), world.body(player)) else {
            return;
        };
        if buttons.has(Buttons::ATTACK2) {
            world.throw(prop, direction(body.view) * THROW_SPEED, Some(player));
        } else if buttons.has(Buttons::USE) {
            world.send(prop, "DisableMotion", 0.0, Roles::default());
            world.set_fact(Some(prop), "frozen_by", player.into());
        } else if !buttons.has(Buttons::ATTACK) {
            return;
        }
        self.let_go(player);
    }

    /// Call it in each tick. Nobody can fly on what they hold.
    pub fn carry(&mut self, world: &mut dyn World) {
        self.0.retain(|&player, &mut (prop, distance)| {
            let (Some(body), Some(middle)) = (world.body(player), world.middle(prop)) else {
                return false;
            };
            let lag = body.eyes + direction(body.view) * distance - middle;
            let is_held =
                body.is_alive && body.ground != Some(prop) && lag.length() < LONGEST_LAG + distance;
            if is_held {
                world.move_body(
                    prop,
                    Motion::Velocity((lag * PULL).clamp_length_max(TOP_SPEED)),
                );
            }
            is_held
        });
    }
}
