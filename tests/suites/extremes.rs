//! No number in a map buys unbounded work: seeded extreme values go into every key and input of every
//! component, and what comes of them is counted.

use dotbsp_formats::bsp::Lump;
use dotbsp_manifest::{Entity, Manifest, document};
use dotbsp_plugin::component::Declaration;
use dotbsp_sim::Components;
use dotbsp_tests::mutate::Dice;
use dotbsp_tests::{Ran, Sandbox, capped, cases, plugin_file, sample, with_job};
use dotbsp_world::{Plugins, Pose, Settings, Vec3, World, plain};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

const EXTREMES: [&str; 7] = [
    "9999999999999999",
    "-3e38",
    "2147483647",
    "100000",
    "1e-30",
    "-1",
    "1e999",
];
/// The trials of each component in which the keys, the inputs, the place and the flags are all drawn by lot.
const MIXED_TRIALS: usize = 6;
const TICKS_AFTER_THE_INPUTS: u64 = 30;

/// What one trial may cost.
const MOST_EFFORT_IN_A_TICK: u64 = 2000;
const MOST_DELIVERIES: u64 = 500;
const MOST_ENTITIES: usize = 100;
const MOST_SAVED_BYTES: usize = 100_000;

const BUILT_IN_CASES: [&str; 7] = [
    include_str!("../cases/extremes.txt"),
    include_str!("../cases/world.txt"),
    include_str!("../cases/engine-entities.txt"),
    include_str!("../cases/later-entities.txt"),
    include_str!("../cases/reference.txt"),
    include_str!("../cases/logic.txt"),
    include_str!("../cases/rounds.txt"),
];
/// For a component that no case has. It is given to the first two entities.
const SPARE_SCENE: &str = "func_physbox it | box -16 -16 0 16 16 32 | target other
prop_physics it | at 64 0 32 | model models/crate.mdl | health 5 | target other
info_target other | at 200 0 8";

/// What is put into the entities of one component.
#[derive(Debug, Default)]
struct Trial {
    keys: Vec<(&'static str, &'static str)>,
    /// In the order in which they are sent.
    inputs: Vec<(&'static str, &'static str)>,
    flags: Option<usize>,
    place: Option<&'static str>,
}

/// Each key meets each extreme, together with half of the others, and so does each input.
fn trials(declared: &Declaration, dice: &mut Dice) -> Vec<Trial> {
    let common = Components::common();
    let mut keys = [declared.keys, common.keys].concat();
    keys.retain(|key| !key.eq_ignore_ascii_case("spawnflags"));
    let mut inputs = Vec::from_iter(declared.inputs.iter().map(|input| input.name));
    let with = |names: &[&'static str], value| Vec::from_iter(names.iter().map(|&it| (it, value)));
    let mut trials = Vec::new();
    for extreme in EXTREMES {
        dice.shuffle(&mut keys);
        let (first, second) = keys.split_at(keys.len() / 2);
        for (keys, param) in [(first, "1"), (second, "1"), (&[], extreme)] {
            dice.shuffle(&mut inputs);
            trials.push(Trial {
                keys: with(keys, extreme),
                inputs: with(&inputs, param),
                ..Trial::default()
            });
        }
    }
    inputs.extend(common.inputs.iter().map(|input| input.name));
    inputs.retain(|input| !input.starts_with("Kill"));
    for _ in 0..MIXED_TRIALS {
        let mut draw = |names: &mut [&'static str]| {
            dice.shuffle(names);
            let half = names[..names.len().div_ceil(2)].iter();
            Vec::from_iter(half.map(|&name| (name, *dice.pick(&EXTREMES))))
        };
        trials.push(Trial {
            keys: draw(&mut keys),
            inputs: draw(&mut inputs),
            flags: Some(dice.below(1 << 16)),
            place: *dice.pick(&[None, None, Some(EXTREMES[0]), Some(EXTREMES[1])]),
        });
    }
    trials
}

/// A number is written three times, so that it serves as a vector too.
fn as_vector(number: &str) -> String {
    [number; 3].join(" ")
}

/// A key that names something is kept, so that the entity still has something to act on.
fn set_key(entity: &mut Entity, key: &str, value: String) {
    let is_key = |(name, _): &(String, String)| name.eq_ignore_ascii_case(key);
    let is_name = |pair: &(String, String)| is_key(pair) && pair.1.starts_with(char::is_alphabetic);
    if !entity.keys.iter().any(is_name) {
        entity.keys.retain(|pair| !is_key(pair));
        entity.keys.push((key.replace('*', "01"), value));
    }
}

/// The error says which bound was passed.
fn run(
    scene: &Manifest,
    component: &str,
    trial: &Trial,
    components: &Arc<Components>,
) -> Result<(), String> {
    let mut manifest = scene.clone();
    let (mut targets, mut middle) = (BTreeSet::new(), Vec3::ZERO);
    for entity in manifest
        .entities
        .iter_mut()
        .filter(|it| it.component == component)
    {
        for (key, value) in &trial.keys {
            set_key(entity, key, as_vector(value));
        }
        if let Some(flags) = trial.flags {
            set_key(entity, "spawnflags", flags.to_string());
        }
        targets.insert(
            entity
                .targetname
                .clone()
                .unwrap_or(entity.classname.clone()),
        );
        middle = entity.origin;
        if let Some(number) = trial.place {
            entity.origin = Vec3::splat(number.parse().unwrap());
            entity.angles = entity.origin;
        }
    }
    if component == "player" {
        targets.insert("!player".into());
    }
    let blueprint = Arc::new(manifest.into());
    let mut world = World::new(
        blueprint,
        components.clone(),
        Settings::default(),
        plain::callables(),
    );
    let player = world.add_body(2, Pose::at(middle));
    let mut effort = 0;
    let mut advance = |world: &mut World, ticks: u64| {
        (0..ticks).try_for_each(|_| {
            world.advance(1);
            let spent = world.effort() - std::mem::replace(&mut effort, world.effort());
            within("effort in a tick", spent, MOST_EFFORT_IN_A_TICK)?;
            within("deliveries", world.delivered(), MOST_DELIVERIES)?;
            world.fault().map_or(Ok(()), |fault| Err(fault.to_string()))
        })
    };
    advance(&mut world, 5)?;
    for (input, param) in &trial.inputs {
        for target in &targets {
            world.send_input(target, input, &as_vector(param), Some(player));
        }
        advance(&mut world, 2)?;
    }
    advance(&mut world, TICKS_AFTER_THE_INPUTS)?;
    within("entities", world.entities().len(), MOST_ENTITIES)?;
    let saved = world.save().map_err(|error| error.to_string())?;
    within("saved bytes", saved.len(), MOST_SAVED_BYTES)
}

fn within<N: PartialOrd + std::fmt::Display>(what: &str, count: N, most: N) -> Result<(), String> {
    if count > most {
        return Err(format!("{count} {what}"));
    }
    Ok(())
}

fn scenes_of(file: &str) -> impl Iterator<Item = &str> {
    file.split("## ")
        .skip(1)
        .map(|case| case.split_once('\n').unwrap().1)
}

fn convert(text: &str) -> Manifest {
    with_job(&cases::map(text), &Default::default(), |job| {
        document::parse(dotbsp_regen::regenerate(job).unwrap().manifest()).unwrap()
    })
}

/// Tries each of these components in the first of the scenes that has it.
fn check(plugins: &[&str], is_wanted: impl Fn(&str) -> bool, scenes: &[Manifest]) {
    let plugins = Plugins::open(plugins.iter().map(|name| plugin_file(name))).unwrap();
    let (components, spare) = (plugins.components(), convert(SPARE_SCENE));
    let (mut faults, mut count) = (Vec::new(), 0);
    for declared in components.declarations().filter(|it| is_wanted(it.name)) {
        let has_it = |scene: &&Manifest| {
            scene
                .entities
                .iter()
                .any(|it| it.component == declared.name)
        };
        let scene = scenes.iter().find(has_it).cloned().unwrap_or_else(|| {
            let mut scene = spare.clone();
            for entity in &mut scene.entities[1..3] {
                entity.component = declared.name.into();
            }
            scene
        });
        let mut dice = Dice::new(crc32fast::hash(declared.name.as_bytes()).into());
        let fault = trials(declared, &mut dice).into_iter().find_map(|trial| {
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                run(&scene, declared.name, &trial, &components)
            }));
            let fault = outcome.unwrap_or(Err("a panic".into())).err()?;
            Some(format!("{}: {fault}, after {trial:?}", declared.name))
        });
        faults.extend(fault);
        count += 1;
    }
    assert!(count > 0 && faults.is_empty(), "\n{}", faults.join("\n\n"));
}

fn is_built_in(name: &str) -> bool {
    dotbsp_world::built_in().any(|factory| factory.declaration().name == name)
}

/// With `physics`, so that what they push can fly.
#[test]
fn in_the_built_in_components() {
    let texts = BUILT_IN_CASES.into_iter().flat_map(scenes_of);
    // A scene is converted only if it has a class that no earlier one had.
    let mut classes = BTreeSet::new();
    let texts = texts.filter(|text| {
        let known = classes.len();
        classes.extend(text.lines().filter_map(|line| line.split(' ').next()));
        classes.len() > known
    });
    check(
        &["physics"],
        is_built_in,
        &Vec::from_iter(texts.map(convert)),
    );
}

#[test]
fn in_the_components_of_the_plugins() {
    let physics = [BUILT_IN_CASES[0], include_str!("../cases/physics.txt")];
    let plugins: [(&str, &[&str]); 6] = [
        ("physics", &physics),
        ("npc", &[include_str!("../cases/npc.txt")]),
        ("objectives", &[include_str!("../cases/objectives.txt")]),
        ("murder-mystery", &[]),
        ("prop-hunt", &[]),
        ("zombie-zone", &[]),
    ];
    for (plugin, files) in plugins {
        let sandbox = Sandbox::default();
        let texts = files.iter().flat_map(|file| scenes_of(file));
        let scenes = Vec::from_iter(texts.map(|text| sandbox.convert_with(plugin, text).manifest));
        let library = dotbsp_loader::Library::open(&plugin_file(plugin)).unwrap();
        let is_own = |name: &str| library.summary.components.iter().any(|it| it.name == name);
        check(&[plugin], is_own, &scenes);
    }
}

/// Scale is applied by regen, and makes a body that covers every cube by which scenery is loaded.
#[test]
fn in_the_size_of_a_loose_object() {
    let text = "func_physbox | box -30000 -30000 100 30000 30000 30000
    prop_physics | at 0 0 64 | model models/crate.mdl | modelscale 100000";
    let components = Plugins::open([plugin_file("physics")])
        .unwrap()
        .components();
    let trial = Trial {
        inputs: vec![("Wake", "")],
        ..Trial::default()
    };
    assert_eq!(run(&convert(text), "prop", &trial, &components), Ok(()));
}

/// Regen follows a map's movers, teleports and pushes too, to infer its course.
#[test]
fn in_the_entities_that_regen_reads() {
    const MOST_OUTPUT_BYTES: usize = 2 << 20;
    let sandbox = Sandbox::default();
    sandbox.adopt("wipeout");
    sandbox.adopt("deathrun");
    for (game, name) in [("wipeout", "foundry_run"), ("deathrun", "crusher_hall")] {
        let mut map = sample(name);
        let text = String::from_utf8(map.lump(Lump::Entities).clone()).unwrap();
        for seed in 0..6 {
            let mut dice = Dice::new(seed);
            let bent = text.split('"').map(|part| {
                let is_numeric = part.parse::<f32>().is_ok() || part.split(' ').count() == 3;
                if is_numeric && dice.below(4) == 0 {
                    as_vector(EXTREMES[dice.below(EXTREMES.len())])
                } else {
                    part.to_owned()
                }
            });
            map.set(Lump::Entities, Vec::from_iter(bent).join("\"").into());
            let name = format!("{game}/bent");
            sandbox.store(&name, &map);
            Ran::of(capped(
                &sandbox.command(&["regen", &name, "--out", "out"]),
                600,
            ))
            .succeeds();
            for ending in ["manifest.json", "glb"] {
                let size = sandbox.read(&format!("out/{name}/bent.{ending}")).len();
                assert!(size < MOST_OUTPUT_BYTES, "{game} {seed}: {size}");
            }
        }
    }
}
