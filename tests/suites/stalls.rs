//! Work and memory grow no faster than a map or a trace does.

use dotbsp_plugin::map::{Entity, Link, Map};
use dotbsp_sim::trace::{Comparison, Line};
use dotbsp_tests::mutate::Dice;
use dotbsp_tests::{Ran, Sandbox, blueprint, capped, compile};
use dotbsp_world::{Services, Settings, Space, World, components, plain};
use std::cell::Cell;

#[test]
fn the_link_index_finds_what_the_map_finds() {
    let entity = |(class, name): (&str, &str)| Entity {
        class: class.into(),
        name: name.into(),
        ..Entity::default()
    };
    let entities = [
        ("func_door", "Gate"),
        ("func_door", ""),
        ("a", "gate2"),
        ("b", "a"),
    ];
    let map = Map {
        entities: entities.map(entity).into(),
        ..Map::default()
    };
    let expected: [(&str, &[usize]); 7] = [
        ("gate", &[0]),
        ("GATE*", &[0, 2]),
        ("func_*", &[0, 1]),
        ("a", &[3]),
        ("!self", &[1]),
        ("!activator", &[]),
        ("", &[]),
    ];
    for (target, receivers) in expected {
        let link = Link {
            target: target.into(),
            ..Link::default()
        };
        assert_eq!(map.link_index().receivers(1, &link), receivers, "{target}");
        assert_eq!(map.receivers(1, &link), receivers, "{target}");
    }
}

/// Turns a rotor with so many props on it. Each must then be found where it is.
fn effort_of_carrying(props: usize) -> u64 {
    let prop = |number: usize| {
        let (x, y) = (500 + number % 40 * 60, number / 40 * 60);
        format!(
            "{{ class = 'prop_dynamic', name = 'p', model = 'models/crate.mdl', solid = 6, parentname = 'rotor', at = [{x}, {y}, 300] }},"
        )
    };
    let map = compile(&format!(
        "world = [{{ box = [-64, -64, -16, 64, 64, 0], texture = 'a' }}]
        entities = [{}{{ class = 'func_rotating', name = 'rotor', spawnflags = 1, maxspeed = 360, brushes = [{{ box = [0, 0, 0, 16, 16, 16], texture = 'a' }}] }}]",
        String::from_iter((0..props).map(prop))
    ));
    let mut world = World::new(
        blueprint(&map),
        components(),
        Settings::default(),
        plain::callables(),
    );
    world.advance(20);
    let before = world.effort();
    world.advance(100);
    let effort = world.effort() - before;
    for prop in world.find("p") {
        let middle = (&world as &dyn Services).middle(prop).unwrap();
        assert!(world.within([middle; 2]).contains(&prop));
    }
    effort
}

#[test]
fn ten_times_the_props_on_a_mover_take_ten_times_the_work() {
    let [few, many] = [160, 1600].map(effort_of_carrying);
    assert!(few >= 160 * 100 && many <= 11 * few, "{few} {many}");
}

#[test]
fn the_map_generator_clips_each_box_only_a_few_times() {
    const BOXES: usize = 1000;
    let mut dice = Dice::new(0);
    let boxes = String::from_iter((0..BOXES).map(|number| {
        let [x, y] = [number % 32, number / 32].map(|step| step * 128 + dice.below(32));
        format!(
            "{{ box = [{x}, {y}, 0, {}, {}, {}], texture = 'a' }},",
            x + 48,
            y + 48,
            32 + dice.below(96)
        )
    }));
    let map = compile(&format!("world = [{boxes}]"));
    assert!(
        (BOXES..5000 * BOXES).contains(&map.clippings),
        "{}",
        map.clippings
    );
}

fn line(tick: u64, target: usize, input: usize) -> Line {
    let line = serde_json::json!({ "tick": tick, "target": target.to_string(), "input": input.to_string() });
    serde_json::from_value(line).unwrap()
}

/// The rule, applied to two whole traces. Gives the number of the expected line, and the run's line.
fn first_difference(
    expected: &[Line],
    found: &[Line],
    tolerance: u64,
) -> Option<(Option<usize>, Option<Line>)> {
    let mut firsts = Vec::new();
    for receiver in ["0", "1", "2"] {
        let is_own = |line: &Line| tolerance == 0 || line.target == receiver;
        let mut expected = expected.iter().enumerate().filter(|(_, it)| is_own(it));
        let mut found = found.iter().filter(|it| is_own(it));
        firsts.push(loop {
            match (expected.next(), found.next()) {
                (Some((_, a)), Some(b))
                    if (&a.target, &a.input) == (&b.target, &b.input)
                        && a.tick.abs_diff(b.tick) <= tolerance => {}
                pair => break pair,
            }
        });
    }
    firsts.retain(|pair| *pair != (None, None));
    let first = firsts.into_iter().min_by_key(|(expected, found)| {
        let lines = expected.map(|it| it.1).into_iter().chain(*found);
        (
            lines.map(|it| it.tick).min(),
            expected.map_or(usize::MAX, |it| it.0),
        )
    })?;
    Some((first.0.map(|it| it.0), first.1.cloned()))
}

#[test]
fn a_comparison_that_streams_names_the_same_difference_as_one_of_whole_traces() {
    let mut agreements = 0;
    for seed in 0..3000 {
        let mut dice = Dice::new(seed);
        let ticks = (0..dice.below(20)).map(|at| at as u64 * 2 / 3);
        let found = Vec::from_iter(ticks.map(|tick| line(tick, dice.below(3), dice.below(2))));
        let mut expected = found.clone();
        for _ in 0..dice.below(3).min(expected.len() / 2) {
            let at = dice.below(expected.len());
            match dice.below(4) {
                0 => _ = expected.remove(at),
                1 => expected.insert(at, line(dice.below(16) as u64, dice.below(3), 0)),
                2 => expected[at].tick += dice.below(4) as u64,
                _ => expected.sort_by_key(|line| line.target.clone()),
            }
        }
        let lag =
            |at: usize| expected[..=at].iter().map(|it| it.tick).max().unwrap() - expected[at].tick;
        let disorder = (0..expected.len()).map(lag).max().unwrap_or(0);
        let tolerance = dice.below(3) as u64;
        let mut comparison =
            Comparison::new(expected.iter().cloned().enumerate(), disorder, tolerance);
        found.iter().for_each(|line| comparison.add(line.clone()));
        let difference = comparison
            .finish()
            .map(|it| (it.expected.map(|it| it.0), it.found));
        assert_eq!(
            difference,
            first_difference(&expected, &found, tolerance),
            "{seed}"
        );
        agreements += usize::from(difference.is_none());
    }
    assert!((500..2500).contains(&agreements), "{agreements}");
}

#[test]
fn a_comparison_reads_only_a_few_lines_ahead() {
    let read = Cell::new(0);
    let expected = (0..1000).map(|tick| (tick as usize, line(tick, 0, 0)));
    let mut comparison = Comparison::new(expected.inspect(|_| read.set(read.get() + 1)), 0, 1);
    for tick in 0..1000 {
        comparison.add(line(tick, 0, 0));
        assert!(read.get() <= tick + 3);
    }
    assert_eq!(comparison.finish(), None);
}

#[test]
fn against_needs_less_memory_than_its_trace_has_bytes() {
    const CAP: usize = 96;
    let sandbox = Sandbox::default();
    let link = format!("\"OnTimer\" \"relay,Enable,{},0,-1\"", "a".repeat(900));
    sandbox.write(
        "m.ent",
        format!(
            "{{ \"classname\" \"logic_timer\" \"RefireTime\" \"0.01\" {} }}
            {{ \"classname\" \"logic_relay\" \"targetname\" \"relay\" }}",
            link.repeat(100)
        ),
    );
    sandbox
        .run("run m.ent --seconds 16 --trace t.jsonl")
        .succeeds();
    assert!(sandbox.path("t.jsonl").metadata().unwrap().len() > (CAP as u64) << 20);
    let run = |seconds| {
        let mut command =
            sandbox.command(&["run", "m.ent", "--against", "t.jsonl", "--seconds", seconds]);
        // The allocator's usual reserve would count against the cap, though it is never used.
        command.env("MIMALLOC_ARENA_RESERVE", "0");
        Ran::of(capped(&command, CAP))
    };
    run("16").succeeds();
    run("1").exits(3, "the run lacks");
}

#[test]
fn against_reads_utf_16_and_the_file_that_trace_writes_over() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "m.ent",
        r#"{ "classname" "logic_relay" "targetname" "rélais" }"#,
    );
    let run = "run m.ent --seconds 1 --fire 3:rélais:Enable --trace t.jsonl";
    sandbox.run(run).succeeds();
    let text = format!(
        "\u{feff}{}{}",
        "\r\n".repeat(40_000),
        sandbox.text("t.jsonl")
    );
    sandbox.write(
        "t.jsonl",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    sandbox.run(&format!("{run} --against t.jsonl")).succeeds();
}
