//! Humans hold out behind barricades against spreading infection.

mod barricade;
mod bots;
mod hud;
mod settings;
mod supplies;

use dotbsp_plugin::OldState;
use dotbsp_plugin::component::Posture;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use settings::{pacing, teams};

dotbsp_plugin::export!(ZombieZone);

const HUMANS: Faction = Faction {
    side: Side {
        name: "humans",
        spawn: "human_spawn",
    },
    colour: [86, 150, 240],
    member: "Human",
    identity: "You are a human",
    victory: "The humans win",
};
const ZOMBIES: Faction = Faction {
    side: Side {
        name: "zombies",
        spawn: "zombie_spawn",
    },
    colour: [110, 190, 70],
    member: "Zombie",
    identity: "You are a zombie",
    victory: "The zombies win",
};
const SIDES: [Faction; 2] = [ZOMBIES, HUMANS];
/// How far a zombie's claws reach from its body.
const CLAW_REACH: f32 = 56.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct ZombieZone {
    referee: Referee,
}

impl Plugin for ZombieZone {
    const NAME: &str = "zombie-zone";
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("zombie-zone"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .table("sounds", include_bytes!("../rules/sounds.tsv"))
            .movement_like("cs")
            .restarts_before_play()
            .spawn_role(HUMANS.spawn)
            .spawn_role(ZOMBIES.spawn)
            .optional_role("weapon")
            .optional_role("ammo")
            .optional_role("health")
            .optional_role("barricade")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        findings.require(
            map.has("barricade"),
            "it has nothing to build a barricade of",
        );
    }
}

impl Game for ZombieZone {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let referee = old.read::<Round>()?.into();
        Some(Self { referee })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        world.clear_facts(&["armed", "ammo", "infections"]);
        teams(world).deal(world);
    }

    /// Whoever comes during play is a zombie.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        if self.referee.round.is_playing() {
            ZOMBIES.seat(world, player);
        } else {
            teams(world).join(world, player, wish);
        }
        self.show_hud(world);
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &SIDES);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if ZOMBIES.has(world, player) {
            turn_into_zombie(world, player);
            let is_held = self.referee.round.phase() == Phase::Preparing;
            world.move_body(player, Motion::Freeze(is_held));
        } else {
            HUMANS.dress(world, player);
            world.give_weapon(player, "pistol");
        }
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        let side = teams(world).side_of(world, player);
        let round = &self.referee.round;
        round.respawn_before_play(world, player, side.spawn);
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = pacing(world);
        let turn = self.referee.advance(world, pacing);
        match turn {
            Some(Turn::Prepare | Turn::Play) => {
                for zombie in ZOMBIES.members(world) {
                    world.move_body(zombie, Motion::Freeze(turn == Some(Turn::Prepare)));
                }
            }
            Some(Turn::TimeUp) => {
                let why = "They held out until the time was up.";
                self.referee.win(world, HUMANS, Reason::Time, why);
            }
            Some(Turn::Revive(player)) => teams(world).side_of(world, player).seat(world, player),
            None if self.referee.round.is_playing() && HUMANS.living(world).is_empty() => {
                let why = "No human is left.";
                self.referee.win(world, ZOMBIES, Reason::Elimination, why);
            }
            None => {}
        }
        if turn.is_some() || world.is_every(0.25) {
            supplies::publish_ammunition(world);
            self.show_hud(world);
        }
    }

    fn may_pick_up(&mut self, world: &mut dyn World, player: EntityId, item: EntityId) -> bool {
        supplies::is_of_use(world, player, item)
    }

    /// Only the two sides hurt each other, and only in play. A blow that is stopped here throws nobody back.
    fn before_damage(&mut self, world: &mut dyn World, report: &DamageReport) -> Option<f32> {
        let Damage { victim, amount, .. } = report.damage;
        let (Some(attacker), Some(_)) = (world.assailant(&report.damage), world.body(victim))
        else {
            return Some(amount);
        };
        let are_enemies = ZOMBIES.has(world, attacker) != ZOMBIES.has(world, victim);
        (are_enemies && self.referee.round.is_playing()).then_some(amount)
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(bots::intent(world, bot))
    }

    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let Some(attacker) = world.assailant(&damage) else {
            return world.apply_damage(damage);
        };
        if HUMANS.has(world, attacker) {
            let amount = damage.amount * supplies::damage_factor(world, attacker);
            world.apply_damage(Damage { amount, ..damage });
        } else if world.gap(attacker, damage.victim) <= CLAW_REACH {
            self.infect(world, damage.victim, attacker);
        }
    }

    /// Whoever dies in play rises as a zombie.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            self.referee.credit_death(world, player);
            if self.referee.round.is_playing() {
                ZOMBIES.enlist(world, player);
            }
            let seconds = settings::RESPAWN_SECONDS.get(world);
            self.referee.round.revive_in(world, player, seconds);
        }
        let is_to_a_zombie = event.player.is_some_and(|it| ZOMBIES.has(world, it));
        if is_to_a_zombie && supplies::changes_weapons(&event) {
            return;
        }
        world.pass_on(Call::Event(event.clone()));
        supplies::carry_out(world, &event);
    }
}

impl ZombieZone {
    fn infect(&mut self, world: &mut dyn World, human: EntityId, zombie: EntityId) {
        ZOMBIES.convert(world, human);
        world.drop_weapon(human);
        turn_into_zombie(world, human);
        self.referee.scores.add(zombie, 1);
        world.add_to_fact(Some(zombie), "infections", 1);
        world.announce(Event::of(Some(human), events::Infected::new(zombie)).to(Audience::All));
        let [biter, bitten] = [zombie, human].map(|player| world.player_name(player));
        world.feed(Audience::All, format!("{biter} infected {bitten}"));
        if !HUMANS.living(world).is_empty() {
            let news = Banner::new("You are infected", "Now you hunt the humans.");
            world.proclaim(human, news.colour(ZOMBIES.colour));
        }
    }
}

fn turn_into_zombie(world: &mut dyn World, player: EntityId) {
    let health = settings::ZOMBIE_HEALTH.get(world);
    world.set_health(player, health, health);
    world.set_run_speed(player, settings::ZOMBIE_SPEED.get(world));
    let looks = Character::new(ZOMBIES.colour).posture(Posture::Hunched);
    world.set_appearance(player, looks.into());
    world.take_weapon(player, None);
    world.give_weapon(player, "claws");
}
