//! Games and their plugins, loaded from real library files.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, plugin_file, room_with};
use std::env::consts::DLL_SUFFIX;

pub const ALL: [&str; 12] = [
    "deathrun",
    "g2gfast",
    "hide-n-seek",
    "murder-mystery",
    "npc",
    "objectives",
    "physics",
    "playground",
    "prop-hunt",
    "wipeout",
    "wipeout-maps",
    "zombie-zone",
];

const SPAWNS: &str = "entities = [
  { class = 'info_player_terrorist', name = 't', at = [0, 0, 0] },
  { class = 'info_player_counterterrorist', name = 'ct', at = [64, 0, 0] },
]";

#[test]
fn each_game_gets_its_own_plugins_rules() {
    let sandbox = Sandbox::default();
    sandbox.install(&ALL);
    let listed = sandbox.run("plugin list --json").json();
    assert_eq!(
        Vec::from_iter(
            listed["plugins"]
                .as_array()
                .unwrap()
                .iter()
                .map(|plugin| plugin["name"].as_str().unwrap())
        ),
        ALL
    );

    let games = [
        ("default", "spawn", 0.01905),
        ("deathrun", "activator_spawn", 0.0254),
        ("g2gfast", "runner_spawn", 0.01905),
        ("hide-n-seek", "hider_spawn", 0.01905),
        ("murder-mystery", "player_spawn", 0.01905),
        ("playground", "player_spawn", 0.01905),
        ("prop-hunt", "prop_spawn", 0.01905),
        ("wipeout", "start", 0.01905),
        ("zombie-zone", "zombie_spawn", 0.01905),
    ];
    games
        .iter()
        .for_each(|(game, ..)| sandbox.store(&format!("{game}/m"), &room_with(SPAWNS)));
    sandbox.run("fleet --out out").succeeds();
    for (game, role, scale) in games {
        let converted = sandbox.output(&format!("{game}/m"));
        assert_eq!(
            (
                converted.entity("t").role.as_deref(),
                converted.manifest.metres_per_unit
            ),
            (Some(role), scale)
        );
    }
    assert_eq!(
        sandbox.output("wipeout/m").manifest.plugins,
        ["wipeout", "wipeout-maps"]
    );
    let roles = |name| sandbox.output(name).coverage.missing(Kind::Roles).to_vec();
    assert!(roles("wipeout/m").is_empty() && roles("deathrun/m").contains(&"finish".into()));
}

#[test]
fn a_games_folder_overrides_its_plugin() {
    let sandbox = Sandbox::default();
    sandbox.install(&["deathrun"]);
    sandbox.store("deathrun/m", &room_with(SPAWNS));
    sandbox
        .run("explain deathrun/m info_player_terrorist")
        .prints("roles: game tier, plugin deathrun: rules/roles.tsv:4");
    sandbox.write(
        "games/deathrun/game.toml",
        "metres_per_unit = 1\nallow_cvars = ['SV_Gravity']",
    );
    sandbox.write(
        "games/deathrun/rules/roles.tsv",
        "match\trole\ninfo_player_terrorist\tboss\n",
    );
    let converted = sandbox.regen("deathrun/m");
    assert_eq!(
        [converted.entity("t"), converted.entity("ct")].map(|spawn| spawn.role.as_deref().unwrap()),
        ["boss", "runner_spawn"]
    );
    assert_eq!(
        (
            converted.manifest.metres_per_unit,
            converted.manifest.allow_cvars.concat()
        ),
        (1.0, "sv_gravity".into())
    );
}

#[test]
fn a_team_without_spawns_uses_the_generic_ones() {
    let sandbox = Sandbox::default();
    sandbox.install(&["hide-n-seek"]);
    sandbox.store(
        "hide-n-seek/m",
        &room_with(
            "entities = [{ class = 'info_player_terrorist' }, { class = 'info_player_start' }]",
        ),
    );
    let converted = sandbox.regen("hide-n-seek/m");
    let seekers = converted
        .manifest
        .roles
        .iter()
        .filter(|place| place.role == "seeker_spawn");
    assert_eq!(
        Vec::from_iter(seekers.map(|place| (place.entity, place.borrowed))),
        [(Some(2), true)]
    );
    assert_eq!(converted.coverage.missing(Kind::Roles), ["seeker_spawn"]);
    assert!(converted.coverage.reasons[&Kind::Roles]["seeker_spawn"].contains("generic spawns"));
}

#[test]
fn a_game_without_its_plugin_fails_by_name_and_alone() {
    let sandbox = Sandbox::default();
    sandbox.install(&["wipeout"]);
    ["default/m", "tag/m"]
        .iter()
        .for_each(|name| sandbox.store(name, &room_with("")));
    sandbox
        .run("fleet --out out")
        .exits(1, "no installed plugin serves the game \"tag\"")
        .prints("1 regenerated, 0 unchanged, 1 failed");
    sandbox.write("games/tag/game.toml", "plugins = ['wipeuot']");
    sandbox.run("fleet --out out").exits(
        1,
        "needs the plugin \"wipeuot\", which is not installed; did you mean \"wipeout\"?",
    );
    sandbox.write("games/tag/game.toml", "plugins = []");
    sandbox.run("fleet --out out").succeeds();
}

#[test]
fn two_plugins_may_not_give_one_game_the_same_thing() {
    let sandbox = Sandbox::default();
    sandbox.install(&ALL);
    sandbox.store("mix/m", &room_with(""));
    sandbox.write("games/mix/game.toml", "plugins = ['wipeout', 'deathrun']");
    sandbox.run("regen mix --out out").exits(
        1,
        "the plugins \"wipeout\" and \"deathrun\" both give the role \"finish\"",
    );
    sandbox.write(
        "games/mix/game.toml",
        "plugins = ['playground', 'prop-hunt']",
    );
    sandbox.run("regen mix --out out").exits(1, "plugin prop-hunt: rules/roles.tsv:7: \"prop_physics*\" already has a row at plugin playground: rules/roles.tsv:3");
}

/// Builds a library that says it has this level, and leaves a file when it is opened.
fn telltale(sandbox: &Sandbox, level: u32) {
    let source = format!(
        r#"#[unsafe(no_mangle)] static MARKER: [u8; 31] = *b"dotbsp plugin, API level {level:06}";
        extern "C" fn opened() {{ std::fs::write("opened", "").unwrap() }}
        #[used]
        #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
        #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
        static ON_OPEN: extern "C" fn() = opened;"#
    );
    sandbox.write("telltale.rs", source);
    let mut rustc =
        std::process::Command::new(std::path::Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.current_dir(sandbox.path("")).args([
        "--edition=2024",
        "--crate-type=cdylib",
        "telltale.rs",
        "--out-dir=plugins",
    ]);
    Ran::of(rustc).succeeds();
}

#[test]
fn a_newer_level_is_refused_before_any_of_its_code_runs() {
    let sandbox = Sandbox::default();
    telltale(&sandbox, 3);
    sandbox
        .run("plugin list")
        .succeeds()
        .prints("it needs API level 3, and this dotbsp has level 2");
    assert!(!sandbox.path("opened").exists());

    // The same library at our level is opened, so the file above could have appeared.
    telltale(&sandbox, 2);
    sandbox
        .run("plugin list")
        .succeeds()
        .prints("it cannot be opened")
        .prints("DOTBSP_PLUGIN_LEVEL");
    assert!(sandbox.path("opened").exists());
}

#[test]
fn a_library_with_another_layout_is_refused() {
    let sandbox = Sandbox::default();
    let mut library = std::fs::read(plugin_file("playground")).unwrap();
    // A renamed field, as an edited copy of the boundary would record it.
    let (field, renamed) = (b"is_conditional", b"is_provisional");
    let places: Vec<_> = (0..library.len())
        .filter(|&at| library[at..].starts_with(field))
        .collect();
    places
        .into_iter()
        .for_each(|at| library[at..at + field.len()].copy_from_slice(renamed));
    sandbox.write(&format!("plugins/edited{DLL_SUFFIX}"), library);
    sandbox.write(&format!("plugins/text{DLL_SUFFIX}"), "hello");
    sandbox.store("playground/m", &room_with(""));

    sandbox.run("plugin list").prints("not a dotbsp plugin");
    sandbox.run("fleet --out out").exits(
        1,
        "its table component-kinds/1 is not laid out as its API level says",
    );
}

#[test]
fn plugins_are_never_taken_from_the_current_folder() {
    let sandbox = Sandbox::default();
    telltale(&sandbox, 1);
    let mut command = sandbox.command(&["plugin", "list"]);
    command
        .env_remove("DOTBSP_PLUGINS")
        .current_dir(sandbox.path("plugins"));
    assert!(!Ran::of(command).succeeds().stdout.contains("telltale"));
    assert!(!sandbox.path("plugins/opened").exists());
}
