//! `dotbsp pack`.

use crate::args::Places;
use crate::{Status, say};
use anyhow::{Context, Result, ensure};
use dotbsp_regen::pack_check;
use dotbsp_rules::pack::{self, Packs};
use dotbsp_store::files;
use serde_json::json;
use std::path::{Component, Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Write a pack's tables, with rows guessed from the names of a folder's files
    New(NewArgs),
    /// Read every file of a pack, and draw them all on a contact sheet
    Check {
        /// [default: the current folder]
        #[arg(default_value = ".", hide_default_value = true)]
        dir: PathBuf,
        /// Where to write the sheet
        #[arg(long, value_name = "FILE.png", default_value = "contact-sheet.png")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// A folder of images, glb models and sounds
    dir: PathBuf,
    /// Where to write the tables, which is then the pack [default: DIR]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Who made the files
    #[arg(long)]
    author: Option<String>,
    /// Their licence
    #[arg(long, value_name = "TEXT", alias = "license")]
    licence: Option<String>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    match args {
        Args::New(args) => new(places, &args),
        Args::Check { dir, out } => check(places, &dir, &out),
    }
}

fn new(places: &Places, args: &NewArgs) -> Result<Status> {
    let folder = args.dir.display();
    ensure!(args.dir.is_dir(), "{folder}: no such folder");
    let out = args.out.as_ref().unwrap_or(&args.dir);
    std::fs::create_dir_all(out).with_context(|| out.display().to_string())?;
    let credit = [("author", &args.author), ("licence", &args.licence)];
    let credit = credit.map(|(column, cell)| (column, cell.as_deref().unwrap_or_default()));
    let guess = pack::guess(&args.dir, &way_between(out, &args.dir)?, &credit)?;
    ensure!(
        !guess.tables.is_empty(),
        "{folder}: there are no images, glb models or sounds here"
    );
    let paths = Vec::from_iter(guess.tables.iter().map(|(name, _)| out.join(name)));
    for path in &paths {
        ensure!(
            !path.exists(),
            "{}: it is there already, and nothing was written; move it, or give --out",
            path.display()
        );
    }
    for (path, (_, text)) in paths.iter().zip(&guess.tables) {
        files::write_whole(path, text.as_bytes())?;
    }
    if places.json {
        let tables = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy()));
        say::json(&json!({ "tables": tables, "rows": guess.rows, "unplaced": guess.unplaced }));
        return Ok(Status::Done);
    }
    for path in &paths {
        say::line(format_args!("wrote {}", path.display()));
    }
    say::line(format_args!(
        "Guessed {}. Left as comments, for you to place: {}. Next: dotbsp pack check {}",
        say::count(guess.rows, "row"),
        say::count(guess.unplaced.len(), "file"),
        out.display()
    ));
    Ok(Status::Done)
}

/// The relative path from one folder to another, with a slash after each part. Between two drives
/// there is none, and the absolute path is given.
fn way_between(from: &Path, to: &Path) -> Result<String> {
    let real = |path: &Path| {
        path.canonicalize()
            .with_context(|| path.display().to_string())
    };
    let (from, to) = (real(from)?, real(to)?);
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    if shared == 0 {
        let absolute = dunce::simplified(&to).display().to_string();
        return Ok(absolute.replace('\\', "/") + "/");
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(to.components().skip(shared));
    Ok(parts
        .map(|part| part.as_os_str().to_string_lossy() + "/")
        .collect())
}

fn check(places: &Places, folder: &Path, out: &Path) -> Result<Status> {
    let mut packs = Packs::default();
    packs.add(folder)?;
    let checked = pack_check::check(&packs);
    checked.warnings.iter().for_each(say::warning);
    checked.errors.iter().for_each(say::error);
    let saved = checked.sheet.save(out);
    saved.with_context(|| out.display().to_string())?;
    let counts = [
        ("textures", packs.textures.rules().len()),
        ("models", packs.models.rules().len()),
        ("skies", packs.skies.rules().len()),
        ("sounds", packs.sounds.rules().len()),
        ("characters", packs.characters.rules().len()),
    ];
    if places.json {
        say::json(&json!({
            "rows": std::collections::BTreeMap::from(counts),
            "sheet": out.to_string_lossy(),
            "warnings": checked.warnings,
            "errors": checked.errors,
        }));
    } else {
        let counts = counts.map(|(table, count)| format!("{table} {count}"));
        say::line(format_args!("Rows: {}", counts.join(", ")));
        say::line(format_args!("The contact sheet is {}", out.display()));
    }
    Ok(Status::failed_if(!checked.errors.is_empty()))
}
