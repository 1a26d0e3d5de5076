//! The map that is played: a manifest on disk, or a stored map that is regenerated in memory.

use crate::args::Places;
use anyhow::{Context, Result};
use dotbsp_play::route::Route;
use dotbsp_regen::Regenerated;
use dotbsp_store::files::write_whole;
use std::path::{Path, PathBuf};

pub enum Source {
    File(PathBuf),
    Stored(Box<Regenerated>),
}

impl Source {
    /// A route in `games/<game>/routes/` is for that game, and by default for the map of its own name.
    pub fn of_route(places: &Places, file: &Path, route: &Route) -> Result<Self> {
        let whole = std::path::absolute(file)?;
        let game_folder = whole
            .parent()
            .filter(|folder| folder.ends_with("routes"))
            .and_then(|routes| routes.parent()?.file_name())
            .map(|name| name.to_string_lossy());
        let file_stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let map = route.map.as_deref().unwrap_or(&file_stem);
        let name = match route.game.as_deref().or(game_folder.as_deref()) {
            Some(game) => format!("{game}/{map}"),
            None => map.to_owned(),
        };
        let map = crate::commands::with_job(places, &name, &Default::default(), |job| {
            Ok(dotbsp_regen::regenerate(job)?)
        });
        let map = map.with_context(|| {
            format!(
                "{}: its map must be stored, or given with --manifest",
                file.display()
            )
        })?;
        Ok(Self::Stored(Box::new(map)))
    }

    pub fn manifest(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => std::fs::read(path).with_context(|| path.display().to_string()),
            Self::Stored(map) => Ok(map.manifest().to_vec()),
        }
    }

    /// The path of its manifest. A regenerated map is first written under `scratch`, as `regen` lays it out.
    pub fn on_disk(&self, scratch: &Path) -> Result<PathBuf> {
        let map = match self {
            Self::File(path) => return Ok(path.clone()),
            Self::Stored(map) => map,
        };
        for (path, file) in &map.shared {
            write_whole(&scratch.join(path), &file.bytes())?;
        }
        let folder = scratch.join("game").join("map");
        for (name, bytes) in &map.files {
            write_whole(&folder.join(name), bytes)?;
        }
        let manifest = folder.join("manifest.json");
        write_whole(&manifest, map.manifest())?;
        Ok(manifest)
    }
}
