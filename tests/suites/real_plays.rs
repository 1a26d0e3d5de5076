//! The bot on real courses, from a spawn to the end that their author meant.

use dotbsp_tests::{Ran, checkout};

const BY_ROLES_ALONE: [&str; 7] = [
    "wipeout/mg_iceq_course_remake_v1",
    "g2gfast/bhop_eazy",
    "g2gfast/bhop_jump_extended",
    "deathrun/deathrun_iceworld_v3fix",
    "deathrun/deathrun_minecraft",
    "deathrun/deathrun_sahara_v2",
    "deathrun/deathrun_stone_extended",
];

#[test]
#[ignore = "needs the shared real maps"]
fn the_bot_finishes_seven_real_courses() {
    let sandbox = crate::real_maps::converted();
    for name in BY_ROLES_ALONE {
        sandbox
            .run(&format!(
                "play out/{name}/{}.manifest.json",
                name.split_once('/').unwrap().1
            ))
            .succeeds()
            .prints("finished at");
    }
    let [games, route] = [
        "games",
        "games/wipeout/routes/mg_iceq_course_remake_v1.toml",
    ]
    .map(|path| checkout().join(path).display().to_string());
    Ran::of(sandbox.command(&["play", &route, "--games", &games]))
        .succeeds()
        .prints("finished at");
}
