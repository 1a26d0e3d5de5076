//! Secret traitors among innocents, on Trouble in Terrorist Town maps.

mod button;
mod logic;
mod loot;
mod role;
mod settings;

use dotbsp_plugin::prelude::*;
use role::Role;

dotbsp_plugin::export!(MurderMystery);

const PACING: Pacing = Pacing {
    least_players: 2,
    prepare: 10.0,
    play: 300.0,
    over: 10.0,
};

#[derive(Clone, Default, Serialize, Deserialize)]
struct MurderMystery {
    round: Round,
}

/// How a round ended. The number is the value of the map's `RoundEnd` output.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Traitors = 2,
    Innocents = 3,
    TimeLimit = 4,
}

impl Plugin for MurderMystery {
    const NAME: &str = "murder-mystery";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("murder-mystery")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .restarts_before_play()
            .spawn_role("player_spawn")
            .required_role("weapon_spawn")
            .optional_role("loot_spawn")
            .optional_role("spectator_spawn")
            .optional_role("traitor_button")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        findings.require(map.has("weapon_spawn"), "it has no weapon spawn");
        findings.require(
            map.with_role("player_spawn").count() >= 4,
            "it has fewer than four spawns",
        );
    }
}

impl Game for MurderMystery {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["role", "allies", "detective", "weapon", "ammo"]);
        loot::stock(world);
        for player in world.shuffled_players() {
            world.respawn_at(player, "player_spawn");
        }
    }

    /// A player who joins during play has no role, and watches.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        let spawn = if self.round.is_playing() {
            "spectator_spawn"
        } else {
            "player_spawn"
        };
        world.respawn_at(player, spawn);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if self.round.is_playing() {
            world.kill_body(player, None);
        }
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        self.round
            .respawn_before_play(world, player, "player_spawn");
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        if world.is_every(0.25) && self.round.phase() != Phase::Waiting {
            self.show_hud(world);
        }
        match self.round.advance(world, PACING) {
            Some(Turn::Prepare) => settings::fire(world, "RoundPreparation", Value::None),
            Some(Turn::Play) => {
                role::deal(world);
                settings::fire(world, "RoundStart", Value::None);
            }
            Some(Turn::TimeUp) => self.end(world, Ending::TimeLimit),
            Some(Turn::Revive(player)) if self.round.is_before_play() => {
                world.respawn_at(player, "player_spawn")
            }
            _ if self.round.is_playing() => self.end_if_one_side_is_left(world),
            _ => {}
        }
    }

    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if buttons.has(Buttons::USE) {
            button::press_in_view(world, player);
        }
        if buttons.has(Buttons::ATTACK) && !loot::is_loaded(world, player) {
            settings::pry(world, player);
        }
    }

    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        match world.assailant(&damage) {
            None => world.apply_damage(damage),
            Some(attacker) if self.round.is_playing() => {
                let amount =
                    damage.amount * loot::damage_factor_of_hit(world, attacker, damage.victim);
                world.apply_damage(Damage { amount, ..damage });
            }
            Some(_) => {}
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if self.round.is_before_play()
            && let Some(player) = event.death()
        {
            self.round.revive_in(world, player, 1.0);
        }
        world.pass_on(Call::Event(event));
    }
}

impl MurderMystery {
    fn show_hud(&self, world: &mut dyn World) {
        self.round.show_clock(world, PACING, "Roles are dealt in");
        for player in world.players().to_vec() {
            let objective = match Role::of(world, player) {
                Some(Role::Traitor) => "Kill everyone who is no traitor, and do not be found out.",
                Some(Role::Innocent | Role::Detective) => {
                    "Find out who the traitors are, and kill them before they kill you."
                }
                None if self.round.is_before_play() => "Find a weapon.",
                None => "You play from the next round on.",
            };
            world.show(player, "objective", HudItem::Objective(objective.into()));
        }
    }

    fn end_if_one_side_is_left(&mut self, world: &mut dyn World) {
        let living = world
            .players()
            .iter()
            .filter(|&&player| world.is_living(player));
        let roles: Vec<Role> = living
            .filter_map(|&player| Role::of(world, player))
            .collect();
        if !roles.contains(&Role::Traitor) {
            self.end(world, Ending::Innocents);
        } else if roles.iter().all(|&role| role == Role::Traitor) {
            self.end(world, Ending::Traitors);
        }
    }

    /// Ends the round if it is in play, and makes every player's role public.
    fn end(&mut self, world: &mut dyn World, ending: Ending) {
        let winner = match ending {
            Ending::Traitors => "traitors",
            Ending::Innocents | Ending::TimeLimit => "innocents",
        };
        if self.round.finish(world, winner) {
            for player in world.players().to_vec() {
                world.set_fact(Some(player), "role", world.fact(Some(player), "role"));
            }
            settings::fire(world, "RoundEnd", Value::Int(ending as i32));
        }
    }
}
