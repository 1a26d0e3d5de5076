//! The reader and the fleet on the real maps, beside `vbsp` and srctools.
//!
//! `cargo bench --bench fleet -- OUT` also leaves the converted maps in `OUT`, for the other benchmarks.

use dotbsp_formats::bsp::Bsp;
use dotbsp_tests::{Ran, Sandbox, checkout, crowded, files_under, shared, vbsp_reader};
use std::hint::black_box;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

const RUNS: usize = 5;
const MB: f64 = 1e6;

/// Seconds, and the peak of resident memory in bytes.
type Cost = [f64; 2];

/// Whether `store` waits for the disk.
#[derive(Clone, Copy, PartialEq)]
enum Syncing {
    Off,
    On,
}

fn main() {
    let sandbox = Sandbox::default();
    let games = std::fs::read_dir(checkout().join("games")).unwrap();
    for game in games.flatten().filter(|it| it.file_name() != "default") {
        sandbox.adopt(game.file_name().to_str().unwrap());
    }
    // In a process of its own, because a child's peak memory starts from its parent's.
    if let Some(folder) = std::env::args().skip_while(|it| it != "--read").nth(1) {
        return reading(&folder);
    }
    let maps = unpack(&sandbox);
    if let Some(out) = std::env::args().nth(1).filter(|it| !it.starts_with('-')) {
        Ran::of(sandbox.command(&["fleet", "--out", &out])).succeeds();
    }
    let mut reader = Command::new(std::env::current_exe().unwrap());
    assert!(
        reader
            .arg("--read")
            .arg(sandbox.path("maps"))
            .status()
            .unwrap()
            .success()
    );
    against_srctools(&sandbox, &maps);
    increments(&sandbox);
    memory(&sandbox, &maps);
    more_maps(&sandbox, &maps);
    larger_map(&sandbox);
}

fn unpack(sandbox: &Sandbox) -> Vec<String> {
    run(
        sandbox,
        &format!("store {} {}", shared("maps/real"), credits()),
    );
    std::fs::create_dir(sandbox.path("maps")).unwrap();
    Vec::from_iter(sandbox.stored_names().iter().map(|name| {
        let path = format!("maps/{}.bsp", name.split_once('/').unwrap().1);
        let source = sandbox.path(&sandbox.entry(name, "source.bsp"));
        std::fs::copy(source, sandbox.path(&path)).unwrap();
        path
    }))
}

fn run(sandbox: &Sandbox, line: &str) -> Cost {
    run_with(sandbox, line, Syncing::Off)
}

fn run_with(sandbox: &Sandbox, line: &str, syncing: Syncing) -> Cost {
    let mut command = sandbox.command(&Vec::from_iter(line.split_whitespace()));
    if syncing == Syncing::On {
        command.env_remove("DOTBSP_NO_SYNC");
    }
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let began = Instant::now();
    let used = command.spawn().and_then(|mut it| it.wait4()).unwrap();
    assert!(used.status.success(), "{line}");
    [began.elapsed().as_secs_f64(), used.rusage.maxrss as f64]
}

fn median<const N: usize>(mut measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let runs = [(); RUNS].map(|()| measure());
    std::array::from_fn(|at| {
        let mut values = runs.map(|run| run[at]);
        values.sort_by(f64::total_cmp);
        values[RUNS / 2]
    })
}

/// From nothing: the seconds of `store` and of `fleet`, and the greater peak.
fn cold(sandbox: &Sandbox, paths: &str, credits: &str) -> [f64; 3] {
    cold_with(sandbox, paths, credits, Syncing::Off)
}

fn cold_with(sandbox: &Sandbox, paths: &str, credits: &str, syncing: Syncing) -> [f64; 3] {
    for folder in ["mapsrc", "out"] {
        _ = std::fs::remove_dir_all(sandbox.path(folder));
    }
    // Otherwise this run would pay for writing out what the last one has left in the page cache.
    Ran::of(Command::new("sync")).succeeds();
    let line = format!("store {paths} --author A --page P {credits}");
    let store = run_with(sandbox, &line, syncing);
    let fleet = run(sandbox, "fleet --out out");
    [store[0], fleet[0], store[1].max(fleet[1])]
}

fn credits() -> String {
    format!("--credits {}", shared("maps/credits.tsv"))
}

fn reading(folder: &str) {
    let files = std::fs::read_dir(folder).unwrap();
    let paths = Vec::from_iter(files.map(|it| it.unwrap().path()));
    let mut count = 0;
    let [ours, theirs] = median(|| {
        let mut command = vbsp_reader();
        command.arg("time").args(&paths);
        let (theirs, read) = times_of(command);
        count = read.len();
        let time = |path: &String| {
            let bytes = std::fs::read(path).unwrap();
            let began = Instant::now();
            drop(black_box(Bsp::read(&bytes).unwrap()));
            began.elapsed().as_secs_f64()
        };
        [read.iter().map(time).sum(), theirs]
    });
    let (ratio, [ours, theirs]) = (theirs / ours, [ours * 1e3, theirs * 1e3]);
    println!(
        "reading {count} maps: {ours:.1} ms, and vbsp {theirs:.1} ms: {ratio:.1} times as fast"
    );
}

/// Another reader's seconds in all, and the maps that it could read.
fn times_of(reader: Command) -> (f64, Vec<String>) {
    let printed = Ran::of(reader).succeeds().stdout;
    let lines = printed.lines().filter_map(|line| line.split_once('\t'));
    let (seconds, paths): (Vec<f64>, Vec<_>) = lines
        .map(|(time, path)| (time.parse::<f64>().unwrap(), path.to_owned()))
        .unzip();
    (seconds.iter().sum(), paths)
}

fn python() -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("srctools");
    let (mut venv, mut pip) = (
        Command::new("python3"),
        Command::new(folder.join("bin/pip")),
    );
    venv.args(["-m", "venv"]).arg(&folder);
    pip.args(["install", "--quiet", "srctools==2.7.0"]);
    for command in [venv, pip] {
        Ran::of(command).succeeds();
    }
    folder.join("bin/python")
}

fn against_srctools(sandbox: &Sandbox, maps: &[String]) {
    let python = python();
    let read = || {
        let mut command = Command::new(&python);
        command.arg(checkout().join("tests/benches/read_with_srctools.py"));
        command.args(maps).current_dir(sandbox.path(""));
        times_of(command)
    };
    let mut count = 0;
    let [theirs, store, fleet, synced_store, fleet_after_it] = median(|| {
        let (theirs, paths) = read();
        count = paths.len();
        let [unsynced, synced] = [Syncing::Off, Syncing::On]
            .map(|syncing| cold_with(sandbox, &paths.join(" "), &credits(), syncing));
        [theirs, unsynced[0], unsynced[1], synced[0], synced[1]]
    });
    for (way, store, fleet) in [
        ("without syncing", store, fleet),
        ("with syncing", synced_store, fleet_after_it),
    ] {
        let ratio = theirs / (store + fleet);
        println!(
            "{count} maps {way}: store {store:.2} s and fleet {fleet:.2} s, and srctools {theirs:.2} s: {ratio:.1} times as fast"
        );
    }
}

fn increments(sandbox: &Sandbox) {
    let [whole, idle] = median(|| {
        [
            cold(sandbox, "maps", &credits())[1],
            run(sandbox, "fleet --out out")[0],
        ]
    });
    let share = 100.0 * idle / whole;
    println!(
        "fleet: cold {whole:.2} s, and {:.0} ms with nothing changed: {share:.1}%",
        idle * 1e3
    );

    let names = sandbox.stored_names();
    let maps = Vec::from_iter(names.iter().filter(|name| name.starts_with("default/")));
    let first = maps
        .iter()
        .flat_map(|name| sandbox.output(name).manifest.materials);
    let texture = first.filter(|it| it.look.is_some()).nth(3).unwrap().name;
    let users = maps.iter().filter(|name| {
        let materials = sandbox.output(name).manifest.materials;
        materials.iter().any(|it| it.name == texture)
    });
    let table = "games/default/rules/textures.tsv";
    sandbox.write(table, format!("match\tstand_in\n{texture}\tice\n"));
    let began = Instant::now();
    let said = sandbox.run("fleet --out out").succeeds().stdout;
    let (seconds, said) = (began.elapsed().as_secs_f64(), said.lines().last().unwrap());
    run(sandbox, "fleet --out again");
    let is_equal = files_under(&sandbox.path("out")) == files_under(&sandbox.path("again"));
    println!(
        "one row, for a texture that {} maps have: {seconds:.2} s; equal to a cold run: {is_equal}; {said}",
        users.count()
    );
    std::fs::remove_file(sandbox.path(table)).unwrap();
}

fn memory(sandbox: &Sandbox, maps: &[String]) {
    let mut peaks = Vec::from_iter(maps.iter().map(|map| {
        let size = sandbox.path(map).metadata().unwrap().len() as f64 / MB;
        let peak = cold(sandbox, map, &credits())[2] / MB;
        (peak / (3.0 * size + 150.0), peak, size, map)
    }));
    peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (share, peak, size, map) = peaks[0];
    println!(
        "memory: at most {:.0}% of 3 times the size plus 150 MB: {peak:.0} MB for {map} of {size:.0} MB",
        share * 100.0
    );
}

/// Each copy has another byte at its end, and so an entry of its own.
fn more_maps(sandbox: &Sandbox, maps: &[String]) {
    for (copy, map) in (0..10).flat_map(|copy| maps.iter().map(move |map| (copy, map))) {
        let path = format!("many/{copy}/{copy}_{}", &map["maps/".len()..]);
        sandbox.write(&path, [sandbox.read(map), vec![copy]].concat());
    }
    let [few, many] = ["many/0", "many"].map(|folder| median(|| cold(sandbox, folder, "")));
    compare("ten times the maps", few, many);
}

fn larger_map(sandbox: &Sandbox) {
    let [small, large] = [80, 800].map(|count| {
        sandbox.write("crowded.bsp", crowded(count).to_bytes());
        median(|| cold(sandbox, "crowded.bsp", ""))
    });
    compare("ten times the brushes and entities", small, large);
}

fn compare(what: &str, small: [f64; 3], large: [f64; 3]) {
    let [before, after] = [small, large].map(|it| it[0] + it[1]);
    let [low, high] = [small, large].map(|it| it[2] / MB);
    println!(
        "{what}: {before:.2} s to {after:.2} s, {:.1} times; peak memory {low:.0} MB to {high:.0} MB",
        after / before
    );
}
