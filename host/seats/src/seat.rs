//! One person's body on the server.

use crate::backlog::Backlog;
use crate::{Request, Update, ask_to_respawn};
use dotbsp_sim::predict::Circumstances;
use dotbsp_world::kinds::events::Chat;
use dotbsp_world::replicate::PeerId;
use dotbsp_world::{Buttons, Call, EntityId, Event, Hud, Services, Space, Tick, World};
use std::sync::mpsc::{Receiver, channel};

/// In characters.
pub const LONGEST_CHAT: usize = 200;
/// In seconds. A line of chat or a wish to respawn that follows the last one sooner is dropped.
const PAUSE: f64 = 0.25;

pub struct Seat {
    player: EntityId,
    backlog: Backlog,
    /// The choice or the weapon for the next tick.
    selection: Buttons,
    has_moved: bool,
    silent_until: Tick,
    line: Option<Line>,
}

/// What only a person on another machine needs.
struct Line {
    peer: PeerId,
    packets: Receiver<Vec<u8>>,
    circumstances: Option<Circumstances>,
}

impl Seat {
    /// For a person at this machine, who needs no updates.
    pub fn local(player: EntityId) -> Self {
        Self {
            player,
            backlog: Backlog::default(),
            selection: Buttons::NONE,
            has_moved: false,
            silent_until: Tick(0),
            line: None,
        }
    }

    pub fn remote(world: &mut World, player: EntityId) -> Self {
        let (post, packets) = channel();
        let peer = world.add_peer(Some(player), move |bytes| _ = post.send(bytes.to_vec()));
        Self {
            backlog: Backlog::with_reserve(),
            line: Some(Line {
                peer,
                packets,
                circumstances: None,
            }),
            ..Self::local(player)
        }
    }

    /// Whether its player has yet touched a key.
    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn take(&mut self, world: &mut World, request: Request) {
        let player = self.player;
        match request {
            Request::Input(input) => self.backlog.add(input),
            // An answer to a menu that has since been replaced is dropped.
            Request::Choose(key, choice) => {
                if world.menu(player).is_some_and(|menu| menu.key == key) {
                    self.selection = Buttons::choice(choice);
                }
            }
            Request::Weapon(place) => self.selection = Buttons::weapon(place),
            Request::Say(_) | Request::Respawn if world.now() < self.silent_until => {}
            Request::Say(text) => {
                let text = text.chars().filter(|it| !it.is_control());
                let text = String::from_iter(text.take(LONGEST_CHAT));
                let chat = Chat::new(text).by(player).name(world.player_name(player));
                world.call(Call::Event(Event::of(None, chat)));
                self.pause(world);
            }
            Request::Respawn => {
                ask_to_respawn(world, player);
                self.pause(world);
            }
        }
    }

    /// Gives the body its next input. Call it before each tick.
    pub fn command(&mut self, world: &mut World) {
        let input = self.backlog.next();
        let Some(body) = world.body(self.player) else {
            return;
        };
        let mut command = input.command(body.view);
        command.buttons = command.buttons | std::mem::take(&mut self.selection);
        self.has_moved |= [input.forward, input.side] != [0.0; 2];
        self.has_moved |= command.buttons != Buttons::NONE;
        world.command(self.player, command);
    }

    /// What to send after each tick. `None` for a person at this machine.
    pub fn update(&mut self, world: &mut World) -> Option<Update> {
        let line = self.line.as_mut()?;
        world.replicate();
        let mut circumstances = world.circumstances(self.player);
        if circumstances == line.circumstances {
            circumstances = None;
        } else {
            line.circumstances.clone_from(&circumstances);
        }
        Some(Update {
            player: self.player,
            tick: world.now(),
            used: self.backlog.used,
            surplus: self.backlog.surplus,
            body: world.body_snapshot(self.player),
            circumstances,
            packets: line.packets.try_iter().map(Into::into).collect(),
        })
    }

    /// Its player stays, for the program to remove.
    pub fn close(self, world: &mut World) {
        if let Some(line) = self.line {
            world.remove_peer(line.peer);
        }
    }

    fn pause(&mut self, world: &World) {
        let ticks = (PAUSE * world.settings().rate) as u64;
        self.silent_until = Tick(world.now().0 + ticks);
    }
}
