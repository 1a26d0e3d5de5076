//! One connected page: its body, what it holds down, and what it has asked to be told.

use crate::inspect::Inspection;
use crate::line::Outbox;
use crate::message::{Input, Notice};
use dotbsp_plugin::component::{Buttons, Command, EntityId, Space};
use dotbsp_sim::World;
use dotbsp_sim::replicate::PeerId;

pub(crate) struct Seat {
    pub player: EntityId,
    pub peer: PeerId,
    pub outbox: Outbox,
    pub wants_log: bool,
    held: Input,
    /// What has gone down since the last tick, so that no tap is lost.
    tapped: Buttons,
    /// The view that the page believes it has, and how often the map has changed that.
    view: Option<[f32; 2]>,
    turns: u32,
    inspected: Option<(EntityId, Option<Inspection>)>,
}

impl Seat {
    pub fn new(world: &mut World, player: EntityId, outbox: Outbox) -> Self {
        outbox.notice(&Notice::Welcome(player));
        let packets = outbox.clone();
        let mut seat = Self {
            player,
            peer: world.add_peer(Some(player), move |bytes| packets.packet(bytes)),
            outbox,
            wants_log: false,
            held: Input::default(),
            tapped: Buttons::NONE,
            view: None,
            turns: 0,
            inspected: None,
        };
        seat.tell_view(world);
        seat
    }

    /// A look from before the map turned the view would undo that.
    pub fn hear(&mut self, input: Input) {
        self.tapped = self.tapped | input.buttons.without(self.held.buttons);
        let look = input.look.filter(|_| input.turns == self.turns);
        self.held = Input {
            look: look.or(self.held.look),
            ..input
        };
    }

    /// Before each tick.
    pub fn command(&mut self, world: &mut World) {
        let look = self.held.look.take();
        self.view = look.or(self.view);
        let command = Command {
            forward: self.held.forward,
            side: self.held.side,
            look,
            buttons: self.held.buttons | std::mem::take(&mut self.tapped),
        };
        world.command(self.player, command);
    }

    /// The dead look around by themselves.
    pub fn tell_view(&mut self, world: &World) {
        let Some(body) = world.body(self.player).filter(|body| body.is_alive) else {
            return;
        };
        let view = [body.view.x, body.view.y];
        if self.view.replace(view) != Some(view) {
            (self.turns, self.held.look) = (self.turns.wrapping_add(1), None);
            self.outbox.notice(&Notice::Face(view));
        }
    }

    pub fn inspect(&mut self, world: &World, id: Option<EntityId>) {
        self.inspected = id.map(|id| (id, Inspection::of(world, id, self.player)));
        if let Some((_, inspection)) = &self.inspected {
            self.outbox.notice(&Notice::Inspection(inspection));
        }
    }

    /// Only if it has changed.
    pub fn tell_inspection(&mut self, world: &World) {
        if let Some((id, told)) = &mut self.inspected {
            let now = Inspection::of(world, *id, self.player);
            if std::mem::replace(told, now) != *told {
                self.outbox.notice(&Notice::Inspection(told));
            }
        }
    }
}
