//! Joins the installed plugins to the games that use them.

use crate::args::Places;
use crate::digests::Digests;
use crate::say;
use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dotbsp_loader::{Cause, Found, Plugin, Summary};
use dotbsp_manifest::ArtSource;
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_plugin::game::CALLABLES;
use dotbsp_regen::{Inferrer, Runtime};
use dotbsp_rules::game::{BrokenPlugin, Contribution, Game, Installed, Need, Role};
use dotbsp_sim::Components;
use dotbsp_store::GameName;
use dotbsp_world::Plugins;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub struct Games<'a> {
    places: &'a Places,
    pub found: Found,
    installed: Installed,
    digests: Digests,
}

/// What the command line adds to a game's own choice of art.
#[derive(clap::Args, Default)]
pub struct ArtArgs {
    /// Stand-ins alone; also what a map packs, with its author's permission; or also the base game's files, not for shipping [default: as game.toml says, or stand-ins]
    #[arg(long, value_parser = PossibleValuesParser::new(["stand-ins", "author", "preview"]).try_map(|name| serde_json::from_value::<ArtSource>(name.into())))]
    art: Option<ArtSource>,
    /// An art pack, after those of game.toml; a later one wins
    #[arg(long = "pack", value_name = "DIR")]
    packs: Vec<PathBuf>,
}

/// A game, with all that regen needs of its plugins. None of them is open in this process.
pub struct Ready {
    pub game: Game,
    pub runtime: Runtime,
    /// A fingerprint of its plugins' files.
    pub fingerprint: String,
    /// Set if a plugin failed while coverage was asking it about a link.
    fault: Arc<OnceLock<String>>,
}

impl<'a> Games<'a> {
    /// Asks each library what it is, in a worker.
    pub fn find(places: &'a Places) -> Self {
        Self::find_with(places, |path, _| places.worker(path).summary())
    }

    pub fn find_with(
        places: &'a Places,
        summary: impl Fn(&Path, &Digests) -> Result<Summary, Cause> + Sync,
    ) -> Self {
        let digests = Digests::default();
        let found = dotbsp_loader::find(&places.plugin_folders(), |paths| {
            paths
                .par_iter()
                .map(|path| summary(path, &digests))
                .collect()
        });
        let broken = found.refused.iter().map(|refusal| BrokenPlugin {
            plugin: refusal.name(),
            why: refusal.to_string(),
        });
        let installed = Installed {
            contributions: Vec::from_iter(
                found
                    .plugins
                    .iter()
                    .map(|plugin| contribution_of(&plugin.summary)),
            ),
            broken: broken.collect(),
        };
        Self {
            places,
            found,
            installed,
            digests,
        }
    }

    /// Warns of each refused plugin that none of these errors has named.
    pub fn warn_of_refused_plugins(&self, errors: &[String]) {
        // Other libraries may lie beside the program.
        let refused = self
            .found
            .refused
            .iter()
            .filter(|refusal| !matches!(refusal.cause, Cause::NotAPlugin));
        let lines = refused.map(ToString::to_string);
        lines
            .filter(|line| errors.iter().all(|error| !error.contains(line)))
            .for_each(say::warning);
    }

    pub fn load(&self, name: &GameName) -> Result<Game> {
        Ok(Game::load(
            name.as_str(),
            &self.places.games,
            &self.installed,
            *name != GameName::default(),
        )?)
    }

    pub fn ready(&self, name: &GameName, art: &ArtArgs) -> Result<Ready> {
        let mut game = self.load(name)?;
        game.art = art.art.unwrap_or(game.art);
        for folder in &art.packs {
            game.packs.add(folder)?;
        }
        let warnings = game.tables.warnings.iter().chain(&game.packs.warnings);
        warnings.for_each(say::warning);
        let plugins = self.named(&game.plugins)?;
        Ready::new(self.places, game, plugins, &self.digests)
            .map_err(|error| anyhow!("the game \"{name}\": {error:#}"))
    }

    /// Opens plugins in this process, to run a map with, and gives the fingerprint of their files.
    pub fn open(places: &Places, names: &[String]) -> Result<(Plugins, String)> {
        if names.is_empty() {
            return Ok(Default::default());
        }
        let games = Games::find(places);
        let plugins = games.named(names)?;
        Ok((
            Plugins::open(plugins.iter().map(|plugin| &plugin.path))?,
            games.digests.of_plugins(&plugins)?,
        ))
    }

    fn named(&self, names: &[String]) -> Result<Vec<Plugin>> {
        names.iter().map(|name| self.plugin(name)).collect()
    }

    fn plugin(&self, name: &str) -> Result<Plugin> {
        let Found {
            plugins, refused, ..
        } = &self.found;
        if let Some(plugin) = plugins.iter().find(|plugin| plugin.summary.name == name) {
            return Ok(plugin.clone());
        }
        if let Some(refusal) = refused.iter().find(|refusal| refusal.name() == name) {
            bail!("the plugin \"{name}\" cannot be used: {refusal}");
        }
        bail!("the map needs the plugin \"{name}\", which is not installed (see --plugins)")
    }
}

impl Ready {
    pub fn new(
        places: &Places,
        game: Game,
        plugins: Vec<Plugin>,
        digests: &Digests,
    ) -> Result<Self> {
        let workers = plugins
            .iter()
            .map(|plugin| (plugin.summary.name.clone(), places.worker(&plugin.path)));
        let workers = Vec::from_iter(workers);
        let fault = Arc::new(OnceLock::new());
        let blame = |name: &str, cause: Cause| format!("the plugin \"{name}\" failed: {cause}");

        let inspectors = workers.iter().zip(&plugins);
        let inspectors = inspectors.filter(|(_, plugin)| plugin.summary.inspects);
        let inspectors = Vec::from_iter(inspectors.map(|(worker, _)| worker.clone()));

        let mut inferrers = Vec::new();
        for ((name, worker), plugin) in workers.iter().cloned().zip(&plugins) {
            inferrers.push(Inferrer {
                plugin: name.clone(),
                roles: plugin.summary.infers.clone(),
                infer: Arc::new(move |manifest, regions| {
                    let inferences = worker.infer(dotbsp_sim::view(manifest), regions);
                    inferences.map_err(|cause| blame(&name, cause))
                }),
            });
        }

        let first_fault = fault.clone();
        let answers = Mutex::new(BTreeMap::new());
        // Asks a plugin why it would refuse an input. Each question costs a process, so the
        // answers are kept.
        let ask = move |[plugin, component, input]: [usize; 3], sending: SendingMessage| {
            let (name, worker) = &workers[plugin];
            let mut answers = answers.lock().ok()?;
            let answer = answers
                .entry(([plugin, component, input], sending.clone()))
                .or_insert_with(|| {
                    if first_fault.get().is_some() {
                        return None;
                    }
                    match worker.refusal([component, input], sending) {
                        Ok(refusal) => refusal,
                        Err(cause) => Some(first_fault.get_or_init(|| blame(name, cause)).clone()),
                    }
                });
            answer.clone()
        };
        let summaries = Vec::from_iter(plugins.iter().map(|plugin| &plugin.summary));
        let built_in = dotbsp_world::components();
        let components = dotbsp_loader::declarations(
            built_in.declarations().cloned(),
            &summaries,
            Box::leak(Box::new(ask)),
        );
        let runtime = Runtime {
            components: components.map_err(|error| anyhow!(error))?,
            common: Components::common().clone(),
            // The game `default` needs no plugin: it uses the host's plain callables.
            callables: if game.name == GameName::default().as_str() {
                CALLABLES.map(str::to_owned).into()
            } else {
                Vec::from_iter(summaries.iter().flat_map(|it| it.callables.clone()))
            },
            inferrers,
            inspect: Some(Arc::new(move |manifest| {
                let findings = inspectors.iter().map(|(name, worker)| {
                    Ok((
                        name.clone(),
                        worker
                            .inspect(dotbsp_sim::view(manifest))
                            .map_err(|cause| blame(name, cause))?,
                    ))
                });
                findings.collect()
            })),
        };
        Ok(Self {
            fingerprint: digests.of_plugins(&plugins)?,
            game,
            runtime,
            fault,
        })
    }

    /// Fails if a plugin failed during regen. Call it before the regenerated map is written.
    pub fn check(&self) -> Result<()> {
        match self.fault.get() {
            Some(fault) => Err(anyhow!("{fault}")),
            None => Ok(()),
        }
    }
}

pub fn contribution_of(summary: &Summary) -> Contribution {
    let roles = summary.roles.iter().map(|(name, need)| Role {
        name: name.clone(),
        need: match need {
            dotbsp_loader::Need::Spawn => Need::Spawn,
            dotbsp_loader::Need::Required => Need::Required,
            dotbsp_loader::Need::Optional => Need::Optional,
        },
    });
    Contribution {
        plugin: summary.name.clone(),
        game: summary.game.clone(),
        settings: summary.settings.clone(),
        tables: summary.tables.clone(),
        roles: roles.collect(),
    }
}
