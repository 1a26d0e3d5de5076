//! The two ways to install, each outside the checkout and with an empty home folder.

use dotbsp_tests::{Ran, Sandbox, checkout, sample};
use std::process::Command;

/// With nothing of dotbsp's in the environment. Cargo keeps its own folders.
fn newcomer(sandbox: &Sandbox, script: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(sandbox.path(""));
    for (name, usual) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        let usual = std::env::home_dir().unwrap().join(usual);
        shell.env(name, std::env::var_os(name).unwrap_or(usual.into()));
    }
    let names = std::env::vars_os().map(|(name, _)| name.display().to_string());
    for name in names.filter(|name| {
        ["DOTBSP_", "XDG_", "CARGO_TARGET"]
            .iter()
            .any(|it| name.starts_with(it))
    }) {
        shell.env_remove(name);
    }
    shell
        .env("HOME", sandbox.path("home"))
        .env("CHECKOUT", checkout());
    Ran::of(shell)
}

fn with_map() -> Sandbox {
    let sandbox = Sandbox::default();
    std::fs::create_dir(sandbox.path("home")).unwrap();
    sandbox.write("my.bsp", sample("foundry_run").to_bytes());
    sandbox
}

const REGEN: &str = "regen my.bsp --author A --page P --out out";

#[test]
#[ignore = "builds the host again"]
fn cargo_installs_it_from_git_and_a_game_is_added() {
    let sandbox = with_map();
    // Barely optimised, and so built sooner.
    let script = format!(
        "mkdir repository
         git -C \"$CHECKOUT\" ls-files -z --cached --others --exclude-standard | tar -C \"$CHECKOUT\" --null -T - -c | tar -C repository -x
         git -C repository init -q; git -C repository add -A
         git -C repository -c user.name=test -c user.email=test@example.org commit -qm all
         cargo install --quiet --locked --git \"file://$PWD/repository\" dotbsp --root tools --debug \\
           --config profile.dev.opt-level=0
         tools/bin/dotbsp {REGEN}"
    );
    newcomer(&sandbox, &script)
        .succeeds()
        .prints("drawn 1.0000");
    let for_a_game = format!("tools/bin/dotbsp {REGEN} --game deathrun");
    newcomer(&sandbox, &for_a_game).exits(1, "deathrun");
    newcomer(
        &sandbox,
        "tools/bin/dotbsp plugin install repository/plugins/deathrun",
    )
    .succeeds();
    newcomer(&sandbox, &for_a_game).succeeds();
    assert_eq!(sandbox.output("deathrun/my").manifest.plugins, ["deathrun"]);
}

#[test]
#[ignore = "builds the Godot extension"]
fn the_archive_converts_a_map_for_a_game() {
    let (sandbox, mut xtask) = (with_map(), Command::new(env!("CARGO")));
    xtask
        .args(["xtask", "dist", "--dev"])
        .current_dir(checkout());
    let archive = checkout().join(Ran::of(xtask).succeeds().stdout.trim());
    let script = format!(
        "tar -xzf '{}'; mv dotbsp-* kit; kit/bin/dotbsp {REGEN} --game wipeout --games kit/games
         kit/bin/dotbsp play out/wipeout/my/my.manifest.json
         cargo tree --offline --manifest-path kit/sdk/Cargo.toml",
        archive.display()
    );
    newcomer(&sandbox, &script).succeeds().prints("dotbsp-abi");
    assert_eq!(sandbox.output("wipeout/my").manifest.plugins.len(), 3);
    for file in [
        "dot_map.gdextension",
        "bin/libdot_map.so",
        "plugins/libwipeout.so",
    ] {
        assert!(sandbox.path("kit/addons/dot_map").join(file).is_file());
    }
    let build = "cc kit/c/examples/play.c -Ikit/c/include -Lkit/c/lib -ldotbsp_c -o play";
    newcomer(&sandbox, build).succeeds();
}
