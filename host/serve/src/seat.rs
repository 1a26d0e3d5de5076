//! One connected page: its body, what it holds down, and which notices it has asked for.

use crate::inspect::Inspection;
use crate::line::Outbox;
use crate::links::{self, Sender};
use crate::message::{Input, Notice};
use dotbsp_plugin::component::{Buttons, Command, EntityId, Hud, Space};
use dotbsp_plugin::map::Map;
use dotbsp_sim::replicate::PeerId;
use dotbsp_world::World;

pub(crate) struct Seat {
    pub player: EntityId,
    pub peer: PeerId,
    pub outbox: Outbox,
    /// By which its page gets the seat back; empty if it has none.
    pub ticket: String,
    /// Its player has touched a key.
    pub has_moved: bool,
    pub wants_log: bool,
    held: Input,
    /// What has gone down since the last tick, so that no tap is lost.
    tapped: Buttons,
    /// The choice or the weapon for the next tick.
    selection: Buttons,
    /// The view that the page believes it has, and how often the map has changed that.
    view: Option<[f32; 2]>,
    turns: u32,
    /// The yaw by which movers have turned the body in all.
    carried: f32,
    inspected: Option<Inspected>,
}

struct Inspected {
    id: EntityId,
    /// They never change, so they are looked for once.
    senders: Vec<Sender>,
    last_sent: Option<Inspection>,
}

impl Seat {
    pub fn new(world: &mut World, player: EntityId, ticket: String, outbox: Outbox) -> Self {
        outbox.notice(&Notice::Welcome(player));
        let packets = outbox.clone();
        let mut seat = Self {
            player,
            peer: world.add_peer(Some(player), move |bytes| packets.packet(bytes)),
            outbox,
            ticket,
            has_moved: false,
            wants_log: false,
            held: Input::default(),
            tapped: Buttons::NONE,
            selection: Buttons::NONE,
            view: None,
            turns: 0,
            carried: 0.0,
            inspected: None,
        };
        seat.send_view(world);
        seat
    }

    pub fn has_ticket(&self, ticket: &str) -> bool {
        !ticket.is_empty() && self.ticket == ticket
    }

    /// An answer to a menu that has since been replaced is dropped.
    pub fn choose(&mut self, world: &World, key: &str, choice: usize) {
        if world.menu(self.player).is_some_and(|menu| menu.key == key) {
            self.selection = Buttons::choice(choice);
            self.has_moved = true;
        }
    }

    pub fn take_weapon(&mut self, place: usize) {
        self.selection = Buttons::weapon(place);
    }

    /// A look that was sent before the page knew that the map had turned its view is dropped,
    /// because it would undo that turn.
    pub fn take_input(&mut self, mut input: Input) {
        input.buttons = input.buttons.keys();
        self.has_moved |= [input.forward, input.side] != [0.0; 2] || input.buttons != Buttons::NONE;
        self.tapped = self.tapped | input.buttons.without(self.held.buttons);
        let look = if input.turns == self.turns {
            let unseen_turn = self.carried - input.carried;
            input.look.map(|[pitch, yaw]| [pitch, yaw + unseen_turn])
        } else {
            None
        };
        self.held = Input {
            look: look.or(self.held.look),
            ..input
        };
    }

    /// Gives the body what the page holds down. Call it before each tick.
    pub fn command(&mut self, world: &mut World) {
        let look = self.held.look.take();
        if let Some([pitch, yaw]) = look {
            self.view = Some([pitch, yaw % 360.0]);
        }
        let once = std::mem::take(&mut self.tapped) | std::mem::take(&mut self.selection);
        let command = Command {
            forward: self.held.forward,
            side: self.held.side,
            look,
            buttons: self.held.buttons | once,
        };
        world.command(self.player, command);
    }

    /// Turns the page's view if the map has turned the body. A dead player's view is the page's own.
    pub fn send_view(&mut self, world: &World) {
        let Some(body) = world.body(self.player).filter(|body| body.is_alive) else {
            return;
        };
        let view = [body.view.x, body.view.y];
        let before = self.view.replace(view);
        if before == Some(view) {
            return;
        }
        // A rider is turned in every tick. Dropping its looks each time would hold its mouse still.
        if let Some([pitch, yaw]) = before
            && pitch == view[0]
            && body.ground.is_some()
        {
            self.carried = (self.carried + view[1] - yaw) % 360.0;
            self.outbox.notice(&Notice::Carried(self.carried));
        } else {
            self.turns = self.turns.wrapping_add(1);
            self.held.look = None;
            self.outbox.notice(&Notice::Face(view));
        }
    }

    /// Starts to inspect an entity, or with `None` stops.
    pub fn inspect(&mut self, world: &World, map: &Map, id: Option<EntityId>) {
        self.inspected = None;
        let Some(id) = id else {
            return;
        };
        let senders = links::senders(world, map, id);
        let last_sent = Inspection::of(world, id, self.player, &senders);
        self.outbox.notice(&Notice::Inspection(&last_sent));
        self.inspected = Some(Inspected {
            id,
            senders,
            last_sent,
        });
    }

    /// Sends the inspected entity again if it has changed.
    pub fn send_inspection(&mut self, world: &World) {
        let Some(inspected) = &mut self.inspected else {
            return;
        };
        let now = Inspection::of(world, inspected.id, self.player, &inspected.senders);
        if now != inspected.last_sent {
            self.outbox.notice(&Notice::Inspection(&now));
            inspected.last_sent = now;
        }
    }
}
