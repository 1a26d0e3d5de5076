//! Runners cross a course whose traps one activator sets off.

mod traps;

use dotbsp_plugin::course::Course;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::kinds::events::{self, KnownEvent};
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::regions::Regions;

dotbsp_plugin::export!(Deathrun);

const RUNNERS: Side = Side {
    name: "runners",
    spawn: "runner_spawn",
};
const ACTIVATOR: Side = Side {
    name: "activator",
    spawn: "activator_spawn",
};
const TEAMS: Teams = Teams {
    few: ACTIVATOR,
    many: RUNNERS,
    one_in: usize::MAX,
};
const PACING: Pacing = Pacing {
    least_players: 2,
    prepare: 0.0,
    play: 360.0,
    over: 8.0,
};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Deathrun {
    round: Round,
}

impl Plugin for Deathrun {
    const NAME: &str = "deathrun";
    const INFERS: &[&str] = &["finish"];
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("deathrun")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .metres_per_unit(0.0254)
            .movement_like("cs")
            .allow_cvars(&["sv_airaccelerate", "sv_gravity"])
            .restarts_before_play()
            .spawn_role(RUNNERS.spawn)
            .spawn_role(ACTIVATOR.spawn)
            .required_role("button")
            .required_role("finish")
            .optional_role("weapon")
    }

    fn infer(map: &Map, regions: &Regions, inferences: &mut Inferences) {
        let course = Course::new(RUNNERS.spawn, "finish").activator(ACTIVATOR.spawn);
        course.infer(map, regions, inferences);
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        let buttons = traps::of_buttons(map);
        findings.require(
            buttons.iter().any(|button| button.is_trap),
            "no button sets off a trap",
        );
        findings.require(
            map.has(ACTIVATOR.spawn),
            "the activator has no spawn of their own",
        );
        findings.notes.extend(
            buttons
                .into_iter()
                .map(|button| (button.number, button.to_string())),
        );
    }
}

impl Game for Deathrun {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["armed"]);
        let buttons = traps::of_buttons(&world.map());
        for site in world.sites("button") {
            let Some(entity) = site.entity else { continue };
            if let Some(button) = buttons
                .iter()
                .find(|button| Some(button.number) == world.number(entity))
            {
                world.set_fact(Some(entity), "trap", button.is_trap.into());
                world.set_fact(Some(entity), "does", button.actions().as_str().into());
            }
        }
        TEAMS.deal(world);
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        TEAMS.join(world, player, wish);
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
            Some(Turn::TimeUp) => {
                self.round.finish(world, ACTIVATOR.name);
            }
            Some(Turn::Revive(player)) => TEAMS.side_of(world, player).seat(world, player),
            _ => self.round.finish_by_elimination(world, TEAMS),
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        if site.role == "finish" && RUNNERS.has(world, player) {
            world.announce(Event::of(Some(player), events::Finished::new()));
            self.round.finish(world, RUNNERS.name);
        }
    }

    fn fired(
        &mut self,
        world: &mut dyn World,
        entity: EntityId,
        output: &str,
        activator: Option<EntityId>,
    ) {
        if output == "OnPressed" && world.fact(Some(entity), "trap") == true.into() {
            let does = world.fact(Some(entity), "does");
            world.announce(Event::of(
                None,
                events::Trap::new(activator, does.to_string()),
            ));
        }
    }

    /// A player hurts only the other side, and only with a weapon from the map.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_fair = |attacker| {
            world.fact(Some(attacker), "armed") == true.into()
                && TEAMS.side_of(world, attacker) != TEAMS.side_of(world, damage.victim)
        };
        if world.assailant(&damage).is_none_or(is_fair) {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        match (event.known(), event.player) {
            (Some(KnownEvent::Pickup(item)), Some(player)) if item.role == "weapon" => {
                world.set_fact(Some(player), "armed", true.into())
            }
            (Some(KnownEvent::Strip(_)), Some(player)) => {
                world.set_fact(Some(player), "armed", Value::None)
            }
            (Some(KnownEvent::Died(_)), Some(player)) if self.round.is_before_play() => {
                self.round.revive_in(world, player, 2.0)
            }
            _ => {}
        }
        world.pass_on(Call::Event(event));
    }
}

impl Deathrun {
    fn show_hud(&self, world: &mut dyn World) {
        self.round.show_clock(world, PACING, "The run begins in");
        let to_runners = "Get past the traps to the finish.";
        world.show(RUNNERS, "objective", HudItem::Objective(to_runners.into()));
        let to_activator = "Press E on the buttons to set off traps. Let no runner finish.";
        world.show(
            ACTIVATOR,
            "objective",
            HudItem::Objective(to_activator.into()),
        );
    }
}
