//! Regenerates many maps side by side, and carries on past one that fails.

mod baseline;
mod figures;
mod known_plugins;
mod outputs;
mod played;
mod print;
mod report;
mod unused_rows;

use crate::args::{Places, wrong_usage};
use crate::games::{ArtArgs, Games, Ready};
use crate::{Status, say};
use anyhow::{Result, anyhow};
use baseline::Ratchet;
use dotbsp_manifest::coverage::{Coverage, Grade, Verdict};
use dotbsp_manifest::document;
use dotbsp_regen::Job;
use dotbsp_rules::base_game::BaseGame;
use dotbsp_rules::{Origin, Rules};
use dotbsp_store::{MapHash, MapName, Store};
use figures::Figures;
use outputs::{Made, Outputs};
use played::Played;
use rayon::prelude::*;
use report::Report;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Where to write <game>/<map>/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Exit with 3 if more is missing than in the baseline
    #[arg(long)]
    ratchet: bool,
    /// Make these reports the new baseline
    #[arg(long)]
    accept: bool,
    /// An earlier output folder to use as the baseline [default: <games>/<game>/coverage]
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    art: ArtArgs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The maps that the user named, whether or not they have changed.
    Chosen,
    /// Passes over unchanged maps, and deletes the outputs of removed ones.
    Fleet {
        /// A shard has only some of the maps, and so writes no report.
        has_all_maps: bool,
        draws_pictures: bool,
        plays: bool,
    },
}

#[derive(Serialize)]
struct Summary {
    maps: Vec<Outcome>,
    /// Maps whose outputs were deleted.
    removed: Vec<MapName>,
    /// Faults that belong to no one map.
    errors: Vec<String>,
    /// The rows that match nothing in any map.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unused_rows: Vec<Origin>,
}

#[derive(Serialize)]
struct Outcome {
    name: MapName,
    #[serde(flatten)]
    done: Option<Done>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct Done {
    folder: String,
    /// Its inputs had not changed, so it was not regenerated.
    unchanged: bool,
    #[serde(serialize_with = "read_back")]
    coverage: PathBuf,
    #[serde(skip)]
    figures: Figures,
    /// Only for printing. They are left out of the JSON, as the manifest has them too.
    #[serde(skip)]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    warnings: BTreeSet<String>,
    /// The user's rows that answered nothing for this map.
    #[serde(skip)]
    unused_rows: Vec<Origin>,
    /// That of its coverage, with what playing it has found.
    verdict: Option<Verdict>,
    ratchet: Option<Ratchet>,
}

/// Serialises the coverage file's content in place of its path, so that only one report is in
/// memory at a time.
fn read_back<S: serde::Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
    document::read::<Coverage>(path).ok().serialize(to)
}

struct Run<'a> {
    places: &'a Places,
    args: &'a OutputArgs,
    mode: Mode,
    has_one_map: bool,
    store: Store,
    base_game: BaseGame,
    outputs: Outputs,
    report: Option<Report>,
    bar: indicatif::ProgressBar,
}

/// `errors` are faults that have already been printed, and count against the run.
pub fn run(
    places: &Places,
    args: &OutputArgs,
    mode: Mode,
    maps: Vec<(MapName, MapHash)>,
    mut errors: Vec<String>,
) -> Result<Status> {
    let outputs = Outputs::new(&args.out)?;
    let plugins = match mode {
        Mode::Chosen => Games::find(places),
        Mode::Fleet { .. } => known_plugins::find(places, &outputs),
    };
    let names = BTreeSet::from_iter(maps.iter().map(|(name, _)| &name.game));
    let ready = |name| {
        plugins
            .ready(name, &args.art)
            .map_err(|error| format!("{error:#}"))
    };
    let games: BTreeMap<_, _> = names
        .into_par_iter()
        .map(|name| (name, ready(name)))
        .collect();
    let game_errors = Vec::from_iter(
        games
            .values()
            .filter_map(|game| game.as_ref().err().cloned()),
    );
    game_errors.iter().for_each(say::error);
    plugins.warn_of_refused_plugins(&game_errors);
    let store = places.store();
    crate::commands::store::recover(&store);
    let base_game = places.base_game()?;
    let report = match mode {
        Mode::Fleet {
            has_all_maps: true, ..
        } => Some(Report::new(&args.out)?),
        _ => None,
    };
    let run = Run {
        places,
        args,
        mode,
        has_one_map: maps.len() == 1,
        store,
        base_game,
        outputs,
        report,
        bar: say::progress("regenerating", maps.len()),
    };
    let mut note_error = |error: anyhow::Error| {
        say::error(&error);
        errors.push(error.to_string());
    };
    let mut removed = Vec::new();
    if mode != Mode::Chosen {
        for name in run.store.removed()? {
            match run.outputs.delete(&name) {
                Ok(had_outputs) => {
                    if had_outputs {
                        removed.push(name);
                    }
                }
                Err(error) => note_error(error),
            }
        }
    }
    let outcomes = maps.par_iter().with_max_len(1).map(|(name, hash)| {
        let done = match &games[&name.game] {
            Ok(game) => run
                .process_catching_panics(name, hash, game)
                .inspect_err(|error| {
                    run.bar
                        .suspend(|| say::error(format_args!("{name}: {error:#}")))
                }),
            Err(error) => Err(anyhow!("{error}")),
        };
        run.bar.inc(1);
        Outcome {
            name: name.clone(),
            error: done.as_ref().err().map(|error| format!("{error:#}")),
            done: done.ok(),
        }
    });
    let maps: Vec<_> = outcomes.collect();
    run.bar.finish_and_clear();
    if let Some(report) = &run.report
        && let Err(error) = report.finish(&maps)
    {
        note_error(error);
    }
    if let Err(error) = run.outputs.prune() {
        note_error(error);
    }
    let summary = Summary {
        unused_rows: unused_rows::of(&maps, &run.store.maps()?),
        maps,
        removed,
        errors,
    };

    print::warnings(&summary);
    print::ratchet(&summary, args.accept);
    if places.json {
        say::json(&summary);
    } else {
        print::summary(&summary, mode, &args.out);
    }
    let rose = summary
        .maps
        .iter()
        .filter_map(|outcome| outcome.done.as_ref()?.ratchet.as_ref())
        .any(Ratchet::fails);
    if rose && !args.accept {
        return Ok(Status::Diverged);
    }
    let a_map_failed = summary.maps.iter().any(|outcome| outcome.error.is_some());
    Ok(Status::failed_if(
        a_map_failed || !summary.errors.is_empty(),
    ))
}

impl OutputArgs {
    pub fn check_usage(&self, has_report: bool) {
        let Some(baseline) = &self.baseline else {
            return;
        };
        if !self.ratchet && !self.accept && !has_report {
            wrong_usage("--baseline goes with --ratchet or --accept");
        }
        if baseline
            .canonicalize()
            .is_ok_and(|baseline| self.out.canonicalize().is_ok_and(|out| out == baseline))
        {
            wrong_usage("--baseline cannot be the --out folder, which this run overwrites");
        }
    }
}

impl Run<'_> {
    /// Turns a panic into this map's error, so that the other maps are still finished.
    fn process_catching_panics(
        &self,
        name: &MapName,
        hash: &MapHash,
        game: &Ready,
    ) -> Result<Done> {
        let work = std::panic::AssertUnwindSafe(|| self.process(name, hash, game));
        std::panic::catch_unwind(work).unwrap_or_else(|_| {
            Err(anyhow!(
                "dotbsp itself failed on this map; please report it"
            ))
        })
    }

    /// Regenerates one map unless it is current, then does its ratchet, picture and report page.
    fn process(&self, name: &MapName, hash: &MapHash, ready: &Ready) -> Result<Done> {
        if cfg!(windows)
            && let Some(why) = name.refusal_on_windows()
        {
            return Err(anyhow!(why));
        }
        let game = &ready.game;
        let entry = self.store.entry(hash);
        let terms = entry.credit()?.terms;
        let map_tables = game.map_tables(name.id.as_str())?;
        let rules = Rules::new(&game.tables, &map_tables);
        let inputs = self.outputs.fingerprint(&format!(
            "{hash} {terms:?} {:?} {} {}",
            entry.patch_hashes(&name.id)?,
            game.fingerprint(),
            ready.fingerprint
        ));

        let current = if self.mode == Mode::Chosen {
            None
        } else {
            self.outputs
                .current(name, &inputs, rules, &entry, &self.base_game)
        };
        let unchanged = current.is_some();
        let (made, notes) = match current {
            Some(made) => (made, Vec::new()),
            None => {
                let patched = entry.patched(&name.id)?;
                let job = Job {
                    id: &name.id,
                    hash,
                    source: &patched.bytes,
                    patches: &patched.notes,
                    terms: &terms,
                    game,
                    map_tables: &map_tables,
                    base_game: &self.base_game,
                    runtime: &ready.runtime,
                };
                let regenerated = dotbsp_regen::regenerate(&job)?;
                ready.check()?;
                self.outputs
                    .write(name, inputs, rules, &regenerated, self.has_one_map)?;
                let made = Made {
                    coverage: regenerated.coverage,
                    asked: regenerated.asked,
                    warnings: regenerated.warnings,
                };
                (made, [patched.notes, regenerated.notes].concat())
            }
        };
        let coverage = made.coverage;

        let baseline = baseline::path(self.args.baseline.as_deref(), game, name);
        let ratchet = if self.args.ratchet {
            Some(Ratchet::of(&baseline, &coverage)?)
        } else {
            None
        };
        if matches!(
            self.mode,
            Mode::Fleet {
                draws_pictures: true,
                ..
            }
        ) {
            report::draw(&self.args.out, name)?;
        }
        let verdict = self.verdict(name, &coverage, !game.plugins.is_empty())?;
        if let Some(report) = &self.report {
            let before =
                document::read_if_present(&baseline).map_err(|error| error.cause.to_string());
            report.add(name, &coverage, verdict.as_ref(), before)?;
        }
        if self.args.accept {
            baseline::accept(&baseline, &coverage)?;
        }
        let folder = self.outputs.folder(name);
        Ok(Done {
            folder: folder.display().to_string(),
            unchanged,
            coverage: folder.join(dotbsp_regen::coverage_file(&name.id)),
            figures: Figures::of(&coverage),
            notes: if self.mode == Mode::Chosen {
                notes
            } else {
                Vec::new()
            },
            warnings: made.warnings,
            unused_rows: rules.unused(&made.asked),
            verdict,
            ratchet,
        })
    }

    /// What playing has found is kept until the map is regenerated. A game with no plugin has nothing to win.
    fn verdict(
        &self,
        name: &MapName,
        coverage: &Coverage,
        has_plugins: bool,
    ) -> Result<Option<Verdict>> {
        let Some(mut verdict) = coverage.verdict.clone() else {
            return Ok(None);
        };
        let path = report::played(&self.args.out, name);
        let mut played = document::read::<Played>(&path).ok();
        let can_be_played = has_plugins && verdict.grade > Grade::Unstartable;
        if played.is_none() && can_be_played && matches!(self.mode, Mode::Fleet { plays: true, .. })
        {
            let manifest = self
                .outputs
                .folder(name)
                .join(format!("{}.manifest.json", name.id));
            let found = played.insert(Played::of(self.places, &manifest, coverage)?);
            dotbsp_store::files::write_whole(&path, &document::compact(found))?;
        }
        if let Some(played) = played {
            played.add_to(&mut verdict);
        }
        Ok(Some(verdict))
    }
}
