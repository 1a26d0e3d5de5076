//! Obstacle courses against the clock. A map with no finish is played until one is left standing.
//! The rows that find a course's roles are in `wipeout-maps`.

mod hud;
mod race;
mod settings;

use dotbsp_plugin::OldState;
use dotbsp_plugin::course::Course;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::regions::Regions;
use race::Race;

dotbsp_plugin::export!(Wipeout);

/// The speed at which a hit throws a runner away from it.
const KNOCK_BACK_SPEED: f32 = 300.0;
/// The speed at which a hit throws a runner upward.
const KNOCK_UP_SPEED: f32 = 200.0;
/// In seconds: the longest that a bot lingers at the start, and for how long a lost one tries on.
const LONGEST_HESITATION: f32 = 3.0;
const BOT_PATIENCE: f32 = 10.0;
/// The players' colours, in turn.
const COLOURS: [[u8; 3]; 6] = [
    [240, 150, 60],
    [86, 150, 240],
    [236, 84, 70],
    [96, 200, 110],
    [200, 110, 220],
    [240, 220, 90],
];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Wipeout {
    referee: Referee,
    /// `None` on a map with no finish.
    race: Option<Race>,
}

impl Plugin for Wipeout {
    const NAME: &str = "wipeout";
    const INSPECTS: bool = false;
    const INFERS: &[&str] = &["finish"];
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("wipeout"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .metres_per_unit(0.01905)
            .movement_like("cs")
            .allow_cvars(&["sv_airaccelerate", "sv_gravity"])
            .restarts_before_play()
            .spawn_role("start")
            .optional_role("finish")
            .optional_role("checkpoint")
    }

    fn infer(map: &Map, regions: &Regions, inferences: &mut Inferences) {
        let course = Course::new("start", "finish").stage("checkpoint");
        course.infer(map, regions, inferences);
        // A map with no finish suits this game too.
        inferences.unsuited.clear();
    }
}

impl Game for Wipeout {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let (round, checkpoints, finishers): (Round, _, _) = old.read()?;
        Some(Self {
            referee: round.into(),
            race: Some(Race::resumed(checkpoints, finishers)),
        })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        self.race = world.map().has("finish").then(Race::default);
        world.clear_facts(&["checkpoint", "place", "time", "falls"]);
        for player in world.players().to_vec() {
            world.respawn_at(player, "start");
        }
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, "start");
        self.show_hud(world);
    }

    /// Whoever comes while the last are standing watches until the next round.
    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if self.race.is_none() && self.referee.round.is_playing() {
            return Referee::bench(world, player);
        }
        world.set_appearance(player, Character::new(colour_of(player)).into());
        world.give_weapon(player, "air gun");
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &[]);
        match &mut self.race {
            Some(race) => race.forget(player),
            None if world.players().len() < 2 => {
                self.referee.call_off(world, "Everyone else has left.");
            }
            None => {}
        }
    }

    /// In a race it counts as a fall, so that it is never quicker than running on.
    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        if self.race.is_some() {
            world.kill_body(player, None);
        } else {
            self.referee
                .round
                .respawn_before_play(world, player, "start");
        }
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = settings::pacing(world, self.race.is_some());
        let turn = self.referee.advance(world, pacing);
        let is_time_up = turn == Some(Turn::TimeUp);
        match (turn, &mut self.race) {
            (Some(Turn::Revive(player)), Some(race)) => race.respawn(world, player),
            (Some(Turn::Revive(player)), None) => world.respawn_at(player, "start"),
            _ if !self.referee.round.is_playing() => {}
            (_, Some(race)) => race.judge(world, &mut self.referee, is_time_up),
            (_, None) => self.judge_last_standing(world, is_time_up),
        }
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        match (site.role.as_str(), &mut self.race) {
            ("checkpoint", Some(race)) => race.pass_checkpoint(world, player, site),
            ("finish", Some(race)) => race.finish(world, &mut self.referee, player),
            _ => {}
        }
    }

    fn bot(&self, _: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(match (&self.race, bot.quarry(|_| true)) {
            (Some(race), _) if race.time_of(bot.player).is_some() => Intent::wait(),
            (Some(_), _) if bot.age < bot.whim(0) * LONGEST_HESITATION => Intent::wait(),
            (Some(_), _) if bot.is_lost && bot.age > BOT_PATIENCE => Intent::respawn(),
            (Some(_), _) => Intent::reach("finish"),
            (None, Some(rival)) if self.referee.round.is_playing() => Intent::attack(rival.entity),
            (None, _) => Intent::roam(),
        })
    }

    /// An obstacle's blow hurts a runner and throws them back. Another runner's hit only throws them,
    /// until sudden death.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        if self
            .race
            .as_mut()
            .is_some_and(|race| race.spares(world, &damage))
        {
            return;
        }
        let is_a_shove = world.assailant(&damage).is_some();
        if is_a_shove && !self.referee.round.is_playing() {
            return;
        }
        let is_a_blow = damage.kind & (Damage::CRUSH | Damage::CLUB | Damage::BLAST) != 0;
        if damage.amount > 0.0
            && (is_a_shove || is_a_blow)
            && let Some(attacker) = damage.attacker
        {
            knock_back(world, damage.victim, attacker);
        }
        if !is_a_shove || self.is_sudden_death(world) {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            world.add_to_fact(Some(player), "falls", 1);
            if self.race.is_some() {
                let seconds = settings::RESPAWN_SECONDS.get(world);
                self.referee.round.revive_in(world, player, seconds);
            } else {
                self.referee.put_out(world, player, Audience::All);
            }
        }
        world.pass_on(Call::Event(event));
    }
}

impl Wipeout {
    fn is_sudden_death(&self, world: &dyn World) -> bool {
        let round = &self.referee.round;
        self.race.is_none()
            && round.is_playing()
            && round.seconds(world) >= settings::SUDDEN_DEATH_SECONDS.get(world)
    }

    fn judge_last_standing(&mut self, world: &mut dyn World, is_time_up: bool) {
        let referee = &mut self.referee;
        match standing(world)[..] {
            [] => referee.draw(world, Reason::Elimination, "The last ones fell together."),
            [last] => referee.win_alone(world, last, Reason::Elimination, "The last one standing."),
            _ => is_time_up && referee.draw(world, Reason::Time, "The time is up."),
        };
    }
}

fn standing(world: &dyn World) -> Vec<EntityId> {
    let players = world.players().iter().copied();
    players.filter(|&player| world.is_living(player)).collect()
}

fn colour_of(player: EntityId) -> [u8; 3] {
    COLOURS[player.0 as usize % COLOURS.len()]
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
