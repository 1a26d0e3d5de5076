//! The node's methods for people who have our own body, on the authority and on a client.

use super::DotMapWorld;
use crate::lobby::Lobby;
use crate::own::Own;
use crate::source::Refusal;
use crate::values::{NOBODY, entity, number};
use dotbsp_seats::{Request, Update};
use dotbsp_world::{EntityId, World};
use godot::global::Error;
use godot::prelude::*;

#[godot_api(secondary)]
impl DotMapWorld {
    /// On the authority: seats the person at this machine, and gives their player. By `id`, a game
    /// knows them again when they come back.
    #[func(gd_self)]
    fn play_here(mut this: Gd<Self>, name: String, #[opt(default = "")] id: GString) -> i64 {
        let former = this.bind().own().and_then(|own| own.player);
        if former.is_some() {
            return number(former);
        }
        let Some(player) = Self::seat(&mut this, &name, &id.to_string(), None) else {
            return NOBODY;
        };
        let mut node = this.clone();
        Self::with_world(&mut this, |world| {
            if let Some(map) = &mut node.bind_mut().map {
                map.own = Some(Own::here(player));
                map.watch(world, Some(player));
            }
        });
        number(player)
    }

    /// On the authority: seats a person at another machine, and gives their player. After each tick,
    /// `send` gets the bytes for that machine's `apply_update`.
    #[func(gd_self)]
    fn add_remote_player(
        mut this: Gd<Self>,
        send: Callable,
        name: String,
        #[opt(default = "")] id: GString,
    ) -> i64 {
        number(Self::seat(&mut this, &name, &id.to_string(), Some(send)))
    }

    /// On the authority: takes in what a remote player's machine has sent.
    #[func(gd_self)]
    fn apply_request(mut this: Gd<Self>, player: i64, bytes: PackedByteArray) -> Error {
        let refuse = |code, cause: String| Refusal::new(code, "apply_request", cause);
        let refusal = match Request::from_bytes(bytes.as_slice()) {
            Ok(request) => {
                if entity(player).is_some_and(|id| Self::take_request(&mut this, id, request)) {
                    return Error::OK;
                }
                let cause = format!("player {player} has no seat here");
                refuse(Error::ERR_DOES_NOT_EXIST, cause)
            }
            Err(cause) => refuse(Error::ERR_INVALID_DATA, cause.to_string()),
        };
        this.bind_mut().refuse(refusal)
    }

    /// On a client: from here on, `send` gets the bytes for the server's `apply_request`.
    #[func]
    fn play_through(&mut self, send: Callable) -> Error {
        match &mut self.map {
            Some(map) if map.mirror.is_some() => map.own = Some(Own::through(send)),
            _ => {
                let cause = "it needs a map that was loaded with is_authority off";
                return self.refuse(Refusal::new(Error::ERR_UNCONFIGURED, "play_through", cause));
            }
        }
        Error::OK
    }

    /// On a client: takes in what its seat on the server has sent.
    #[func(gd_self)]
    fn apply_update(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let applied = this.bind_mut().take_update(bytes.as_slice());
        if let Err(refusal) = applied {
            return this.bind_mut().refuse(refusal);
        }
        Self::settle(&mut this);
        Error::OK
    }
}

impl DotMapWorld {
    pub(super) fn own(&self) -> Option<&Own> {
        self.map.as_ref()?.own.as_ref()
    }

    /// Returns false if the player has no seat.
    pub(super) fn take_request(this: &mut Gd<Self>, player: EntityId, request: Request) -> bool {
        let mut node = this.clone();
        let take = |world: &mut World| {
            Self::with_lobby(&mut node, |lobby| lobby.take(world, player, request))
        };
        Self::with_world(this, take).flatten() == Some(true)
    }

    /// The lobby is taken out meanwhile, as what it does to the world can call scripts.
    /// `None` from inside such a script.
    pub(super) fn with_lobby<T>(
        this: &mut Gd<Self>,
        work: impl FnOnce(&mut Lobby) -> T,
    ) -> Option<T> {
        let mut lobby = this.bind_mut().map.as_mut()?.lobby.take()?;
        let done = work(&mut lobby);
        this.bind_mut().map.as_mut()?.lobby = Some(lobby);
        Some(done)
    }

    fn seat(this: &mut Gd<Self>, name: &str, id: &str, send: Option<Callable>) -> Option<EntityId> {
        let mut node = this.clone();
        Self::with_world(this, |world| {
            Self::with_lobby(&mut node, |lobby| {
                let player = dotbsp_play::seat_person(world, id, name);
                lobby.seat(world, player, send);
                player
            })
        })?
    }

    fn take_update(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        let refuse = |code, cause: String| Refusal::new(code, "apply_update", cause);
        let is_seated = self.own().is_some_and(|own| own.server.is_some());
        let (Some(map), true) = (&mut self.map, is_seated) else {
            let cause = "call play_through first".to_owned();
            return Err(refuse(Error::ERR_UNCONFIGURED, cause));
        };
        let damaged = |cause: String| refuse(Error::ERR_INVALID_DATA, cause);
        let update = Update::from_bytes(bytes).map_err(|it| damaged(it.to_string()))?;
        map.apply_update(update)
            .map_err(|it| damaged(it.to_string()))
    }
}
