//! Runners cross a course whose traps one activator sets off. A duel may await whoever gets through.

mod arms;
mod bots;
mod duel;
mod hud;
mod settings;
mod traps;
mod wiring;

use dotbsp_plugin::OldState;
use dotbsp_plugin::course::Course;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::regions::Regions;
use duel::Duel;
use settings::pacing;
use traps::Traps;

dotbsp_plugin::export!(Deathrun);

const RUNNERS: Faction = Faction {
    side: Side {
        name: "runners",
        spawn: "runner_spawn",
    },
    colour: [86, 150, 240],
    member: "Runner",
    identity: "You are a runner",
    victory: "The runners win",
};
const ACTIVATOR: Faction = Faction {
    side: Side {
        name: "activator",
        spawn: "activator_spawn",
    },
    colour: [236, 84, 70],
    member: "Activator",
    identity: "You are the activator",
    victory: "The activator wins",
};
const SIDES: [Faction; 2] = [ACTIVATOR, RUNNERS];
const TEAMS: Teams = Teams {
    few: ACTIVATOR.side,
    many: RUNNERS.side,
    one_in: usize::MAX,
};
/// In seconds: a shorter wait for the second player gives nobody a head start.
const BRIEF_WAIT: f32 = 1.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Deathrun {
    referee: Referee,
    /// `None` until the map has been read in this round.
    traps: Option<Traps>,
    /// `None` on a map that has none.
    duel: Option<Duel>,
    /// Whose turn it last was. They may have left.
    activator: Option<EntityId>,
    /// Where and when a player last died.
    last_death: Option<(Vec3, f64)>,
}

impl Plugin for Deathrun {
    const NAME: &str = "deathrun";
    const INFERS: &[&str] = &["finish"];
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("deathrun"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .table("models", include_bytes!("../rules/models.tsv"))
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
        let buttons = wiring::of_buttons(map);
        findings.require(
            buttons.iter().any(|button| button.is_trap()),
            "no button sets off a trap",
        );
        findings.require(
            map.has(ACTIVATOR.spawn),
            "the activator has no spawn of their own",
        );
        for button in &buttons {
            let verdict = if button.is_trap() { "trap" } else { "no trap" };
            let note = format!("{verdict}: {}", button.inputs());
            findings.notes.push((button.number, note));
        }
        let evidence = duel::evidence(map, &buttons);
        findings.notes.extend(
            evidence.map(|(number, what)| (number, format!("a duel follows the finish: {what}"))),
        );
    }
}

impl Game for Deathrun {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let referee = old.read::<Round>()?.into();
        Some(Self {
            referee,
            ..Self::default()
        })
    }

    /// The activator's turn goes round in the order in which the players joined.
    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        world.clear_facts(&["armed"]);
        self.read_map(world);
        let players = world.players().to_vec();
        let last = ACTIVATOR.members(world).first().copied().or(self.activator);
        let next = players.iter().find(|&&player| Some(player) > last);
        self.activator = next.or(players.first()).copied();
        for &player in &players {
            if players.len() > 1 && Some(player) == self.activator {
                ACTIVATOR.seat(world, player);
            } else {
                RUNNERS.seat(world, player);
            }
        }
    }

    /// Whoever comes late gets no side, and watches until the next round.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        let round = &self.referee.round;
        if !round.is_playing() || round.seconds(world) <= settings::JOIN_SECONDS.get(world) {
            TEAMS.join(world, player, wish);
        }
        self.show_hud(world);
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        if ACTIVATOR.has(world, player) {
            self.activator = Some(player);
        }
        self.referee.left(world, player, &SIDES);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(side) = Faction::of(world, player, &SIDES) else {
            return Referee::bench(world, player);
        };
        side.dress(world, player);
        arms::disarm(world, player);
        if side == ACTIVATOR {
            world.set_run_speed(player, settings::ACTIVATOR_SPEED.get(world));
        }
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        let side = TEAMS.side_of(world, player);
        let round = &self.referee.round;
        round.respawn_before_play(world, player, side.spawn);
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        if self.traps.is_none() {
            self.read_map(world);
        }
        let (pacing, waited) = (pacing(world), self.referee.round.seconds(world));
        let turn = self.referee.advance(world, pacing);
        match turn {
            Some(Turn::Prepare) if waited > BRIEF_WAIT => {
                for runner in RUNNERS.members(world) {
                    RUNNERS.seat(world, runner);
                }
            }
            Some(Turn::Revive(player)) => TEAMS.side_of(world, player).seat(world, player),
            _ if self.referee.round.is_playing() => self.judge(world, turn == Some(Turn::TimeUp)),
            _ => {}
        }
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
    }

    fn entered(&mut self, world: &mut dyn World, player: EntityId, site: &Site) {
        if site.role == "finish" && RUNNERS.has(world, player) {
            self.finished(world, player);
        }
    }

    fn fired(
        &mut self,
        world: &mut dyn World,
        entity: EntityId,
        output: &str,
        activator: Option<EntityId>,
    ) {
        if output == "OnPressed"
            && let Some(traps) = &mut self.traps
        {
            traps.spring(world, entity, activator);
        }
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(self.intent(world, bot))
    }

    /// A player hurts only the other side, and only with a weapon from the map.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_fair = |attacker| {
            arms::is_a_real_hit(world, attacker, damage.victim)
                && ACTIVATOR.has(world, attacker) != ACTIVATOR.has(world, damage.victim)
        };
        if world.assailant(&damage).is_none_or(is_fair) {
            world.apply_damage(damage);
        }
    }

    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            if let Some(traps) = &self.traps {
                traps.blame_for_death(world, player);
            }
            self.last_death = world.middle(player).map(|place| (place, world.time()));
            self.referee.put_out(world, player, Audience::All);
        }
        world.pass_on(Call::Event(event.clone()));
        arms::note(world, &event);
    }
}

impl Deathrun {
    fn read_map(&mut self, world: &mut dyn World) {
        let map = world.map();
        let buttons = wiring::of_buttons(&map);
        self.traps = Some(Traps::set_up(world, &buttons));
        self.duel = duel::evidence(&map, &buttons).map(|_| Duel::default());
    }

    fn finished(&mut self, world: &mut dyn World, runner: EntityId) {
        if self.duel.as_ref().is_some_and(|duel| duel.has(runner)) {
            return;
        }
        world.announce(Event::of(Some(runner), events::Finished::new()));
        if !self.referee.round.is_playing() {
            return world.hint(runner, "This is the finish. R takes you back to the start.");
        }
        self.referee.scores.add(runner, 1);
        let why = format!("{} has reached the finish.", world.player_name(runner));
        match &mut self.duel {
            Some(duel) => {
                duel.admit(world, runner);
                world.proclaim(Audience::All, Banner::new("A duel", why));
            }
            None => _ = self.referee.win(world, RUNNERS, Reason::Objective, &why),
        }
    }

    fn judge(&mut self, world: &mut dyn World, is_time_up: bool) {
        let duel_ends = self.duel.as_ref().and_then(|duel| duel.ends(world));
        let (winner, reason, why) = if RUNNERS.living(world).is_empty() {
            (ACTIVATOR, Reason::Elimination, "No runner is left.")
        } else if ACTIVATOR.living(world).is_empty() {
            (RUNNERS, Reason::Elimination, "The activator is dead.")
        } else if duel_ends.is_some_and(|ends| world.time() >= ends) {
            (
                RUNNERS,
                Reason::Objective,
                "A runner has finished, and outlasted the duel.",
            )
        } else if is_time_up && duel_ends.is_none() {
            (ACTIVATOR, Reason::Time, "No runner finished in time.")
        } else {
            return;
        };
        self.referee.win(world, winner, reason, why);
    }
}
