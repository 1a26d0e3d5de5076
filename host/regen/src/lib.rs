//! A stored map and its rules in; a manifest, a glb and a coverage report out.
//!
//! Nothing here names a game or a map, or writes a file.

pub mod explain;
pub mod measure;
pub mod pack_check;
pub mod ratchet;
pub mod regions;

mod character;
mod coplanar;
mod coverage;
mod credits;
mod decals;
mod details;
mod drawn;
mod entities;
mod environment;
mod glb;
mod hulls;
mod inference;
mod lightmap;
mod lights;
mod map;
mod mesh;
mod originals;
mod props;
mod records;
mod roles;
mod ropes;
mod safe_spawn;
mod scene;
mod sky;
mod skybox;
mod sounds;
mod sprites;
mod srgb;
mod stand_ins;
mod surfaces;
mod unlit;

pub use coverage::{LinkCount, Runtime, UNSEEN_COMPONENTS, count_links};
pub use entities::from_text as entities_from_text;
pub use inference::Inferrer;
pub use stand_ins::SharedFile;

use dotbsp_formats::bsp::Bsp;
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::{Manifest, Treatment, document};
use dotbsp_rules::base_game::BaseGame;
use dotbsp_rules::game::Game;
use dotbsp_rules::{Question, Rules, Tables};
use dotbsp_store::{MapHash, MapId, Terms};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("its credit has no {0}; store it again with --author and --page, or with --credits")]
    NoCredit(&'static str),
    #[error("source.bsp: {0}")]
    Source(dotbsp_formats::Error),
    #[error(transparent)]
    Rules(#[from] dotbsp_rules::Error),
    /// One of the game's own files, with its path.
    #[error("{0}")]
    OwnFile(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("the output cannot be read back: {0}")]
    ReadBack(String),
    #[error("{0}")]
    Plugin(String),
}

// With `#[from]`, the cause would be printed twice: in the message, and as its source.
impl From<dotbsp_formats::Error> for Error {
    fn from(error: dotbsp_formats::Error) -> Self {
        Self::Source(error)
    }
}

/// Everything that a map's output depends on.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub id: &'a MapId,
    pub hash: &'a MapHash,
    /// With its patches applied, and a line on what each did.
    pub source: &'a [u8],
    pub patches: &'a [String],
    pub terms: &'a Terms,
    pub game: &'a Game,
    pub map_tables: &'a Tables,
    pub base_game: &'a BaseGame,
    pub runtime: &'a Runtime,
}

pub struct Regenerated {
    /// The files of `<out>/<game>/<map>/`, by name.
    pub files: Vec<(String, Vec<u8>)>,
    /// The stand-ins that they refer to, by path under `<out>`.
    pub shared: BTreeMap<String, SharedFile>,
    pub coverage: Coverage,
    /// The game paths that were looked for among the base-game records.
    pub base_paths: BTreeSet<String>,
    /// The names that were looked up in the tables, and the fingerprint of their answers.
    pub asked: BTreeSet<Question>,
    pub answers: String,
    /// What the game's plugins say of single entities, each after that entity's name, and then what they have inferred.
    pub notes: Vec<String>,
    /// That the source is cut off, and each original that could not be used.
    pub warnings: BTreeSet<String>,
}

impl Regenerated {
    /// The bytes of the manifest.
    pub fn manifest(&self) -> &[u8] {
        let file = self
            .files
            .iter()
            .find(|(name, _)| name.ends_with(".manifest.json"));
        file.map_or(&[], |(_, bytes)| bytes)
    }
}

pub fn regenerate(job: &Job) -> Result<Regenerated> {
    let credit = credits::required(job.terms)?;
    with_map(job, |map| {
        let mut built = build(job, map, credit)?;
        let mut notes = inspect(job, &mut built)?;
        notes.extend(inference::summary(&built.manifest));
        let manifest = document::compact(&built.manifest);
        let measured = measure::read_back(map, &built.surfaces, &built.glb, &manifest)?;
        let log = map.originals.log();
        let mut base_paths = map.records.asked_of_base_game();
        base_paths.extend(log.asked_of_base_game);
        let base_game = job.base_game.fingerprint(&base_paths)?;
        let coverage = coverage::report(job, map, &built, measured, base_game);
        let files = vec![
            (built.manifest.glb.clone(), std::mem::take(&mut built.glb)),
            (format!("{}.manifest.json", job.id), manifest),
            (coverage_file(job.id), document::pretty(&coverage)),
            (
                "CREDITS.md".to_owned(),
                credits::page(job, &map.originals, &built.stand_ins).into_bytes(),
            ),
        ];
        let mut warnings = log.warnings;
        if map.bsp.is_cut_off() {
            warnings.extend(map.bsp.warnings().iter().cloned());
        }
        let asked = map.rules.asked();
        Ok(Regenerated {
            answers: map.rules.fingerprint_of(&asked, map.parsed_entities),
            asked,
            files,
            shared: built.stand_ins.files,
            coverage,
            base_paths,
            notes,
            warnings,
        })
    })
}

/// Computes [`Regenerated::answers`] under these rules, which is far quicker than regenerating.
pub fn answers(source: &[u8], rules: Rules, asked: &BTreeSet<Question>) -> Result<String> {
    Ok(rules.fingerprint_of(asked, &Bsp::read(source)?.entities()?))
}

/// The name of a map's report, in its output folder and in a baseline.
pub fn coverage_file(id: &MapId) -> String {
    format!("{id}.coverage.json")
}

/// A converted map, before it has been measured.
struct Built<'a> {
    manifest: Manifest,
    glb: Vec<u8>,
    surfaces: surfaces::Surfaces<'a>,
    stand_ins: stand_ins::StandIns,
    unsuited: Vec<String>,
}

/// Adds what the game's plugins have to say, and gives their notes as lines.
fn inspect(job: &Job, built: &mut Built) -> Result<Vec<String>> {
    let Some(inspect) = &job.runtime.inspect else {
        return Ok(Vec::new());
    };
    let manifest = &mut built.manifest;
    let mut lines = Vec::new();
    for (plugin, findings) in inspect(manifest).map_err(Error::Plugin)? {
        built.unsuited.extend(findings.unsuited);
        for (number, text) in findings.notes {
            let unknown = || {
                Error::Plugin(format!(
                    "the plugin \"{plugin}\" has a note on entity {number}, and there is none"
                ))
            };
            let entity = manifest.entities.get(number).ok_or_else(unknown)?;
            lines.push(format!(
                "{} ({number}): {text}",
                entity.targetname.as_ref().unwrap_or(&entity.classname)
            ));
            manifest.notes.push(dotbsp_manifest::Note {
                plugin: plugin.clone(),
                entity: entity.index,
                text,
            });
        }
    }
    Ok(lines)
}

fn with_map<T>(job: &Job, work: impl FnOnce(&map::Map) -> Result<T>) -> Result<T> {
    let bsp = Bsp::read(job.source)?;
    let entities = bsp.entities()?;
    let asked = RefCell::default();
    let rules = Rules::new(&job.game.tables, job.map_tables).noting(Some(&asked));
    work(&map::Map::new(&bsp, &entities, job, rules))
}

fn build<'a>(
    job: &Job,
    map: &'a map::Map<'a>,
    credit: dotbsp_manifest::Credit,
) -> Result<Built<'a>> {
    let mut stand_ins = stand_ins::StandIns::default();
    let mut surfaces = surfaces::Surfaces::new(map, &mut stand_ins)?;
    let lighting = if job.game.baked_light {
        Some(map.bsp.lighting()?)
    } else {
        None
    };
    let mut drawn = drawn::Drawn::new(map, &surfaces);
    let mut atlas = match &lighting {
        Some(lighting) => lightmap::Atlas::bake(map, lighting, &mut drawn)?,
        None => None,
    };
    if let Some(atlas) = &mut atlas {
        unlit::light(&mut drawn, &mut surfaces, atlas);
    }
    coplanar::separate(map, &mut drawn);
    let details = details::gather(map, atlas.is_some(), &mut stand_ins)?;
    let decals = decals::project(map, &drawn, &mut surfaces, &mut stand_ins)?;
    let props = props::Props::place(
        map,
        &job.game.models,
        &drawn,
        atlas.as_ref(),
        &mut stand_ins,
    )?;
    let sounds = sounds::Sounds::gather(map, &job.game.sounds, &mut stand_ins);
    let lights = lights::gather(map, atlas.is_some());
    let ropes = ropes::hang(map);
    let entities = entities::describe(map, &drawn, &surfaces, &props, &sounds, &decals);

    let scene = scene::Scene {
        map,
        entities: &entities,
        drawn: &drawn,
        surfaces: &surfaces,
        decals: &decals,
        props: &props,
        details: details.as_ref(),
        ropes: &ropes,
        lights: &lights,
        atlas: atlas.as_ref(),
    };
    let (glb, lightmap) = scene.write(job, &credit, &mut stand_ins)?;
    let navigation = map
        .entities_of(Treatment::Navigation)
        .map(|entity| entity.index);
    let (movement, mechanics) = job.game.profile.for_map(Some(map.bsp.version()));
    let mut manifest = Manifest {
        game: job.game.name.clone(),
        map: job.id.to_string(),
        source: job.hash.to_string(),
        bsp_version: Some(map.bsp.version()),
        credit,
        art: map.originals.art.clone(),
        plugins: job.game.plugins.clone(),
        metres_per_unit: job.game.metres_per_unit,
        allow_cvars: job.game.allow_cvars.clone(),
        kept_classes: job.game.kept_classes.clone(),
        restarts_before_play: job.game.restarts_before_play,
        movement,
        mechanics,
        settings: job.game.settings.clone(),
        weapons: job.game.weapons.clone(),
        classes: if job.game.plugins.is_empty() {
            Vec::new()
        } else {
            map.rules.all_classes()
        },
        glb: format!("{}.glb", job.id),
        roles: roles::place(map, &entities, &job.game.roles),
        entities,
        brush_models: hulls::brush_models(map, &surfaces),
        terrain: hulls::terrain(map, &surfaces),
        static_props: props.static_props,
        materials: surfaces.materials(),
        models: props.models.into_iter().map(|model| model.record).collect(),
        character: character::of(map.packs, &mut stand_ins)?,
        sounds: sounds.sounds,
        soundscapes: sounds.soundscapes,
        environment: environment::describe(map, &lights, &surfaces, &mut stand_ins)?,
        lights,
        lightmap,
        ropes,
        navigation: navigation.collect(),
        scripts: map
            .entities
            .iter()
            .flat_map(|entity| dotbsp_rules::scripts::unhandled(entity.index, entity.keys))
            .collect(),
        notes: Vec::new(),
    };
    safe_spawn::add_if_needed(map, &job.game.roles, &mut manifest);
    Ok(Built {
        unsuited: inference::add_roles(&job.runtime.inferrers, map, &mut manifest)?,
        manifest,
        glb,
        surfaces,
        stand_ins,
    })
}
