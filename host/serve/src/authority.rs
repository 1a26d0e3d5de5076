//! The loop that ticks the world by the clock, and carries out what pages ask.

use crate::Host;
use crate::line::{LineId, News, Outbox};
use crate::links;
use crate::message::{Notice, Request};
use crate::seat::Seat;
use dotbsp_plugin::component::{Call, Event, Motion, World as _};
use dotbsp_plugin::kinds::events::Chat;
use dotbsp_plugin::map::Map;
use dotbsp_world::World;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const MOST_CLIENTS: usize = 64;
/// Time that is lost beyond this is given up, not caught up.
const LONGEST_LAG: Duration = Duration::from_millis(250);
const LOG_LINES_A_TICK: usize = 50;
const TICKS_AN_INSPECTION: u64 = 8;

pub(crate) struct Authority<'a> {
    world: World,
    /// The world as it was before it ran.
    map: Map,
    host: &'a mut dyn Host,
    seats: BTreeMap<LineId, Seat>,
    is_paused: bool,
    /// A restart waits for the next tick, so that many requests cost one restart.
    is_restart_due: bool,
}

impl<'a> Authority<'a> {
    pub fn new(mut world: World, host: &'a mut dyn Host, is_paused: bool) -> Self {
        world.start_trace();
        Self {
            map: world.map(),
            world,
            host,
            seats: BTreeMap::new(),
            is_paused,
            is_restart_due: false,
        }
    }

    pub fn run(&mut self, inbox: &Receiver<News>) -> Option<()> {
        let length = Duration::from_secs_f64(1.0 / self.world.settings().rate);
        let mut due = Instant::now();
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
            if std::mem::take(&mut self.is_restart_due) {
                self.world.restart_round();
            }
            if self.is_paused {
                self.report();
            } else {
                self.tick().continue_value()?;
            }
            if due.elapsed() > LONGEST_LAG {
                due = Instant::now();
                self.send_clock();
            }
        }
    }

    fn tick(&mut self) -> ControlFlow<()> {
        for seat in self.seats.values_mut() {
            seat.command(&mut self.world);
        }
        self.world.advance(1);
        self.report();
        self.host.ticked(&self.world)
    }

    fn report(&mut self) {
        self.world.replicate();
        let trace = self.world.take_trace();
        let (lines, rest) = trace.split_at(trace.len().min(LOG_LINES_A_TICK));
        let left_out = rest.len();
        for seat in self.seats.values_mut() {
            seat.send_view(&self.world);
            if seat.wants_log && !lines.is_empty() {
                seat.outbox.notice(&Notice::Log { lines, left_out });
            }
            if self.is_paused || self.world.now().0.is_multiple_of(TICKS_AN_INSPECTION) {
                seat.send_inspection(&self.world);
            }
        }
    }

    fn send_clock(&self) {
        for seat in self.seats.values() {
            seat.outbox.notice(&self.clock());
        }
    }

    fn clock(&self) -> Notice<'static> {
        Notice::Clock {
            tick: self.world.now(),
            is_paused: self.is_paused,
        }
    }

    fn handle(&mut self, news: News) -> ControlFlow<()> {
        match news {
            News::Joined(line, outbox) => self.join(line, outbox),
            News::Asked(line, request) => return self.answer(line, request),
            News::Left(line, why) => {
                if let Some(why) = why {
                    self.host.warn(&format!("a client was dropped: {why}"));
                }
                if let Some(seat) = self.seats.remove(&line) {
                    self.world.remove_peer(seat.peer);
                    self.host.unseat(&mut self.world, seat.player);
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn join(&mut self, line: LineId, outbox: Outbox) {
        let seated = if self.seats.len() < MOST_CLIENTS {
            self.host.seat(&mut self.world)
        } else {
            Err(format!("the server is full, with {MOST_CLIENTS} clients"))
        };
        match seated {
            Ok(player) => {
                let seat = Seat::new(&mut self.world, player, outbox);
                seat.outbox.notice(&self.clock());
                self.seats.insert(line, seat);
            }
            Err(why) => outbox.hang_up(&why),
        }
    }

    fn answer(&mut self, line: LineId, request: Request) -> ControlFlow<()> {
        let world = &mut self.world;
        let Some(seat) = self.seats.get_mut(&line) else {
            return ControlFlow::Continue(());
        };
        let player = seat.player;
        match request {
            Request::Input(input) => seat.take_input(input),
            Request::Inspect(id) => seat.inspect(world, &self.map, id),
            Request::Find(text) => {
                let entities = links::find(world, &self.map, player, &text);
                seat.outbox.notice(&Notice::Found { text, entities });
            }
            Request::Log(is_wanted) => seat.wants_log = is_wanted,
            Request::Restart => self.is_restart_due = true,
            Request::Respawn => world.respawn(player, world.spawn_of(player).unwrap_or_default()),
            Request::Land(origin) => {
                let angles = None;
                world.apply_motion(player, Motion::Teleport { origin, angles });
                world.apply_motion(player, Motion::Velocity(Default::default()));
            }
            Request::Say(text) => {
                world.call(Call::Event(Event::of(None, Chat::new(text).by(player))));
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
