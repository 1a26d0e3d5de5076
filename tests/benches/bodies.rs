//! How much faster than real time maps run on one core, with one wandering body and with 64.
//!
//! `cargo bench -p dotbsp-tests --bench bodies -- OUT` times every manifest under a `fleet` output folder.

use dotbsp_world::{Settings, plain};
use std::path::Path;
use std::time::Instant;

const SECONDS: f64 = 60.0;

/// `None` for a map with no spawn.
fn speed(manifest: &Path, count: usize) -> Option<f64> {
    let mut world = dotbsp_world::load(manifest, Settings::default(), plain::callables()).unwrap();
    let spawns = Some(world.spawns(None)).filter(|spawns| !spawns.is_empty())?;
    let bodies: Vec<_> = spawns
        .iter()
        .cycle()
        .take(count)
        .map(|&spawn| world.add_body(2, spawn))
        .collect();
    let start = Instant::now();
    for _ in 0..(SECONDS * world.settings().rate) as u64 {
        dotbsp_tests::wander(&mut world, &bodies);
        world.advance(1);
    }
    Some(SECONDS / start.elapsed().as_secs_f64())
}

fn main() {
    let manifests = dotbsp_tests::manifests_named_on_command_line();
    for count in [1, 64] {
        let mut speeds: Vec<_> = manifests
            .iter()
            .filter_map(|path| Some((speed(path, count)?, path.file_name()?.display())))
            .collect();
        speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
        println!(
            "{count} bodies, {} maps: median {:.0} times real time. The slowest:",
            speeds.len(),
            speeds[speeds.len() / 2].0
        );
        speeds
            .iter()
            .take(3)
            .for_each(|(speed, path)| println!("  {speed:.0}  {path}"));
    }
}
