//! Playing one seed of a route: carried from a cold start, or from a segment's checkpoint.

use crate::args::Places;
use crate::games::Games;
use anyhow::{Context, Result, anyhow};
use dotbsp_manifest::{Manifest, document};
use dotbsp_play::golden::{Beat, Divergence, Golden};
use dotbsp_play::kept::KeptRun;
use dotbsp_play::route::{Route, Step};
use dotbsp_play::{Failure, Run};
use dotbsp_sim::Blueprint;
use dotbsp_world::{Command, Plugins, Settings, Vec3, World, plain};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Session<'a> {
    route: &'a Route,
    blueprint: Arc<Blueprint>,
    plugins: Plugins,
    recorded: Recorded,
    checkpoints: Option<PathBuf>,
    /// A hash of the program, the plugins, the map and the kept run. A checkpoint is named by this and by all the steps that led to it, so a stale one is never found.
    inputs: Sha256,
}

/// What `--record` has left beside a route.
#[derive(Default)]
pub struct Recorded {
    pub golden: Option<Golden>,
    pub kept: Option<KeptRun>,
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
    /// How it differs from a golden trace that another bot recorded, and whose outcome it has.
    pub other_way: Option<Divergence>,
    /// Its inputs came from the kept run.
    pub was_replayed: bool,
    /// Where the picture of its end was written.
    pub picture: Option<String>,
    #[serde(skip)]
    pub searches: Vec<Vec<Command>>,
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
        recorded: Recorded,
    ) -> Result<Self> {
        let program = std::env::current_exe()
            .and_then(std::fs::read)
            .context("dotbsp cannot read its own file")?;
        let (plugins, fingerprint) = Games::open(places, &manifest.plugins)?;
        let kept = recorded.kept.as_ref().map(document::compact);
        Ok(Self {
            route,
            plugins,
            blueprint: Arc::new(manifest.into()),
            recorded,
            checkpoints,
            inputs: Sha256::new_with_prefix(program)
                .chain_update(bytes)
                .chain_update(fingerprint)
                .chain_update(kept.unwrap_or_default()),
        })
    }

    /// `only` is a segment, counted from 0. If the one before has left no checkpoint, it is played first.
    pub fn play(&self, seed: u64, only: Option<usize>) -> Result<Played> {
        let (first, mut run) = self.begin(seed, only)?;
        let kept = self
            .recorded
            .kept
            .as_ref()
            .and_then(|kept| kept.searches(seed));
        let was_replayed = kept.is_some();
        if let Some(searches) = kept {
            let done = self
                .steps_before(first)
                .filter(|step| step.deed.is_errand());
            run.replay(searches.into_iter().skip(done.count()));
        }
        let last = only.unwrap_or(self.route.segments.len() - 1);
        let failure = self.play_segments(&mut run, seed, first..=last)?;

        let golden = self
            .recorded
            .golden
            .as_ref()
            .filter(|golden| golden.runs.contains_key(&seed));
        let skipped = self
            .steps_before(first)
            .filter_map(|step| step.deed.beat())
            .count();
        let is_whole = failure.is_none() && only.is_none();
        let (mut divergence, mut other_way) = (None, None);
        if let Some(golden) = golden {
            divergence = golden.compare(seed, skipped, &run.beats, is_whole);
            if golden.is_of_another_bot()
                && !was_replayed
                && self
                    .steps_before(last + 1)
                    .any(|step| step.deed.is_errand())
            {
                other_way = divergence;
                divergence = golden.compare_outcome(seed, skipped, &run.beats, is_whole);
            }
        }
        Ok(Played {
            seed,
            finished: failure.is_none(),
            seconds: run.world.now().0 as f64 / run.world.settings().rate,
            from_checkpoint: first > 0,
            failure,
            divergence,
            was_compared: golden.is_some(),
            other_way,
            was_replayed,
            picture: None,
            searches: run.searches,
            beats: run.beats,
            paths: run.paths,
        })
    }

    /// A run from the checkpoint before the segment `only` if there is one, and the segment that it begins with.
    fn begin(&self, seed: u64, only: Option<usize>) -> Result<(usize, Run<'a>)> {
        let (blueprint, components) = (&self.blueprint, self.plugins.components());
        if let Some(segment) = only
            && let Some(path) = self.checkpoint(seed, segment)
            && let Ok(saved) = std::fs::read(path)
            && let Ok(world) = World::restore(
                blueprint.clone(),
                components.clone(),
                &saved,
                plain::callables(),
            )
        {
            return Ok((segment, Run::resume(world, self.route, &plain::callables)));
        }
        let settings = Settings {
            seed,
            ..Settings::default()
        };
        let world = World::new(blueprint.clone(), components, settings, plain::callables());
        let run =
            Run::start(world, self.route, &plain::callables).map_err(|cause| anyhow!(cause))?;
        Ok((0, run))
    }

    /// Leaves a checkpoint after each, and stops at the first step that fails.
    fn play_segments(
        &self,
        run: &mut Run,
        seed: u64,
        numbers: RangeInclusive<usize>,
    ) -> Result<Option<Failure>> {
        for number in numbers {
            let failure = run.play_segment(number).err();
            if let Some(fault) = run.world.fault() {
                return Err(anyhow!("{fault}"));
            }
            if failure.is_some() {
                return Ok(failure);
            }
            if let Some(path) = self.checkpoint(seed, number + 1)
                && let Err(error) = dotbsp_store::files::write_whole(&path, &run.world.save()?)
            {
                crate::say::warning(format_args!("no checkpoint is kept: {error}"));
            }
        }
        Ok(None)
    }

    fn steps_before(&self, segment: usize) -> impl Iterator<Item = &Step> {
        self.route.segments[..segment]
            .iter()
            .flat_map(|segment| &segment.steps)
    }

    /// The file of the state after so many segments.
    fn checkpoint(&self, seed: u64, segments: usize) -> Option<PathBuf> {
        let steps = Vec::from_iter(
            self.steps_before(segments)
                .map(|step| (step.body, &step.deed)),
        );
        let Route {
            bodies,
            fills_round,
            ..
        } = self.route;
        let name = self
            .inputs
            .clone()
            .chain_update(format!("{seed} {bodies:?} {fills_round} {steps:?}"))
            .finalize();
        Some(
            self.checkpoints
                .as_ref()?
                .join(format!("{}.snapshot", hex::encode(&name[..16]))),
        )
    }
}
