//! The bot on real courses, from a spawn to the end that their author meant.

use crate::real_courses::{COURSES, convert, store};
use dotbsp_tests::{Ran, Sandbox, shared};

const WITH_GOLDEN_TRACES: [&str; 5] = [
    "g2gfast/bhop_eazy",
    "g2gfast/kz_sandstone_mq",
    "deathrun/deathrun_minecraft",
    "deathrun/deathrun_sahara_v2",
    "deathrun/deathrun_stone_extended",
];
const WITH_A_KEPT_RUN: &str = "deathrun/deathrun_solidsnake_fixed_a";

fn play_route(name: &str) -> String {
    format!("play games/{}.toml", name.replace('/', "/routes/"))
}

#[test]
#[ignore = "needs the shared real maps"]
fn five_real_courses_are_won_as_their_golden_traces_say() {
    for name in WITH_GOLDEN_TRACES {
        let sandbox = Sandbox::default();
        store(&sandbox, "maps/real", name);
        sandbox
            .run(&play_route(name))
            .succeeds()
            .prints(" s; 1 beat as in the golden trace");
    }
}

#[test]
#[ignore = "needs the shared real maps and zones"]
fn long_searches_are_replayed_from_their_kept_runs() {
    let sandbox = Sandbox::default();
    let surf = "g2gfast/surf_kitsune_mom";
    store(&sandbox, "maps/more", WITH_A_KEPT_RUN);
    store(&sandbox, "recordings/paired", surf);
    let zones = std::fs::read(shared("zones/surf_kitsune.json")).unwrap();
    sandbox.write("games/g2gfast/zones/surf_kitsune_mom.json", zones);
    for name in [WITH_A_KEPT_RUN, surf] {
        sandbox
            .run(&play_route(name))
            .succeeds()
            .prints("by the kept run; 1 beat as in the golden trace");
    }
}

#[test]
#[ignore = "needs the shared real maps"]
fn the_other_real_courses_are_finished_with_no_route() {
    let mut failures = Vec::new();
    for row in COURSES.lines().skip(1) {
        let [name, folder, ..] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}");
        };
        if WITH_GOLDEN_TRACES.contains(&name) || name == WITH_A_KEPT_RUN {
            continue;
        }
        let sandbox = Sandbox::default();
        let manifest = convert(&sandbox, &format!("maps/{folder}"), name).path();
        let ran = Ran::of(sandbox.command(&["play", manifest.to_str().unwrap()]));
        if !ran.stdout.contains("seed 0: finished at") {
            failures.push(ran.stderr);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
