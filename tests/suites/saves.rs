//! The form of a save: named fields, and a version for each component's and game's state.

use dotbsp_loader::{Library, assemble};
use dotbsp_plugin::component::Registration;
use dotbsp_plugin::prelude::*;
use dotbsp_plugin::{OldState, SavedState};
use dotbsp_sim::Components;
use dotbsp_tests::{blueprint, cases, plugin_file};
use dotbsp_world::{Settings, SnapshotError, plain};
use std::sync::Arc;

/// The bytes before a snapshot's body: its format's name, its version and a checksum.
const HEADER: usize = "dot-bsp-snapshot\n".len() + 8;

#[derive(Serialize, Deserialize)]
struct CounterV1(i32);

impl Component for CounterV1 {
    const NAME: &str = "math_counter";

    fn spawn(_: &mut Context) -> Self {
        Self(7)
    }
}

#[derive(Serialize, Deserialize)]
struct CounterV2 {
    unit: String,
    count: i32,
}

impl Component for CounterV2 {
    const NAME: &str = "math_counter";
    const STATE_VERSION: u32 = 2;

    fn upgrade_state(old: &OldState) -> Option<Self> {
        let CounterV1(count) = old.read()?;
        let unit = format!("from version {}", old.version());
        Some(Self { unit, count })
    }

    fn spawn(_: &mut Context) -> Self {
        let unit = "new".to_owned();
        Self { unit, count: 0 }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![(
            "count",
            format!("{} {}", self.count, self.unit).as_str().into(),
        )]
    }
}

fn only<C: Component>() -> Arc<Components> {
    let registration: &Registration = Box::leak(Box::new(Registration::of::<C>()));
    Arc::new(Components::new([registration as _], Vec::new()))
}

fn counter_world(components: Arc<Components>) -> dotbsp_world::World {
    let blueprint = blueprint(&cases::map("math_counter c"));
    dotbsp_world::World::new(
        blueprint,
        components,
        Settings::default(),
        plain::callables(),
    )
}

#[test]
fn an_older_state_is_upgraded_and_a_newer_one_is_refused_by_name() {
    let restore = |saved_with, components| {
        let world = counter_world(saved_with);
        let (blueprint, saved) = (world.blueprint().clone(), world.save().unwrap());
        let world =
            dotbsp_world::World::restore(blueprint, components, &saved, plain::callables())?;
        Ok(world.entity(world.find("c")[0]).unwrap().facts()[0]
            .1
            .to_string())
    };
    let [first, second] = [only::<CounterV1>(), only::<CounterV2>()];
    assert_eq!(
        restore(first.clone(), second.clone()),
        Ok("7 from version 1".into())
    );
    assert_eq!(restore(second.clone(), second.clone()), Ok("0 new".into()));
    assert_eq!(
        restore(second, first),
        Err(SnapshotError::Component("c".into()))
    );
}

/// The specimen's game and its component `echo` are at version 2. Their version 1 was one byte.
#[test]
fn versions_cross_the_boundary() {
    let library = Library::open(&plugin_file("specimen")).unwrap();
    let assembly = assemble(dotbsp_world::built_in(), &[library]).unwrap();
    let mut components = assembly.components.iter();
    let echo = components
        .find(|it| it.declaration().name == "echo")
        .unwrap();
    let saved = |version| SavedState {
        version,
        ..SavedState::unversioned(&[5])
    };
    let game = assembly.games[0];
    for again in [
        echo.restore(&saved(1)).unwrap().save().unwrap(),
        game.restore(&saved(1)).unwrap().save().unwrap(),
    ] {
        assert_eq!((again.version, again.bytes), (2, vec![1, 5]));
    }
    assert!(echo.restore(&saved(3)).is_none() && game.restore(&saved(3)).is_none());
}

/// Any reader of MessagePack can pick fields by name, and pass over the rest.
#[test]
fn a_snapshot_has_named_fields() {
    #[derive(Deserialize)]
    struct Contents {
        clock: Clock,
    }
    #[derive(Deserialize)]
    struct Clock {
        round: u32,
        now: u64,
    }
    let mut world = counter_world(dotbsp_world::components());
    world.restart_round();
    world.advance(9);
    let saved = world.save().unwrap();
    assert!(saved.starts_with(b"dot-bsp-snapshot\n\x02\0\0\0"));
    let Contents { clock } = rmp_serde::from_slice(&saved[HEADER..]).unwrap();
    assert_eq!((clock.round, clock.now), (1, 9));
}
