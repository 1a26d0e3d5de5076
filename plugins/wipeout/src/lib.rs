//! Obstacle courses against the clock. The rows that find a course's roles are in `wipeout-maps`.

use dotbsp_plugin::course::Course;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::regions::Regions;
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
/// The speed at which a hit throws a runner away from it.
const KNOCK_BACK_SPEED: f32 = 300.0;
/// The speed at which a hit throws a runner upward.
const KNOCK_UP_SPEED: f32 = 200.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wipeout {
    round: Round,
    checkpoints: BTreeMap<EntityId, Pose>,
    /// In order, each with their time.
    finishers: Vec<(EntityId, f32)>,
}

impl Plugin for Wipeout {
    const NAME: &str = "wipeout";
    const INSPECTS: bool = false;
    const INFERS: &[&str] = &["finish"];
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("wipeout")
            .metres_per_unit(0.01905)
            .movement_like("cs")
            .allow_cvars(&["sv_airaccelerate", "sv_gravity"])
            .restarts_before_play()
            .spawn_role("start")
            .required_role("finish")
            .optional_role("checkpoint")
    }

    fn infer(map: &Map, regions: &Regions, inferences: &mut Inferences) {
        let course = Course::new("start", "finish").stage("checkpoint");
        course.infer(map, regions, inferences);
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

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        // It counts as a fall, so that it is never quicker than running on.
        world.kill_body(player, None);
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        if world.is_every(0.25) && self.round.phase() != Phase::Waiting {
            self.show_hud(world);
        }
        let turn = self.round.advance(world, PACING);
        if let Some(Turn::Revive(player)) = turn {
            match self.checkpoints.get(&player) {
                Some(&checkpoint) => world.respawn(player, Some(checkpoint)),
                None => world.respawn_at(player, "start"),
            }
        }
        let is_time_up = turn == Some(Turn::TimeUp);
        if let Some(&(first, time)) = self.finishers.first() {
            let have_all_finished = world
                .players()
                .iter()
                .all(|&player| self.has_finished(player));
            if have_all_finished || is_time_up || self.round.seconds(world) >= time + LAST_CALL {
                self.round.finish(world, first);
            }
        } else if is_time_up {
            self.round.finish(world, "nobody");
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
                let finished = events::Finished::new().place(place).time(time);
                world.announce(Event::of(Some(player), finished));
            }
            _ => {}
        }
    }

    /// An obstacle's blow hurts a runner and throws them back. Another runner's hit only throws them.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_a_shove = world.assailant(&damage).is_some();
        let is_a_blow = damage.kind & (Damage::CRUSH | Damage::CLUB | Damage::BLAST) != 0;
        if damage.amount > 0.0
            && (is_a_shove || is_a_blow)
            && let Some(attacker) = damage.attacker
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
    fn show_hud(&self, world: &mut dyn World) {
        self.round.show_clock(world, PACING, "The race begins in");
        let objective = "Be the first to reach the finish.";
        world.show(
            Audience::All,
            "objective",
            HudItem::Objective(objective.into()),
        );
    }

    fn has_finished(&self, player: EntityId) -> bool {
        self.finishers
            .iter()
            .any(|&(finisher, _)| finisher == player)
    }
}

/// Sets the victim's velocity instead of adding to it, because an obstacle hits again in
/// every tick of the contact.
fn knock_back(world: &mut dyn World, victim: EntityId, attacker: EntityId) {
    if let Some((to, from)) = world.middle(victim).zip(world.middle(attacker)) {
        let away = (to - from).with_z(0.0).normalize_or_zero();
        world.move_body(
            victim,
            Motion::Velocity((away * KNOCK_BACK_SPEED).with_z(KNOCK_UP_SPEED)),
        );
    }
}
