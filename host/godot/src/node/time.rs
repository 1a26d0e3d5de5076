//! The node's methods that move time on.

use super::DotMapWorld;
use crate::map::Map;
use dotbsp_seats::Request;
use dotbsp_world::{Space as _, World};
use godot::prelude::*;

/// In seconds. Time that is lost beyond this is given up, not caught up.
const LONGEST_LAG: f64 = 0.5;

#[godot_api(secondary)]
impl DotMapWorld {
    /// From inside `on_damage`, `on_move_body` or `on_event` it does nothing.
    #[func(gd_self)]
    fn advance(mut this: Gd<Self>, #[opt(default = 1)] ticks: i64) {
        for _ in 0..ticks {
            if this.bind().depth > 0 {
                return;
            }
            let is_client = this.bind().world.is_none();
            if is_client {
                this.bind_mut().map.as_mut().map(Map::tick_as_client);
                Self::settle(&mut this);
            } else {
                let mut node = this.clone();
                Self::with_world(&mut this, |world| Self::tick(&mut node, world));
            }
        }
    }

    /// Runs the ticks that are due after so many more seconds, and shows the moment between two.
    #[func(gd_self)]
    fn advance_time(mut this: Gd<Self>, seconds: f64) {
        let is_ready = this.bind().depth == 0 && seconds >= 0.0;
        let due = match &mut this.bind_mut().map {
            Some(map) if is_ready => map.pass_time(seconds.min(LONGEST_LAG)),
            _ => return,
        };
        Self::advance(this.clone(), due);
        this.bind_mut().map.as_mut().map(Map::show);
    }

    #[func]
    fn get_tick(&self) -> i64 {
        self.map.as_ref().map_or(0, |map| map.tick as i64)
    }

    /// The map's time, which stands still unless it is advanced.
    #[func]
    fn get_seconds(&self) -> f64 {
        self.map.as_ref().map_or(0.0, Map::seconds)
    }
}

impl DotMapWorld {
    fn tick(node: &mut Gd<Self>, world: &mut World) {
        let freed = node.bind_mut().report_bodies(world);
        for id in freed {
            world.remove_player(id);
        }
        let own = node
            .bind_mut()
            .own_mut()
            .map(|it| (it.player, it.take_input()));
        let updates = Self::with_lobby(node, |lobby| {
            if let Some((Some(player), input)) = own {
                lobby.take(world, player, Request::Input(input));
            }
            lobby.before_tick(world);
            world.advance(1);
            lobby.after_tick(world)
        });
        let mut node = node.bind_mut();
        node.push_bodies(world);
        let Some(map) = &mut node.map else {
            return;
        };
        map.outgoing.extend(updates.into_iter().flatten());
        if let Some(own) = &mut map.own {
            own.follow(own.player.and_then(|player| world.body(player)));
        }
        if let Some(Err(error)) = map.kept.as_mut().map(|file| file.update(world)) {
            godot_warn!("{error}");
        }
    }
}
