//! `dotbsp plugin check`: the conformance run. It stops at the first step that fails.

use crate::args::Places;
use crate::games::{Games, Ready, contribution_of};
use crate::trial::{self, Test};
use crate::{Status, say};
use anyhow::{Result, anyhow, bail, ensure};
use dotbsp_loader::{Plugin, Summary};
use dotbsp_manifest::document;
use dotbsp_rules::game::{Contribution, Game, Installed};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

#[derive(Serialize)]
struct Step {
    name: &'static str,
    error: Option<String>,
}

#[derive(Default)]
struct Steps(Vec<Step>);

impl Steps {
    fn run<T>(&mut self, name: &'static str, step: impl FnOnce() -> Result<T>) -> Option<T> {
        let outcome = step();
        self.0.push(Step {
            name,
            error: outcome.as_ref().err().map(|error| format!("{error:#}")),
        });
        outcome.ok()
    }
}

pub fn run(places: &Places, library: &Path) -> Result<Status> {
    let mut steps = Steps::default();
    let conforms = run_steps(places, library, &mut steps).is_some();
    for Step { name, error } in &steps.0 {
        match error {
            Some(error) => say::error(format_args!("{}: {name}: {error}", library.display())),
            None if !places.json => say::line(format_args!("ok  {name}")),
            None => {}
        }
    }
    if places.json {
        say::json(&serde_json::json!({ "conforms": conforms, "steps": steps.0 }));
    }
    Ok(Status::failed_if(!conforms))
}

/// Returns `None` as soon as a step fails.
fn run_steps(places: &Places, library: &Path, steps: &mut Steps) -> Option<()> {
    let worker = places.worker(library);
    steps.run("level", || {
        Ok(dotbsp_loader::level_of(&std::fs::read(library)?)?)
    })?;
    let summary = steps.run("layouts", || Ok(worker.summary()?))?;
    let game = steps.run("tables", || {
        // The plugin is loaded as a game of its own, so that no `game.toml` can affect the check.
        let contribution = Contribution {
            game: Some(summary.name.clone()),
            ..contribution_of(&summary)
        };
        // Those that it needs have checks of their own, and need not be installed.
        let needed = contribution
            .needs()?
            .into_iter()
            .map(|plugin| Contribution {
                plugin,
                ..Contribution::default()
            });
        Ok(Game::load(
            &summary.name,
            tempfile::tempdir()?.path(),
            &Installed {
                contributions: [contribution].into_iter().chain(needed).collect(),
                broken: Vec::new(),
            },
            true,
        )?)
    })?;
    let ready = steps.run("declarations", || {
        let ready = Ready::new(
            places,
            game,
            vec![Plugin {
                path: library.to_owned(),
                summary: summary.clone(),
            }],
            &Default::default(),
        )?;
        check_declarations(places, &summary, &ready)?;
        Ok(ready)
    })?;
    let manifest = steps.run("map checks", || {
        let manifest = trial::manifest(&summary, &ready)?;
        let first = worker.inspect(dotbsp_sim::view(&manifest))?;
        let second = worker.inspect(dotbsp_sim::view(&manifest))?;
        ensure!(first == second, "it says different things of the same map");
        let infer = || {
            worker.infer(
                dotbsp_sim::view(&manifest),
                dotbsp_regen::regions::of_map(&manifest),
            )
        };
        ensure!(
            infer()? == infer()?,
            "it infers different roles for the same map"
        );
        Ok(document::compact(&manifest))
    })?;
    for (name, test) in [
        ("determinism", Test::Determinism),
        ("save and restore", Test::Saving),
    ] {
        steps.run(name, || {
            worker
                .trial(test, manifest.clone())?
                .map_err(|fault| anyhow!(fault))
        })?;
    }
    Some(())
}

fn check_declarations(places: &Places, plugin: &Summary, ready: &Ready) -> Result<()> {
    for component in &plugin.components {
        let mut seen = BTreeSet::new();
        if let Some((repeated, ..)) = component
            .inputs
            .iter()
            .find(|(name, ..)| !seen.insert(name.to_lowercase()))
        {
            bail!(
                "the component \"{}\" declares the input {repeated} twice",
                component.name
            );
        }
        ensure!(
            !component.name.is_empty() && component.name == component.name.trim().to_lowercase(),
            "no class table can name the component \"{}\"; write its name in lower case",
            component.name
        );
    }
    // A game's rows and its components may come from different plugins.
    let others = Games::find(places)
        .found
        .plugins
        .into_iter()
        .filter(|other| other.summary.name != plugin.name);
    let elsewhere = BTreeSet::from_iter(
        others
            .flat_map(|other| other.summary.components)
            .map(|component| component.name),
    );
    let is_known = |name: &str| {
        elsewhere.contains(name)
            || ready
                .runtime
                .components
                .iter()
                .any(|known| known.name == name)
    };
    for (place, name) in ready.game.tables.components() {
        if !is_known(name) {
            bail!("{place}: there is no component \"{name}\"; is it in `register!`?");
        }
    }
    Ok(())
}
