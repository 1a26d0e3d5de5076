//! Obstacle courses against the clock. The rows that find a course's roles are in `wipeout-maps`.

use dotbsp_plugin::prelude::*;
use std::collections::BTreeMap;

dotbsp_plugin::export!(Wipeout);

const PACING: Pacing = Pacing {
    least_players: 1,
    prepare: 0.0,
    play: 600.0,
    over: 10.0,
};
/// How long the others have once somebody has finished.
const LAST_CALL: f32 = 30.0;
const RESPAWN_SECONDS: f32 = 2.0;
/// The speeds at which a hit throws a runner away from it, and up.
const KNOCK_BACK: [f32; 2] = [300.0, 200.0];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wipeout {
    round: Round,
    checkpoints: BTreeMap<EntityId, Pose>,
    /// In order, each with their time.
    finishers: Vec<(EntityId, f32)>,
}

impl Plugin for Wipeout {
    const NAME: &str = "wipeout";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("wipeout")
            .metres_per_unit(0.01905)
            .movement_like("cs")
            .allow_cvars(&["sv_airaccelerate", "sv_gravity"])
            .spawn_role("start")
            .required_role("finish")
            .optional_role("checkpoint")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        findings.require(
            map.has("finish"),
            "it has no finish; give that role to an entity or a box",
        );
    }
}

impl Game for Wipeout {
    fn round_started(&mut self, world: &mut dyn World) {
        *self = Self::default();
        self.round.reset(world);
        world.clear_facts(&["checkpoint", "place", "time", "falls"]);
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, "start");
    }

    fn left(&mut self, _: &mut dyn World, player: EntityId) {
        self.checkpoints.remove(&player);
    }

    fn tick(&mut self, world: &mut dyn World) {
        let turn = self.round.advance(world, PACING);
        if let Some(Turn::Revive(player)) = turn {
            match self.checkpoints.get(&player) {
                Some(&checkpoint) => world.respawn(player, Some(checkpoint)),
                None => world.respawn_at(player, "start"),
            }
        }
        match self.finishers.first() {
            Some(&(first, time)) => {
                let are_all_in = world
                    .players()
                    .iter()
                    .all(|&player| self.has_finished(player));
                if are_all_in
                    || turn == Some(Turn::TimeUp)
                    || self.round.seconds(world) >= time + LAST_CALL
                {
                    self.round.finish(world, first);
                }
            }
            None if turn == Some(Turn::TimeUp) => _ = self.round.finish(world, "nobody"),
            None => {}
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        match site.role.as_str() {
            "checkpoint" => {
                self.checkpoints.insert(player, site.pose);
                world.set_fact(Some(player), "checkpoint", site.pose.origin.into());
            }
            "finish" if self.round.is_playing() && !self.has_finished(player) => {
                let time = self.round.seconds(world);
                self.finishers.push((player, time));
                let place = self.finishers.len() as i32;
                world.set_fact(Some(player), "place", place.into());
                world.set_fact(Some(player), "time", time.into());
                world.announce(
                    Event::new("finished", Some(player))
                        .with("place", place)
                        .with("time", time),
                );
            }
            _ => {}
        }
    }

    /// An obstacle that hits a runner throws them too. Another runner only throws them.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_a_shove = world.assailant(&damage).is_some();
        let is_a_blow = damage.kind & (Damage::CRUSH | Damage::CLUB | Damage::BLAST) != 0;
        if let Some(attacker) = damage
            .attacker
            .filter(|_| damage.amount > 0.0 && (is_a_shove || is_a_blow))
        {
            knock_back(world, damage.victim, attacker);
        }
        if !is_a_shove {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            world.add_to_fact(Some(player), "falls", 1);
            self.round.revive_in(world, player, RESPAWN_SECONDS);
        }
        world.pass_on(Call::Event(event));
    }
}

impl Wipeout {
    fn has_finished(&self, player: EntityId) -> bool {
        self.finishers
            .iter()
            .any(|&(finisher, _)| finisher == player)
    }
}

/// It sets the velocity, as an obstacle hits again in every tick of the contact.
fn knock_back(world: &mut dyn World, victim: EntityId, attacker: EntityId) {
    if let Some((to, from)) = world.middle(victim).zip(world.middle(attacker)) {
        let away = (to - from).with_z(0.0).normalize_or_zero();
        world.move_body(
            victim,
            Motion::Velocity((away * KNOCK_BACK[0]).with_z(KNOCK_BACK[1])),
        );
    }
}
