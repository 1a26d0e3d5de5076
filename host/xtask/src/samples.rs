//! The sample maps, generated into a store of their own.

use crate::programs::Programs;
use crate::{Result, listing, name_of, succeed};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Samples {
    programs: Programs,
    pub scratch: PathBuf,
    /// The game and the id of each.
    pub maps: Vec<(String, String)>,
}

impl Samples {
    /// Generates and stores every sample map, in a folder under `target` named after `chore`.
    pub fn store(programs: &Programs, chore: &str) -> Result<Self> {
        let mut samples = Self {
            programs: programs.clone(),
            scratch: crate::scratch(chore)?,
            maps: Vec::new(),
        };
        fs::create_dir(samples.scratch.join("defs"))?;
        for game in listing(Path::new("games"))? {
            let own = game.join("samples");
            for description in listing(&own).unwrap_or_default() {
                let Some(id) = name_of(&description)
                    .strip_suffix(".toml")
                    .map(str::to_owned)
                else {
                    continue;
                };
                let map = samples.scratch.join(format!("{id}.bsp"));
                let mut mapgen = Command::new(programs.program("dotbsp-mapgen"));
                succeed(mapgen.arg(&description).arg(&map))?;
                let mut store = samples.dotbsp("store");
                succeed(store.arg(map).arg("--credits").arg(own.join("credits.tsv")))?;
                samples.maps.push((name_of(&game), id));
            }
        }
        println!();
        Ok(samples)
    }

    pub fn dotbsp(&self, command: &str) -> Command {
        let mut dotbsp = Command::new(self.programs.program("dotbsp"));
        dotbsp
            .arg(command)
            .env("DOTBSP_STORE", self.scratch.join("store"))
            .env("DOTBSP_DEFS", self.scratch.join("defs"))
            .env("DOTBSP_GAMES", "games")
            .env("DOTBSP_PLUGINS", &self.programs.folder);
        dotbsp
    }
}
