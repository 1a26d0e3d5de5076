//! How long it takes to build all the navigation that a body can reach from a spawn, with every gate open.
//!
//! `cargo bench -p dotbsp-tests --bench navigation -- OUT` times every manifest under a `fleet` output folder.

use dotbsp_world::{Settings, plain};
use std::time::Instant;

fn main() {
    let mut times = Vec::new();
    for path in dotbsp_tests::manifests_named_on_command_line() {
        let mut world = dotbsp_world::load(&path, Settings::default(), plain::callables()).unwrap();
        let Some(&spawn) = world.spawns(None).first() else {
            continue;
        };
        let body = world.add_body(2, spawn);
        world.advance(33);
        let start = Instant::now();
        let places = dotbsp_play::build_navigation(&world, body, &plain::callables);
        let seconds = start.elapsed().as_secs_f64();
        println!(
            "{seconds:7.2} s {places:8} places  {}",
            path.file_name().unwrap().display()
        );
        times.push(seconds);
    }
    times.sort_by(f64::total_cmp);
    println!(
        "{} maps: median {:.2} s",
        times.len(),
        times[times.len() / 2]
    );
}
