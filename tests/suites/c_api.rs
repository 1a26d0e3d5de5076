//! The C API, from the C example and from the programs in `tests/capi`, all under valgrind.

use dotbsp_tests::{Ran, Sandbox, cases, checkout, plugin_file, read_json, sample, shared};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const MAP: &str = "
    info_player_terrorist | at -200 0 1
    func_button button | box 40 -8 56 44 8 72 | spawnflags 1025 | OnPressed door,Open
    func_door door | box 100 200 0 108 264 72 | movedir -90 0 0 | speed 50 | wait -1
    func_breakable crate | box 0 -300 0 32 -268 32 wood/crate | health 50 | rendermode 2 | renderamt 128 | rendercolor 10 20 30
    trigger_hurt lava | box 500 -32 0 564 32 32 | damage 20 | damagetype 8 | spawnflags 1
    trigger_teleport | box 1000 -32 0 1064 32 32 | target exit | spawnflags 1
    info_teleport_destination exit | at 0 500 1 | angles 0 90 0
    env_sprite lamp | at 70 0 90 | model sprites/glow.vmt | spawnflags 1
    point_servercommand console
    world 2000 0 0 2100 100 100 water
    world 3000 0 0 3004 32 128 tools/toolsinvisibleladder
";

/// Compiles a C or C++ file of the checkout against the library, and allows no warning.
fn build(sandbox: &Sandbox, source: &str) -> PathBuf {
    let (library, program) = (plugin_file("dotbsp-c"), sandbox.path("program"));
    let (compiler, standard) = if source.ends_with(".cpp") {
        ("c++", "-std=c++11")
    } else {
        ("cc", "-std=c99")
    };
    let mut command = Command::new(compiler);
    command.current_dir(checkout()).args([standard, source]);
    command.args(["-g", "-pedantic", "-Wall", "-Wextra", "-Werror"]);
    command.args(["-Ihost/capi/include", "-pthread"]);
    command.arg(library).args(["-lm", "-o"]).arg(&program);
    Ran::of(command).succeeds();
    program
}

/// It fails if memory is misused or lost.
fn under_valgrind(sandbox: &Sandbox, source: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("valgrind");
    command.current_dir(sandbox.path(""));
    command.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]);
    command.args([
        "--show-leak-kinds=definite",
        "--errors-for-leak-kinds=definite",
    ]);
    let suppressions = checkout().join("tests/capi/valgrind.supp");
    command.arg(format!("--suppressions={}", suppressions.display()));
    command.arg("--num-callers=40");
    command.arg(build(sandbox, source)).args(arguments);
    command
}

fn run_on_test_map(file: &str) -> Ran {
    let sandbox = Sandbox::default();
    sandbox.write("games/default/game.toml", "allow_cvars = ['sv_gravity']");
    sandbox.convert(&cases::map(MAP));
    let arguments = ["out/default/m/m.manifest.json", "plugins"];
    let source = format!("tests/capi/{file}");
    Ran::of(under_valgrind(&sandbox, &source, &arguments)).succeeds()
}

fn with_sample(game: &str, map: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::default();
    sandbox.adopt(game);
    sandbox.store(&format!("{game}/{map}"), &sample(map));
    sandbox.regen(&format!("{game}/{map}"));
    (sandbox, format!("out/{game}/{map}/{map}.manifest.json"))
}

/// The checkpoint that `dotbsp play` leaves at the end of a route is a save of the whole world.
fn assert_example_ends_as_play_does(sandbox: &Sandbox, manifest: &str, seed: &str) {
    let steps = "[{ finish = true }, { beat = 'end' }]";
    let route = format!("seeds = [{seed}]\n[[segment]]\nsteps = {steps}");
    sandbox.write("route.toml", route);
    let options = format!("--manifest {manifest} --record --keep --checkpoints ends");
    sandbox
        .run(&format!("play route.toml {options}"))
        .succeeds();
    let mut checkpoints = fs::read_dir(sandbox.path("ends")).unwrap();
    let expected = fs::read(checkpoints.next().unwrap().unwrap().path()).unwrap();
    let golden = read_json(&sandbox.path("route.golden.json"));
    let origin = golden["runs"][seed][0]["changes"]["bot"]["origin"].as_str();
    let origin = origin.unwrap().split(' ');
    let origin = origin.map(|part| format!("{:.2}", part.parse::<f64>().unwrap()));

    let arguments = [manifest, "plugins", "route.run.json", seed, "save"];
    let example = under_valgrind(sandbox, "host/capi/examples/play.c", &arguments);
    Ran::of(example)
        .succeeds()
        .prints(": finished {")
        .prints(&format!(
            "the player at {}",
            Vec::from_iter(origin).join(" ")
        ));
    assert!(
        sandbox.read("save") == expected,
        "{manifest}: the saves differ"
    );
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn the_example_plays_a_route_to_the_same_state_as_dotbsp_play() {
    for (game, map, seed) in [
        ("wipeout", "foundry_run", "0"),
        ("wipeout", "garden_dash", "7"),
        ("g2gfast", "three_stages", "0"),
    ] {
        let (sandbox, manifest) = with_sample(game, map);
        assert_example_ends_as_play_does(&sandbox, &manifest, seed);
    }
}

/// This course ends with a teleport.
#[test]
#[ignore = "needs the real maps, a C compiler and valgrind"]
fn the_example_plays_a_real_course_to_the_same_state() {
    let sandbox = Sandbox::default();
    sandbox.adopt("g2gfast");
    let mut store = sandbox.command(&["store", &shared("maps/real/bhop_eazy.bsp.bz2")]);
    store.args([
        "--game",
        "g2gfast",
        "--credits",
        &shared("maps/credits.tsv"),
    ]);
    Ran::of(store).succeeds();
    let manifest = sandbox.regen("g2gfast/bhop_eazy").path();
    let manifest = manifest.strip_prefix(sandbox.path("")).unwrap();
    assert_example_ends_as_play_does(&sandbox, manifest.to_str().unwrap(), "0");
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn the_program_in_the_manual_walks() {
    let manual = fs::read_to_string(checkout().join("docs/c-api.md")).unwrap();
    let (_, rest) = manual.split_once("```c\n").unwrap();
    let sandbox = Sandbox::default();
    sandbox.write("walk.c", rest.split_once("```").unwrap().0);
    sandbox.convert(&cases::map("info_player_start | at 0 0 1"));
    let source = sandbox.path("walk.c").display().to_string();
    let arguments = ["out/default/m/m.manifest.json", "plugins"];
    let ran = Ran::of(under_valgrind(&sandbox, &source, &arguments)).succeeds();
    let (x, rest) = ran.stdout.split_once(' ').unwrap();
    assert!(
        x.parse::<i32>().unwrap() > 500 && rest == "0 0\n",
        "{ran:?}"
    );
}

/// A field that a later release adds must not land in what an older program left as padding.
#[test]
#[ignore = "needs a C compiler"]
fn the_header_has_no_padding() {
    let mut command = Command::new("cc");
    command.current_dir(checkout());
    command.args(["-fsyntax-only", "-Wpadded", "-Werror"]);
    command.arg("host/capi/include/dotbsp.h");
    Ran::of(command).succeeds();
}

#[test]
#[ignore = "needs a C++ compiler and valgrind"]
fn a_cpp_program_can_use_the_header() {
    run_on_test_map("engine.cpp").prints(r#"{"text":"hello"}"#);
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn wrong_arguments_are_errors_and_change_nothing() {
    run_on_test_map("errors.c");
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn callables_call_back_and_other_threads_are_refused_meanwhile() {
    run_on_test_map("callables.c");
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn bodies_entities_and_saves_work() {
    run_on_test_map("world.c");
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn a_replica_follows_its_world() {
    run_on_test_map("replica.c");
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn each_client_of_a_game_is_told_what_to_draw() {
    let (sandbox, manifest) = with_sample("prop-hunt", "store_room");
    for file in ["prop-hunt", "physics"].map(dotbsp_loader::file_name) {
        sandbox.write(&format!("damaged/{file}"), "no library");
    }
    let game = under_valgrind(&sandbox, "tests/capi/game.c", &[&manifest, "plugins"]);
    Ran::of(game).succeeds();
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn a_panic_in_a_plugin_is_an_error() {
    let sandbox = Sandbox::default();
    sandbox.convert_with("specimen", "info_echo e");
    let arguments = ["out/g/m/m.manifest.json", "plugins"];
    let mut program = under_valgrind(&sandbox, "tests/capi/fault.c", &arguments);
    program.env("SPECIMEN_FAULT", "tick panic");
    Ran::of(program).succeeds();
}
