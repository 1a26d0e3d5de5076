//! Getting one body to a goal, a stride at a time, and noticing when it gets nowhere.

mod obstacles;

use super::atlas::Errand;
use super::ground::Ground;
use super::search::{Traveller, miss};
use super::strides::Stride;
use super::way::{Standing, Way};
use crate::goal::Goal;
use crate::nature::signature;
use crate::nav::{Switch, yields_to_touch};
use crate::pilot::{Move, is_supported};
use dotbsp_plugin::component::{Buttons, Command, EntityId, World as _};
use dotbsp_sim::movement::Walker;
use glam::{DVec2, DVec3, Vec3};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

/// In seconds: how long it may get no farther before it takes another way; on open ground, and at
/// something that moves or opens by itself.
const PATIENCE: f64 = 2.5;
const PATIENCE_AT_A_GATE: f64 = 12.0;
/// In seconds: how long it stands when it sees no move, and how often it may search for a way.
pub(super) const PAUSE: f64 = 0.3;
/// In seconds: how long a gate stays given up, and a switch counts as worked.
const SHUT_SECONDS: f64 = 45.0;
/// After so many setbacks in one spot it counts as stuck there, and after so many as lost.
const STUCK_AFTER: u32 = 2;
const LOST_AFTER: u32 = 3;
/// On a course, giving up means starting again, so it tries for much longer.
const LOST_ON_A_COURSE_AFTER: u32 = 24;
const ONE_SPOT: f64 = 200.0;
/// In units of running: what a place at which it got nowhere costs from then on.
const TROUBLE: f32 = 500.0;

/// What the hands must do for the legs to get on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chore {
    Use(EntityId),
    Break(EntityId),
}

#[derive(Default)]
pub(super) struct Legs<'a> {
    pub breaks_through: bool,
    pub chore: Option<Chore>,
    /// It is in its goal, or at the end of a way that leads only towards that.
    pub has_arrived: bool,
    pub is_lost: bool,
    pub stuck_at: Option<Vec3>,
    errand: Option<Rc<Errand<'a>>>,
    /// A switch that it goes to first, for the sake of a gate.
    detour: Option<(Switch, Rc<Errand<'a>>)>,
    way: Option<Way>,
    searched_at: f64,
    /// How many places it knew to have graves. With a new one, it searches again.
    graves: usize,
    /// Where and when its last stride began, if that was straight at the goal; and until when it takes none.
    straight_from: Option<(DVec3, f64)>,
    crooked_until: f64,
    moves: VecDeque<Move>,
    expects_teleports: bool,
    last_body: Option<Walker>,
    /// The least cost that has been left of the way, and when that was.
    progress: Option<(f32, f64)>,
    /// Where it has last had setbacks, and how many.
    setbacks: (DVec3, u32),
    /// When it last worked each door or switch.
    worked: BTreeMap<EntityId, f64>,
    /// The survey's gates that it has given up, and since when.
    shut: BTreeSet<EntityId>,
    shut_at: f64,
    /// What it is breaking, as that last showed itself.
    broken_so_far: String,
}

impl<'a> Legs<'a> {
    /// Sets out for a new goal, or with `None` stops. A `way` spares it the search.
    pub fn head_for(&mut self, errand: Option<Rc<Errand<'a>>>, way: Option<Way>) {
        self.errand = errand;
        self.detour = None;
        self.has_arrived = false;
        self.is_lost = false;
        self.take(way);
        if self.is_view_free() && self.last_body.is_some_and(|body| body.ground.is_some()) {
            self.moves.clear();
        }
    }

    pub fn has_a_goal(&self) -> bool {
        self.errand.is_some()
    }

    /// For a goal that has moved a little. It keeps its way.
    pub fn adjust(&mut self, errand: Rc<Errand<'a>>) {
        self.errand = Some(errand);
    }

    /// A few steps that lead nowhere, if it is doing nothing else.
    pub fn sidestep(&mut self, ground: &mut Ground<'_, 'a>, direction: DVec2) {
        let nowhere = Goal::boxes(Vec::new());
        if self.moves.is_empty() && ground.body.ground.is_some() {
            let stride = ground
                .chooser(&nowhere)
                .steps(direction, Buttons::NONE, 0.35);
            self.moves
                .extend(stride.into_iter().flat_map(|it| it.moves));
        }
    }

    pub fn traveller<'t, 'g: 't>(&'t self, ground: &Ground<'g, '_>) -> Traveller<'t> {
        ground.traveller(&self.shut, self.breaks_through)
    }

    /// Whether its moves work whichever way the body looks.
    pub fn is_view_free(&self) -> bool {
        self.moves.iter().all(Move::leaves_the_view_free)
    }

    /// The hands have done the chore.
    pub fn note_worked(&mut self, entity: EntityId, time: f64) {
        self.worked.insert(entity, time);
        self.chore = None;
    }

    /// The keys for the next tick.
    pub fn next(&mut self, ground: &mut Ground<'_, 'a>) -> Command {
        let (body, physics) = (ground.body, ground.atlas.bot.nav.physics);
        let before = self.last_body.replace(body);
        if !self.expects_teleports && before.is_some_and(|it| physics.is_teleported(&it, &body)) {
            self.moves.clear();
        }
        let mut has_chosen = false;
        loop {
            while let Some(action) = self.moves.front_mut() {
                if let Some(command) = action.next_in(ground.present.world, &body, &physics) {
                    return command;
                }
                self.moves.pop_front();
            }
            if std::mem::replace(&mut has_chosen, true) {
                return Command::default();
            }
            let stride = if is_supported(&body) {
                self.choose(ground)
            } else {
                Stride::of(Move::land())
            };
            self.moves = stride.moves.into();
            self.expects_teleports = stride.expects_teleports;
        }
    }

    fn take(&mut self, way: Option<Way>) {
        self.way = way;
        self.progress = None;
        self.chore = None;
    }

    fn choose(&mut self, ground: &mut Ground<'_, 'a>) -> Stride {
        let (world, now) = (ground.present.world, ground.present.world.time());
        if now - self.shut_at > SHUT_SECONDS {
            self.shut.clear();
        }
        self.end_detour_if_done(ground);
        let detour = self.detour.as_ref().map(|(_, errand)| errand);
        let Some(errand) = detour.or(self.errand.as_ref()).cloned() else {
            return Stride::of(Move::stop());
        };
        let is_there = errand.goal.would_hold(world, ground.player, &ground.body);
        self.has_arrived = is_there && self.detour.is_none();
        if is_there {
            self.progress = None;
            self.chore = match self.detour {
                Some((Switch::Use(id), _)) => Some(Chore::Use(id)),
                Some((Switch::Break(id), _)) => Some(Chore::Break(id)),
                _ => None,
            };
            return Stride::of(Move::stop());
        }
        self.chore = None;
        if let Some(stride) = self.run_straight(ground, &errand.goal) {
            return stride;
        }
        let Some(standing) = self.find_way(ground, &errand) else {
            return self.blunder(ground, &errand.goal);
        };
        self.follow(ground, &errand.goal, standing)
    }

    /// What cannot be judged, such as a prop that pushes back, may hold such a run up. It then goes by a way for a while.
    fn run_straight(&mut self, ground: &mut Ground<'_, 'a>, goal: &Goal<'a>) -> Option<Stride> {
        const LEAST_MOVE: f64 = 12.0;
        let (origin, now) = (ground.body.origin, ground.present.world.time());
        let last = self.straight_from.take();
        if last.is_some_and(|(from, at)| {
            from.distance(origin) < LEAST_MOVE && (0.25..1.0).contains(&(now - at))
        }) {
            self.crooked_until = now + 2.0 * PATIENCE;
        }
        if now < self.crooked_until {
            return None;
        }
        let stride = ground.chooser(goal).straight()?;
        self.straight_from = Some((origin, now));
        self.progress = None;
        Some(stride)
    }

    /// Where it is on its way, which it searches for anew if it has left that.
    fn find_way(&mut self, ground: &mut Ground<'_, 'a>, errand: &Errand) -> Option<Standing> {
        if std::mem::replace(&mut self.graves, ground.atlas.graves.len()) != self.graves {
            self.way = None;
        }
        let nav = &mut ground.atlas.bot.nav;
        if let Some(standing) = self
            .way
            .as_ref()
            .and_then(|way| way.locate(nav, &ground.body))
        {
            return Some(standing);
        }
        let now = ground.present.world.time();
        if now - self.searched_at < PAUSE {
            return None;
        }
        self.searched_at = now;
        let from = ground.place()?;
        let traveller = self.traveller(ground);
        let way = ground.atlas.way_to(traveller, from, errand);
        let standing = way.locate(&mut ground.atlas.bot.nav, &ground.body);
        self.take(Some(way));
        standing
    }

    fn follow(
        &mut self,
        ground: &mut Ground<'_, 'a>,
        goal: &Goal<'a>,
        standing: Standing,
    ) -> Stride {
        let now = ground.present.world.time();
        if self
            .progress
            .is_none_or(|(least, _)| standing.left < least - 8.0)
        {
            self.progress = Some((standing.left, now));
        }
        let Some(way) = self.way.take() else {
            return Stride::default();
        };
        let nav = &ground.atlas.bot.nav;
        let gate = way.gate_near(nav, standing);
        let is_at_the_end = standing.at >= way.links.len() && standing.left < 32.0;
        let waits = gate.is_some_and(|gate| {
            let is_moving = ground
                .present
                .twin(gate)
                .is_some_and(|twin| twin.run.is_some());
            is_moving || nav.survey.restless.contains(&gate)
        });
        let patience = if waits { PATIENCE_AT_A_GATE } else { PATIENCE };
        if self
            .progress
            .is_some_and(|(_, since)| now - since > patience)
        {
            self.set_back(ground, &way, standing, gate, is_at_the_end);
            return self.blunder(ground, goal);
        }
        let mut stride = ground.chooser(goal).planned(&way, standing);
        let is_cluttered = way.places.iter().skip(standing.at).take(4).any(|&place| {
            let at = ground.atlas.bot.nav.place(place).at;
            ground.clutter.meets(at, at)
        });
        if stride.is_none() && is_cluttered && now - self.searched_at > PATIENCE {
            // A door may have swung into the way since the search.
            return Stride::default();
        }
        if stride.is_none() {
            stride = self.clear_the_way(ground, goal, &way, standing);
        }
        if stride.is_none() && (way.is_whole || !is_at_the_end) {
            stride = ground.chooser(goal).guessed(&way, standing);
        }
        self.way = Some(way);
        stride.unwrap_or_else(|| ground.pause())
    }

    /// It has got no farther for too long. It goes to a switch of the gate ahead, or else looks for another way.
    fn set_back(
        &mut self,
        ground: &mut Ground<'_, 'a>,
        way: &Way,
        standing: Standing,
        gate: Option<EntityId>,
        is_at_the_end: bool,
    ) {
        self.take(None);
        if is_at_the_end {
            self.is_lost |= self.detour.take().is_none();
            return;
        }
        if let Some(gate) = gate {
            if self.detour.take().is_none() && self.turn_to_a_switch(ground, gate) {
                return;
            }
            let survey = &ground.atlas.bot.nav.survey;
            let twin = ground.present.twin(gate);
            let now = twin.and_then(|twin| signature(ground.present.world, twin.id));
            let opens_by_itself =
                survey.restless.contains(&gate) || twin.is_some_and(yields_to_touch);
            if !opens_by_itself && now == survey.signatures.get(&gate).copied() {
                self.shut.insert(gate);
                self.shut_at = ground.present.world.time();
            }
        }
        for &place in way.places.iter().skip(standing.at + 1).take(3) {
            *ground.atlas.trouble.entry(place).or_default() += TROUBLE;
        }
        self.count_setback(ground);
    }

    fn is_on_a_course(&self, ground: &Ground) -> bool {
        let errand = self.errand.as_ref();
        errand.is_some_and(|errand| ground.atlas.is_a_course(errand))
    }

    fn count_setback(&mut self, ground: &Ground) {
        let origin = ground.body.origin;
        if origin.distance(self.setbacks.0) > ONE_SPOT {
            self.setbacks = (origin, 0);
        }
        self.setbacks.1 += 1;
        if self.setbacks.1 == STUCK_AFTER {
            self.stuck_at = Some(origin.as_vec3());
        }
        let limit = if self.is_on_a_course(ground) {
            LOST_ON_A_COURSE_AFTER
        } else {
            LOST_AFTER
        };
        self.is_lost |= self.setbacks.1 >= limit;
    }

    /// With no way under its feet, it takes any steps that do no harm, at first towards its goal.
    fn blunder(&mut self, ground: &mut Ground<'_, 'a>, goal: &Goal<'a>) -> Stride {
        let now = ground.present.world.time();
        let (_, since) = *self.progress.get_or_insert((f32::MAX, now));
        if now - since > PATIENCE {
            self.progress = None;
            self.count_setback(ground);
        }
        let origin = ground.body.origin;
        let bounds = goal.bounds();
        let mut directions = [(); 3].map(|()| ground.dice.direction());
        directions.sort_by_key(|way| miss(&bounds, origin + way.extend(0.0) * 64.0).to_bits());
        let buttons =
            ground
                .dice
                .pick(&[Buttons::NONE, Buttons::NONE, Buttons::JUMP, Buttons::CROUCH]);
        let skipped = usize::from(ground.dice.chance(0.5));
        let mut tries = directions.into_iter().skip(skipped);
        let stride = tries.find_map(|way| ground.chooser(goal).steps(way, buttons, PAUSE));
        stride.unwrap_or_else(|| ground.pause())
    }
}
