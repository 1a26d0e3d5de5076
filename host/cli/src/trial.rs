//! The runs of `plugin check`: a small map with each of a plugin's roles and components, and
//! players who wander about in it while every input is sent. Only a worker calls [`run`].

use crate::games::Ready;
use anyhow::{Result, anyhow, bail, ensure};
use dotbsp_loader::{Need, Summary};
use dotbsp_manifest::{Manifest, RolePlace, document};
use dotbsp_sim::Blueprint;
use dotbsp_world::{Buttons, Command, Damage, Plugins, Services, Settings, Space, World, plain};
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

/// Long enough for a round to get past its preparation.
const TICKS: u64 = 3000;
const COMPARED_EVERY: u64 = 100;
const PLAYERS: usize = 4;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Test {
    /// Two worlds with the same seed and inputs must stay the same.
    Determinism,
    /// A world that runs undisturbed must stay the same as one that is repeatedly saved, restored
    /// and forked.
    Saving,
}

/// Builds the trial map. Each component gets a point entity and a brush entity, and each role a
/// spawn or a volume.
pub fn manifest(plugin: &Summary, ready: &Ready) -> Result<Manifest> {
    let mut entities = String::new();
    let mut add = |at: usize, class: &str, name: String, texture: Option<&str>| {
        let [x, y] = [at % 8, at / 8 % 8].map(|step| step as i32 * 56 - 220);
        let body = texture.map_or(format!("at = [{x}, {y}, 1]"), |texture| {
            format!("health = 50, spawnflags = 1, brushes = [{{ box = [{x}, {y}, 0, {}, {}, 32], texture = '{texture}' }}]", x + 32, y + 32)
        });
        writeln!(
            entities,
            "{{ class = '{class}', name = '{name}', {body} }},"
        )
    };
    add(36, "info_player_start", "start".into(), None)?;
    for (number, (_, need)) in plugin.roles.iter().enumerate() {
        match need {
            Need::Spawn => add(
                63 - number % 64,
                "info_player_start",
                format!("role{number}"),
                None,
            ),
            _ => add(
                63 - number % 64,
                "trigger_multiple",
                format!("role{number}"),
                Some("tools/toolstrigger"),
            ),
        }?;
    }
    for number in 0..plugin.components.len() {
        add(
            2 * number,
            "info_target",
            format!("component{number}"),
            None,
        )?;
        add(
            2 * number + 1,
            "func_physbox",
            format!("component{number}"),
            Some("wood/crate"),
        )?;
    }
    let room = "{ room = [-256, -256, 0, 256, 256, 256], texture = 'brick/wall' }";
    let source = dotbsp_mapgen::compile(&format!("world = [{room}]\nentities = [\n{entities}]"));
    let source = source.map_err(|error| anyhow!("{error}"))?.to_bytes();
    let regenerated = dotbsp_regen::regenerate(&dotbsp_regen::Job {
        id: &"trial".parse().map_err(|error| anyhow!("{error}"))?,
        hash: &dotbsp_store::MapHash::of(&source),
        source: &source,
        patches: &[],
        terms: &dotbsp_store::Terms {
            author: Some("dotbsp".into()),
            page: Some("none".into()),
            ..Default::default()
        },
        game: &ready.game,
        map_tables: &Default::default(),
        base_game: &Default::default(),
        runtime: &ready.runtime,
    })?;
    let mut manifest: Manifest = document::parse(regenerated.manifest())?;
    for entity in &mut manifest.entities {
        let number = |stem: &str| {
            entity
                .targetname
                .as_ref()?
                .strip_prefix(stem)?
                .parse::<usize>()
                .ok()
        };
        if let Some(number) = number("component") {
            entity.component.clone_from(&plugin.components[number].name);
        } else if let Some(number) = number("role") {
            let role = plugin.roles[number].0.clone();
            let bounds = entity
                .brush_model
                .map(|model| manifest.brush_models[model as usize].bounds);
            let bounds = bounds.map(|own| {
                dotbsp_manifest::space::Bounds(own.0 + entity.origin, own.1 + entity.origin)
            });
            entity.role = Some(role.clone());
            manifest.roles.push(RolePlace {
                inferred: None,
                role,
                entity: Some(entity.index),
                origin: entity.origin,
                angles: entity.angles,
                bounds,
                borrowed: false,
            });
        }
    }
    Ok(manifest)
}

pub fn run(plugin: &Path, test: Test, manifest: &[u8]) -> Result<()> {
    let components = Plugins::open([plugin])?.components();
    let blueprint = Arc::new(Blueprint::from(document::parse::<Manifest>(manifest)?));
    let mut worlds = [(); 2].map(|()| {
        let mut world = World::new(
            blueprint.clone(),
            components.clone(),
            Settings::default(),
            plain::callables(),
        );
        let spawn = world.spawns(None).first().copied().unwrap_or_default();
        for _ in 0..PLAYERS {
            world.add_body(0, spawn);
        }
        world
    });
    let inputs = components.declarations().flat_map(|declared| {
        let named = blueprint
            .entities
            .iter()
            .find(|entity| entity.component == declared.name);
        let name = named
            .and_then(|entity| entity.targetname.as_deref())
            .filter(|name| name.starts_with("component"));
        declared
            .inputs
            .iter()
            .filter_map(move |input| Some((name?, input.name)))
    });
    let inputs: Vec<_> = inputs.collect();

    for tick in 0..TICKS {
        for world in &mut worlds {
            stimulate(world, tick, &inputs);
            world.advance(1);
            if let Some(fault) = world.fault() {
                bail!("in tick {tick}, {fault}");
            }
        }
        if (tick + 1) % COMPARED_EVERY != 0 {
            continue;
        }
        let [carried, other] = &mut worlds;
        let saved = other.save()?;
        if carried.save()? != saved {
            match test {
                Test::Determinism => bail!(
                    "two runs with the same seed differ by tick {tick}; look for a static, a clock, a HashMap, or randomness that is not the world's"
                ),
                Test::Saving => bail!(
                    "a restored run differs from a carried one by tick {tick}; look for state that is not serialised"
                ),
            }
        }
        if matches!(test, Test::Saving) {
            let restored = World::restore(
                blueprint.clone(),
                components.clone(),
                &saved,
                plain::callables(),
            )?;
            ensure!(
                restored.save()? == saved,
                "the state of tick {tick} is not the same once it has been restored"
            );
            *other = restored.fork(plain::callables());
        }
    }
    Ok(())
}

/// Moves a player and sends an input. What it does depends only on the tick, so that every world
/// gets the same.
fn stimulate(world: &mut World, tick: u64, inputs: &[(&str, &str)]) {
    if !tick.is_multiple_of(10) {
        return;
    }
    let turn = (tick / 10) as usize;
    let players = world.players();
    let actor = players[turn % players.len()];
    let buttons = [
        Buttons::USE,
        Buttons::NONE,
        Buttons::ATTACK,
        Buttons::JUMP,
        Buttons::ATTACK2,
    ];
    let look = Some([(turn % 3 * 15) as f32, (turn * 77 % 360) as f32]);
    world.command(
        actor,
        Command {
            forward: 1.0,
            side: 0.0,
            look,
            buttons: buttons[turn % buttons.len()],
        },
    );
    if turn % 2 == 1
        && let Some((target, input)) = inputs.iter().cycle().nth(turn / 2)
    {
        world.send_input(target, input, &(turn % 5).to_string(), Some(actor));
    }
    match turn {
        30 | 250 => world.hurt(Damage {
            victim: actor,
            amount: 1000.0,
            kind: Damage::CRUSH,
            attacker: None,
        }),
        60 => world.restart_round(),
        280 => world.remove_player(actor),
        _ => {}
    }
}
