//! How many events one core delivers in a second, and how that scales with the map.
//!
//! Each group of five entities is a timer that drives a relay, a counter, a
//! comparison and a branch: five deliveries a firing, one of them delayed.

use dotbsp_manifest::{Entity, Link};
use dotbsp_sim::games::Callables;
use dotbsp_sim::{Blueprint, Components, Settings, Sim, logic, tick};
use std::sync::Arc;
use std::time::Instant;

const TICKS: u64 = 300;
const REPEATS: usize = 5;

fn entity(
    class: &str,
    group: usize,
    keys: &[(&str, &str)],
    links: &[(&str, &str, &str, &str, f32)],
) -> Entity {
    let link = |&(output, target, input, param, delay): &(&str, &str, &str, &str, f32)| Link {
        output: output.into(),
        target: format!("{target}_{group}"),
        input: input.into(),
        param: param.into(),
        delay,
        times: -1,
    };
    let keys = keys.iter().map(|&(key, value)| (key.into(), value.into()));
    Entity {
        classname: class.into(),
        component: class.into(),
        keys: keys
            .chain([("targetname".into(), format!("{class}_{group}"))])
            .collect(),
        links: links.iter().map(link).collect(),
        ..Entity::default()
    }
}

/// Only the first `busy` entities' timers run.
fn world(entities: usize, busy: usize) -> Sim {
    let group = |group: usize| {
        let is_idle = if group * 5 < busy { "0" } else { "1" };
        [
            entity(
                "logic_timer",
                group,
                &[("RefireTime", "0.015"), ("StartDisabled", is_idle)],
                &[("OnTimer", "logic_relay", "Trigger", "", 0.0)],
            ),
            entity(
                "logic_relay",
                group,
                &[("spawnflags", "2")],
                &[
                    ("OnTrigger", "math_counter", "Add", "1", 0.0),
                    ("OnTrigger", "logic_branch", "Toggle", "", 0.05),
                ],
            ),
            entity(
                "math_counter",
                group,
                &[],
                &[("OutValue", "logic_compare", "SetValueCompare", "", 0.0)],
            ),
            entity(
                "logic_compare",
                group,
                &[],
                &[("OnGreaterThan", "logic_branch", "Test", "", 0.0)],
            ),
            entity("logic_branch", group, &[], &[]),
        ]
    };
    let blueprint = Blueprint {
        entities: (0..entities / 5).flat_map(group).collect(),
        ..Blueprint::default()
    };
    Sim::new(
        Arc::new(blueprint),
        Arc::new(Components::new(
            dotbsp_components::all().map(|kind| kind as _),
            Vec::new(),
        )),
        Settings::default(),
        Callables::default(),
    )
}

fn main() {
    println!("entities  busy   events     seconds  million events a second");
    for (entities, busy) in [
        (2000, 2000),
        (5000, 5000),
        (10_000, 10_000),
        (20_000, 20_000),
        (20_000, 2000),
    ] {
        let time = || {
            let mut world = world(entities, busy);
            let start = Instant::now();
            for _ in 0..TICKS {
                tick::advance(&mut world);
            }
            (start.elapsed(), logic::delivered(&world))
        };
        let (best, events) = (0..REPEATS).map(|_| time()).min().unwrap_or_default();
        let seconds = best.as_secs_f64();
        println!(
            "{entities:<9} {busy:<6} {events:<10} {seconds:<8.3} {:.1}",
            events as f64 / seconds / 1e6
        );
    }
}
