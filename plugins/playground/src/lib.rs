//! A sandbox in which players spawn props and move them about; the `physics` plugin does the rest.
//! Where a map has a goal, whoever gets a prop of theirs into it wins the round.

mod bots;
mod grabber;
mod hud;
mod menu;
mod props;
mod settings;

use dotbsp_plugin::OldState;
use dotbsp_plugin::kinds::events::KnownEvent;
use dotbsp_plugin::prelude::*;
use grabber::Grabbers;
use props::{Props, PropsV1};

dotbsp_plugin::export!(Playground);

const SPAWN: &str = "player_spawn";
const COLOUR: [u8; 3] = [120, 200, 220];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Playground {
    referee: Referee,
    props: Props,
    goals: Vec<[Vec3; 2]>,
    grabbers: Grabbers,
}

impl Plugin for Playground {
    const NAME: &str = "playground";
    const INSPECTS: bool = false;
    type Game = Self;

    fn describe() -> Description {
        settings::declare(Description::of_game("playground"))
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("weapons", include_bytes!("../rules/weapons.tsv"))
            .table("models", include_bytes!("../rules/models.tsv"))
            .models(&menu::PROPS.map(|(_, model)| model))
            .needs("physics")
            .spawn_role(SPAWN)
            .optional_role("prop_spawner")
            .optional_role("pickup")
            .optional_role("goal")
    }
}

impl Game for Playground {
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let (round, props, goals): (Round, PropsV1, _) = old.read()?;
        Some(Self {
            referee: round.into(),
            props: props.into(),
            goals,
            grabbers: Grabbers::default(),
        })
    }

    fn round_started(&mut self, world: &mut dyn World) {
        self.referee.round.reset(world);
        world.clear_facts(&["props"]);
        self.props = Props::default();
        self.grabbers = Grabbers::default();
        let goals = world.sites("goal").into_iter();
        self.goals = goals.filter_map(|site| site.bounds).collect();
    }

    fn joined(&mut self, world: &mut dyn World, player: EntityId, _: Option<&str>) {
        world.respawn_at(player, SPAWN);
        self.show_hud(world);
    }

    fn spawned(&mut self, world: &mut dyn World, player: EntityId) {
        world.set_appearance(player, Character::new(COLOUR).into());
        world.give_weapon(player, grabber::WEAPON);
        self.grabbers.let_go(player);
        menu::open(world, player);
    }

    fn left(&mut self, world: &mut dyn World, player: EntityId) {
        self.referee.left(world, player, &[]);
        self.props.clean_up(world, player);
        self.grabbers.let_go(player);
    }

    fn asked_to_respawn(&mut self, world: &mut dyn World, player: EntityId) -> bool {
        world.respawn_at(player, SPAWN);
        true
    }

    fn tick(&mut self, world: &mut dyn World) {
        let pacing = settings::pacing(world);
        let turn = self.referee.advance(world, pacing);
        match turn {
            Some(Turn::TimeUp) => {
                self.referee
                    .draw(world, Reason::Time, "The map is cleaned up.");
            }
            Some(Turn::Revive(player)) => world.respawn_at(player, SPAWN),
            _ => {}
        }
        self.grabbers.carry(world);
        let mut goals = self.goals.iter();
        if let Some(scorer) = goals.find_map(|goal| self.props.owner_within(world, *goal)) {
            let why = "Their prop is in the goal.";
            self.referee
                .win_alone(world, scorer, Reason::Objective, why);
        }
        if turn.is_some() || world.is_every(0.25) {
            self.show_hud(world);
        }
    }

    fn chose(&mut self, world: &mut dyn World, player: EntityId, _: &str, choice: usize) {
        if let Some((_, model)) = menu::PROPS.get(choice) {
            menu::open(world, player);
            self.props.choose_model(player, model);
            self.props.spawn(world, player, &self.goals);
        }
    }

    fn pressed(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if buttons.has(Buttons::DROP) {
            self.props.undo(world, player);
        }
        if self.grabbers.held_by(player).is_some() {
            self.grabbers.press_while_holding(world, player, buttons);
        } else {
            self.press_with_free_hands(world, player, buttons);
        }
    }

    fn bot(&self, world: &dyn World, bot: &Bot) -> Option<Intent> {
        Some(self.intent(world, bot))
    }

    /// Nobody is hurt by a player, or by a thrown prop.
    fn damage(&mut self, world: &mut dyn World, damage: Damage) {
        let is_harmless = |attacker| world.is_loose(attacker) || world.body(attacker).is_some();
        if !damage.attacker.is_some_and(is_harmless) {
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
            Some(KnownEvent::Strip(_)) => {
                world.pass_on(Call::Event(event));
                for player in players {
                    world.give_weapon(player, grabber::WEAPON);
                }
            }
            _ => {
                if let Some(player) = event.death() {
                    self.referee.round.revive_in(world, player, 1.0);
                }
                world.pass_on(Call::Event(event));
            }
        }
    }
}

impl Playground {
    /// The attack grabs. Use copies the map's prop that is in view, or else opens the menu. The second
    /// attack spawns the last choice again, or with crouch removes all the player's props.
    fn press_with_free_hands(&mut self, world: &mut dyn World, player: EntityId, buttons: Buttons) {
        if buttons.has(Buttons::ATTACK) {
            self.grabbers.grab(world, player);
        }
        if buttons.has(Buttons::USE) {
            if self.props.choose_in_view(world, player) {
                self.props.spawn(world, player, &self.goals);
            } else {
                menu::open(world, player);
            }
        }
        if buttons.has(Buttons::ATTACK2) {
            let held = world.body(player).unwrap_or_default().command.buttons;
            if held.has(Buttons::CROUCH) {
                self.props.clean_up(world, player);
            } else {
                self.props.spawn(world, player, &self.goals);
            }
        }
    }
}
