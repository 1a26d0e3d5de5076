//! `store` and `fleet` when they are killed, when they cannot write, and when a stored byte flips.

use dotbsp_tests::mutate::Dice;
use dotbsp_tests::{Ran, Sandbox, files_under, in_shell, kills, room_with};
use std::collections::BTreeMap;
use std::process::Command;

const STORE: &str = "store new --author Bea --page there --replace";
const FLEET: &str = "fleet --out out";

/// Two maps are stored and regenerated. In `new` wait other bytes for one, more credit for the other, and a third.
fn begun() -> Sandbox {
    let sandbox = Sandbox::default();
    let map = |sky: &str| room_with(&format!("sky = '{sky}'\n[pak]\n'readme.txt' = '{sky}'"));
    for name in ["a", "b"] {
        sandbox.store(&format!("default/{name}"), &map(name));
    }
    sandbox.run(FLEET).succeeds();
    for (name, sky) in [("a", "other"), ("b", "b"), ("c", "c")] {
        sandbox.write(&format!("new/{name}.bsp"), map(sky).to_bytes());
    }
    sandbox
}

fn shell(sandbox: &Sandbox, script: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(sandbox.path(""));
    Ran::of(shell).succeeds();
}

/// The outputs, and what the store says of each map. The date is left out.
fn state(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let outputs = files_under(&sandbox.path("out")).into_iter();
    let credits = sandbox.stored_names().into_iter().map(|name| {
        let mut credit = sandbox.entry_json(&name, "credit.json");
        (credit["imported"], credit["checksum"]) = Default::default();
        (sandbox.entry(&name, ""), credit.to_string())
    });
    let outputs = outputs.map(|(path, hash)| (path, hash.to_string()));
    outputs.chain(credits).collect()
}

#[track_caller]
fn assert_nothing_is_lost(sandbox: &Sandbox) {
    sandbox.run("store --check").succeeds();
    for name in ["default/a", "default/b"] {
        let credit = sandbox.text(&sandbox.entry(name, "credit.json"));
        assert!(credit.contains("Tester"), "{credit}");
    }
}

fn finish(sandbox: &Sandbox) -> BTreeMap<String, String> {
    sandbox.run(STORE).succeeds();
    sandbox.run(FLEET).succeeds();
    assert_nothing_is_lost(sandbox);
    state(sandbox)
}

#[test]
fn a_run_that_is_killed_loses_nothing_and_the_next_finishes_the_job() {
    for tally in kills::run(15, 0) {
        assert_eq!(tally.kills, 15);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure_and_a_closed_pipe_is_none() {
    let sandbox = begun();
    for line in [
        "schema manifest",
        "completions bash",
        "store --list",
        "--help",
        "--version",
    ] {
        let command = || sandbox.command(&Vec::from_iter(line.split(' ')));
        let mut to_full = command();
        to_full.stdout(std::fs::File::create("/dev/full").unwrap());
        Ran::of(to_full).exits(1, "error: standard output: No space left");

        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut to_closed = command();
        to_closed.stdout(writer);
        Ran::of(to_closed).succeeds();
    }
}

/// On a small disk of its own, which only that run can see. What it leaves is copied back.
fn on_disk(sandbox: &Sandbox, line: &str, prepare: &str) -> Ran {
    let folder = if line == STORE { "mapsrc" } else { "out" };
    let script = format!(
        "cp -a {folder} kept; mount -t tmpfs -o size=8m none {folder}; cp -a kept/. {folder}; rm -r kept
         cd {folder}; {prepare}; cd ..
         status=0; \"$@\" || status=$?
         cp -a {folder} left; umount {folder}; rm -rf {folder} left/filler; mv left {folder}; exit $status"
    );
    let dotbsp = sandbox.command(&Vec::from_iter(line.split(' ')));
    Ran::of(in_shell(
        &dotbsp,
        "unshare --map-root-user --mount sh",
        &script,
    ))
}

#[test]
#[ignore = "needs `unshare`, and leave to mount in a namespace of its own"]
fn a_full_or_read_only_disk_loses_nothing() {
    let finished = finish(&begun());
    let full = (0..24).map(|free| {
        let pages = free * 12;
        let fill = format!("cat /dev/zero > filler 2>&- || truncate -s -{pages}K filler");
        (fill, "No space left on device")
    });
    let read_only = ("mount -o remount,ro .".to_owned(), "Read-only file system");
    let mut refused = 0;
    for (prepare, cause) in full.chain([read_only]) {
        let sandbox = begun();
        for (line, folder) in [(STORE, "mapsrc/store/"), (FLEET, "out/")] {
            let ran = on_disk(&sandbox, line, &prepare);
            if ran.status != Some(0) || cause.starts_with("Read") {
                ran.exits(1, cause).exits(1, folder);
                refused += 1;
            }
            assert_nothing_is_lost(&sandbox);
            sandbox.run(line).succeeds();
        }
        assert_eq!(state(&sandbox), finished, "{prepare}");
    }
    assert!(refused > 12, "{refused}");
}

#[test]
fn a_flipped_byte_in_any_file_is_found_and_repaired() {
    let (sandbox, mut dice) = (begun(), Dice::new(0));
    sandbox.run("store --remove default/b").succeeds();
    let whole = files_under(&sandbox.path("mapsrc/store"));
    let files = Vec::from_iter(whole.keys().filter(|path| !path.ends_with(".lock")));
    assert_eq!(files.len(), 13, "{files:?}");
    for file in files.repeat(4) {
        let path = format!("mapsrc/store/{file}");
        let mut bytes = sandbox.read(&path);
        let at = dice.below(bytes.len());
        bytes[at] ^= 1 << dice.below(8);
        sandbox.write(&path, &bytes);
        sandbox.run("store --check").exits(1, file);
        if file.ends_with("source.bsp") {
            sandbox
                .run("store --repair")
                .exits(1, "store the map again");
            sandbox.run("store a.bsp").succeeds();
        }
        sandbox.run("store --repair").succeeds();
        let mut now = files_under(&sandbox.path("mapsrc/store"));
        now.retain(|path, _| !path.ends_with(".damaged"));
        assert_eq!(now, whole, "{file} {at}");
    }

    shell(
        &sandbox,
        "rm -r mapsrc/store/index.json mapsrc/store/*/credit.json mapsrc/store/*/pak mapsrc/default",
    );
    sandbox
        .run("store --check")
        .exits(1, "index.json: it is missing");
    sandbox.run("store --repair").succeeds();
    sandbox.run("store --check").succeeds().prints("1 map");
    assert!(
        sandbox
            .text("mapsrc/default/raw/a/credit.json")
            .contains("Tester")
    );
}
