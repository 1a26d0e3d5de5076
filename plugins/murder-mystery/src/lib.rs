//! Secret traitors among innocents, on Trouble in Terrorist Town maps.

mod bodies;
mod bots;
mod button;
mod hud;
mod logic;
mod loot;
mod map_settings;
mod role;
mod settings;

use bodies::Bodies;
use dotbsp_plugin::OldState;
use dotbsp_plugin::kinds::events::Chat;
use dotbsp_plugin::prelude::*;
use role::{INNOCENTS, Role, TRAITORS};
use settings::pacing;

dotbsp_plugin::export!(MurderMystery);

const SPAWN: &str = "player_spawn";

#[derive(Clone, Default, Serialize, Deserialize)]
struct MurderMystery {
    referee: Referee,
    bodies: Bodies,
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
        settings::declare(Description::of_game("murder-mystery"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .models(&[loot::AMMUNITION_MODEL])
            .restarts_before_play()
            .spawn_role(SPAWN)
            .required_role("weapon_spawn")
            .optional_role("loot_spawn")
            .optional_role("spectator_spawn")
            .optional_role("traitor_button")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        findings.require(map.has("weapon_spawn"), "it has no weapon spawn");
        findings.require(
            map.with_role(SPAWN).count() >= 4,
            "it has fewer than four spawns",
        );
    }
}

impl Game for MurderMystery {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        Some(Self {
            referee: old.read::<Round>()?.into(),
            bodies: Bodies::default(),
        })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        self.bodies = Bodies::default();
        world.clear_facts(&["role", "side", "allies", "detective", "weapon", "ammo"]);
        loot::stock(world);
        for player in world.shuffled_players() {
            world.respawn_at(player, SPAWN);
        }
    }

    /// A player who joins during play has no role, and watches.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        let spawn = if self.referee.round.is_playing() {
            "spectator_spawn"
        } else {
            SPAWN
        };
        world.respawn_at(player, spawn);
        self.show_hud(world);
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &[]);
        let [traitors, innocents] = role::sides(world).map(|members| members.len());
        let is_one_sided = self.referee.round.is_playing() && traitors.min(innocents) == 0;
        if is_one_sided || world.players().len() < 2 {
            let why = "Everyone who was on one side has left.";
            if self.referee.call_off(world, why) {
                role::reveal(world);
            }
        }
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if self.referee.round.is_playing() {
            return Referee::bench(world, player);
        }
        world.set_appearance(player, Character::new(role::PLAIN_CLOTHES).into());
        world.give_weapon(player, loot::CROWBAR);
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        self.referee.round.respawn_before_play(world, player, SPAWN);
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = pacing(world);
        let turn = self.referee.advance(world, pacing);
        match turn {
            Some(Turn::Prepare) => map_settings::fire(world, "RoundPreparation", Value::None),
            Some(Turn::Play) => {
                role::deal(world);
                map_settings::fire(world, "RoundStart", Value::None);
            }
            Some(Turn::TimeUp) => self.end(world, Ending::TimeLimit, Reason::Time),
            Some(Turn::Revive(player)) if self.referee.round.is_before_play() => {
                world.respawn_at(player, SPAWN)
            }
            _ if self.referee.round.is_playing() => self.end_if_one_side_is_left(world),
            _ => {}
        }
        if turn.is_some() || world.is_every(0.25) {
            loot::publish(world);
            self.show_hud(world);
        }
    }

    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if buttons.has(Buttons::USE) && !self.bodies.search(world, player) {
            button::press_in_view(world, player);
        }
        if buttons.has(Buttons::ATTACK) && loot::holds_crowbar(world, player) {
            map_settings::pry(world, player);
        }
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(self.intent(world, bot))
    }

    /// In play anyone can hurt anyone.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        match world.assailant(&damage) {
            None => world.apply_damage(damage),
            Some(attacker) if self.referee.round.is_playing() => {
                let amount = damage.amount * loot::damage_factor(world, attacker, damage.victim);
                world.apply_damage(Damage { amount, ..damage });
            }
            Some(_) => {}
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            self.died(world, player);
        }
        let speaker = event.read::<Chat>().and_then(|chat| chat.by);
        if self.referee.round.is_playing() && speaker.is_some_and(|it| !world.is_living(it)) {
            return tell_the_dead(world, &event);
        }
        world.pass_on(Call::Event(event));
    }
}

impl MurderMystery {
    /// Nobody is told of a death until its body has been found.
    fn died(&mut self, world: &mut dyn World, player: EntityId) {
        if self.referee.round.is_before_play() {
            return self.referee.round.revive_in(world, player, 1.0);
        }
        world.set_spectating(player, Some(Spectating::Following(Audience::All)));
        if let Some(role) = Role::of(world, player) {
            self.bodies.lay_down(world, player, role);
            loot::drop_gun(world, player);
        }
    }

    fn end_if_one_side_is_left(&mut self, world: &mut dyn World) {
        let has_living = |members: Vec<EntityId>| members.iter().any(|&it| world.is_living(it));
        match role::sides(world).map(has_living) {
            [false, _] => self.end(world, Ending::Innocents, Reason::Elimination),
            [true, false] => self.end(world, Ending::Traitors, Reason::Elimination),
            [true, true] => {}
        }
    }

    /// Ends the round if it is in play, and makes every player's role public.
    fn end(&mut self, world: &mut dyn World, ending: Ending, reason: Reason) {
        if !self.referee.round.is_playing() {
            return;
        }
        role::reveal(world);
        let winner = if ending == Ending::Traitors {
            TRAITORS
        } else {
            INNOCENTS
        };
        let traitors = TRAITORS.members(world).into_iter();
        let why = match &Vec::from_iter(traitors.map(|it| world.player_name(it)))[..] {
            [one] => format!("The traitor was {one}."),
            names => format!("The traitors were {}.", names.join(", ")),
        };
        self.referee.win(world, winner, reason, &why);
        self.bodies.award_points(world, &mut self.referee.scores);
        map_settings::fire(world, "RoundEnd", Value::Int(ending as i32));
    }
}

/// The dead know too much to talk to the living.
fn tell_the_dead(world: &mut dyn World, chat: &Event) {
    for listener in world.players().to_vec() {
        if !world.is_living(listener) {
            world.pass_on(Call::Event(chat.clone().to(listener)));
        }
    }
}
