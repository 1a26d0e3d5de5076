//! `dotbsp store`.

use crate::args::Places;
use crate::{Status, say};
use anyhow::Result;
use dotbsp_store::{
    Change, Checked, Credits, GameName, Import, MapName, Store, Stored, Terms, sources,
};
use serde::Serialize;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Maps, folders of maps, or .bz2, .zip, .7z, .gma and .rar archives
    #[arg(value_name = "PATH", required_unless_present_any = ["Action", "credits"])]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    import: ImportArgs,
    #[command(flatten)]
    action: Action,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct ImportArgs {
    /// The game that the maps are for [default: default, which needs no plugin]
    #[arg(long)]
    game: Option<GameName>,
    /// Who made the maps
    #[arg(long)]
    author: Option<String>,
    /// Where they were published
    #[arg(long, value_name = "URL")]
    page: Option<String>,
    /// Their licence, as published
    #[arg(long, value_name = "TEXT", alias = "license")]
    licence: Option<String>,
    /// Who has allowed the art that they pack to be shipped, and where; see `regen --art`
    #[arg(long, value_name = "TEXT")]
    art_permission: Option<String>,
    /// A table with a `map` column and any of `game`, `author`, `page`, `licence` and the other credit fields
    #[arg(long, value_name = "FILE.tsv")]
    credits: Option<PathBuf>,
    /// Let new bytes take over an id that is already stored
    #[arg(long)]
    replace: bool,
}

#[derive(clap::Args)]
#[group(multiple = false, conflicts_with_all = ["paths", "ImportArgs"])]
struct Action {
    /// Rebuild every derived file and compare it with the stored one
    #[arg(long)]
    check: bool,
    /// Rebuild what can be derived, and restore the index and the credits from their spares
    #[arg(long)]
    repair: bool,
    /// List the stored maps
    #[arg(long)]
    list: bool,
    /// List the Lua snippets and VScript of the stored maps, and what becomes of each
    #[arg(long)]
    scripts: bool,
    /// Take a map down; the next `fleet` deletes its outputs
    #[arg(long, value_name = "GAME/MAP")]
    remove: Option<MapName>,
}

/// What came of storing some paths. Each error and warning has been printed.
#[derive(Default, Serialize)]
pub struct Imported {
    pub stored: Vec<Stored>,
    pub errors: Vec<String>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let store = places.store();
    // A takedown does this itself, to learn whether it was the one that had been killed.
    if args.action.remove.is_none() {
        recover(&store);
    }
    match args.action {
        Action { check: true, .. } => check(&store, false, places.json),
        Action { repair: true, .. } => check(&store, true, places.json),
        Action { scripts: true, .. } => super::scripts::list(&store, places.json),
        Action { list: true, .. } => list(&store, places.json),
        Action {
            remove: Some(name), ..
        } => {
            store.remove(&name)?;
            if places.json {
                say::json(&json!({ "removed": name }));
            } else {
                say::line(format_args!(
                    "removed {name}; the next `dotbsp fleet` deletes its outputs"
                ));
            }
            Ok(Status::Done)
        }
        _ => {
            let imported = import(&store, &args.paths, args.import)?;
            if places.json {
                say::json(&imported);
            } else {
                print_stored(&store, &imported);
            }
            Ok(Status::failed_if(!imported.errors.is_empty()))
        }
    }
}

/// Clears up after a killed run. A store that cannot be written may still be read, so a failure is a warning.
pub fn recover(store: &Store) {
    if let Err(error) = store.recover() {
        say::warning(format_args!("a killed run cannot be cleared up: {error}"));
    }
}

/// With no paths, adds the credits file to the maps that are already stored.
pub fn import(store: &Store, paths: &[PathBuf], args: ImportArgs) -> Result<Imported> {
    let import = Import {
        game: args.game,
        terms: Terms {
            author: args.author,
            page: args.page,
            licence: args.licence,
            art_permission: args.art_permission,
            ..Terms::default()
        },
        credits: args
            .credits
            .as_deref()
            .map(Credits::read)
            .transpose()?
            .unwrap_or_default(),
        replace: args.replace,
    };
    import.credits.warnings.iter().for_each(say::warning);
    let mut imported = Imported::default();
    if paths.is_empty() {
        imported.stored = store.add_credits(&import.credits)?;
        return Ok(imported);
    }
    let mut inputs = Vec::new();
    for path in paths {
        match sources::find(path, store.root(), sources::Wanted::MapsAndPatches) {
            Ok(found) => inputs.extend(found),
            Err(error) => imported.add(Err(error)),
        }
    }
    let bar = say::progress("storing", inputs.len());
    let finished = store.import(
        &inputs,
        &import,
        || bar.inc(1),
        |outcome| bar.suspend(|| imported.add(outcome)),
    );
    bar.finish_and_clear();
    finished?;
    if imported.stored.is_empty() && imported.errors.is_empty() {
        anyhow::bail!("{}: the archives here hold no map", paths[0].display());
    }
    for stored in &imported.stored {
        if args.credits.is_some() && !import.credits.has(&stored.name.id) {
            say::warning(format_args!(
                "{}: the credits file has no row for this map",
                stored.name
            ));
        }
    }
    Ok(imported)
}

impl Imported {
    fn add(&mut self, outcome: dotbsp_store::Result<Stored>) {
        match outcome {
            Ok(stored) => {
                for warning in &stored.warnings {
                    say::warning(format_args!("{}: {warning}", stored.name));
                }
                self.stored.push(stored);
            }
            Err(error) => {
                say::error(&error);
                self.errors.push(error.to_string());
            }
        }
    }
}

fn print_stored(store: &Store, imported: &Imported) {
    for stored in &imported.stored {
        let verb = match stored.change {
            Change::Added => "stored",
            Change::Replaced => "replaced",
            Change::Patched => "patched",
            Change::Credited => "credited",
            Change::Unchanged => "unchanged",
        };
        say::line(format_args!(
            "{verb:9} {}  {}",
            stored.hash.short(),
            stored.name
        ));
    }
    if imported.stored.len() > 1 || imported.stored.len() + imported.errors.len() == 0 {
        say::line(format_args!(
            "{} in {}",
            say::count(imported.stored.len(), "map"),
            store.root().display()
        ));
    }
}

fn check(store: &Store, repairs: bool, as_json: bool) -> Result<Status> {
    anyhow::ensure!(
        store.root().is_dir(),
        "{}: there is no store here",
        store.root().display()
    );
    let bar = say::progress("checking", 0);
    let progress = |entries: usize| {
        bar.set_length(entries as u64);
        bar.inc(1);
    };
    let Checked { maps, faults } = if repairs {
        store.repair(progress)?
    } else {
        store.check(progress)
    };
    let errors = Vec::from_iter(faults.iter().map(|(name, fault)| match name {
        Some(name) => format!("{name}: {fault}"),
        None => fault.to_string(),
    }));
    bar.finish_and_clear();
    errors.iter().for_each(say::error);
    if as_json {
        say::json(&json!({ "checked": maps, "errors": errors }));
    } else {
        say::line(format_args!(
            "{} {}: {}",
            if repairs { "repaired" } else { "checked" },
            say::count(maps, "map"),
            say::count(errors.len(), "fault")
        ));
    }
    Ok(Status::failed_if(!errors.is_empty()))
}

fn list(store: &Store, as_json: bool) -> Result<Status> {
    let mut any_failed = false;
    let mut listed = Vec::new();
    for (name, hash) in store.maps()? {
        let credit = store
            .entry(&hash)
            .credit()
            .inspect_err(|error| say::error(error));
        any_failed |= credit.is_err();
        listed.push((name, hash, credit.unwrap_or_default()));
    }
    if as_json {
        let maps: Vec<_> = listed
            .iter()
            .map(|(name, hash, credit)| json!({ "name": name, "hash": hash, "credit": credit }))
            .collect();
        say::json(&json!({ "maps": maps }));
    } else {
        let rows = listed.into_iter().map(|(name, hash, credit)| {
            let [author, page] =
                [credit.terms.author, credit.terms.page].map(|field| field.unwrap_or("-".into()));
            vec![name.to_string(), hash.short().to_owned(), author, page]
        });
        say::table(&["map", "hash", "author", "page"], rows);
    }
    Ok(Status::failed_if(any_failed))
}
