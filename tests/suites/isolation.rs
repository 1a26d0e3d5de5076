//! A plugin that goes wrong costs only its own game's maps, and `plugin check` finds it out.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, cases, plugin_file, room_with};

const LOGIC: &str =
    "logic_auto | OnMapSpawn relay,Trigger,please,0,-1 | OnMapSpawn relay,Trigger,now,0,-1
    logic_relay relay | OnTrigger sum,Add,3,0,-1 | OnTrigger sum,Subtract,1,0.1,-1
    math_doubler sum | OutValue seen,FireUser1,,0,-1";

/// A map of the specimen's game, and one of each of two others.
fn fleet() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.install(&["specimen", "deathrun"]);
    sandbox.store("specimen/m", &cases::map(LOGIC));
    ["default/m", "deathrun/m"]
        .iter()
        .for_each(|name| sandbox.store(name, &room_with("")));
    sandbox
}

fn with_fault(sandbox: &Sandbox, fault: &str, line: &str) -> Ran {
    let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
    command.env("SPECIMEN_FAULT", fault);
    command.envs(
        fault
            .ends_with("loop")
            .then_some(("DOTBSP_PLUGIN_TIMEOUT", "3")),
    );
    Ran::of(command)
}

fn specimen(sandbox: &Sandbox) -> String {
    sandbox
        .path("plugins")
        .join(plugin_file("specimen").file_name().unwrap())
        .display()
        .to_string()
}

#[track_caller]
fn costs_one_game(ran: Ran, cause: &str) {
    let ran = ran
        .exits(1, cause)
        .prints("2 regenerated, 0 unchanged, 1 failed");
    assert!(
        ran.stderr.lines().count() == 1 && ran.stderr.contains("plugin \"specimen\""),
        "{ran:#?}"
    );
}

const FAULTS: [(&str, &str); 4] = [
    ("panic", "it panicked: no luck in"),
    ("segfault", "it crashed: signal: 11"),
    ("loop", "it gave no answer in 3 s"),
    ("exit", "it crashed: exit status: 0"),
];

#[test]
fn a_plugin_that_fails_as_it_loads_costs_one_game_and_is_listed() {
    for (fault, cause) in FAULTS {
        let (sandbox, fault) = (fleet(), format!("describe {fault}"));
        costs_one_game(with_fault(&sandbox, &fault, "fleet --out out"), cause);
        with_fault(&sandbox, &fault, "plugin list")
            .succeeds()
            .prints("deathrun")
            .prints(cause);
    }
}

#[test]
fn a_plugin_that_fails_on_a_map_or_a_link_costs_one_game() {
    for (place, (fault, cause)) in ["inspect", "link"]
        .into_iter()
        .flat_map(|place| FAULTS.map(|fault| (place, fault)))
    {
        let sandbox = fleet();
        costs_one_game(
            with_fault(&sandbox, &format!("{place} {fault}"), "fleet --out out"),
            cause,
        );
        assert!(!sandbox.path("out/specimen/m/m.manifest.json").exists());
    }
}

#[test]
fn a_truncated_foreign_newer_or_edited_library_costs_one_game() {
    let whole = std::fs::read(plugin_file("specimen")).unwrap();
    let edited = |from: &[u8], to: &[u8]| {
        let mut bytes = whole.clone();
        let places = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(from)));
        places
            .into_iter()
            .for_each(|at| bytes[at..at + to.len()].copy_from_slice(to));
        bytes
    };
    let marker = whole
        .windows(16)
        .position(|part| part == b"API level 000002")
        .unwrap();
    let files = [
        // Cut just after the marker, so that it passes for a plugin and is opened.
        (whole[..marker + 16].to_vec(), "it c"),
        (whole[..1000].to_vec(), "not a dotbsp plugin"),
        (
            edited(b"dotbsp plugin, API", b"another library"),
            "not a dotbsp plugin",
        ),
        (
            edited(b"API level 000002", b"API level 000003"),
            "it needs API level 3",
        ),
        (
            edited(b"call_hook", b"call_hock"),
            "its table game-hooks/1 is not laid out",
        ),
    ];
    for (bytes, cause) in files {
        let sandbox = fleet();
        std::fs::write(specimen(&sandbox), bytes).unwrap();
        costs_one_game(sandbox.run("fleet --out out"), cause);
    }
}

#[test]
fn a_panic_in_a_running_map_ends_the_run_with_one_line() {
    let sandbox = fleet();
    sandbox.regen("specimen/m");
    for place in ["tick", "input"] {
        let ran = with_fault(
            &sandbox,
            &format!("{place} panic"),
            "run out/specimen/m/m.manifest.json --seconds 1",
        );
        let ran = ran.exits(1, &format!("the plugin \"specimen\" failed: it panicked: no luck in {place} (tests/fixtures/specimen.rs:"));
        assert_eq!(ran.stderr.lines().count(), 1);
    }
    std::fs::remove_file(specimen(&sandbox)).unwrap();
    sandbox
        .run("run out/specimen/m/m.manifest.json --seconds 1")
        .exits(1, "needs the plugin \"specimen\", which is not installed");
}

#[test]
fn a_component_can_replace_or_wrap_a_built_in_one() {
    let sandbox = fleet();
    let coverage = sandbox.regen("specimen/m").coverage;
    assert_eq!(
        (coverage.links.resolved, coverage.links.implemented),
        (5, 4)
    );
    assert_eq!(
        coverage.reasons[&Kind::Inputs]["logic_relay.trigger"],
        "it was not asked nicely"
    );
    sandbox
        .run("run out/specimen/m/m.manifest.json --seconds 1 --trace t")
        .succeeds();
    let lines = crate::run::trace(&sandbox, "t");
    let seen = lines.iter().filter(|line| line["target"] == "seen");
    assert_eq!(
        Vec::from_iter(seen.map(|line| line["param"].as_str().unwrap())),
        ["6", "5"]
    );

    sandbox.write(
        "games/specimen/game.toml",
        "plugins = ['specimen', 'deathrun']",
    );
    sandbox.run("regen specimen --out out").exits(
        1,
        "the plugins \"specimen\" and \"deathrun\" both give the four callables",
    );
}

#[test]
fn every_plugin_conforms_and_each_fault_fails_its_own_step() {
    let sandbox = fleet();
    for name in crate::plugins::ALL.into_iter().chain(["specimen", "flags"]) {
        Ran::of(sandbox.command(&["plugin", "check", plugin_file(name).to_str().unwrap()]))
            .succeeds()
            .prints("ok  save and restore");
    }
    let steps = [
        ("describe segfault", "layouts: it crashed"),
        (
            "table",
            "tables: plugin specimen: rules/classes.tsv:1: unknown column",
        ),
        (
            "row",
            "declarations: plugin specimen: rules/classes.tsv:2: there is no component \"eco\"",
        ),
        (
            "inspect panic",
            "map checks: the plugin \"specimen\" failed: it panicked",
        ),
        ("tick loop", "determinism: it gave no answer"),
        ("input panic", "determinism: in tick"),
        ("static", "determinism: two runs with the same seed differ"),
        ("unsaved", "save and restore: a restored run differs"),
    ];
    for (fault, message) in steps {
        with_fault(
            &sandbox,
            fault,
            &format!("plugin check {}", specimen(&sandbox)),
        )
        .exits(1, message);
    }
    sandbox
        .run("plugin check m.bsp")
        .exits(1, "m.bsp: level: not a dotbsp plugin");
}

#[cfg(unix)]
#[test]
fn installing_replaces_the_file_and_a_changed_plugin_regenerates_its_maps() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = fleet();
    sandbox.run("fleet --out out").succeeds();
    let inode = || std::fs::metadata(specimen(&sandbox)).unwrap().ino();
    let before = inode();
    sandbox.write(
        "download",
        [std::fs::read(plugin_file("specimen")).unwrap(), vec![0]].concat(),
    );
    sandbox
        .run("plugin install download")
        .succeeds()
        .prints("Installed specimen 0.1.0");
    assert_ne!(inode(), before);
    sandbox
        .run("fleet --out out")
        .succeeds()
        .prints("1 regenerated, 2 unchanged");

    with_fault(
        &sandbox,
        "describe segfault",
        "plugin install download --plugins elsewhere",
    )
    .exits(1, "download: it crashed");
    assert!(!sandbox.path("elsewhere").exists());
}
