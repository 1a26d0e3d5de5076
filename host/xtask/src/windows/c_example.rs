//! Builds the C example against a side's C library, and has it replay a run of the bot and save the world.

use super::side::Side;
use crate::dist::C_LIBRARY;
use crate::{Result, succeed};
use std::fs;
use std::path::Path;
use std::process::Command;

const MANIFEST: &str = "out/wipeout/foundry_run/foundry_run.manifest.json";
const ROUTE: &str = "seeds = [0]\n[[segment]]\nsteps = [{ finish = true }]\n";

/// `kit` is laid out as the archive's folder `c`.
pub fn check(side: &Side, kit: &Path) -> Result<()> {
    let mut compiler = if side.is_windows() {
        Command::new("x86_64-w64-mingw32-gcc")
    } else {
        Command::new("cc")
    };
    compiler.current_dir(kit).arg("examples/play.c");
    compiler.args(["-Iinclude", "-Llib", &format!("-l{C_LIBRARY}")]);
    // Windows looks for the library beside the program, and this makes Linux do so.
    compiler.args((!side.is_windows()).then_some("-Wl,-rpath,$ORIGIN"));
    succeed(compiler.args(["-o", "lib/play.exe"]))?;

    fs::write(side.folder.join("route.toml"), ROUTE)?;
    let options = "--record --keep --checkpoints checkpoints";
    side.dotbsp(&format!("play route.toml --manifest {MANIFEST} {options}"))?;
    let line = format!("{MANIFEST} plugins route.run.json 0 saves/c-example");
    side.run(&kit.join("lib/play.exe"), &line).map(drop)
}
