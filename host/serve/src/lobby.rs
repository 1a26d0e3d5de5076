//! Who has a seat: the pages that are connected, and those that may be about to come back.

use crate::Host;
use crate::line::{Greeting, LineId, Outbox};
use crate::seat::Seat;
use dotbsp_world::{Command, EntityId, World};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const MOST_PLAYERS: usize = 64;
/// How long a seat is kept for a page that has gone without saying so. After a reload, a page
/// connects before it loads the map.
const GRACE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Lobby {
    pub seats: BTreeMap<LineId, Seat>,
    /// By ticket: each player whose page has gone, and when they lose their seat.
    absent: BTreeMap<String, (EntityId, Instant)>,
}

/// A page that has been let in.
pub(crate) struct Admission {
    pub player: EntityId,
    /// It has a new player, and not one that was kept for it.
    pub is_new: bool,
}

impl Lobby {
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty() && self.absent.is_empty()
    }

    /// The only player, with whether they have yet touched a key.
    pub fn lone(&self) -> Option<(EntityId, bool)> {
        let (_, seat) = self.seats.first_key_value()?;
        (self.seats.len() + self.absent.len() == 1).then_some((seat.player, seat.has_moved))
    }

    /// Finds the player that a page had, or else has the host seat a new one. The error is for the page.
    pub fn admit(
        &mut self,
        world: &mut World,
        host: &mut dyn Host,
        greeting: &Greeting,
    ) -> Result<Admission, String> {
        // After a reload, the old line may not have closed yet.
        let mut seats = self.seats.iter();
        if let Some((&line, seat)) = seats.find(|(_, seat)| seat.has_ticket(&greeting.ticket)) {
            seat.outbox.hang_up("another tab has taken its seat");
            self.leave(world, host, line, true);
        }
        if let Some((player, _)) = self.absent.remove(&greeting.ticket) {
            world.set_player_name(player, &greeting.name);
            let is_new = false;
            return Ok(Admission { player, is_new });
        }
        if self.seats.len() + self.absent.len() >= MOST_PLAYERS {
            return Err(format!("the server is full, with {MOST_PLAYERS} clients"));
        }
        let player = host.seat(world, &lasting_id(&greeting.secret), &greeting.name)?;
        let is_new = true;
        Ok(Admission { player, is_new })
    }

    pub fn sit(&mut self, line: LineId, seat: Seat) -> &Outbox {
        &self.seats.entry(line).or_insert(seat).outbox
    }

    /// With `may_return`, a page that has a ticket keeps its seat for a while.
    pub fn leave(
        &mut self,
        world: &mut World,
        host: &mut dyn Host,
        line: LineId,
        may_return: bool,
    ) {
        let Some(seat) = self.seats.remove(&line) else {
            return;
        };
        world.remove_peer(seat.peer);
        if may_return && !seat.ticket.is_empty() {
            world.command(seat.player, Command::default());
            let until = Instant::now() + GRACE;
            self.absent.insert(seat.ticket, (seat.player, until));
        } else {
            host.unseat(world, seat.player);
        }
    }

    /// Gives up the seats of those who have not come back.
    pub fn expire(&mut self, world: &mut World, host: &mut dyn Host) {
        let now = Instant::now();
        for (_, (player, _)) in self.absent.extract_if(.., |_, (_, until)| *until <= now) {
            host.unseat(world, player);
        }
    }
}

/// Games keep ids in files, so the id must not give away the secret with which a person could be impersonated.
fn lasting_id(secret: &str) -> String {
    if secret.is_empty() {
        return String::new();
    }
    hex::encode(&Sha256::digest(secret)[..8])
}
