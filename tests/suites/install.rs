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

/// Makes a folder with every program on PATH but npm, and gives the line that switches to it.
fn without_npm(sandbox: &Sandbox) -> &'static str {
    let script = "mkdir programs; IFS=:
        for folder in $PATH; do cp -snr \"$folder\"/. programs 2>/dev/null || true; done
        rm -f programs/npm";
    newcomer(sandbox, script).succeeds();
    "PATH=$PWD/programs"
}

/// A program that has its page gets as far as reading the manifest.
const SERVE: &str = "serve absent.json";
const REGEN: &str = "regen my.bsp --author A --page P --out out";

#[test]
#[ignore = "builds the host again"]
fn cargo_installs_it_from_git_with_and_without_npm_and_a_game_is_added() {
    let sandbox = with_map();
    let repository = "mkdir repository
        git -C \"$CHECKOUT\" ls-files -z --cached --others --exclude-standard | tar -C \"$CHECKOUT\" --null -T - -c | tar -C repository -x
        git -C repository init -q; git -C repository add -A
        git -C repository -c user.name=test -c user.email=test@example.org commit -qm all";
    newcomer(&sandbox, repository).succeeds();
    // Barely optimised, and so built sooner.
    let install = "cargo install --quiet --locked --git \"file://$PWD/repository\" dotbsp --root tools \\
        --force --target-dir build --debug --config profile.dev.opt-level=0";
    for (path, of_serve) in [
        (
            without_npm(&sandbox),
            "without its page, because npm was not on PATH",
        ),
        ("", "absent.json"),
    ] {
        let script = format!("{path}\n{install}\ntools/bin/dotbsp {REGEN}");
        newcomer(&sandbox, &script)
            .succeeds()
            .prints("drawn 1.0000");
        newcomer(&sandbox, &format!("tools/bin/dotbsp {SERVE}")).exits(1, of_serve);
    }
    let for_a_game = format!("tools/bin/dotbsp {REGEN} --game deathrun");
    newcomer(&sandbox, &for_a_game).exits(1, "deathrun");
    newcomer(
        &sandbox,
        "export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off
         tools/bin/dotbsp plugin install repository/plugins/deathrun",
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
    let path = without_npm(&sandbox);
    let script = format!(
        "{path}; tar -xzf '{}'; mv dotbsp-* kit; kit/bin/dotbsp {REGEN} --game wipeout --games kit/games
         kit/bin/dotbsp play out/wipeout/my/my.manifest.json
         cargo tree --offline --manifest-path kit/sdk/Cargo.toml",
        archive.display()
    );
    newcomer(&sandbox, &script).succeeds().prints("dotbsp-abi");
    newcomer(&sandbox, &format!("{path}; kit/bin/dotbsp {SERVE}")).exits(1, "absent.json");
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
