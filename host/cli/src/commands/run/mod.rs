//! `dotbsp run`.

mod stimulus;
mod trace_file;

use crate::args::{Places, wrong_usage};
use crate::games::Games;
use crate::{Status, say};
use anyhow::{Context, Result, anyhow, bail};
use dotbsp_manifest::{Manifest, document};
use dotbsp_rules::Rules;
use dotbsp_sim::Blueprint;
use dotbsp_store::GameName;
use dotbsp_world::{Call, EntityId, Services, Settings, Timing, Value, World, plain};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use stimulus::Stimulus;

#[derive(clap::Args)]
pub struct Args {
    /// A <map>.manifest.json that regen wrote, or bare entity text
    #[arg(value_name = "MANIFEST | FILE.ent")]
    map: PathBuf,
    /// How long to run, in simulated seconds
    #[arg(long, value_name = "S", value_parser = super::within(0.0, 1e7))]
    seconds: f64,
    #[command(flatten)]
    clock: super::ClockArgs,
    /// Send an input in that tick
    #[arg(long, value_name = "TICK:TARGET:INPUT[:PARAM]")]
    fire: Vec<Stimulus>,
    /// Fire an output in that tick, as a touch would. The first player is the activator
    #[arg(long, value_name = "TICK:ENTITY:OUTPUT[:VALUE]")]
    emit: Vec<Stimulus>,
    /// Restart the round in that tick
    #[arg(long, value_name = "TICK")]
    restart: Vec<u64>,
    /// How many players there are. They touch nothing unless --bodies is given
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8))]
    players: u8,
    /// Give the players bodies, which stand at the spawns
    #[arg(long)]
    bodies: bool,
    /// Write each input that reaches an entity, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compare with a trace in the same form, and exit with 3 at the first difference
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// By how many ticks an input may differ from --against. With 0, the order between receivers counts too
    #[arg(long, value_name = "TICKS", default_value = "1", requires = "against")]
    tolerance: u64,
    /// Write the whole state at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a saved state, with its clock, seed and players
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rate", "seed", "timing", "players", "bodies"])]
    load: Option<PathBuf>,
    /// For entity text: the game whose rules and cvars apply [default: default]
    #[arg(long)]
    game: Option<GameName>,
}

/// An event that the map raised, as the game's `event` callable received it.
#[derive(Serialize)]
struct RaisedEvent {
    tick: u64,
    kind: String,
    data: BTreeMap<String, String>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let against = args.against.as_deref();
    let comparison = against.map(|path| trace_file::comparison(path, args.tolerance));
    let mut comparison = comparison.transpose()?;
    let (sender, receiver) = mpsc::channel();
    let mut world = start(places, &args, sender)?;
    let first = world.now().0;
    let length = (args.seconds * world.settings().rate).round() as u64;
    // A fresh run has tick 0 as well, so that what is due at exactly --seconds still happens.
    let last = first + length - u64::from(first > 0);
    let stimuli = args
        .fire
        .iter()
        .map(|fire| fire.tick)
        .chain(args.emit.iter().map(|emit| emit.tick))
        .chain(args.restart.iter().copied());
    for tick in stimuli.filter(|tick| !(first..=last).contains(tick)) {
        say::warning(format_args!(
            "nothing is done in tick {tick}: this run has the ticks {first} to {last}"
        ));
    }

    let mut file = args
        .trace
        .as_deref()
        .map(trace_file::Writer::create)
        .transpose()?;
    if file.is_some() || comparison.is_some() {
        world.start_trace();
    }
    let mut any_failed = false;
    for tick in first..=last {
        any_failed |= !apply_stimuli(&mut world, &args, tick);
        world.advance(1);
        if let Some(fault) = world.fault() {
            bail!("in tick {tick}, {fault}");
        }
        let lines = world.take_trace();
        if let Some(file) = &mut file {
            file.write(&lines)?;
        }
        if let Some(comparison) = &mut comparison {
            lines.into_iter().for_each(|line| comparison.add(line));
        }
    }
    if let Some(file) = file {
        file.finish()?;
    }
    if let Some(path) = &args.save {
        dotbsp_store::files::write_whole(path, &world.save()?)?;
    }

    let difference = comparison.and_then(|comparison| comparison.finish());
    let events: Vec<RaisedEvent> = receiver.try_iter().collect();
    if places.json {
        let unhandled: Vec<_> = world.unhandled().collect();
        say::json(
            &serde_json::json!({ "ticks": last + 1 - first, "delivered": world.delivered(), "events": events, "facts": facts(&world), "unhandled": unhandled, "difference": difference }),
        );
    } else {
        print(&world, &events, last + 1 - first);
    }
    match (&args.against, difference) {
        (Some(path), Some(difference)) => {
            let line = difference
                .expected
                .as_ref()
                .map_or(String::new(), |(number, _)| format!(":{number}"));
            say::error(format_args!("{}{line}: {difference}", path.display()));
            return Ok(Status::Diverged);
        }
        (Some(path), None) if !places.json => say::line(format_args!(
            "The trace agrees with {} within {}",
            path.display(),
            say::count(args.tolerance as usize, "tick")
        )),
        _ => {}
    }
    Ok(Status::failed_if(any_failed))
}

fn start(places: &Places, args: &Args, events: mpsc::Sender<RaisedEvent>) -> Result<World> {
    let (blueprint, plugins) = blueprint(places, &args.map, args.game.as_ref())?;
    let blueprint = Arc::new(blueprint);
    let (plugins, _) = Games::open(places, &plugins)?;
    let components = plugins.components();
    let callables = plain::observed(move |world, call| {
        if let Call::Event(event) = call {
            let data = event
                .data
                .iter()
                .map(|(name, value)| (name.clone(), world.describe(value)))
                .collect();
            _ = events.send(RaisedEvent {
                tick: world.now().0,
                kind: event.kind.clone(),
                data,
            });
        }
    });
    if let Some(path) = &args.load {
        let named = || path.display().to_string();
        return World::restore(
            blueprint,
            components,
            &std::fs::read(path).with_context(named)?,
            callables,
        )
        .with_context(named);
    }
    let mut world = World::new(blueprint, components, args.clock.settings(), callables);
    let spawns = world.spawns(None);
    for at in 0..usize::from(args.players) {
        if !args.bodies {
            world.add_spectator(0);
            continue;
        }
        let Some(&spawn) = spawns.iter().cycle().nth(at) else {
            bail!("{}: there is no spawn to put a body at", args.map.display());
        };
        world.add_body(0, spawn);
    }
    Ok(world)
}

/// Reads a manifest or bare entity text. Also returns the names of the plugins that it needs.
fn blueprint(
    places: &Places,
    path: &Path,
    game: Option<&GameName>,
) -> Result<(Blueprint, Vec<String>)> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "json" {
        if game.is_some() {
            wrong_usage("--game goes with entity text; a manifest has its game's rules in it");
        }
        let manifest: Manifest = document::read(path)?;
        let plugins = manifest.plugins.clone();
        return Ok((manifest.into(), plugins));
    }
    anyhow::ensure!(
        extension != "bsp" && !path.is_dir(),
        "{}: name the <map>.manifest.json that `dotbsp regen` writes, or a file of entity text",
        path.display()
    );
    let game = Games::find(places).load(&game.cloned().unwrap_or_default())?;
    let map_tables = game.map_tables(
        &path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase(),
    )?;
    let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
    let entities = dotbsp_regen::entities_from_text(
        dotbsp_formats::text::decode_lossy(&bytes).as_bytes(),
        Rules::new(&game.tables, &map_tables),
    );
    let entities = entities.map_err(|error| anyhow!(error.in_file(path.display())))?;
    anyhow::ensure!(
        entities.iter().any(|entity| !entity.classname.is_empty()),
        "{}: there is no entity in it",
        path.display()
    );
    let (movement, mechanics) = game.profile.for_map(None);
    Ok((
        Blueprint {
            entities,
            allow_cvars: game.allow_cvars,
            kept_classes: game.kept_classes,
            restarts_before_play: game.restarts_before_play,
            movement,
            mechanics,
            ..Blueprint::default()
        },
        game.plugins,
    ))
}

/// Applies this tick's `--restart`, `--fire` and `--emit`. Returns false if an `--emit` names no
/// entity.
fn apply_stimuli(world: &mut World, args: &Args, tick: u64) -> bool {
    if args.restart.contains(&tick) {
        world.restart_round();
    }
    let player: Option<EntityId> = world.players().first().copied();
    for sent in args.fire.iter().filter(|sent| sent.tick == tick) {
        world.send_input(&sent.target, &sent.input, &sent.param, player);
    }
    let mut all_found = true;
    for Stimulus {
        target,
        input: output,
        param,
        ..
    } in args.emit.iter().filter(|emit| emit.tick == tick)
    {
        let value = if param.is_empty() {
            Value::None
        } else {
            param.parse().map_or(param.as_str().into(), Value::Float)
        };
        match world.emit(target, output, &value, player) {
            Some(0) => say::warning(format_args!(
                "--emit: in tick {tick} {target} has no link on {output}"
            )),
            Some(_) => {}
            None => {
                all_found = false;
                say::error(format_args!(
                    "--emit: in tick {tick} nothing has the name or class {target}"
                ));
            }
        }
    }
    all_found
}

/// What the plugins have published of the game and of each player.
fn facts(world: &World) -> BTreeMap<String, BTreeMap<&str, String>> {
    let players = (1..)
        .zip(world.players())
        .map(|(number, &id)| (format!("player {number}"), Some(id)));
    let all = players
        .chain([("game".to_owned(), None)])
        .map(|(name, subject)| {
            (
                name,
                BTreeMap::from_iter(
                    world
                        .facts(subject)
                        .map(|(name, fact)| (name, world.describe(&fact.value))),
                ),
            )
        });
    all.filter(|(_, facts)| !facts.is_empty()).collect()
}

fn print(world: &World, events: &[RaisedEvent], ticks: u64) {
    for RaisedEvent { tick, kind, data } in events {
        let fields = data.iter().filter(|(name, value)| {
            !value.is_empty() && (*name == "text" || !data.contains_key("text"))
        });
        let fields = fields.map(|(name, value)| {
            if name == "text" {
                value.clone()
            } else {
                format!("{name}={value}")
            }
        });
        say::line(format_args!(
            "tick {tick}: {kind} {}",
            fields.collect::<Vec<_>>().join(" ")
        ));
    }
    for (subject, facts) in facts(world) {
        let facts = Vec::from_iter(facts.iter().map(|(name, value)| format!("{name}={value}")));
        say::line(format_args!("{subject}: {}", facts.join(" ")));
    }
    let rows: Vec<_> = world
        .unhandled()
        .map(|item| {
            vec![
                item.what.to_owned(),
                item.count.to_string(),
                item.why.to_owned(),
            ]
        })
        .collect();
    let count = rows.len();
    if count > 0 {
        say::table(&["unhandled", "times", "why"], rows);
    }
    let Settings { rate, timing, seed } = world.settings();
    let timing = if timing == Timing::Source {
        ", source timing"
    } else {
        ""
    };
    say::line(format_args!(
        "{} at {rate:.2} Hz{timing}, seed {seed}: {} delivered, {count} unhandled",
        say::count(ticks as usize, "tick"),
        say::count(world.delivered() as usize, "input")
    ));
}
