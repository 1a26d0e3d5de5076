//! A sandbox in which players spawn props and push them about; the `physics` plugin moves them.
//! Where a map has a goal, whoever gets a prop of theirs into it wins the round.

mod props;

use dotbsp_plugin::kinds::events::KnownEvent;
use dotbsp_plugin::prelude::*;
use props::Props;

dotbsp_plugin::export!(Playground);

/// The map is cleaned up after each round.
const PACING: Pacing = Pacing {
    least_players: 1,
    prepare: 0.0,
    play: 900.0,
    over: 10.0,
};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Playground {
    round: Round,
    props: Props,
    goals: Vec<[Vec3; 2]>,
}

impl Plugin for Playground {
    const NAME: &str = "playground";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("playground")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .needs("physics")
            .spawn_role("player_spawn")
            .optional_role("prop_spawner")
            .optional_role("pickup")
            .optional_role("goal")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        findings.require(
            map.has("prop_spawner"),
            "it has no prop for players to copy",
        );
    }
}

impl Game for Playground {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["props"]);
        self.props = Props::default();
        self.goals = world
            .sites("goal")
            .into_iter()
            .filter_map(|site| site.bounds)
            .collect();
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, "player_spawn");
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.props.clean_up(world, player);
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        world.respawn_at(player, "player_spawn");
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        if world.is_every(0.25) && self.round.phase() != Phase::Waiting {
            self.show_hud(world);
        }
        match self.round.advance(world, PACING) {
            Some(Turn::TimeUp) => {
                self.round.finish(world, "nobody");
            }
            Some(Turn::Revive(player)) => world.respawn_at(player, "player_spawn"),
            _ => {}
        }
        if let Some(scorer) = self
            .goals
            .iter()
            .find_map(|goal| self.props.owner_within(world, *goal))
        {
            self.round.finish(world, scorer);
        }
    }

    /// Use spawns a copy of the spawner in view. The second attack spawns another copy,
    /// or removes the player's props if they are crouching.
    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        let is_crouching = world
            .body(player)
            .is_some_and(|body| body.command.buttons.has(Buttons::CROUCH));
        if buttons.has(Buttons::ATTACK2) && is_crouching {
            self.props.clean_up(world, player);
        } else if buttons.has(Buttons::ATTACK2)
            || (buttons.has(Buttons::USE) && self.props.choose(world, player))
        {
            self.props.spawn(world, player);
        }
    }

    /// Nobody is hurt by another player, or by a thrown prop.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_by_prop = damage
            .attacker
            .is_some_and(|attacker| world.is_loose(attacker));
        if world.assailant(&damage).is_none() && !is_by_prop {
            world.apply_damage(damage);
        }
    }

    /// `lua_run`'s whitelisted operations arrive as events. No Lua is ever run.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        let players = match event.player {
            Some(player) => vec![player],
            None => world.players().to_vec(),
        };
        match event.known() {
            Some(KnownEvent::CleanupMap(_)) => world.restart_round(),
            Some(KnownEvent::KillPlayers(_)) => {
                for player in players {
                    world.kill_body(player, None);
                }
            }
            Some(KnownEvent::SetPlayerSpeed(speeds)) => {
                if let Some(speed) = speeds.walk.or(speeds.run) {
                    for player in players {
                        world.set_run_speed(player, speed);
                    }
                }
            }
            _ => {
                if let Some(player) = event.death() {
                    self.round.revive_in(world, player, 1.0);
                }
                world.pass_on(Call::Event(event));
            }
        }
    }
}

impl Playground {
    fn show_hud(&self, world: &mut dyn World) {
        self.round.show_clock(world, PACING, "Play begins in");
        let objective = "Press E on a prop to copy it, and right-click for another copy.";
        world.show(
            Audience::All,
            "objective",
            HudItem::Objective(objective.into()),
        );
    }
}
