//! Players hide as the furniture of a map while others hunt them.

mod disguise;

use dotbsp_plugin::prelude::*;

dotbsp_plugin::export!(PropHunt);

const HUNTERS: Side = Side {
    name: "hunters",
    spawn: "hunter_spawn",
};
const PROPS: Side = Side {
    name: "props",
    spawn: "prop_spawn",
};
const TEAMS: Teams = Teams {
    few: HUNTERS,
    many: PROPS,
    one_in: 3,
};
/// The preparation is the hunters' blind period.
const PACING: Pacing = Pacing {
    least_players: 2,
    prepare: 20.0,
    play: 240.0,
    over: 8.0,
};

#[derive(Clone, Default, Serialize, Deserialize)]
struct PropHunt {
    round: Round,
}

impl Plugin for PropHunt {
    const NAME: &str = "prop-hunt";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("prop-hunt")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .restarts_before_play()
            .spawn_role(HUNTERS.spawn)
            .spawn_role(PROPS.spawn)
            .required_role("wearable")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        let mut shapes = map
            .with_role("wearable")
            .filter_map(|place| map.entities[place.entity?].bulk.as_ref());
        findings.require(
            shapes.any(|shape| disguise::Disguise::of(shape).is_some()),
            "it has no prop of a size that can be worn",
        );
    }
}

impl Game for PropHunt {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["blind"]);
        TEAMS.deal(world);
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        TEAMS.join(world, player, wish);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        disguise::take_off(world, player);
        if self.round.phase() == Phase::Preparing && HUNTERS.has(world, player) {
            world.blindfold(player, true);
        }
    }

    fn tick(&mut self, world: &mut dyn World) {
        match self.round.advance(world, PACING) {
            Some(turn @ (Turn::Prepare | Turn::Play)) => {
                for hunter in HUNTERS.members(world) {
                    world.blindfold(hunter, turn == Turn::Prepare);
                }
            }
            Some(Turn::TimeUp) => {
                self.round.finish(world, PROPS.name);
            }
            Some(Turn::Revive(player)) => TEAMS.side_of(world, player).seat(world, player),
            None => self.round.finish_by_elimination(world, TEAMS),
        }
    }

    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if buttons.has(Buttons::USE) && PROPS.has(world, player) {
            disguise::put_on(world, player);
        }
    }

    /// The only damage between players is a hunter's to a prop, once the blind period is over.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_fair = |attacker| {
            self.round.is_playing()
                && HUNTERS.has(world, attacker)
                && PROPS.has(world, damage.victim)
        };
        if world.assailant(&damage).is_none_or(is_fair) {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if self.round.is_before_play()
            && let Some(player) = event.death()
        {
            self.round.revive_in(world, player, 2.0);
        }
        world.pass_on(Call::Event(event));
    }
}
