//! The game my-game: collect coins, and be the first at the goal.

mod coin;

use dotbsp_plugin::prelude::*;

dotbsp_plugin::export!(MyGame);

/// `[settings]` in games/my-game/game.toml overrides it.
const ROUND_SECONDS: Setting<f32> =
    Setting::new("round_seconds", 300.0, "How long a round lasts.").between(1.0, 3600.0);

/// Regen prepares these in every map. Rows of `rules/models.tsv` could give them another look.
const COIN: &str = "models/dotbsp/coin.mdl";
const FLAG: &str = "models/dotbsp/flag.mdl";
const GOLD: [u8; 3] = [255, 204, 51];

/// The game's state in one running map. It is saved with the world.
#[derive(Clone, Default, Serialize, Deserialize)]
struct MyGame {
    round: Round,
}

impl Plugin for MyGame {
    const NAME: &str = "my-game";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("my-game")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .setting(&ROUND_SECONDS)
            .models(&[COIN, FLAG])
            .spawn_role("player_spawn")
            .optional_role("goal")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        let why = "it has no goal, so nobody can win; add a row for it to rules/roles.tsv";
        findings.require(map.has("goal"), why);
    }
}

impl Game for MyGame {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["coins"]);
        let goals = world.sites("goal");
        let objective = if goals.is_empty() {
            "This map has no goal yet. Walk about."
        } else {
            "Collect coins, and be the first at the flag."
        };
        world.show(
            Audience::All,
            "objective",
            HudItem::Objective(objective.into()),
        );
        for goal in goals {
            world.spawn_entity("goal_flag", &[("model", FLAG)], goal.pose);
        }
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, "player_spawn");
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        world.set_appearance(player, Character::new(GOLD).into());
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = Pacing {
            least_players: 1,
            prepare: 0.0,
            play: ROUND_SECONDS.get(world),
            over: 5.0,
        };
        self.round.show_clock(world, pacing, "Ready in");
        match self.round.advance(world, pacing) {
            Some(Turn::TimeUp) => _ = self.round.finish(world, "nobody"),
            Some(Turn::Revive(player)) => world.respawn_at(player, "player_spawn"),
            _ => {}
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        if site.role == "goal" && self.round.finish(world, player) {
            let title = format!("{} wins", world.player_name(player));
            let banner = Banner::new(title, "They were the first at the flag.");
            world.show(Audience::All, "result", banner.colour(GOLD));
        }
    }

    // The four callables. `pass_on` hands a call to the program that runs the map.

    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        if world.assailant(&damage).is_none() {
            world.apply_damage(damage);
        }
    }

    fn move_body(&mut self, world: &mut dyn World, body: EntityId, motion: Motion) {
        world.pass_on(Call::MoveBody(body, motion));
    }

    fn effect(&mut self, world: &mut dyn World, effect: Effect) {
        world.pass_on(Call::Effect(effect));
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            self.round.revive_in(world, player, 2.0);
        }
        world.pass_on(Call::Event(event));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use dotbsp_plugin::map::RolePlace;

    fn complaints(roles: &[&str]) -> Vec<String> {
        let place = |role: &&str| RolePlace {
            role: role.to_string(),
            ..RolePlace::default()
        };
        let map = Map {
            places: roles.iter().map(place).collect(),
            ..Map::default()
        };
        let mut findings = Findings::default();
        MyGame::inspect(&map, &mut findings);
        findings.unsuited
    }

    #[test]
    fn only_a_map_with_a_goal_suits() {
        assert_eq!(complaints(&["player_spawn"]).len(), 1);
        assert!(complaints(&["player_spawn", "goal"]).is_empty());
    }
}
