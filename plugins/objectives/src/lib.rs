//! Two to four teams fight for whatever the map has: points, a hill, flags or a cart.

mod bots;
mod capture;
mod cart;
mod clocks;
mod flags;
mod hud;
mod points;
mod rules;
mod settings;
mod team;
mod wiring;
mod zones;

use dotbsp_plugin::kinds::events::KnownEvent;
use dotbsp_plugin::prelude::*;
use team::Team;

dotbsp_plugin::export!(Objectives);

const HEALTH: i32 = 150;
const CAPTURES_CVAR: &str = "tf_flag_caps_per_round";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Objectives {
    referee: Referee,
    /// The winner of each stage so far. It outlasts a round.
    stages_won: Vec<Team>,
    /// Each team takes the next one's place in the next round.
    swaps_teams: bool,
    rules: rules::Rules,
    points: Vec<points::Point>,
    areas: Vec<capture::Area>,
    timers: Vec<clocks::Timer>,
    hill: Option<clocks::Hill>,
    flags: Vec<flags::Flag>,
    zones: zones::Zones,
}

impl Plugin for Objectives {
    const NAME: &str = "objectives";
    type Game = Self;

    fn describe() -> Description {
        let [red, blue, green, yellow] = Team::ALL.map(|it| it.faction().spawn);
        settings::declare(Description::of_game("objectives"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .movement_like("tf2")
            .allow_cvars(&[CAPTURES_CVAR, "sv_airaccelerate", "sv_gravity"])
            .restarts_before_play()
            .spawn_role(red)
            .spawn_role(blue)
            .optional_role(green)
            .optional_role(yellow)
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        let decides = [
            "control_point",
            "team_flag",
            "round_win",
            "arena_rules",
            "score_rules",
        ];
        findings.require(
            map.entities
                .iter()
                .any(|it| decides.contains(&it.component.as_str())),
            "it has no point, flag or other way to win",
        );
    }
}

impl Game for Objectives {
    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        (self.zones, self.hill) = Default::default();
        self.areas = capture::Area::all(world);
        self.flags = flags::Flag::all(world);
        self.set_up_points(world);
        self.set_up_clocks(world);
        self.set_up_rules(world);
        let teams = Team::in_play(world);
        let turn = usize::from(std::mem::take(&mut self.swaps_teams));
        for player in world.players().to_vec() {
            let at = teams
                .iter()
                .position(|&it| Some(it) == Team::of(world, player));
            teams[(at.unwrap_or(0) + turn) % teams.len()].seat(world, player);
        }
        self.even_out(world);
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        Team::for_newcomer(world, wish).seat(world, player);
        self.show_hud(world);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if let Some(flag) = self.flag_of(player) {
            flag.drop(world);
        }
        if self.rules.is_arena && self.referee.round.is_playing() {
            return Referee::bench(world, player);
        }
        if let Some(faction) = Team::of(world, player).map(Team::faction) {
            faction.dress(world, player);
            world.set_name_seen_by(player, faction.into());
        }
        world.set_health(player, HEALTH, HEALTH);
        equip(world, player);
        if self.referee.round.phase() == Phase::Preparing {
            world.move_body(player, Motion::Freeze(true));
        }
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        if let Some(flag) = self.flag_of(player) {
            flag.drop(world);
        }
        self.referee.scores.forget(player);
        let manned = Team::ALL
            .iter()
            .filter(|it| !it.faction().members(world).is_empty());
        if manned.count() < 2 {
            self.referee.call_off(world, "Only one team is left.");
        }
    }

    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if let Some(flag) = self.flag_of(player).filter(|_| buttons.has(Buttons::DROP)) {
            flag.drop(world);
        }
    }

    /// In play it costs a life, so that it is no short cut.
    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        match Team::of(world, player) {
            Some(team) if self.referee.round.is_before_play() => team.seat(world, player),
            _ => world.kill_body(player, None),
        }
        true
    }

    fn may_pick_up(&mut self, world: &mut dyn World, player: EntityId, item: EntityId) -> bool {
        world.role(item) != Some("health")
            || world
                .body(player)
                .is_some_and(|it| it.health < it.max_health)
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = settings::pacing(world);
        let turn = self.referee.round.advance(world, pacing);
        match turn {
            Some(Turn::Prepare) => prepare(world),
            Some(Turn::Play) => self.begin(world),
            Some(Turn::TimeUp) => self.end_by_time(world),
            Some(Turn::Revive(player)) if let Some(team) = Team::of(world, player) => {
                team.seat(world, player)
            }
            _ => {}
        }
        self.tick_zones(world);
        if self.referee.round.is_playing() {
            self.tick_points(world);
            if !self.is_setting_up(world) {
                self.tick_areas(world);
                self.tick_flags(world);
            }
            self.tick_clocks(world);
            self.tick_rules(world);
        }
        self.zones.touches.clear();
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        self.intent(world, bot)
    }

    /// Players hurt only those of other teams, and only in play.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_fair = world.assailant(&damage).is_none_or(|attacker| {
            self.referee.round.is_playing()
                && Team::of(world, attacker) != Team::of(world, damage.victim)
        });
        if is_fair {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        match (event.known(), event.player) {
            (Some(KnownEvent::Died(_)), Some(player)) => self.bury(world, player),
            (Some(KnownEvent::Pickup(item)), Some(player)) if item.role == "health" => {
                world.heal(player, HEALTH as f32 / 2.0)
            }
            (Some(KnownEvent::Pickup(item)), Some(player)) if item.role == "ammo" => {
                world.add_ammunition(player, 30)
            }
            (Some(KnownEvent::Command(command)), _) if command.cvar == CAPTURES_CVAR => {
                self.rules.capture_limit = command.value.as_float().unwrap_or(0.0) as i32;
            }
            (Some(KnownEvent::GameEnd(_)), _) => return self.end_by_time(world),
            _ => {}
        }
        world.pass_on(Call::Event(event));
    }
}

impl Objectives {
    fn begin(&mut self, world: &mut dyn World) {
        for player in world.players().to_vec() {
            world.move_body(player, Motion::Freeze(false));
        }
        for output in ["OnStateExitPreRound", "OnStateEnterRoundRunning"] {
            world.fire_on_class("tf_gamerules", output, Value::None);
        }
        world.fire_on_class("tf_logic_arena", "OnArenaRoundStart", Value::None);
        self.start_clocks(world);
    }

    fn bury(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(team) = Team::of(world, player) else {
            return;
        };
        self.referee.credit_death(world, player);
        self.score_kill(world, player);
        world.set_spectating(player, Some(Spectating::Following(team.faction().into())));
        if self.referee.round.is_before_play() {
            self.referee.round.revive_in(world, player, 1.0);
        } else if !self.rules.is_arena {
            let seconds = self.rules.respawn_seconds[team.0].clamp(1.0, 600.0);
            self.referee.round.revive_in(world, player, seconds);
        }
    }

    /// Moves players from any team that is two or more ahead of the smallest.
    fn even_out(&self, world: &mut dyn World) {
        for player in world.players().to_vec().into_iter().rev() {
            let size = |team: Team| team.faction().members(world).len();
            let smallest = Team::for_newcomer(world, None);
            if Team::of(world, player).is_some_and(|own| size(own) > size(smallest) + 1) {
                smallest.seat(world, player);
            }
        }
    }
}

/// Everyone is put back at their spawn, where they are held until play begins.
fn prepare(world: &mut dyn World) {
    for player in world.players().to_vec() {
        if let Some(team) = Team::of(world, player) {
            team.seat(world, player);
        }
    }
    world.fire_on_class("tf_gamerules", "OnStateEnterPreRound", Value::None);
}

fn equip(world: &mut dyn World, player: EntityId) {
    for weapon in ["wrench", "launcher", "shotgun", "rifle"] {
        world.give_weapon(player, weapon);
    }
}
