//! One archive with all that a team needs: the host, the plugins, the SDK, the games and the Godot addon.

use crate::{Result, copy_into, godot, succeed};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::Path;
use std::process::Command;

pub fn run(is_release: bool) -> Result<()> {
    let programs = crate::build(&["--workspace"], is_release)?;
    let name = format!("dotbsp-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let scratch = crate::scratch("dist")?;
    let root = scratch.join(&name);
    let bin = root.join("bin");

    // The host looks for plugins beside itself.
    let hosts =
        ["dotbsp", "dotbsp-mapgen"].map(|name| programs.join(format!("{name}{EXE_SUFFIX}")));
    copy_into(hosts, &bin)?;
    copy_into(godot::plugin_files(&programs)?, &bin)?;
    copy_into(["README.md", "LICENSE"].map(Into::into), &root)?;
    for folder in ["docs", "games", "rules"] {
        succeed(Command::new("cp").args(["-R", folder]).arg(&root))?;
    }
    let addon = godot::copy_addon(&programs, &root)?;
    copy_into(godot::plugin_files(&programs)?, &addon.join("plugins"))?;

    // The SDK is taken from `plugin new`, whose copy builds outside this workspace.
    let dotbsp = || Command::new(programs.join("dotbsp"));
    let made = dotbsp()
        .args(["plugin", "new", "example"])
        .current_dir(&scratch)
        .output()?;
    if !made.status.success() {
        return Err("`plugin new` failed".into());
    }
    std::fs::rename(scratch.join("example/sdk"), root.join("sdk"))?;
    std::fs::remove_dir_all(scratch.join("example"))?;

    std::fs::create_dir(root.join("completions"))?;
    for shell in ["bash", "zsh", "fish"] {
        let file = std::fs::File::create(root.join(format!("completions/dotbsp.{shell}")))?;
        succeed(dotbsp().args(["completions", shell]).stdout(file))?;
    }
    let archive = format!("{name}.tar.gz");
    succeed(
        Command::new("tar")
            .args(["-czf", &archive, &name])
            .current_dir(&scratch),
    )?;
    println!("{}", Path::new(&scratch).join(archive).display());
    Ok(())
}
