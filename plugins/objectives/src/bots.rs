//! What bots want. They know of the objectives what the markers on their screens say.

use crate::Objectives;
use crate::team::Team;
use crate::zones::serves;
use dotbsp_plugin::prelude::*;

/// A place is rounded to this, so that a bot keeps its way to what moves slowly.
const GRID: f32 = 24.0;
/// What hangs this far above its feet, it jumps for.
const OVERHEAD: f32 = 72.0;
/// Each bot has a spot of its own in an area, at most this far from the middle.
const SPREAD: f32 = 72.0;

impl Objectives {
    pub fn intent(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        let (team, here) = (Team::of(world, bot.player)?, world.body(bot.player)?.origin);
        let mut targets = self.targets(world, bot, team);
        targets.sort_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
        // One that is lost tries another, and some take the second nearest so that a team spreads out.
        let choice = if bot.is_lost {
            (bot.age / 10.0) as usize
        } else {
            usize::from(bot.whim(0) < 0.3)
        };
        let target = targets.get(choice % targets.len().max(1));
        let enemy = bot.quarry(|other| Team::of(world, other) != Some(team));
        if target.is_some_and(|it| {
            it.z - here.z > OVERHEAD && it.truncate().distance(here.truncate()) < GRID
        }) {
            // A tap counts once, so the intent changes between two jumps.
            let jumps = bot.age % 1.0 < 0.5;
            return Some(Intent::wait().pressing(Buttons::JUMP.when(jumps)));
        }
        let way = target.map(|&it| Intent::go_to(((it / GRID).round() * GRID).with_z(it.z)));
        Some(match (way, enemy) {
            (Some(way), Some(enemy)) if enemy.is_in_sight() => way.attacking(enemy.entity),
            (Some(way), _) => way,
            (None, Some(enemy)) => Intent::attack(enemy.entity),
            (None, None) => Intent::roam(),
        })
    }

    /// The places that are worth going to, of the most urgent kind that has any.
    fn targets(&self, world: &dyn World, bot: &Bot, team: Team) -> Vec<Vec3> {
        let places = |entities: &mut dyn Iterator<Item = EntityId>| {
            Vec::from_iter(entities.filter_map(|it| floor_of(world, bot, it)))
        };
        let areas = |test: &dyn Fn(&crate::capture::Area) -> bool| {
            places(&mut self.areas.iter().filter(|it| test(it)).map(|it| it.entity))
        };
        if self.flags.iter().any(|it| it.carrier == Some(bot.player)) {
            let zones = world.of_class("func_capturezone").into_iter();
            return places(&mut zones.filter(|&it| serves(world, it, Some(team))));
        }
        let lying = self
            .flags
            .iter()
            .filter(|it| it.carrier.is_none() && it.is_for(world, team));
        let rivals = Team::in_play(world);
        let kinds = [
            [
                places(&mut lying.map(|it| it.entity)),
                areas(&|it| self.may_capture(world, it, team)),
            ]
            .concat(),
            places(&mut self.flags.iter().filter_map(|it| it.carrier)),
            areas(&|area| {
                rivals
                    .iter()
                    .any(|&rival| self.may_capture(world, area, rival))
            }),
            areas(&|area| {
                area.point(world)
                    .and_then(|it| self.point(it))
                    .is_some_and(|it| it.unlocks_in.is_some())
            }),
        ];
        kinds
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }
}

/// Where to stand for an entity: on what lies under its middle, if that is in or near it.
fn floor_of(world: &dyn World, bot: &Bot, entity: EntityId) -> Option<Vec3> {
    let [low, high] = world.bounds(entity)?;
    let room = ((high - low) / 2.0 - 2.0 * GRID).clamp(Vec3::ZERO, Vec3::splat(SPREAD));
    let middle = low.midpoint(high)
        + room * Vec3::new(2.0 * bot.whim(1) - 1.0, 2.0 * bot.whim(2) - 1.0, 0.0);
    let floor = world.trace_line(middle, middle.with_z(low.z - 64.0), world.players());
    let is_fixed = floor.is_some_and(|it| it.entity.is_none());
    Some(
        floor
            .filter(|_| is_fixed)
            .map_or(middle.with_z(low.z), |it| it.point),
    )
}
