//! Players hide as the furniture of a map while others hunt them.

mod bots;
mod disguise;
mod fixtures;
mod hud;
mod settings;

use dotbsp_plugin::OldState;
use dotbsp_plugin::kinds::effects::{Sound, Tracer};
use dotbsp_plugin::prelude::*;
use settings::{pacing, teams};

dotbsp_plugin::export!(PropHunt);

const HUNTERS: Faction = Faction {
    side: Side {
        name: "hunters",
        spawn: "hunter_spawn",
    },
    colour: [86, 150, 240],
    member: "Hunter",
    identity: "You are a hunter",
    victory: "The hunters win",
};
const PROPS: Faction = Faction {
    side: Side {
        name: "props",
        spawn: "prop_spawn",
    },
    colour: [240, 150, 60],
    member: "Prop",
    identity: "You are a prop",
    victory: "The props win",
};
const SIDES: [Faction; 2] = [HUNTERS, PROPS];
const TAUNT: &str = "dotbsp/whistle";
const TAUNT_RADIUS: f32 = 2500.0;
const BLIND: &str = "You cannot see or move while the props hide.";

#[derive(Clone, Default, Serialize, Deserialize)]
struct PropHunt {
    referee: Referee,
    /// The map has no loose props, so its static ones are worn.
    wears_fixtures: bool,
}

impl Plugin for PropHunt {
    const NAME: &str = "prop-hunt";
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("prop-hunt"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .needs("physics")
            .sounds(&[TAUNT])
            .restarts_before_play()
            .spawn_role(HUNTERS.spawn)
            .spawn_role(PROPS.spawn)
            .optional_role("wearable")
    }

    fn inspect(map: &Map, findings: &mut Findings) {
        let mut shapes = map
            .with_role("wearable")
            .filter_map(|place| map.entities[place.entity?].bulk.as_ref());
        findings.require(
            shapes.any(|shape| disguise::Disguise::of(shape.bounds).is_some()),
            "it has no loose prop of a size that can be worn",
        );
    }
}

impl Game for PropHunt {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let referee = old.read::<Round>()?.into();
        Some(Self {
            referee,
            wears_fixtures: false,
        })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        world.clear_facts(&["blind"]);
        disguise::offer_props(world);
        self.wears_fixtures = fixtures::are_worn(world);
        teams(world).deal(world);
    }

    /// Whoever comes during the hunt gets no side, and watches until the next round.
    fn joined(&mut self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        if !self.referee.round.is_playing() {
            teams(world).join(world, player, wish);
        }
        self.show_hud(world);
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &SIDES);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        let Some(side) = Faction::of(world, player, &SIDES) else {
            return Referee::bench(world, player);
        };
        disguise::take_off(world, player);
        side.dress(world, player);
        if side == PROPS {
            return world.set_name_seen_by(player, PROPS.into());
        }
        world.set_name_seen_by(player, Audience::All);
        world.give_weapon(player, "rifle");
        if self.referee.round.phase() == Phase::Preparing {
            world.hold_blind(player, Some(BLIND));
        }
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = pacing(world);
        let turn = self.referee.advance(world, pacing);
        match turn {
            Some(Turn::Prepare | Turn::Play) => {
                for hunter in HUNTERS.members(world) {
                    world.hold_blind(hunter, (turn == Some(Turn::Prepare)).then_some(BLIND));
                }
            }
            Some(Turn::TimeUp) => self.end(world, PROPS, Reason::Time, "The time is up."),
            Some(Turn::Revive(player)) => teams(world).side_of(world, player).seat(world, player),
            None if self.referee.round.is_playing() => self.hunt(world),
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
        if buttons.has(Buttons::USE) && !self.wears_fixtures {
            disguise::put_on(world, player);
        } else if buttons.has(Buttons::USE)
            && let Some((prop, disguise)) = fixtures::in_view(world, player)
        {
            disguise.wear(world, player, prop.likeness);
        }
        if buttons.has(Buttons::ATTACK2) {
            disguise::hold_or_release(world, player);
        }
        if buttons.has(Buttons::ATTACK) {
            taunt(world, player);
        }
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        let side = teams(world).side_of(world, player);
        let round = &self.referee.round;
        round.respawn_before_play(world, player, side.spawn);
        true
    }

    fn may_pick_up(&mut self, world: &mut dyn World, player: EntityId, _: EntityId) -> bool {
        HUNTERS.has(world, player)
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(self.intent(world, bot))
    }

    /// The only damage between players is a hunter's to a prop, once the blind period is over.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_fair = |attacker| {
            self.referee.round.is_playing()
                && HUNTERS.has(world, attacker)
                && PROPS.has(world, damage.victim)
        };
        if world.assailant(&damage).is_none_or(is_fair) {
            world.apply_damage(damage);
        }
    }

    /// A static prop takes no damage, so only a shot's tracer shows that it was hit.
    fn effect(&mut self, world: &mut dyn World, effect: Effect) {
        if self.wears_fixtures
            && self.referee.round.is_playing()
            && effect.read::<Tracer>().is_some()
            && let Some(end) = effect.place()
        {
            fixtures::judge_shot(world, effect.entity, end);
        }
        world.pass_on(Call::Effect(effect));
    }

    /// The dead watch their own side, so that they cannot tell the living where the other is.
    fn event(&mut self, world: &mut dyn World, event: Event) {
        if let Some(player) = event.death() {
            let side = Faction::of(world, player, &SIDES).unwrap_or(HUNTERS);
            self.referee.put_out(world, player, side.into());
        }
        world.pass_on(Call::Event(event));
    }
}

impl PropHunt {
    fn hunt(&mut self, world: &mut dyn World) {
        let props = PROPS.living(world);
        if props.is_empty() {
            let why = "Every prop has been found.";
            return self.end(world, HUNTERS, Reason::Elimination, why);
        }
        if HUNTERS.living(world).is_empty() {
            return self.end(world, PROPS, Reason::Elimination, "No hunter is left.");
        }
        let seconds = settings::TAUNT_SECONDS.get(world);
        if self.referee.round.is_every(world, seconds) {
            for prop in props {
                taunt(world, prop);
            }
        }
    }

    /// The props that are left are given away.
    fn end(&mut self, world: &mut dyn World, winner: Faction, reason: Reason, why: &str) {
        self.referee.win(world, winner, reason, why);
        for prop in PROPS.living(world) {
            let marker = Marker::above(prop, 40.0, world.player_name(prop), PROPS.colour);
            world.show(Audience::All, &format!("prop {}", prop.0), marker);
        }
        self.show_hud(world);
    }
}

fn taunt(world: &mut dyn World, prop: EntityId) {
    let sound = Sound::new(TAUNT.into()).radius(TAUNT_RADIUS);
    world.raise(Effect::of(prop, true, sound));
}
