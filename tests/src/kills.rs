//! Kills `store`, `store --replace`, `store --remove` and `fleet` at random moments, and checks that
//! nothing is lost and nothing is left behind.

use crate::mutate::Dice;
use crate::{Ran, Sandbox, compile, read_json};
use dotbsp_store::MapHash;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Each starts from what the one before it has left.
const STEPS: [&str; 4] = [
    "store new --author Bea --page there",
    "store other --replace",
    "store --remove default/b",
    "fleet --out out",
];
/// All that a run may write to.
const FOLDERS: &str = "mapsrc out tmp";

/// What came of the kills of one command.
#[derive(Debug, Default)]
pub struct Tally {
    pub command: &'static str,
    pub kills: usize,
    /// The kills that left the files neither as they were nor as they were to become.
    pub midway: usize,
}

/// Each path, with the hash of a file, the target of a link, or nothing for a folder.
type Tree = BTreeMap<String, String>;

/// Kills each command so many times. It panics at the first fault.
pub fn run(kills_of_each: usize, seed: u64) -> Vec<Tally> {
    let (sandbox, mut dice) = (set_up(), Dice::new(seed));
    let tallies = STEPS.map(|line| kill_repeatedly(&sandbox, line, kills_of_each, &mut dice));
    tallies.into()
}

/// `a` and `b` are stored and regenerated. In `new` wait `c`, and more credit and a patch for `b`; in
/// `other`, new bytes for `a`. Each map has a stand-in that no other needs.
fn set_up() -> Sandbox {
    let sandbox = Sandbox::default();
    let map = |texture: &str| {
        let floor = format!("{{ box = [0, 0, 0, 64, 64, 8], texture = '{texture}' }}");
        compile(&format!(
            "world = [{floor}]\n[pak]\n'readme.txt' = '{texture}'"
        ))
    };
    sandbox.store("default/a", &map("brick/wall"));
    sandbox.store("default/b", &map("wood/plank"));
    sandbox.run(STEPS[3]).succeeds();
    sandbox.write("new/b.bsp", map("wood/plank").to_bytes());
    sandbox.write("new/b.cfg", "add:\n{\n\"classname\" \"info_target\"\n}\n");
    sandbox.write("new/c.bsp", map("metal/plate").to_bytes());
    sandbox.write("other/a.bsp", map("concrete/floor").to_bytes());
    // So that `fleet` starts a worker.
    sandbox.install(&["flags"]);
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
}

fn kill_repeatedly(sandbox: &Sandbox, line: &'static str, kills: usize, dice: &mut Dice) -> Tally {
    shell(
        sandbox,
        &format!("rm -rf before; mkdir before; cp -a {FOLDERS} before"),
    );
    let (before, maps_before) = (tree(sandbox), maps(sandbox));
    let began = Instant::now();
    Ran::of(command(sandbox, line)).succeeds();
    let mut span = began.elapsed();
    let (after, maps_after) = (tree(sandbox), maps(sandbox));
    assert_ne!(before, after);

    let mut tally = Tally {
        command: line,
        ..Tally::default()
    };
    while tally.kills < kills {
        shell(sandbox, &format!("rm -r {FOLDERS}; cp -a before/* ."));
        let mut run = command(sandbox, line);
        let mut run = run
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(span * dice.below(1000) as u32 / 1000);
        run.kill().unwrap();
        // The span follows the machine, so that most kills land and some come too late.
        let was_killed = !run.wait().unwrap().success();
        span = span.mul_f64(if was_killed { 1.03 } else { 0.85 });
        span = span.max(Duration::from_millis(1));
        tally.kills += usize::from(was_killed);
        tally.midway += usize::from(![&before, &after].contains(&&tree(sandbox)));

        // Any next run must clear up, and not only one of the same command.
        sandbox.run("store --check").succeeds();
        let stored = maps(sandbox);
        assert!(
            [&maps_before, &maps_after].contains(&&stored),
            "{line}: {stored:?}"
        );
        assert_store_is_tidy(sandbox, &stored);

        if !(line.contains("--remove") && stored == maps_after) {
            sandbox.run(line).succeeds();
        }
        let finished = tree(sandbox);
        let paths = BTreeSet::from_iter(finished.keys().chain(after.keys())).into_iter();
        let wrong = Vec::from_iter(paths.filter(|&path| finished.get(path) != after.get(path)));
        assert!(wrong.is_empty(), "{line}: {wrong:#?}");
    }
    tally
}

/// Each map has its link and its first author, and there is nothing else.
fn assert_store_is_tidy(sandbox: &Sandbox, maps: &BTreeMap<String, String>) {
    let tree = tree(sandbox);
    let inside = |folder: &str| {
        let names = tree.keys().filter_map(|path| path.strip_prefix(folder));
        BTreeSet::from_iter(names.filter(|name| !name.contains('/')))
    };
    let mut entries = inside("mapsrc/store/");
    entries.retain(|name| name.parse::<MapHash>().is_ok());
    assert_eq!(entries, maps.values().map(String::as_str).collect());
    assert_eq!(inside("mapsrc/default/raw/").len(), maps.len());
    for (name, hash) in maps {
        assert!(tree[&format!("mapsrc/{}", name.replace('/', "/raw/"))].ends_with(hash));
        let credit = sandbox.text(&sandbox.entry(name, "credit.json"));
        assert!(credit.contains("Tester") || name == "default/c", "{credit}");
    }
    for path in tree.keys().filter(|path| !path.starts_with("out/")) {
        let marks = [".draft-", ".scratch/", ".journal", "tmp/"];
        assert!(
            !marks.iter().any(|mark| path.contains(mark)),
            "{path} is left"
        );
    }
}

/// With syncing, as a user would run it.
fn command(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
    command
        .env("TMPDIR", sandbox.path("tmp"))
        .env_remove("DOTBSP_NO_SYNC");
    command
}

fn maps(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let mut index = read_json(&sandbox.path("mapsrc/store/index.json"));
    serde_json::from_value(index["maps"].take()).unwrap()
}

fn tree(sandbox: &Sandbox) -> Tree {
    let folders = FOLDERS.split(' ').map(|name| sandbox.path(name));
    let items = folders.flat_map(walkdir::WalkDir::new).map(Result::unwrap);
    let described = items.map(|item| {
        let name = item.path().strip_prefix(sandbox.path("")).unwrap();
        (name.display().to_string(), contents(item.path()))
    });
    described.collect()
}

fn contents(path: &Path) -> String {
    if let Ok(target) = path.read_link() {
        target.display().to_string()
    } else if path.is_dir() {
        String::new()
    } else if path.to_string_lossy().contains("credit.json") {
        // Its date would change at midnight.
        let text = std::fs::read_to_string(path).unwrap();
        let is_dated = |line: &str| line.contains("\"imported\"") || line.contains("\"checksum\"");
        text.lines().filter(|line| !is_dated(line)).collect()
    } else {
        MapHash::of(&std::fs::read(path).unwrap()).to_string()
    }
}

fn shell(sandbox: &Sandbox, script: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(sandbox.path(""));
    Ran::of(shell).succeeds();
}
