//! How long it takes to infer a course's roles: to make the graph of regions, and for the game's
//! plugin to answer, with the messages both ways.
//!
//! `cargo bench -p dotbsp-tests --bench inference -- OUT` times every manifest with an inferred role
//! under a `fleet` output folder.

use dotbsp_loader::Library;
use dotbsp_manifest::{Manifest, document};
use std::time::Instant;

const RUNS: usize = 5;

fn main() {
    let mut times = Vec::new();
    for path in dotbsp_tests::manifests_named_on_command_line() {
        let mut manifest: Manifest = document::parse(&std::fs::read(&path).unwrap()).unwrap();
        let guess = manifest
            .roles
            .iter()
            .find_map(|place| place.inferred.clone());
        let Some(guess) = guess else { continue };
        let library = Library::open(&dotbsp_tests::plugin_file(&guess.plugin)).unwrap();
        manifest.roles.retain(|place| place.inferred.is_none());
        let runs = (0..RUNS).map(|_| {
            let start = Instant::now();
            let regions = dotbsp_regen::regions::of_map(&manifest);
            library
                .infer(&dotbsp_sim::view(&manifest), &regions)
                .unwrap();
            start.elapsed().as_secs_f64() * 1000.0
        });
        let time = median(runs.collect());
        println!("{time:6.1} ms  {}", manifest.map);
        times.push(time);
    }
    println!("{} maps: median {:.1} ms", times.len(), median(times));
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
