//! Players hide as the furniture of a map while others hunt them.

mod disguise;
mod hud;

use dotbsp_plugin::OldState;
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
const TAUNT: &str = "dotbsp/whistle";

const HIDE_SECONDS: Setting<f32> = Setting::new(
    "hide_seconds",
    20.0,
    "How long the hunters are blind while the props hide.",
)
.between(0.0, 600.0);
const HUNT_SECONDS: Setting<f32> =
    Setting::new("hunt_seconds", 240.0, "How long the hunt lasts.").between(1.0, 3600.0);
const PLAYERS_PER_HUNTER: Setting<i32> =
    Setting::new("players_per_hunter", 3, "One player in so many hunts.").between(2, 64);
const TAUNT_SECONDS: Setting<f32> = Setting::new(
    "taunt_seconds",
    30.0,
    "How often every prop must give itself away with a sound.",
)
.between(1.0, 3600.0);

#[derive(Clone, Default, Serialize, Deserialize)]
struct PropHunt {
    round: Round,
    scores: Scores,
}

impl Plugin for PropHunt {
    const NAME: &str = "prop-hunt";
    type Game = Self;

    fn describe() -> Description {
        Description::of_game("prop-hunt")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .needs("physics")
            .sounds(&[TAUNT])
            .setting(&HIDE_SECONDS)
            .setting(&HUNT_SECONDS)
            .setting(&PLAYERS_PER_HUNTER)
            .setting(&TAUNT_SECONDS)
            .setting(&disguise::WRONG_GUESS_DAMAGE)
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
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let (round,) = old.read()?;
        let scores = Scores::default();
        Some(Self { round, scores })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.round.reset(world);
        world.clear_facts(&["blind"]);
        disguise::offer_props(world);
        teams(world).deal(world);
    }

    /// Whoever comes during the hunt watches until the next round.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        teams(world).join(world, player, wish);
        if self.round.is_playing() {
            world.kill_body(player, None);
        }
        self.show_hud(world);
    }

    fn left(&mut self, _: &mut dyn World, player: EntityId) {
        self.scores.forget(player);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        let side = teams(world).side_of(world, player);
        disguise::take_off(world, player);
        world.set_appearance(player, Character::new(colour_of(side)).into());
        if side == PROPS {
            return world.set_name_seen_by(player, PROPS.into());
        }
        world.set_name_seen_by(player, Audience::All);
        world.give_weapon(player, "rifle");
        if self.round.phase() == Phase::Preparing {
            blindfold(world, player, true);
        }
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = pacing(world);
        let turn = self.round.advance(world, pacing);
        match turn {
            Some(Turn::Prepare | Turn::Play) => {
                for hunter in HUNTERS.members(world) {
                    blindfold(world, hunter, turn == Some(Turn::Prepare));
                }
            }
            Some(Turn::TimeUp) => self.end(world, PROPS, "The time is up."),
            Some(Turn::Revive(player)) => teams(world).side_of(world, player).seat(world, player),
            None if self.round.is_playing() => self.hunt(world),
            None => {}
        }
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
    }

    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if !PROPS.has(world, player) {
            return;
        }
        if buttons.has(Buttons::USE) {
            disguise::put_on(world, player);
        }
        if buttons.has(Buttons::ATTACK2) {
            disguise::hold_or_release(world, player);
        }
        if buttons.has(Buttons::ATTACK) {
            world.play_sound(player, TAUNT);
        }
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        let side = teams(world).side_of(world, player);
        self.round.respawn_before_play(world, player, side.spawn);
        true
    }

    fn may_pick_up(&mut self, world: &mut dyn World, player: EntityId, _: EntityId) -> bool {
        HUNTERS.has(world, player)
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
        if let Some(player) = event.death() {
            self.died(world, player);
        }
        world.pass_on(Call::Event(event));
    }
}

impl PropHunt {
    fn hunt(&mut self, world: &mut dyn World) {
        let props = PROPS.living(world);
        if props.is_empty() {
            return self.end(world, HUNTERS, "Every prop has been found.");
        }
        if HUNTERS.living(world).is_empty() {
            return self.end(world, PROPS, "No hunter is left.");
        }
        if self.round.is_every(world, TAUNT_SECONDS.get(world)) {
            for prop in props {
                world.play_sound(prop, TAUNT);
            }
        }
    }

    /// The dead watch their own side, so that they cannot tell the living where the other is.
    fn died(&mut self, world: &mut dyn World, player: EntityId) {
        if self.round.is_before_play() {
            return self.round.revive_in(world, player, 2.0);
        }
        let side = teams(world).side_of(world, player);
        world.set_spectating(player, Some(Spectating::Following(side.into())));
        if world.last_damage(player).is_some() {
            world.feed_death(player);
        }
        if let Some(killer) = world.killer(player) {
            self.scores.add(killer, 1);
        }
    }

    fn end(&mut self, world: &mut dyn World, winner: Side, why: &str) {
        if !self.round.finish(world, winner.name) {
            return;
        }
        self.scores.add_win(winner.name);
        for survivor in winner.living(world) {
            self.scores.add(survivor, 2);
        }
        for prop in PROPS.living(world) {
            let marker = Marker::above(prop, 40.0, world.player_name(prop), colour_of(PROPS));
            world.show(Audience::All, &format!("prop {}", prop.0), marker);
        }
        let banner = Banner::new(format!("The {} win", winner.name), why);
        world.show(Audience::All, "result", banner.colour(colour_of(winner)));
        self.show_hud(world);
    }
}

/// The preparation is the hunters' blind period.
fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: HIDE_SECONDS.get(world),
        play: HUNT_SECONDS.get(world),
        over: 8.0,
    }
}

fn teams(world: &dyn World) -> Teams {
    Teams {
        few: HUNTERS,
        many: PROPS,
        one_in: PLAYERS_PER_HUNTER.get(world) as usize,
    }
}

fn colour_of(side: Side) -> [u8; 3] {
    if side == HUNTERS {
        [86, 150, 240]
    } else {
        [240, 150, 60]
    }
}

fn blindfold(world: &mut dyn World, hunter: EntityId, is_blind: bool) {
    world.blindfold(hunter, is_blind);
    let reason = "You cannot see or move while the props hide.";
    world.set_blind(hunter, is_blind.then_some(reason));
}
