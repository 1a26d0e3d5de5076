//! Timed surf, bunny-hop and climb runs.

use dotbsp_plugin::course::Course;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::regions::Regions;
use std::collections::BTreeMap;

dotbsp_plugin::export!(G2gFast);

/// A round ends sooner once every player has a time.
const PACING: Pacing = Pacing {
    least_players: 1,
    prepare: 0.0,
    play: 1200.0,
    over: 10.0,
};
/// Nobody leaves a start zone faster, so that no speed is built up before the clock runs.
const START_SPEED: f32 = 290.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct G2gFast {
    round: Round,
    runs: BTreeMap<EntityId, Run>,
    /// Each player's best in this round.
    times: BTreeMap<EntityId, f32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Run {
    began: f64,
    /// The stages that it has passed, by their sites' numbers.
    stages: Vec<usize>,
}

impl Plugin for G2gFast {
    const NAME: &str = "g2gfast";
    const INSPECTS: bool = false;
    const INFERS: &[&str] = &["start", "end"];
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("g2gfast")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .baked_light(true)
            // Times are comparable only if no rule can move a surface.
            .solid_props(false)
            .movement_like("timer")
            .allow_cvars(&["sv_airaccelerate", "sv_gravity"])
            .spawn_role("runner_spawn")
            .required_role("start")
            .required_role("end")
            .optional_role("stage")
    }

    fn infer(map: &Map, regions: &Regions, inferences: &mut Inferences) {
        let course = Course::new("runner_spawn", "end")
            .start("start")
            .stage("stage")
            .buttons();
        course.infer(map, regions, inferences);
    }
}

impl Game for G2gFast {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["best", "splits", "run_began"]);
        self.times.clear();
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, "runner_spawn");
    }

    /// On a map with no start, the clock runs from the spawn.
    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if world.sites("start").is_empty() {
            self.start(world, player);
        } else {
            self.stop(world, player);
        }
    }

    fn left(&mut self, _: &mut dyn World, player: EntityId) {
        self.runs.remove(&player);
        self.times.remove(&player);
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        world.respawn_at(player, "runner_spawn");
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        if world.is_every(0.25) && self.round.phase() != Phase::Waiting {
            self.show_hud(world);
        }
        let turn = self.round.advance(world, PACING);
        if let Some(Turn::Revive(player)) = turn {
            world.respawn_at(player, "runner_spawn");
        }
        let have_all_finished = !self.times.is_empty() && self.times.len() == world.players().len();
        if turn == Some(Turn::TimeUp) || have_all_finished {
            let winner = match self.times.iter().min_by(|a, b| a.1.total_cmp(b.1)) {
                Some((&fastest, _)) => Value::from(fastest),
                None => Value::from("nobody"),
            };
            self.round.finish(world, winner);
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        match site.role.as_str() {
            "start" => self.stop(world, player),
            "stage" => self.split(world, player, site.number),
            "end" => self.finish(world, player),
            _ => {}
        }
    }

    fn exited(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        if site.role == "start"
            && let Some(body) = world.body(player)
        {
            let horizontal = body.velocity.truncate();
            if horizontal.length() > START_SPEED {
                let limited = horizontal.clamp_length_max(START_SPEED);
                world.move_body(player, Motion::Velocity(limited.extend(body.velocity.z)));
            }
            self.start(world, player);
        }
    }

    /// Climb maps have buttons instead of zones.
    fn fired(
        &mut self,
        world: &mut dyn World,
        entity: EntityId,
        output: &str,
        activator: Option<EntityId>,
    ) {
        let Some(player) = activator else { return };
        if output != "OnPressed" || !world.is_living(player) {
            return;
        }
        match world.role(entity) {
            Some("start") => self.start(world, player),
            Some("end") => self.finish(world, player),
            _ => {}
        }
    }

    /// Only the map's own hazards hurt.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        if world.assailant(&damage).is_none() && damage.attacker.is_some() {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            self.stop(world, player);
            self.round.revive_in(world, player, 1.0);
        }
        world.pass_on(Call::Event(event));
    }
}

impl G2gFast {
    fn show_hud(&self, world: &mut dyn World) {
        self.round.show_clock(world, PACING, "Runs begin in");
        let objective = "Get from the start to the end as fast as you can. R starts again.";
        world.show(
            Audience::All,
            "objective",
            HudItem::Objective(objective.into()),
        );
        for player in world.players().to_vec() {
            let best = self
                .times
                .get(&player)
                .map(|&time| Clock::new("Your best", Reading::Stopped(time)));
            let run = self
                .runs
                .get(&player)
                .map(|run| Clock::new("Your run", Reading::Since(run.began)));
            world.set_hud(player.into(), "run", run.or(best).map(HudItem::from));
        }
    }

    fn start(&mut self, world: &mut dyn World, player: EntityId) {
        self.runs.insert(
            player,
            Run {
                began: world.time(),
                stages: Vec::new(),
            },
        );
        world.set_fact(Some(player), "run_began", (world.time() as f32).into());
        world.set_fact(Some(player), "splits", Value::None);
    }

    fn stop(&mut self, world: &mut dyn World, player: EntityId) {
        self.runs.remove(&player);
        world.set_fact(Some(player), "run_began", Value::None);
    }

    fn split(&mut self, world: &mut dyn World, player: EntityId, stage: usize) {
        let Some(run) = self.runs.get_mut(&player) else {
            return;
        };
        if run.stages.contains(&stage) {
            return;
        }
        run.stages.push(stage);
        let time = (world.time() - run.began) as f32;
        let splits = format!("{} {time:.3}", world.fact(Some(player), "splits"));
        world.set_fact(Some(player), "splits", splits.trim().into());
        world.announce(Event::of(
            Some(player),
            events::Split::new(run.stages.len() as i32, time),
        ));
    }

    fn finish(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(run) = self.runs.get(&player) else {
            return;
        };
        let time = (world.time() - run.began) as f32;
        self.stop(world, player);
        let best = self.times.entry(player).or_insert(time);
        *best = best.min(time);
        world.set_fact(Some(player), "best", (*best).into());
        let record = world.fact(None, "record").as_float();
        if record.is_none_or(|record| time < record) {
            world.set_fact(None, "record", time.into());
        }
        world.announce(Event::of(Some(player), events::Finished::new().time(time)));
    }
}
