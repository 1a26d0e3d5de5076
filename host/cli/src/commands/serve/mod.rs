//! `dotbsp serve`.

mod replay;

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::{Result, bail};
use dotbsp_manifest::{Manifest, document};
use dotbsp_play::route::Body;
use dotbsp_serve::{Host, MapFiles, Server};
use dotbsp_world::{EntityId, Pose, Settings, World, plain};
use replay::Replay;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Args {
    /// A <map>.manifest.json
    manifest: PathBuf,
    /// The address to listen on. Whoever can reach it can play, pause and restart
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A host name that the server also answers to
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The seed of the map's randomness
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Start paused, at tick 0
    #[arg(long)]
    paused: bool,
    /// Start paused with this route's bodies, one for each page, compare each beat with its golden trace, and end after the last
    #[arg(long, value_name = "FILE")]
    route: Option<PathBuf>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    if let Some(why) = dotbsp_serve::NO_PAGE {
        bail!(
            "this dotbsp was built without its page, because {why}. Install Node.js and npm, run `cargo clean -p dotbsp-serve`, and build it again"
        );
    }
    let manifest: Manifest = document::read(&args.manifest)?;
    let files = MapFiles::of(&args.manifest, &manifest)?;
    let (plugins, _) = Games::open(places, &manifest.plugins)?;
    let name = format!("{}/{}", manifest.game, manifest.map);
    let settings = Settings {
        seed: args.seed,
        ..Settings::default()
    };
    let mut world = World::new(
        Arc::new(manifest.into()),
        plugins.components(),
        settings,
        plain::callables(),
    );
    let replay = args.route.as_deref();
    let replay = replay.map(|route| Replay::start(route, &mut world));
    let mut lobby = Lobby {
        replay: replay.transpose()?,
        outcome: Ok(Status::Done),
    };

    let wanted = SocketAddr::new(args.listen, args.port.unwrap_or(0));
    let server = Server::bind(wanted, args.allow_host, files)?;
    let mut address = server.address()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    if places.json {
        say::json(&serde_json::json!({ "address": format!("http://{address}/") }));
    } else {
        say::line(format_args!("{name} is running at http://{address}/"));
    }
    server.run(world, &mut lobby, args.paused || args.route.is_some())?;
    lobby.outcome
}

/// Each page gets a body of its own, or else one of the route's.
struct Lobby {
    replay: Option<Replay>,
    outcome: Result<Status>,
}

impl Host for Lobby {
    fn seat(&mut self, world: &mut World) -> Result<EntityId, String> {
        match &mut self.replay {
            Some(replay) => replay.lend_body(),
            // A map with no spawn can still be flown through.
            None => Ok(dotbsp_play::seat(world, &Body::lone())
                .unwrap_or_else(|_| world.add_body(0, Pose::default()))),
        }
    }

    fn unseat(&mut self, world: &mut World, player: EntityId) {
        match &mut self.replay {
            Some(replay) => replay.take_back(player),
            None => world.remove_player(player),
        }
    }

    fn ticked(&mut self, world: &World) -> ControlFlow<()> {
        if let Some(fault) = world.fault() {
            self.outcome = Err(anyhow::anyhow!("{fault}"));
            return ControlFlow::Break(());
        }
        if let Some(replay) = &mut self.replay
            && let Some(status) = replay.compare(world)
        {
            self.outcome = Ok(status);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn warn(&mut self, text: &str) {
        say::warning(text);
    }
}
