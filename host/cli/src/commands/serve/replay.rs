//! `serve --route`: pages move a route's bodies, and the run is compared with its golden trace.

use crate::{Status, say};
use anyhow::{Context, Result, anyhow, ensure};
use dotbsp_manifest::document;
use dotbsp_play::golden::{Beat, Golden};
use dotbsp_play::route::Route;
use dotbsp_play::state::State;
use dotbsp_world::{EntityId, World};
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

pub struct Replay {
    file: PathBuf,
    golden: Golden,
    bodies: Vec<(String, EntityId)>,
    free_bodies: BTreeSet<EntityId>,
    /// The tick and name of each beat that is still to come.
    coming: VecDeque<(u64, String)>,
    passed: usize,
}

impl Replay {
    /// Seats the route's bodies as `play` does.
    pub fn start(file: &Path, world: &mut World) -> Result<Self> {
        let name = file.display();
        let bytes = std::fs::read(file).with_context(|| name.to_string())?;
        let route = Route::parse(&bytes).map_err(|error| anyhow!(error.in_file(&name)))?;
        ensure!(
            !route.is_probe,
            "{name}: a probe jumps to its states, so no page can play it"
        );
        let golden: Golden = document::read(&file.with_extension("golden.json"))?;
        let seed = world.settings().seed;
        let coming = VecDeque::from_iter(golden.schedule(seed));
        ensure!(
            !coming.is_empty(),
            "{name}: its golden trace has no beat for seed {seed}"
        );
        let seated = route.bodies.iter().map(|body| {
            let player = dotbsp_play::seat(world, body).map_err(|why| anyhow!("{name}: {why}"))?;
            Ok((body.name.clone(), player))
        });
        let bodies: Vec<_> = seated.collect::<Result<_>>()?;
        if route.fills_round {
            dotbsp_play::fill_round(world);
        }
        Ok(Self {
            file: file.to_owned(),
            golden,
            free_bodies: bodies.iter().map(|(_, player)| *player).collect(),
            bodies,
            coming,
            passed: 0,
        })
    }

    /// Gives a page the first of the route's bodies that has no page yet.
    pub fn lend_body(&mut self) -> Result<EntityId, String> {
        let body = self.free_bodies.pop_first();
        body.ok_or("each body of the route already has a page".into())
    }

    pub fn take_back(&mut self, player: EntityId) {
        self.free_bodies.insert(player);
    }

    /// Compares the beats that are due with the golden trace. Returns `None` while the run goes on.
    pub fn compare(&mut self, world: &World) -> Option<Status> {
        let seed = world.settings().seed;
        while let Some((_, name)) = self.coming.pop_front_if(|(tick, _)| *tick <= world.now().0) {
            let state = State::comparable(world, &self.bodies);
            let beat = [Beat { name, state }];
            if let Some(divergence) = self.golden.compare(seed, self.passed, &beat, false) {
                say::error(format_args!(
                    "{}: seed {seed} {divergence}",
                    self.file.display()
                ));
                return Some(Status::Diverged);
            }
            self.passed += 1;
        }
        if !self.coming.is_empty() {
            return None;
        }
        let beats = say::count(self.passed, "beat");
        say::line(format_args!("seed {seed}: {beats} as in the golden trace"));
        Some(Status::Done)
    }
}
