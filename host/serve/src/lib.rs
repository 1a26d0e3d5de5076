//! Runs a world as the authority behind a WebSocket, and serves the page that is its client.
//!
//! The world ticks on the caller's thread. Sockets live on another, and never make it wait.

mod authority;
mod connection;
mod downloads;
mod files;
mod guard;
mod inspect;
mod line;
mod links;
mod lobby;
mod message;
mod pings;
mod routes;
mod search;
mod seat;

pub use files::MapFiles;

use dotbsp_plugin::component::EntityId;
use dotbsp_world::World;
use std::net::{SocketAddr, TcpListener};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

/// Why this build has no page, if it has none.
pub const NO_PAGE: Option<&str> = option_env!("DOTBSP_NO_PAGE");

/// Whom the server is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Whoever checks a map: they can inspect, fly, pause, restart and respawn.
    Design,
    /// Players, who can only play.
    Play,
    /// As `Design`, for a run that must go exactly as a route says: the server never restarts the
    /// map of its own accord, and keeps no seat.
    Replay,
}

/// Decides who plays, and when it is over.
pub trait Host {
    /// A body for a page that has connected. Its person's lasting id and their name may be empty. The
    /// error is shown to it.
    fn seat(&mut self, world: &mut World, id: &str, name: &str) -> Result<EntityId, String>;

    fn unseat(&mut self, world: &mut World, player: EntityId);

    /// Called before each tick, for the players that have no page.
    fn command_bots(&mut self, _: &mut World) {}

    fn ticked(&mut self, world: &World) -> ControlFlow<()>;

    /// Something for whoever runs the server to know.
    fn warn(&mut self, text: &str);
}

pub struct Server {
    listener: TcpListener,
    guard: guard::Guard,
    files: MapFiles,
    idle_limit: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, std::io::Error),
    #[error("the server cannot start: {0}")]
    Start(std::io::Error),
}

impl Server {
    /// `names` are the host names that it answers to, beside its addresses and `localhost`.
    /// A connection that reads nothing for `idle_limit` is closed.
    pub fn bind(
        address: SocketAddr,
        names: Vec<String>,
        files: MapFiles,
        idle_limit: Duration,
    ) -> Result<Self, Error> {
        Ok(Self {
            listener: TcpListener::bind(address).map_err(|error| Error::Listen(address, error))?,
            guard: guard::Guard::new(address.ip(), names),
            files,
            idle_limit,
        })
    }

    pub fn address(&self) -> Result<SocketAddr, Error> {
        self.listener.local_addr().map_err(Error::Start)
    }

    /// Ticks the world and serves pages until [`Host::ticked`] breaks.
    pub fn run(
        self,
        world: World,
        host: &mut dyn Host,
        mode: Mode,
        is_paused: bool,
    ) -> Result<(), Error> {
        let (news, inbox) = std::sync::mpsc::channel();
        let router = routes::router(self.guard, self.files, mode, self.idle_limit, news);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(Error::Start)?;
        self.listener.set_nonblocking(true).map_err(Error::Start)?;
        let socket = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(self.listener).map_err(Error::Start)?
        };
        let idle_limit = self.idle_limit;
        let listener = connection::Listener { socket, idle_limit };
        std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
        authority::Authority::new(world, host, mode, is_paused).run(&inbox);
        Ok(())
    }
}
