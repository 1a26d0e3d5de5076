//! The whole path on the sample maps: build, generate, store, regenerate, play, draw.

use crate::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn run() -> Result<()> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let cargo = std::env::var_os("CARGO").unwrap_or("cargo".into());
    succeed(Command::new(cargo).args(["build", "--workspace", "--exclude", "xtask"]))?;

    // Cargo has put the host and the plugins beside this program.
    let programs = std::env::current_exe()?.with_file_name("");
    let scratch = programs.parent().ok_or("no target folder")?.join("demo");
    let scratch = scratch
        .strip_prefix(std::env::current_dir()?)
        .unwrap_or(&scratch);
    if scratch.exists() {
        fs::remove_dir_all(scratch)?;
    }
    let [maps, out, defs] = ["maps", "out", "defs"].map(|name| scratch.join(name));
    [&maps, &defs]
        .into_iter()
        .try_for_each(fs::create_dir_all)?;
    let dotbsp = |command: &str| {
        let mut dotbsp = Command::new(programs.join("dotbsp"));
        dotbsp
            .arg(command)
            .env("DOTBSP_STORE", scratch.join("store"))
            .env("DOTBSP_DEFS", &defs)
            .env("DOTBSP_GAMES", "games")
            .env("DOTBSP_PLUGINS", &programs);
        dotbsp
    };

    let mut samples = Vec::new();
    for game in listing(Path::new("games"))? {
        let own = game.join("samples");
        let descriptions = listing(&own)
            .unwrap_or_default()
            .into_iter()
            .filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
        for description in descriptions {
            let id = description
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let map = maps.join(format!("{id}.bsp"));
            succeed(
                Command::new(programs.join("dotbsp-mapgen"))
                    .arg(&description)
                    .arg(&map),
            )?;
            succeed(
                dotbsp("store")
                    .arg(map)
                    .arg("--credits")
                    .arg(own.join("credits.tsv")),
            )?;
            let folder = out.join(game.file_name().unwrap_or_default()).join(&*id);
            samples.push((
                game.join("routes").join(format!("{id}.toml")),
                folder.join(format!("{id}.manifest.json")),
                scratch.join(format!("{id}.png")),
            ));
        }
    }
    println!();
    succeed(dotbsp("fleet").arg("--out").arg(&out))?;
    for (route, manifest, picture) in samples {
        println!("\n{}", route.display());
        succeed(
            dotbsp("play")
                .arg(route)
                .args(["--seed", "0", "--manifest"])
                .arg(&manifest)
                .arg("--checkpoints")
                .arg(scratch.join("checkpoints")),
        )?;
        succeed(dotbsp("shot").arg(manifest).arg("--out").arg(picture))?;
    }
    Ok(())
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
