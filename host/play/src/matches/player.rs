//! One bot: in each tick it senses, asks its game now and then, and joins its legs and hands into one command.

use super::atlas::{Atlas, Atlases};
use super::clutter::Clutter;
use super::ground::Ground;
use super::hands::{self, Grip, Hands};
use super::legs::{Chore, Legs};
use super::scene::Scene;
use super::senses::Senses;
use super::wants::Wants;
use crate::dice::Dice;
use crate::nav::Present;
use crate::seating::FINISH_ROLES;
use dotbsp_plugin::component::{BodyState, Buttons, Command, EntityId, direction};
use dotbsp_plugin::game::{Bot, Deed, Intent};
use dotbsp_world::{Players as _, Services as _, Space as _, World};
use glam::{Vec2, Vec3};

/// In seconds: how often it looks for players, asks its game, and looks for things.
const LOOKING: f64 = 0.09;
const THINKING: f64 = 0.18;
const BROWSING: f64 = 0.45;
/// In seconds: the quickest and the slowest reaction to somebody who comes into sight.
const REACTION: [f64; 2] = [0.2, 0.45];
/// In seconds: how long it looks at what has startled it, and the longest that it stares one way at rest.
const GLANCE: f64 = 0.8;
const STARE: f64 = 3.0;
/// In seconds: how long it may have been where it wanted to use or attack a thing, and not done so.
const FUMBLING: f64 = 3.0;

pub(super) struct Player<'a> {
    pub id: EntityId,
    /// It spreads the bots' work over the ticks.
    number: u64,
    dice: Dice,
    reaction: f64,
    hands: Hands,
    /// `None` while it is dead.
    life: Option<Life<'a>>,
}

/// All that it forgets when it dies.
#[derive(Default)]
struct Life<'a> {
    /// The round and the side in which it began.
    part: (u32, String),
    began: f64,
    seed: u64,
    senses: Senses,
    intent: Intent,
    /// When the intent's deed became what it is, or the legs last had not arrived.
    deed_since: f64,
    wants: Wants,
    legs: Legs<'a>,
    /// Where it last stood.
    last_floor: Option<Vec3>,
    /// Where it looks while it has nothing better to look at, and until when.
    gaze: Option<(Vec2, f64)>,
}

impl<'a> Player<'a> {
    pub fn new(id: EntityId, number: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            id,
            number: number as u64,
            reaction: dice.between(REACTION[0], REACTION[1]),
            hands: Hands::new(&mut dice),
            dice,
            life: None,
        }
    }

    pub fn take_stuck_place(&mut self) -> Option<Vec3> {
        self.life.as_mut()?.legs.stuck_at.take()
    }

    pub fn play(&mut self, world: &mut World, atlases: &mut Atlases<'a>, scene: &Scene) {
        let Some(body) = world.body(self.id).filter(|body| body.is_alive) else {
            self.note_death(world, atlases);
            return world.command(self.id, Command::default());
        };
        let is_due = |seconds: f64| {
            let ticks = (seconds * world.settings().rate).round().max(1.0) as u64;
            (world.now().0 + self.number * 5).is_multiple_of(ticks)
        };
        let [looks, thinks, browses] = [LOOKING, THINKING, BROWSING].map(is_due);
        let mut life = self.current_life(world, thinks);
        life.senses
            .hear(world, self.id, &body, scene, &mut self.dice);
        if body.is_on_ground {
            life.last_floor = Some(body.origin);
        }
        if looks {
            life.senses
                .look_for_players(world, self.id, &body, self.reaction);
        }
        if browses {
            life.senses.look_for_things(world, self.id, &body, scene);
        }
        if thinks {
            self.think(world, &mut life, &body);
        }
        if life.intent.deed == Deed::AskToRespawn {
            world.ask_to_respawn(self.id);
            return world.command(self.id, Command::default());
        }
        let (atlas, twins) = atlases.of_team(world.team(self.id));
        let present = Present {
            world,
            twins,
            beams: &scene.beam_boxes,
        };
        let command = self.act(atlas, present, &scene.clutter, &mut life, &body, thinks);
        world.command(self.id, crate::mouse::by_counts(command));
        self.life = Some(life);
    }

    fn note_death(&mut self, world: &World, atlases: &mut Atlases) {
        if let Some(feet) = self.life.take().and_then(|life| life.last_floor)
            && world
                .last_damage(self.id)
                .is_some_and(|it| it.instigator.is_none_or(|by| by == self.id))
        {
            let (atlas, _) = atlases.of_team(world.team(self.id));
            atlas.note_grave(feet.into());
        }
    }

    /// A new round or a change of side begins a new life, as a death does.
    fn current_life(&mut self, world: &World, checks_side: bool) -> Life<'a> {
        let part = || (world.round(), world.fact(Some(self.id), "side").to_string());
        match self.life.take() {
            Some(life) if life.part.0 == world.round() && (!checks_side || life.part == part()) => {
                life
            }
            _ => Life {
                part: part(),
                began: world.time(),
                seed: self.dice.seed(),
                ..Life::default()
            },
        }
    }

    fn think(&mut self, world: &mut World, life: &mut Life, body: &BodyState) {
        let now = world.time();
        let mut bot = Bot::new(self.id, life.seed);
        life.senses
            .tell(&mut bot, body.origin.midpoint(body.eyes), now);
        bot.is_lost = life.legs.is_lost;
        bot.age = (now - life.began) as f32;
        let intent = world.ask_intent(bot).unwrap_or_else(|| {
            let mut roles = FINISH_ROLES.into_iter();
            let finish = roles.find(|role| !world.sites(role).is_empty());
            finish.map_or(Intent::roam(), Intent::reach)
        });
        let is_under_way = life.legs.has_a_goal() && !life.legs.has_arrived;
        if intent.deed != life.intent.deed || is_under_way {
            life.deed_since = now;
        }
        if let Deed::Use(thing) | Deed::Attack(thing) = intent.deed
            && now - life.deed_since > FUMBLING
        {
            life.senses.be_done_with(thing, now);
        }
        life.legs.breaks_through = intent.breaks_through;
        life.intent = intent;
    }

    fn act(
        &mut self,
        atlas: &mut Atlas<'a>,
        present: Present,
        clutter: &Clutter,
        life: &mut Life<'a>,
        body: &BodyState,
        has_thought: bool,
    ) -> Command {
        let world = present.world;
        let mut ground = Ground {
            atlas,
            present,
            clutter,
            player: self.id,
            body: world.walker(self.id).unwrap_or_default(),
            dice: &mut self.dice,
        };
        let mut keys = Command::default();
        if !world.is_frozen(self.id) {
            if has_thought && crate::pilot::is_supported(&ground.body) {
                let destination = &life.intent.destination;
                life.wants
                    .pursue(destination, &mut ground, &mut life.legs, &mut life.senses);
            }
            keys = life.legs.next(&mut ground);
        }
        if keys.look.is_some()
            && (!life.legs.is_view_free() || body.is_on_ladder || body.water_level >= 2)
        {
            return keys;
        }
        let heading = heading(&keys);
        let grip = self.grip(world, life, body);
        let wanted = grip
            .view
            .unwrap_or_else(|| self.gaze(world, life, body, heading));
        let view = hands::turn(body.view.truncate(), wanted, world.tick_length());
        let ahead = direction(Vec3::Y * view.y).truncate();
        let change = if has_thought {
            hands::change_of_weapon(world, self.id)
        } else {
            Buttons::NONE
        };
        let selection = if grip.buttons.chosen().is_some() {
            Buttons::NONE
        } else {
            change
        };
        Command {
            forward: heading.dot(ahead),
            side: heading.perp_dot(ahead),
            look: Some(view.into()),
            buttons: keys.buttons | grip.buttons | selection,
        }
    }

    /// The intent's deed comes before the legs' chore, if it has something to look at.
    fn grip(&mut self, world: &World, life: &mut Life, body: &BodyState) -> Grip {
        let now = world.time();
        let grip = match life.intent.deed {
            Deed::Attack(target) => {
                self.hands
                    .attack(world, self.id, target, &life.senses, &mut self.dice)
            }
            Deed::Use(target) => hands::use_key(world, self.id, target),
            Deed::Press(buttons, Some(place)) => hands::press_at(body, place, buttons),
            Deed::Press(buttons, None) => Grip {
                view: None,
                buttons,
            },
            Deed::Nothing | Deed::AskToRespawn => Grip::default(),
        };
        if grip.buttons != Buttons::NONE {
            match life.intent.deed {
                Deed::Attack(target) if life.senses.track(target, now).is_some() => {}
                Deed::Attack(thing) | Deed::Use(thing) => {
                    life.senses.be_done_with(thing, now);
                    life.intent.deed = Deed::Nothing;
                }
                Deed::Press(_, place) => life.intent.deed = Deed::Press(Buttons::NONE, place),
                Deed::Nothing | Deed::AskToRespawn => {}
            }
            return grip;
        }
        match life.legs.chore {
            Some(Chore::Use(target)) => {
                let grip = hands::use_key(world, self.id, target);
                if grip.buttons != Buttons::NONE {
                    life.legs.note_worked(target, now);
                }
                grip
            }
            Some(Chore::Break(target)) => hands::smash(world, self.id, target),
            None => grip,
        }
    }

    /// With nothing to aim at, it looks at what has startled it, or where it goes, or about it.
    fn gaze(&mut self, world: &World, life: &mut Life, body: &BodyState, heading: Vec2) -> Vec2 {
        let now = world.time();
        if let Some(place) = life.senses.startled_by.take() {
            life.gaze = Some((hands::view_of(place - body.eyes), now + GLANCE));
        }
        match life.gaze {
            Some((view, until))
                if now < until && (heading == Vec2::ZERO || until - now <= GLANCE) =>
            {
                view
            }
            _ if heading != Vec2::ZERO => {
                life.gaze = None;
                hands::view_of(heading.extend(0.0))
            }
            _ => {
                let ways = [(); 3].map(|()| self.dice.direction().as_vec2().extend(0.0));
                let room = |way: &Vec3| {
                    let hit = world.trace_line(body.eyes, body.eyes + *way * 1000.0, &[self.id]);
                    hit.map_or(1000.0, |hit| hit.point.distance(body.eyes)) as i32
                };
                let view = hands::view_of(ways.into_iter().max_by_key(room).unwrap_or(Vec3::X));
                life.gaze = Some((view, now + self.dice.between(GLANCE, STARE)));
                view
            }
        }
    }
}

/// The way on the level in which some keys press; zero if they do not.
fn heading(keys: &Command) -> Vec2 {
    let ahead = direction(Vec3::Y * keys.look.unwrap_or_default()[1]).truncate();
    (ahead * keys.forward - ahead.perp() * keys.side).normalize_or_zero()
}
