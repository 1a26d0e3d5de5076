//! Timed surf, bunny-hop and climb runs. A map with no end is for free practice.

mod ghost;
mod hud;
mod places;
mod records;
mod run;
mod settings;

use dotbsp_plugin::OldState;
use dotbsp_plugin::course::Course;
use dotbsp_plugin::game::time_text;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::regions::Regions;
use ghost::Ghosts;
use places::SavedPlaces;
use run::Run;
use std::collections::BTreeMap;

dotbsp_plugin::export!(G2gFast);

const SPAWN: &str = "runner_spawn";
const COLOUR: [u8; 3] = [255, 196, 70];
/// Nobody leaves a start zone faster, so that no speed is built up before the clock runs.
const START_SPEED: f32 = 290.0;
/// A map whose end lies this much higher than its spawns is a climb.
const LEAST_CLIMB: f32 = 512.0;
/// In seconds: the longest that a bot lingers at the start, and for how long a lost one tries on.
const LONGEST_HESITATION: f32 = 3.0;
const BOT_PATIENCE: f32 = 10.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct G2gFast {
    referee: Referee,
    runs: BTreeMap<EntityId, Run>,
    /// Each player's best in this round.
    times: BTreeMap<EntityId, f32>,
    /// `None` until the map has been read.
    layout: Option<Layout>,
    places: SavedPlaces,
    ghosts: Ghosts,
}

/// What kind of map it is.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Layout {
    has_end: bool,
    is_a_climb: bool,
}

impl Plugin for G2gFast {
    const NAME: &str = "g2gfast";
    const INSPECTS: bool = false;
    const INFERS: &[&str] = &["start", "end"];
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("g2gfast"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .sounds(&[records::RECORD_SOUND])
            .baked_light(true)
            // Times are comparable only if no rule can move a surface.
            .solid_props(false)
            .movement_like("timer")
            .allow_cvars(&["sv_airaccelerate", "sv_gravity"])
            .spawn_role(SPAWN)
            .required_role("start")
            .required_role("end")
            .optional_role("stage")
    }

    fn infer(map: &Map, regions: &Regions, inferences: &mut Inferences) {
        let course = Course::new(SPAWN, "end")
            .start("start")
            .stage("stage")
            .buttons();
        course.infer(map, regions, inferences);
    }
}

impl Game for G2gFast {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let (round, runs, times): (Round, BTreeMap<EntityId, (f64, Vec<usize>)>, _) = old.read()?;
        let runs = runs.into_iter();
        Some(Self {
            referee: round.into(),
            runs: runs
                .map(|(player, (began, stages))| (player, Run::resumed(began, stages)))
                .collect(),
            times,
            ..Self::default()
        })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        world.clear_facts(&["best", "splits", "run_began"]);
        self.times.clear();
        self.ghosts = Ghosts::default();
        self.layout = Some(Layout::of(world));
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, SPAWN);
        self.show_hud(world);
    }

    /// On a map with no start, the clock runs from the spawn.
    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        world.set_appearance(player, Character::new(COLOUR).into());
        self.places.forget(player);
        if self.allows_saved_places(world) {
            SavedPlaces::offer(world, player);
        }
        if world.sites("start").is_empty() {
            self.start(world, player);
        } else {
            self.stop(world, player);
        }
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &[]);
        self.stop(world, player);
        self.times.remove(&player);
        self.places.forget(player);
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        world.respawn_at(player, SPAWN);
        true
    }

    fn chose(&mut self, world: &mut dyn World, player: EntityId, _: &str, choice: usize) {
        if self.places.choose(world, player, choice)
            && let Some(run) = self.runs.get_mut(&player)
        {
            run.returns += 1;
        }
    }

    fn tick(&mut self, world: &mut dyn World) {
        self.layout.get_or_insert_with(|| Layout::of(world));
        let pacing = settings::pacing(world);
        let turn = self.referee.advance(world, pacing);
        if let Some(Turn::Revive(player)) = turn {
            world.respawn_at(player, SPAWN);
        }
        for (&player, run) in &mut self.runs {
            run.trail.follow(world, player, run.began);
        }
        self.ghosts.advance(world);
        self.judge(world, turn == Some(Turn::TimeUp));
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
        if world.is_every(0.1) {
            hud::show_speeds(world);
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        match (site.role.as_str(), self.runs.get_mut(&player)) {
            ("start", _) => self.stop(world, player),
            ("stage", Some(run)) => run.split(world, player, site.number),
            ("end", _) => self.finish(world, player),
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
            // Leaving the start for a saved place begins no run.
            if !self.places.has_just_returned(world, player) {
                self.start(world, player);
            }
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

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        let has_begun = self.runs.contains_key(&bot.player);
        let next_button = button(world, "start").filter(|_| !has_begun);
        Some(if !self.layout?.has_end {
            Intent::roam()
        } else if self.times.contains_key(&bot.player) || bot.age < bot.whim(0) * LONGEST_HESITATION
        {
            Intent::wait()
        } else if bot.is_lost && bot.age > BOT_PATIENCE {
            Intent::respawn()
        } else {
            let button = next_button.or(button(world, "end"));
            button.map_or(Intent::reach("end"), Intent::use_entity)
        })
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
            self.referee.round.revive_in(world, player, 1.0);
        }
        world.pass_on(Call::Event(event));
    }
}

impl G2gFast {
    fn allows_saved_places(&self, world: &dyn World) -> bool {
        let layout = self.layout.unwrap_or_default();
        match settings::SAVED_PLACES.get(world).as_str() {
            "always" => true,
            "never" => false,
            _ => layout.is_a_climb || !layout.has_end,
        }
    }

    /// A place that was saved before the start would be a short cut.
    fn start(&mut self, world: &mut dyn World, player: EntityId) {
        if self.layout.is_some_and(|layout| !layout.has_end) {
            return;
        }
        self.places.forget(player);
        self.runs.insert(player, Run::begin(world, player));
        self.ghosts.release(world, player);
    }

    fn stop(&mut self, world: &mut dyn World, player: EntityId) {
        world.set_fact(Some(player), "run_began", Value::None);
        self.ghosts.dismiss(world, player);
        self.runs.remove(&player);
    }

    fn finish(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(run) = self.runs.remove(&player) else {
            return;
        };
        self.stop(world, player);
        let time = run.seconds(world);
        let best = self.times.entry(player).or_insert(time);
        *best = best.min(time);
        world.set_fact(Some(player), "best", (*best).into());
        records::enter(world, player, &run);
    }

    /// The fastest wins, once every player has a time or the round's is up.
    fn judge(&mut self, world: &mut dyn World, is_time_up: bool) {
        let fastest = self.times.iter().min_by(|a, b| a.1.total_cmp(b.1));
        match fastest {
            Some((&player, &time)) if is_time_up || self.times.len() == world.players().len() => {
                let why = format!("The fastest run took {}.", time_text(time));
                self.referee
                    .win_alone(world, player, Reason::Objective, &why);
            }
            None if is_time_up => {
                self.referee
                    .draw(world, Reason::Time, "The map starts again.");
            }
            _ => {}
        }
    }
}

impl Layout {
    fn of(world: &dyn World) -> Self {
        let map = world.map();
        let height = |role| map.with_role(role).next().map(|place| place.origin.z);
        let rise = height("end")
            .zip(height(SPAWN))
            .map(|(top, foot)| top - foot);
        let has_stages = map.has("stage");
        Self {
            has_end: map.has("end"),
            is_a_climb: button(world, "end").is_some() || (rise > Some(LEAST_CLIMB) && !has_stages),
        }
    }
}

/// The button that has a role, on a map that is timed by buttons.
fn button(world: &dyn World, role: &str) -> Option<EntityId> {
    let mut entities = world.sites(role).into_iter().filter_map(|site| site.entity);
    entities.find(|&it| {
        world
            .component(it)
            .is_some_and(|name| name.ends_with("button"))
    })
}
