//! Project chores, and what they share.

mod archive;
mod demo;
mod dist;
mod godot;
mod programs;
mod samples;
mod windows;

use programs::Programs;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, ExitCode};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask CHORE

  demo               build the host and the plugins, and convert, play and draw the sample maps
  godot [--release]  build the extension, the plugins and the samples into host/godot/project
  dist [--dev] [--target TRIPLE]
                     pack host, plugins, SDK, games, the C library and the Godot addon into one archive
  windows            check that the Windows archive, under Wine, gives the same results as the Linux build
  generate           write the types of the page and of Godot, the C header, and the manual's page of effects and events
  bench              measure the fleet beside vbsp and srctools, bodies on the real maps, and calls to a plugin";

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::env::set_current_dir(checkout).expect("the checkout is where this was built");
    let outcome = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["demo"] => demo::run(),
        ["godot"] => godot::run(false),
        ["godot", "--release"] => godot::run(true),
        ["dist", ref words @ ..] if let Some(options) = dist::Options::parse(words) => {
            dist::run(&options)
        }
        ["windows"] => windows::run(),
        ["generate"] => succeed(cargo().args(["run", "--quiet", "--bin", "dotbsp-codegen"])),
        ["bench"] => bench(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The first benchmark converts the maps that the second runs.
fn bench() -> Result<()> {
    let out = std::path::absolute(scratch("bench")?)?;
    for name in ["fleet", "bodies", "boundary"] {
        succeed(cargo().args(["bench", "--bench", name, "--"]).arg(&out))?;
    }
    Ok(())
}

fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Builds for this machine.
fn build(flags: &[&str], is_release: bool) -> Result<Programs> {
    Programs::build(flags, is_release, None)
}

fn target() -> Result<PathBuf> {
    let program = std::env::current_exe()?;
    Ok(program.ancestors().nth(2).ok_or("no target folder")?.into())
}

/// An empty folder in the target folder, by as short a path as there is.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = target()?.join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let near = folder.strip_prefix(std::env::current_dir()?);
    Ok(near.unwrap_or(&folder).into())
}

/// By rename, as a running program may have the old one open.
fn copy_into(files: impl IntoIterator<Item = PathBuf>, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for file in files {
        let draft = folder.join(".draft");
        fs::copy(&file, &draft).map_err(|error| format!("{}: {error}", file.display()))?;
        let copy = folder.join(name_of(&file));
        fs::rename(draft, &copy).map_err(|error| format!("{}: {error}", copy.display()))?;
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        copy_into([from.join(&file)], &to.join(&file).with_file_name(""))?;
    }
    Ok(())
}

/// Every file and link under a folder, by its path from there with forward slashes, in name order.
fn files_under(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for item in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let item = item?;
        if !item.file_type().is_dir() {
            let inside = item.path().strip_prefix(folder)?.display().to_string();
            files.push(inside.replace(MAIN_SEPARATOR, "/"));
        }
    }
    Ok(files)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    match command
        .status()
        .map_err(|error| format!("{program}: {error}"))?
    {
        status if status.success() => Ok(()),
        status => Err(format!("{program} ended with {status}").into()),
    }
}
