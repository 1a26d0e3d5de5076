//! The maps that both sides are given, other than the samples.

use crate::programs::Programs;
use crate::{Result, copy_folder, copy_into, succeed};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const AWKWARD: &str = "host/xtask/src/windows/awkward.toml";
/// Each folder of real maps in the shared folder, and its credits.
const REAL_MAPS: [[&str; 2]; 2] = [["real", "credits.tsv"], ["more", "more-credits.tsv"]];

pub struct Inputs {
    /// The names of the folders of real maps and of their credits. Empty without the shared folder.
    pub real_maps: &'static [[&'static str; 2]],
}

impl Inputs {
    /// Fills the folder with `awkward.bsp`, `awkward.zip` and copies of the real maps.
    pub fn gather(programs: &Programs, folder: &Path) -> Result<Self> {
        fs::create_dir(folder)?;
        write_awkward_archive(programs, folder)?;
        let shared = std::env::var_os("DOTBSP_SHARED").unwrap_or("../shared".into());
        let maps = PathBuf::from(shared).join("maps");
        if !maps.is_dir() {
            println!("{} is missing, so no real map is used.", maps.display());
            return Ok(Self { real_maps: &[] });
        }
        for [name, credits] in REAL_MAPS {
            copy_folder(&maps.join(name), &folder.join(name))?;
            copy_into([maps.join(credits)], folder)?;
        }
        Ok(Self {
            real_maps: &REAL_MAPS,
        })
    }
}

/// One map, under names that only an archive can bring to Windows.
fn write_awkward_archive(programs: &Programs, folder: &Path) -> Result<()> {
    let map = folder.join("awkward.bsp");
    let mut mapgen = Command::new(programs.program("dotbsp-mapgen"));
    succeed(mapgen.arg(AWKWARD).arg(&map))?;
    let map = fs::read(map)?;
    let long = "long".repeat(50);
    let mut archive = ZipWriter::new(File::create(folder.join("awkward.zip"))?);
    for name in ["CON", "nul.360", "dot.", "a:b", "Twin", "twin", "öß", &long] {
        archive.start_file(format!("{name}.bsp"), SimpleFileOptions::default())?;
        archive.write_all(&map)?;
    }
    archive.finish()?;
    Ok(())
}
