//! Joins the installed plugins to the games that use them.

use crate::args::Places;
use crate::say;
use anyhow::{Result, anyhow};
use dotbsp_loader::{Cause, Found, Plugin, Summary};
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_regen::Runtime;
use dotbsp_rules::game::{Broken, Game, Gift, Installed, Need, Role};
use dotbsp_sim::Components;
use dotbsp_store::GameName;
use dotbsp_world::Plugins;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

pub struct Games<'a> {
    places: &'a Places,
    pub found: Found,
    installed: Installed,
}

/// A game, with all that regen needs of its plugins. None of them is open in this process.
pub struct Ready {
    pub game: Game,
    pub runtime: Runtime,
    /// Of its plugins' files.
    pub fingerprint: String,
    /// A plugin has failed while coverage was asking it about a link.
    fault: Arc<OnceLock<String>>,
}

impl<'a> Games<'a> {
    /// Asks each library what it is, in a worker.
    pub fn find(places: &'a Places) -> Self {
        Self::find_with(places, |path| places.worker(path).summary())
    }

    pub fn find_with(
        places: &'a Places,
        summary: impl Fn(&Path) -> Result<Summary, Cause> + Sync,
    ) -> Self {
        let found = dotbsp_loader::find(&places.plugin_folders(), |paths| {
            paths.par_iter().map(|path| summary(path)).collect()
        });
        let broken = found.refused.iter().map(|refusal| Broken {
            plugin: refusal.name(),
            why: refusal.to_string(),
        });
        let installed = Installed {
            gifts: Vec::from_iter(found.plugins.iter().map(|plugin| gift(&plugin.summary))),
            broken: broken.collect(),
        };
        Self {
            places,
            found,
            installed,
        }
    }

    /// Warns of each refused plugin that none of these errors has named.
    pub fn warn_of_others(&self, errors: &[String]) {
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

    pub fn ready(&self, name: &GameName) -> Result<Ready> {
        let game = self.load(name)?;
        let plugins = self.named(&game.plugins)?;
        Ready::new(self.places, game, plugins)
            .map_err(|error| anyhow!("the game \"{name}\": {error}"))
    }

    /// Opens plugins in this process, to run a map with, and gives the fingerprint of their files.
    pub fn open(places: &Places, names: &[String]) -> Result<(Plugins, String)> {
        if names.is_empty() {
            return Ok(Default::default());
        }
        let plugins = Games::find(places).named(names)?;
        Ok((
            Plugins::open(plugins.iter().map(|plugin| &plugin.path))?,
            fingerprint(&plugins)?,
        ))
    }

    fn named(&self, names: &[String]) -> Result<Vec<Plugin>> {
        let one = |name: &String| {
            let plugin = self
                .found
                .plugins
                .iter()
                .find(|plugin| plugin.summary.name == *name);
            plugin.cloned().ok_or_else(|| match self.found.refused.iter().find(|refusal| refusal.name() == *name) {
                Some(refusal) => anyhow!("the plugin \"{name}\" cannot be used: {refusal}"),
                None => anyhow!("the map needs the plugin \"{name}\", which is not installed (see --plugins)"),
            })
        };
        names.iter().map(one).collect()
    }
}

impl Ready {
    pub fn new(places: &Places, game: Game, plugins: Vec<Plugin>) -> Result<Self> {
        let workers = plugins
            .iter()
            .map(|plugin| (plugin.summary.name.clone(), places.worker(&plugin.path)));
        let (workers, fault) = (Vec::from_iter(workers), Arc::new(OnceLock::new()));
        let blame = |name: &str, cause: Cause| format!("the plugin \"{name}\" failed: {cause}");

        let inspectors = workers.iter().zip(&plugins);
        let inspectors = inspectors.filter(|(_, plugin)| plugin.summary.inspects);
        let inspectors = Vec::from_iter(inspectors.map(|(worker, _)| worker.clone()));

        let (noted, answers) = (fault.clone(), Mutex::new(BTreeMap::new()));
        let ask = move |[plugin, component, input]: [usize; 3], sending: SendingMessage| {
            let (name, worker) = &workers[plugin];
            let mut answers = answers.lock().ok()?;
            let answer = answers
                .entry(([plugin, component, input], sending.clone()))
                .or_insert_with(|| {
                    let why = noted
                        .get()
                        .is_none()
                        .then(|| worker.refusal([component, input], sending))?;
                    why.unwrap_or_else(|cause| {
                        Some(noted.get_or_init(|| blame(name, cause)).clone())
                    })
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
            // The game `default` has the plain ones.
            has_callables: game.name == GameName::default().as_str()
                || summaries.iter().any(|plugin| plugin.gives_callables),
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
            fingerprint: fingerprint(&plugins)?,
            game,
            runtime,
            fault,
        })
    }

    /// To be called once a map has been regenerated, and before it is written.
    pub fn check(&self) -> Result<()> {
        self.fault
            .get()
            .map_or(Ok(()), |fault| Err(anyhow!("{fault}")))
    }
}

pub fn gift(summary: &Summary) -> Gift {
    let roles = summary.roles.iter().map(|(name, need)| Role {
        name: name.clone(),
        need: match need {
            dotbsp_loader::Need::Spawn => Need::Spawn,
            dotbsp_loader::Need::Required => Need::Required,
            dotbsp_loader::Need::Optional => Need::Optional,
        },
    });
    Gift {
        plugin: summary.name.clone(),
        game: summary.game.clone(),
        settings: summary.settings.clone(),
        tables: summary.tables.clone(),
        roles: roles.collect(),
    }
}

fn fingerprint(plugins: &[Plugin]) -> Result<String> {
    let digests = plugins.iter().map(|Plugin { path, .. }| {
        let digest = digest_of(path).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        Ok(hex::encode(digest))
    });
    digests.collect()
}

/// It only has to tell one build from another, and SHA-256 would be a third of a `fleet` with nothing to do.
pub fn digest_of(path: &Path) -> std::io::Result<[u8; 8]> {
    let mut file = BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.write(piece);
        file.consume(length);
    }
    Ok(hasher.finish().to_le_bytes())
}
