//! Playing one seed of a route: carried from a cold start, or from a segment's checkpoint.

use crate::args::Places;
use crate::games::Games;
use anyhow::{Context, Result, anyhow};
use dotbsp_manifest::Manifest;
use dotbsp_play::golden::{Beat, Divergence, Golden};
use dotbsp_play::route::Route;
use dotbsp_play::{Failure, Run};
use dotbsp_sim::Blueprint;
use dotbsp_world::{Plugins, Settings, Vec3, World, plain};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Session<'a> {
    route: &'a Route,
    blueprint: Arc<Blueprint>,
    plugins: Plugins,
    golden: Option<&'a Golden>,
    checkpoints: Option<PathBuf>,
    /// A hash of the program, the plugins and the map. A checkpoint is named by this and by all the steps that led to it, so a stale one is never found.
    inputs: Sha256,
}

#[derive(Serialize)]
pub struct Played {
    pub seed: u64,
    pub finished: bool,
    /// On the map's clock.
    pub seconds: f64,
    pub from_checkpoint: bool,
    pub failure: Option<Failure>,
    pub divergence: Option<Divergence>,
    pub was_compared: bool,
    #[serde(skip)]
    pub beats: Vec<Beat>,
    #[serde(skip)]
    pub paths: Vec<Vec<Vec3>>,
}

impl Played {
    pub fn is_good(&self) -> bool {
        self.failure.is_none() && self.divergence.is_none()
    }
}

impl<'a> Session<'a> {
    pub fn new(
        places: &Places,
        route: &'a Route,
        manifest: Manifest,
        bytes: &[u8],
        checkpoints: Option<PathBuf>,
        golden: Option<&'a Golden>,
    ) -> Result<Self> {
        let program = std::env::current_exe()
            .and_then(std::fs::read)
            .context("dotbsp cannot read its own file")?;
        let (plugins, fingerprint) = Games::open(places, &manifest.plugins)?;
        Ok(Self {
            route,
            plugins,
            blueprint: Arc::new(manifest.into()),
            golden,
            checkpoints,
            inputs: Sha256::new_with_prefix(program)
                .chain_update(bytes)
                .chain_update(fingerprint),
        })
    }

    /// `only` is a segment, counted from 0. If the one before has left no checkpoint, it is played first.
    pub fn play(&self, seed: u64, only: Option<usize>) -> Result<Played> {
        let route = self.route;
        let components = self.plugins.components();
        let saved = only.and_then(|only| std::fs::read(self.checkpoint(seed, only)?).ok());
        let loaded = saved.and_then(|bytes| {
            World::restore(
                self.blueprint.clone(),
                components.clone(),
                &bytes,
                plain::callables(),
            )
            .ok()
        });
        let first = match only {
            Some(segment) if loaded.is_some() => segment,
            _ => 0,
        };
        let last = only.unwrap_or(route.segments.len() - 1);
        let mut run = match loaded {
            Some(world) => Run::resume(world, route, &plain::callables),
            None => {
                let world = World::new(
                    self.blueprint.clone(),
                    components,
                    Settings {
                        seed,
                        ..Settings::default()
                    },
                    plain::callables(),
                );
                Run::start(world, route, &plain::callables).map_err(|cause| anyhow!(cause))?
            }
        };
        let mut failure = None;
        for number in first..=last {
            failure = run.play_segment(number).err();
            if let Some(fault) = run.world.fault() {
                return Err(anyhow!("{fault}"));
            }
            if failure.is_some() {
                break;
            }
            if let Some(path) = self.checkpoint(seed, number + 1) {
                let written = dotbsp_store::files::write_whole(&path, &run.world.save()?);
                if let Err(error) = written {
                    crate::say::warning(format_args!("no checkpoint is kept: {error}"));
                }
            }
        }
        let skipped = route.segments[..first]
            .iter()
            .flat_map(|segment| segment.beats())
            .count();
        let golden = self.golden.filter(|golden| golden.runs.contains_key(&seed));
        Ok(Played {
            seed,
            finished: failure.is_none(),
            seconds: run.world.now().0 as f64 / run.world.settings().rate,
            from_checkpoint: first > 0,
            divergence: golden.and_then(|golden| {
                golden.compare(
                    seed,
                    skipped,
                    &run.beats,
                    failure.is_none() && only.is_none(),
                )
            }),
            was_compared: golden.is_some(),
            failure,
            beats: run.beats,
            paths: run.paths,
        })
    }

    /// The file of the state after so many segments.
    fn checkpoint(&self, seed: u64, segments: usize) -> Option<PathBuf> {
        let steps: Vec<_> = self.route.segments[..segments]
            .iter()
            .flat_map(|segment| &segment.steps)
            .map(|step| (step.body, &step.deed))
            .collect();
        let name = self
            .inputs
            .clone()
            .chain_update(format!("{seed} {:?} {steps:?}", self.route.bodies))
            .finalize();
        Some(
            self.checkpoints
                .as_ref()?
                .join(format!("{}.snapshot", hex::encode(&name[..16]))),
        )
    }
}
