//! What replication costs a client, and whether `dotbsp serve` holds its rate with 32 of them.
//!
//! `cargo bench -p dotbsp-tests --bench serving -- OUT` runs every manifest under a `fleet`
//! output folder, and then serves the busiest.

use dotbsp_manifest::{Manifest, document};
use dotbsp_tests::{Client, Sandbox, Served, plugin_file, stir, wander};
use dotbsp_world::{Plugins, Settings, plain};
use std::path::Path;
use std::sync::mpsc::channel;
use std::time::Instant;

const SECONDS: f64 = 60.0;
const CLIENTS: usize = 32;

fn plugins(path: &Path) -> Vec<String> {
    document::read::<Manifest>(path).unwrap().plugins
}

/// The snapshot's bytes, and the bytes a second after it, with one wandering body and one output raised each second.
fn traffic(path: &Path) -> Option<(usize, f64)> {
    let plugins = Plugins::open(plugins(path).iter().map(|name| plugin_file(name))).unwrap();
    let world = plugins.load(path, Settings::default(), plain::callables());
    let (mut world, (outbox, sizes)) = (world.unwrap(), channel());
    let player = world.add_body(2, *world.spawns(None).first()?);
    world.add_peer(Some(player), move |bytes| outbox.send(bytes.len()).unwrap());
    let (snapshot, rate) = (sizes.recv().unwrap(), world.settings().rate);
    for tick in 0..(SECONDS * rate) as u64 {
        wander(&mut world, &[player]);
        if tick.is_multiple_of(rate as u64) {
            stir(&mut world, player);
        }
        world.advance(1);
    }
    Some((snapshot, sizes.try_iter().sum::<usize>() as f64 / SECONDS))
}

/// Runs in circles, with new input after every packet. Gives the ticks and bytes a second that it has heard.
fn run_about(mut client: Client, number: usize) -> (f64, f64) {
    let (mut turns, mut start) = (1, None);
    loop {
        turns += usize::from(client.hear().unwrap().get("face").is_some());
        let Some(tick) = client.packets.pop().map(|packet| packet.tick.0) else {
            continue;
        };
        let (yaw, jumps) = ((tick + 11 * number as u64) % 360, tick / 20 % 2);
        let input =
            format!(r#""forward": 1, "buttons": {jumps}, "look": [0, {yaw}], "turns": {turns}"#);
        client.ask(&format!(r#"{{"input": {{{input}}}}}"#));
        // What waited while the others joined is not counted.
        if tick > client.clock + 200 {
            let (began, first, bytes) = *start.get_or_insert((Instant::now(), tick, client.bytes));
            let seconds = began.elapsed().as_secs_f64();
            if seconds > SECONDS {
                let counts = [(tick - first) as f64, (client.bytes - bytes) as f64];
                return counts.map(|count| count / seconds).into();
            }
        }
    }
}

fn main() {
    let manifests = dotbsp_tests::manifests_named_on_command_line();
    let mut maps = Vec::from_iter(
        manifests
            .iter()
            .filter_map(|path| Some((traffic(path)?, path))),
    );
    maps.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
    let ((_, median), _) = maps[maps.len() / 2];
    println!(
        "{} maps: median {median:.0} bytes a second. The busiest:",
        maps.len()
    );
    for ((snapshot, bytes), path) in maps.iter().take(5) {
        println!(
            "  {bytes:.0}, after a snapshot of {snapshot}  {}",
            path.display()
        );
    }

    let (sandbox, busiest) = (Sandbox::default(), maps[0].1);
    sandbox.install(&Vec::from_iter(plugins(busiest).iter().map(String::as_str)));
    let served = Served::start(&sandbox, busiest, "");
    let clients = Vec::from_iter((0..CLIENTS).map(|number| {
        let client = served.join();
        std::thread::spawn(move || run_about(client, number))
    }));
    let heard = Vec::from_iter(clients.into_iter().map(|client| client.join().unwrap()));
    let ticks = heard.iter().map(|it| it.0).fold(f64::MAX, f64::min);
    let bytes = heard.iter().map(|it| it.1).fold(0.0, f64::max);
    println!(
        "{CLIENTS} clients: at least {ticks:.1} ticks and at most {bytes:.0} bytes a second each"
    );
}
