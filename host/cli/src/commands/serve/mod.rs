//! `dotbsp serve`.

mod replay;

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::{Result, anyhow, bail};
use dotbsp_manifest::{Manifest, document};
use dotbsp_play::matches::{Bots, Ears};
use dotbsp_serve::{Host, MapFiles, Mode, Server};
use dotbsp_store::{GameName, MapId};
use dotbsp_world::{EntityId, KeptFile, Settings, World, plain};
use replay::Replay;
use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const TICKS_BETWEEN_WARNINGS: u64 = 64;

#[derive(clap::Args)]
pub struct Args {
    /// A <map>.manifest.json
    manifest: PathBuf,
    /// Serve the page to players: no inspector, flying, pause, restart or free respawn
    #[arg(long, conflicts_with_all = ["paused", "route"])]
    play: bool,
    /// Seat so many bots, beside the people who join
    #[arg(long, value_name = "N", default_value = "0", conflicts_with = "route", value_parser = clap::value_parser!(u8).range(..=63))]
    bots: u8,
    /// Where games keep their data, such as best times [default: the folder `kept` beside the store]
    #[arg(long, env = "DOTBSP_KEPT", value_name = "DIR")]
    kept: Option<PathBuf>,
    /// The address to listen on. Whoever can reach it can play and, without --play, pause and restart
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A host name that the server also answers to
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Close a connection that has read nothing for so many seconds
    #[arg(long, value_name = "S", default_value = "60", value_parser = super::within(1, 86_400_u64))]
    idle_timeout: u64,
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
    let kept_path = kept_path(places, args.kept, &manifest)
        .map_err(|why| anyhow!("{}: {why}", args.manifest.display()))?;
    let settings = Settings {
        seed: args.seed,
        ..Settings::default()
    };
    let blueprint = Arc::new(manifest.into());
    let ears = Ears::default();
    let callables = if args.bots == 0 {
        plain::callables()
    } else {
        let ears = ears.clone();
        plain::observed(move |world, call| ears.listen(world, call))
    };
    let mut world = World::new(
        Arc::clone(&blueprint),
        plugins.components(),
        settings,
        callables,
    );
    let (mode, kept) = match (&args.route, args.play) {
        (Some(_), _) => (Mode::Replay, None),
        (None, true) => (Mode::Play, Some(KeptFile::load(kept_path, &mut world)?)),
        (None, false) => (Mode::Design, Some(KeptFile::load(kept_path, &mut world)?)),
    };
    let replay = args.route.as_deref();
    let replay = replay.map(|route| Replay::start(route, &mut world));
    let mut lobby = Lobby {
        replay: replay.transpose()?,
        bots: (args.bots > 0).then(|| Bots::seat(&mut world, &blueprint, ears, args.bots.into())),
        kept,
        told: BTreeSet::new(),
        outcome: Ok(Status::Done),
    };

    let wanted = SocketAddr::new(args.listen, args.port.unwrap_or(0));
    let server = Server::bind(
        wanted,
        args.allow_host,
        files,
        Duration::from_secs(args.idle_timeout),
    )?;
    let mut address = server.address()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    if places.json {
        say::json(&serde_json::json!({ "address": format!("http://{address}/") }));
    } else {
        say::line(format_args!("{name} is running at http://{address}/"));
    }
    server.run(world, &mut lobby, mode, args.paused || args.route.is_some())?;
    lobby.outcome
}

/// A manifest is a file that anyone can write, so its names are checked before they become a path.
fn kept_path(
    places: &Places,
    folder: Option<PathBuf>,
    manifest: &Manifest,
) -> Result<PathBuf, String> {
    let game: GameName = manifest.game.parse()?;
    let map: MapId = manifest.map.parse()?;
    let folder = folder.unwrap_or_else(|| places.beside_store("kept"));
    Ok(folder.join(game.as_str()).join(format!("{map}.json")))
}

/// Each page gets a body of its own, or else one of the route's.
struct Lobby<'a> {
    replay: Option<Replay>,
    bots: Option<Bots<'a>>,
    kept: Option<KeptFile>,
    /// The unhandled things that the terminal has been told of.
    told: BTreeSet<String>,
    outcome: Result<Status>,
}

impl Host for Lobby<'_> {
    fn seat(&mut self, world: &mut World, id: &str, name: &str) -> Result<EntityId, String> {
        match &mut self.replay {
            Some(replay) => replay.lend_body(),
            None => Ok(dotbsp_play::seat_person(world, id, name)),
        }
    }

    fn unseat(&mut self, world: &mut World, player: EntityId) {
        match &mut self.replay {
            Some(replay) => replay.take_back(player),
            None => world.remove_player(player),
        }
    }

    fn command_bots(&mut self, world: &mut World) {
        if let Some(bots) = &mut self.bots {
            bots.command(world);
        }
    }

    fn ticked(&mut self, world: &World) -> ControlFlow<()> {
        if let Some(fault) = world.fault() {
            self.outcome = Err(anyhow!("{fault}"));
            return ControlFlow::Break(());
        }
        if world.now().0.is_multiple_of(TICKS_BETWEEN_WARNINGS) {
            for item in world.unhandled() {
                if self.told.insert(item.what.to_owned()) {
                    say::warning(format_args!("unhandled: {}: {}", item.what, item.why));
                }
            }
        }
        if let Some(kept) = &mut self.kept
            && let Err(error) = kept.update(world)
        {
            say::warning(error);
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
