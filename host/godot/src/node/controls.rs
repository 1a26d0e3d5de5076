//! The node's methods for the person at this machine, after `play_here` or `play_through`.

use super::DotMapWorld;
use crate::map::Outgoing;
use crate::own::Own;
use crate::values::{self, number};
use dotbsp_seats::Request;
use dotbsp_world::Pose;
use godot::prelude::*;

#[godot_api(secondary)]
impl DotMapWorld {
    /// What they hold down, until the next call. `steering` is right and forward, from -1 to 1.
    #[func]
    fn hold(&mut self, buttons: i64, steering: Vector2) {
        if let Some(own) = self.own_mut() {
            own.hold(steering, values::buttons(buttons));
        }
    }

    /// Turns their view to the right and down, by radians.
    #[func]
    fn turn(&mut self, by: Vector2) {
        if let Some(own) = self.own_mut() {
            own.turn(by.y.to_degrees(), -by.x.to_degrees());
        }
    }

    /// Answers the open menu, by the place of the choice.
    #[func(gd_self)]
    fn choose(mut this: Gd<Self>, choice: u8) {
        let menu_key = |node: &Self| Some(node.map.as_ref()?.replica.own().menu.clone()?.key);
        let key = menu_key(&this.bind());
        if let Some(key) = key {
            Self::request(&mut this, Request::Choose(key, choice.into()));
        }
    }

    /// By its place among those that they carry.
    #[func(gd_self)]
    fn take_weapon(mut this: Gd<Self>, place: u8) {
        Self::request(&mut this, Request::Weapon(place.into()));
    }

    #[func(gd_self)]
    fn say(mut this: Gd<Self>, text: String) {
        let text = text.chars().take(dotbsp_seats::LONGEST_CHAT).collect();
        Self::request(&mut this, Request::Say(text));
    }

    #[func(gd_self)]
    fn ask_to_respawn(mut this: Gd<Self>) {
        Self::request(&mut this, Request::Respawn);
    }

    /// Their player, or else the one that `set_viewer` has named.
    #[func]
    fn get_viewer(&self) -> i64 {
        let viewer = self.map.as_ref().and_then(|map| map.viewer);
        number(self.own().and_then(|own| own.player).or(viewer))
    }

    /// Their body as it is to be shown now. Empty while they have none.
    #[func]
    fn own_body(&self) -> VarDictionary {
        let Some(shown) = self.map.as_ref().and_then(|map| map.own_body()) else {
            return VarDictionary::new();
        };
        let space = self.space();
        vdict! {
            "feet" => space.point(shown.feet),
            "eyes" => space.facing(&Pose::new(shown.eyes, shown.view)),
            "velocity" => space.vector(shown.body.velocity),
            "on_floor" => shown.body.is_on_ground,
            "water_level" => shown.body.water_level,
        }
    }
}

impl DotMapWorld {
    /// Hands a request to their seat, here or on the server.
    pub(super) fn request(this: &mut Gd<Self>, request: Request) {
        let seat = |own: &Own| Some((own.player?, own.server.as_ref().map(|it| it.send.clone())));
        let seat = this.bind().own().and_then(seat);
        match seat {
            Some((_, Some(send))) => {
                if let Some(map) = &mut this.bind_mut().map {
                    map.outgoing
                        .push_back(Outgoing::Packet(send, request.to_bytes()));
                }
                Self::settle(this);
            }
            Some((player, None)) => _ = Self::take_request(this, player, request),
            None => {}
        }
    }

    pub(super) fn own_mut(&mut self) -> Option<&mut Own> {
        self.map.as_mut()?.own.as_mut()
    }
}
