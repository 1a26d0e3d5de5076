//! Humans hold out behind barricades against spreading infection.

mod barricade;
mod supplies;

use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::export!(ZombieZone);

const HUMANS: Side = Side {
    name: "humans",
    spawn: "human_spawn",
};
const ZOMBIES: Side = Side {
    name: "zombies",
    spawn: "zombie_spawn",
};
const TEAMS: Teams = Teams {
    few: ZOMBIES,
    many: HUMANS,
    one_in: 5,
};
/// Zombies are held while the humans prepare.
const PACING: Pacing = Pacing {
    least_players: 2,
    prepare: 15.0,
    play: 240.0,
    over: 8.0,
};
/// How far a zombie's claws reach from its body.
const CLAW_REACH: f32 = 48.0;
const ZOMBIE_HEALTH: i32 = 400;

#[derive(Clone, Default, Serialize, Deserialize)]
struct ZombieZone {
    round: Round,
}

impl Plugin for ZombieZone {
    const NAME: &str = "zombie-zone";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("zombie-zone")
            .table("roles", include_bytes!("../rules/roles.tsv"))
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
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["armed", "ammo", "infections"]);
        TEAMS.deal(world);
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        let spawn = if self.round.is_playing() {
            Some(ZOMBIES.spawn)
        } else {
            wish
        };
        TEAMS.join(world, player, spawn);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if ZOMBIES.has(world, player) {
            world.set_health(player, ZOMBIE_HEALTH, ZOMBIE_HEALTH);
            world.move_body(
                player,
                Motion::Freeze(self.round.phase() == Phase::Preparing),
            );
        }
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        let side = TEAMS.side_of(world, player);
        self.round.respawn_before_play(world, player, side.spawn);
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        if world.is_every(0.25) && self.round.phase() != Phase::Waiting {
            self.show_hud(world);
        }
        match self.round.advance(world, PACING) {
            Some(turn @ (Turn::Prepare | Turn::Play)) => {
                for zombie in ZOMBIES.members(world) {
                    world.move_body(zombie, Motion::Freeze(turn == Turn::Prepare));
                }
            }
            Some(Turn::TimeUp) => {
                self.round.finish(world, HUMANS.name);
            }
            Some(Turn::Revive(player)) => TEAMS.side_of(world, player).seat(world, player),
            None if self.round.is_playing() && HUMANS.living(world).is_empty() => {
                self.round.finish(world, ZOMBIES.name);
            }
            None => {}
        }
    }

    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let Some(attacker) = world.assailant(&damage) else {
            return world.apply_damage(damage);
        };
        if !self.round.is_playing() {
            return;
        }
        match [attacker, damage.victim].map(|player| TEAMS.side_of(world, player)) {
            [ZOMBIES, HUMANS] if world.gap(attacker, damage.victim) <= CLAW_REACH => {
                infect(world, damage.victim, attacker)
            }
            [HUMANS, ZOMBIES] => {
                let amount = damage.amount * supplies::spend_shot(world, attacker);
                world.apply_damage(Damage { amount, ..damage });
            }
            _ => {}
        }
    }

    /// Whoever dies in play rises as a zombie.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            if self.round.is_playing() {
                ZOMBIES.enlist(world, player);
            }
            self.round.revive_in(world, player, 5.0);
        }
        if let Some(item) = event.read::<events::Pickup>()
            && let Some(player) = event.player
        {
            supplies::give(world, player, &item.role);
        }
        world.pass_on(Call::Event(event));
    }
}

impl ZombieZone {
    fn show_hud(&self, world: &mut dyn World) {
        self.round
            .show_clock(world, PACING, "The zombies are released in");
        let to_humans = "Find a weapon, and survive until the time is up. E mends a barricade.";
        world.show(HUMANS, "objective", HudItem::Objective(to_humans.into()));
        let to_zombies = "Get close to the humans, and click to infect them.";
        world.show(ZOMBIES, "objective", HudItem::Objective(to_zombies.into()));
    }
}

fn infect(world: &mut dyn World, human: EntityId, zombie: EntityId) {
    ZOMBIES.enlist(world, human);
    world.set_health(human, ZOMBIE_HEALTH, ZOMBIE_HEALTH);
    world.add_to_fact(Some(zombie), "infections", 1);
    world.announce(Event::of(Some(human), events::Infected::new(zombie)));
}
