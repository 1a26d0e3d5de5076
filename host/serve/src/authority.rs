//! The loop that ticks the world by the clock, and carries out what pages ask.

use crate::line::{Greeting, LineId, News, Outbox};
use crate::lobby::Lobby;
use crate::message::{Notice, Request};
use crate::seat::Seat;
use crate::{Host, Mode, search};
use dotbsp_plugin::component::{Call, Event, Motion, Players, World as _};
use dotbsp_plugin::kinds::events::Chat;
use dotbsp_plugin::map::Map;
use dotbsp_seats::{Advice, WarmUp, ask_to_respawn};
use dotbsp_world::World;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Time that is lost beyond this is given up, not caught up.
const LONGEST_LAG: Duration = Duration::from_millis(250);
/// An idle map sends no packets, so this is how a page knows that the server still answers.
const HEARTBEAT: Duration = Duration::from_secs(1);
const LOG_LINES_A_TICK: usize = 50;
const TICKS_AN_INSPECTION: u64 = 8;

pub(crate) struct Authority<'a> {
    world: World,
    /// The world as it was before it ran.
    map: Map,
    host: &'a mut dyn Host,
    mode: Mode,
    lobby: Lobby,
    warm_up: WarmUp,
    is_paused: bool,
    /// The clock stands still until a player touches a key.
    is_held: bool,
    /// A restart waits for the next tick, so that many requests cost one restart.
    is_restart_due: bool,
}

impl<'a> Authority<'a> {
    pub fn new(mut world: World, host: &'a mut dyn Host, mode: Mode, is_paused: bool) -> Self {
        if mode != Mode::Play {
            world.start_trace();
        }
        Self {
            map: world.map(),
            world,
            host,
            mode,
            lobby: Lobby::default(),
            warm_up: WarmUp::default(),
            is_paused,
            is_held: false,
            is_restart_due: false,
        }
    }

    pub fn run(&mut self, inbox: &Receiver<News>) -> Option<()> {
        let length = Duration::from_secs_f64(1.0 / self.world.settings().rate);
        let mut due = Instant::now();
        let mut last_beat = Instant::now();
        loop {
            due += length;
            // A world that is too slow for its rate must still answer its clients.
            for news in Vec::from_iter(inbox.try_iter()) {
                self.handle(news).continue_value()?;
            }
            while let Some(left) = due.checked_duration_since(Instant::now()) {
                match inbox.recv_timeout(left) {
                    Ok(news) => self.handle(news).continue_value()?,
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return None,
                }
            }
            self.take_turn().continue_value()?;
            if due.elapsed() > LONGEST_LAG {
                due = Instant::now();
                self.send_clock();
            }
            if last_beat.elapsed() >= HEARTBEAT {
                last_beat = Instant::now();
                self.send_to_all(&Notice::Alive(self.world.now()));
            }
        }
    }

    /// What happens in the time of one tick. A map with no page does not run.
    fn take_turn(&mut self) -> ControlFlow<()> {
        self.lobby.expire(&mut self.world, self.host);
        if std::mem::take(&mut self.is_restart_due) {
            self.restart();
            // So that the log has the restart before the new round's inputs.
            self.report();
        }
        if self.is_held && self.lobby.lone().is_none_or(|(_, has_moved)| has_moved) {
            self.is_held = false;
            self.send_clock();
        }
        if self.is_paused || self.is_held || self.lobby.seats.is_empty() {
            self.report();
            return ControlFlow::Continue(());
        }
        self.tick()?;
        if self.mode != Mode::Replay {
            // One who plays against bots is not alone.
            let lone = self
                .lobby
                .lone()
                .filter(|_| self.world.players().len() == 1);
            let advice = self.warm_up.after_tick(&self.world, lone);
            if advice != Advice::CarryOn {
                self.restart();
            }
            if advice == Advice::RestartAndHold {
                self.is_held = true;
                self.send_clock();
            }
        }
        ControlFlow::Continue(())
    }

    fn restart(&mut self) {
        self.world.restart_round();
        self.warm_up.note_round(&self.world);
    }

    fn tick(&mut self) -> ControlFlow<()> {
        for seat in self.lobby.seats.values_mut() {
            seat.command(&mut self.world);
        }
        self.host.command_bots(&mut self.world);
        self.world.advance(1);
        self.report();
        self.host.ticked(&self.world)
    }

    fn report(&mut self) {
        self.world.replicate();
        let trace = self.world.take_trace_with_ends().into_iter();
        let left_out = trace.len().saturating_sub(LOG_LINES_A_TICK);
        let (lines, ends): (Vec<_>, Vec<_>) = trace.take(LOG_LINES_A_TICK).unzip();
        let (lines, ends) = (&lines[..], &ends[..]);
        for seat in self.lobby.seats.values() {
            if seat.wants_log && !lines.is_empty() {
                seat.outbox.notice(&Notice::Log {
                    lines,
                    ends,
                    left_out,
                });
            }
        }
        let is_still = self.is_paused || self.is_held;
        for seat in self.lobby.seats.values_mut() {
            seat.send_view(&self.world);
            if is_still || self.world.now().0.is_multiple_of(TICKS_AN_INSPECTION) {
                seat.send_inspection(&self.world);
            }
        }
    }

    fn send_clock(&self) {
        self.send_to_all(&self.clock());
    }

    fn send_to_all(&self, notice: &Notice) {
        for seat in self.lobby.seats.values() {
            seat.outbox.notice(notice);
        }
    }

    fn clock(&self) -> Notice<'static> {
        Notice::Clock {
            tick: self.world.now(),
            is_paused: self.is_paused,
            is_held: self.is_held,
        }
    }

    fn handle(&mut self, news: News) -> ControlFlow<()> {
        match news {
            News::Joined(line, greeting, outbox) => self.join(line, greeting, outbox),
            News::Asked(line, request) => return self.answer(line, request),
            News::Left(line, why) => {
                if let Some(why) = &why
                    && self.lobby.seats.contains_key(&line)
                {
                    self.host.warn(&format!("a client was dropped: {why}"));
                }
                let may_return = self.mode != Mode::Replay;
                self.lobby
                    .leave(&mut self.world, self.host, line, may_return);
            }
        }
        ControlFlow::Continue(())
    }

    fn join(&mut self, line: LineId, greeting: Greeting, outbox: Outbox) {
        let was_empty = self.lobby.is_empty();
        let admission = match self.lobby.admit(&mut self.world, self.host, &greeting) {
            Ok(admission) => admission,
            Err(why) => {
                self.host.warn(&format!("a client was dropped: {why}"));
                return outbox.hang_up(&why);
            }
        };
        if admission.is_new
            && self.mode != Mode::Replay
            && self
                .warm_up
                .should_restart_for_arrival(&self.world, was_empty)
        {
            self.restart();
        }
        let seat = Seat::new(&mut self.world, admission.player, greeting.ticket, outbox);
        let clock = self.clock();
        self.lobby.sit(line, seat).notice(&clock);
    }

    fn answer(&mut self, line: LineId, request: Request) -> ControlFlow<()> {
        let world = &mut self.world;
        let Some(seat) = self.lobby.seats.get_mut(&line) else {
            return ControlFlow::Continue(());
        };
        let player = seat.player;
        match request {
            _ if self.mode == Mode::Play && !request.is_for_players() => {
                let why = "Only a designer can do that, and this server is for playing.";
                seat.outbox.notice(&Notice::Refused(why));
            }
            Request::Input(input) => seat.take_input(input),
            Request::Choose { menu, choice } => seat.choose(world, &menu, choice),
            Request::Weapon(place) => seat.take_weapon(place),
            Request::Name(name) => world.set_player_name(player, &name),
            Request::Leave => {
                seat.outbox.hang_up("");
                self.lobby.leave(world, self.host, line, false);
            }
            Request::AskRespawn => {
                let is_answered = ask_to_respawn(world, player);
                if !is_answered && self.mode != Mode::Play {
                    Players::respawn(world, player, None);
                } else if !is_answered {
                    let why = "In this game you cannot respawn at will.";
                    seat.outbox.notice(&Notice::Refused(why));
                }
            }
            Request::Say(text) => {
                let chat = Chat::new(text).by(player).name(world.player_name(player));
                world.call(Call::Event(Event::of(None, chat)));
            }
            Request::Inspect(id) => seat.inspect(world, &self.map, id),
            Request::Find(text) => {
                let (entities, absent) = search::find(world, &self.map, player, &text);
                seat.outbox.notice(&Notice::Found {
                    text,
                    entities,
                    absent,
                });
            }
            Request::Log(is_wanted) => seat.wants_log = is_wanted,
            Request::Restart => self.is_restart_due = true,
            Request::Respawn => Players::respawn(world, player, None),
            Request::Land(origin) => {
                let angles = None;
                seat.has_moved = true;
                world.apply_motion(player, Motion::Teleport { origin, angles });
                world.apply_motion(player, Motion::Velocity(Default::default()));
            }
            Request::Pause(is_paused) => {
                self.is_paused = is_paused;
                self.send_clock();
            }
            Request::Step if self.is_paused => {
                self.tick()?;
                self.send_clock();
            }
            Request::Step => {}
        }
        ControlFlow::Continue(())
    }
}
