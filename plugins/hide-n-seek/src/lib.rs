//! Hiders get a head start, and seekers tag them by touch. A tagged hider seeks too.

use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::export!(HideNSeek);

const HIDERS: Side = Side {
    name: "hiders",
    spawn: "hider_spawn",
};
const SEEKERS: Side = Side {
    name: "seekers",
    spawn: "seeker_spawn",
};
const TEAMS: Teams = Teams {
    few: SEEKERS,
    many: HIDERS,
    one_in: 4,
};
const PACING: Pacing = Pacing {
    least_players: 2,
    prepare: 15.0,
    play: 180.0,
    over: 8.0,
};
/// An arm's length between two bodies.
const REACH: f32 = 16.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct HideNSeek {
    round: Round,
}

impl Plugin for HideNSeek {
    const NAME: &str = "hide-n-seek";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("hide-n-seek")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .movement_like("cs")
            .restarts_before_play()
            .spawn_role(HIDERS.spawn)
            .spawn_role(SEEKERS.spawn)
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        findings.require(
            map.has(HIDERS.spawn) && map.has(SEEKERS.spawn),
            "hiders and seekers start in the same place",
        );
    }
}

impl Game for HideNSeek {
    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["blind", "tags"]);
        TEAMS.deal(world);
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        let spawn = if self.round.is_playing() {
            Some(SEEKERS.spawn)
        } else {
            wish
        };
        TEAMS.join(world, player, spawn);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        if self.round.phase() == Phase::Preparing && SEEKERS.has(world, player) {
            world.blindfold(player, true);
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
                for seeker in SEEKERS.members(world) {
                    world.blindfold(seeker, turn == Turn::Prepare);
                }
            }
            Some(Turn::TimeUp) => {
                self.round.finish(world, HIDERS.name);
            }
            Some(Turn::Revive(player)) => TEAMS.side_of(world, player).seat(world, player),
            None if self.round.is_playing() => self.seek(world),
            None => {}
        }
    }

    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        if world.assailant(&damage).is_none() {
            world.apply_damage(damage);
        }
    }

    /// A hider who dies in play comes back as a seeker.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            if self.round.is_playing() {
                SEEKERS.enlist(world, player);
            }
            self.round.revive_in(world, player, 3.0);
        }
        world.pass_on(Call::Event(event));
    }
}

impl HideNSeek {
    fn show_hud(&self, world: &mut dyn World) {
        self.round.show_clock(world, PACING, "The search begins in");
        let to_hiders = "Hide, and let no seeker touch you until the time is up.";
        world.show(HIDERS, "objective", HudItem::Objective(to_hiders.into()));
        let to_seekers = "Find every hider, and touch them.";
        world.show(SEEKERS, "objective", HudItem::Objective(to_seekers.into()));
    }

    fn seek(&mut self, world: &mut dyn World) {
        let seekers = SEEKERS.living(world);
        for hider in HIDERS.living(world) {
            if let Some(&seeker) = seekers
                .iter()
                .find(|&&seeker| world.gap(seeker, hider) <= REACH && world.sees(seeker, hider))
            {
                SEEKERS.enlist(world, hider);
                world.add_to_fact(Some(seeker), "tags", 1);
                world.announce(Event::of(Some(hider), events::Tagged::new(seeker)));
            }
        }
        if HIDERS.members(world).is_empty() {
            self.round.finish(world, SEEKERS.name);
        } else if SEEKERS.members(world).is_empty() {
            self.round.finish(world, HIDERS.name);
        }
    }
}
