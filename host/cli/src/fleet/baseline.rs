//! Where a map's baseline lies, and what the ratchet says against it.

use anyhow::Result;
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::document;
use dotbsp_regen::ratchet::{self, Rise};
use dotbsp_rules::game::Game;
use dotbsp_store::{MapName, files};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Ratchet {
    pub baseline: String,
    pub has_baseline: bool,
    /// The two reports were made with different base-game records.
    pub base_game_differs: bool,
    pub measure_differs: bool,
    pub rises: Vec<Rise>,
}

impl Ratchet {
    pub fn of(path: &Path, report: &Coverage) -> Result<Self> {
        let baseline: Option<Coverage> = document::read_if_present(path)?;
        Ok(Self {
            baseline: path.display().to_string(),
            has_baseline: baseline.is_some(),
            base_game_differs: baseline
                .as_ref()
                .is_some_and(|baseline| baseline.base_game != report.base_game),
            measure_differs: baseline
                .as_ref()
                .is_some_and(|it| it.measure != report.measure),
            rises: baseline
                .map(|baseline| ratchet::compare(&baseline, report))
                .unwrap_or_default(),
        })
    }

    pub fn fails(&self) -> bool {
        !self.has_baseline || !self.rises.is_empty()
    }
}

/// The baseline's file: in the `--baseline` folder if given, or else the game's committed one.
pub fn path(earlier_output: Option<&Path>, game: &Game, name: &MapName) -> PathBuf {
    let folder = match earlier_output {
        Some(out) => out.join(name.to_string()),
        None => game.folder().join("coverage"),
    };
    folder.join(dotbsp_regen::coverage_file(&name.id))
}

pub fn accept(path: &Path, report: &Coverage) -> Result<()> {
    Ok(files::write_whole(path, &document::pretty(report))?)
}
