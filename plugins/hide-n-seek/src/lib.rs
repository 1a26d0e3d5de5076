//! Hiders get a head start, and seekers tag them by touch. A tagged hider seeks too.

mod bots;
mod hud;
mod settings;

use dotbsp_plugin::OldState;
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;
use settings::{pacing, teams};

dotbsp_plugin::export!(HideNSeek);

const HIDERS: Faction = Faction {
    side: Side {
        name: "hiders",
        spawn: "hider_spawn",
    },
    colour: [90, 170, 240],
    member: "Hider",
    identity: "You are a hider",
    victory: "The hiders win",
};
const SEEKERS: Faction = Faction {
    side: Side {
        name: "seekers",
        spawn: "seeker_spawn",
    },
    colour: [236, 84, 70],
    member: "Seeker",
    identity: "You are a seeker",
    victory: "The seekers win",
};
const SIDES: [Faction; 2] = [SEEKERS, HIDERS];
/// An arm's length between two bodies.
const REACH: f32 = 16.0;
const RESPAWN_SECONDS: f32 = 3.0;
const BLIND: &str = "You cannot see or move while the others hide.";
const TAG_SOUND: &str = "dotbsp/whistle";

#[derive(Clone, Default, Serialize, Deserialize)]
struct HideNSeek {
    referee: Referee,
}

impl Plugin for HideNSeek {
    const NAME: &str = "hide-n-seek";
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("hide-n-seek"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .sounds(&[TAG_SOUND])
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
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let referee = old.read::<Round>()?.into();
        Some(Self { referee })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        world.clear_facts(&["blind", "tags"]);
        teams(world).deal(world);
    }

    /// Whoever comes during the search seeks.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        if self.referee.round.is_playing() {
            SEEKERS.seat(world, player);
        } else {
            teams(world).join(world, player, wish);
        }
        self.show_hud(world);
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &SIDES);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        world.give_weapon(player, "hands");
        if HIDERS.has(world, player) {
            HIDERS.dress(world, player);
            return world.set_name_seen_by(player, HIDERS.into());
        }
        equip_seeker(world, player);
        if self.referee.round.phase() == Phase::Preparing {
            world.hold_blind(player, Some(BLIND));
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
                for seeker in SEEKERS.members(world) {
                    world.hold_blind(seeker, (turn == Some(Turn::Prepare)).then_some(BLIND));
                }
            }
            Some(Turn::TimeUp) => {
                let why = "The time is up.";
                self.referee.win(world, HIDERS, Reason::Time, why);
            }
            Some(Turn::Revive(player)) => teams(world).side_of(world, player).seat(world, player),
            None if self.referee.round.is_playing() => self.seek(world),
            None => {}
        }
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(bots::intent(world, bot))
    }

    /// No player hurts another, and a seeker's blow tags.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let Some(attacker) = world.assailant(&damage) else {
            return world.apply_damage(damage);
        };
        let is_by_hand = world
            .last_damage(damage.victim)
            .is_some_and(|report| report.weapon.is_some());
        if is_by_hand
            && self.referee.round.is_playing()
            && SEEKERS.has(world, attacker)
            && HIDERS.has(world, damage.victim)
        {
            self.tag(world, damage.victim, attacker);
        }
    }

    /// A hider who dies in play comes back as a seeker.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            self.referee.credit_death(world, player);
            if self.referee.round.is_playing() {
                SEEKERS.enlist(world, player);
            }
            self.referee.round.revive_in(world, player, RESPAWN_SECONDS);
        }
        world.pass_on(Call::Event(event));
    }
}

impl HideNSeek {
    fn seek(&mut self, world: &mut dyn World) {
        let seekers = SEEKERS.living(world);
        for hider in HIDERS.living(world) {
            let touches = |&&seeker: &&EntityId| {
                world.gap(seeker, hider) <= REACH && world.sees(seeker, hider)
            };
            if let Some(&seeker) = seekers.iter().find(touches) {
                self.tag(world, hider, seeker);
            }
        }
        if HIDERS.members(world).is_empty() {
            let why = "Every hider has been caught.";
            self.referee.win(world, SEEKERS, Reason::Elimination, why);
        } else if SEEKERS.members(world).is_empty() {
            self.referee.call_off(world, "Nobody seeks.");
        }
    }

    fn tag(&mut self, world: &mut dyn World, hider: EntityId, seeker: EntityId) {
        SEEKERS.enlist(world, hider);
        // After the last tag the round is over, and the map's filters need not change.
        if !HIDERS.members(world).is_empty() {
            SEEKERS.convert(world, hider);
            let news = Banner::new("You were caught", "Now you seek the others.");
            world.proclaim(hider, news.colour(SEEKERS.colour));
        }
        equip_seeker(world, hider);
        self.referee.scores.add(seeker, 1);
        world.add_to_fact(Some(seeker), "tags", 1);
        world.announce(Event::of(Some(hider), events::Tagged::new(seeker)).to(Audience::All));
        let [catcher, caught] = [seeker, hider].map(|player| world.player_name(player));
        world.feed(Audience::All, format!("{catcher} caught {caught}"));
        world.play_sound(hider, TAG_SOUND);
    }
}

fn equip_seeker(world: &mut dyn World, player: EntityId) {
    SEEKERS.dress(world, player);
    world.set_name_seen_by(player, SEEKERS.into());
    world.set_run_speed(player, settings::SEEKER_SPEED.get(world));
}
