//! One archive with all that a team needs: the host, the plugins, the SDK, the games, the C library
//! and the Godot addon.

use crate::programs::Programs;
use crate::{Result, archive, copy_folder, copy_into, godot, succeed};
use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const C_LIBRARY: &str = "dotbsp_c";
/// Each shell, and the ending of its scripts.
const SHELLS: [(&str, &str); 4] = [
    ("bash", "bash"),
    ("zsh", "zsh"),
    ("fish", "fish"),
    ("powershell", "ps1"),
];

pub struct Options<'a> {
    pub is_release: bool,
    /// Without one, the archive is for this machine.
    pub triple: Option<&'a str>,
}

impl<'a> Options<'a> {
    /// `None` if the words are not those of the usage.
    pub fn parse(words: &[&'a str]) -> Option<Self> {
        let mut options = Self {
            is_release: true,
            triple: None,
        };
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            match word {
                "--dev" => options.is_release = false,
                "--target" => options.triple = Some(words.next()?),
                _ => options.triple = Some(word.strip_prefix("--target=")?),
            }
        }
        Some(options)
    }
}

pub fn run(options: &Options) -> Result<()> {
    println!("{}", pack(options)?.display());
    Ok(())
}

/// Returns the path of the archive.
pub fn pack(options: &Options) -> Result<PathBuf> {
    let programs = Programs::build(&["--workspace"], options.is_release, options.triple)?;
    let this_machine = format!("{ARCH}-{OS}");
    let platform = options.triple.unwrap_or(&this_machine);
    let version = env!("CARGO_PKG_VERSION");
    let root = crate::scratch(&format!("dist/dotbsp-{version}-{platform}"))?;
    let bin = root.join("bin");

    // The host looks for plugins beside itself.
    let hosts = ["dotbsp", "dotbsp-mapgen"].map(|name| programs.program(name));
    copy_into(hosts, &bin)?;
    copy_into(godot::plugin_files(&programs)?, &bin)?;
    copy_into(["README.md", "LICENSE"].map(Into::into), &root)?;
    for folder in ["docs", "games", "rules"] {
        copy_folder(Path::new(folder), &root.join(folder))?;
    }
    copy_folder(Path::new("plugin-api"), &root.join("sdk"))?;
    copy_c_library(&programs, &root.join("c"))?;
    let addon = godot::copy_addon(&programs, &root)?;
    copy_into(godot::plugin_files(&programs)?, &addon.join("plugins"))?;

    // Only the host itself can print them, and one for another target may not run here.
    if options.triple.is_none() {
        write_completions(&programs, &root.join("completions"))?;
    }
    if programs.system.is_windows() {
        archive::zip(&root)
    } else {
        archive::tar_gz(&root)
    }
}

/// Copies the library into `lib`, the header into `include`, and the example into `examples`.
pub fn copy_c_library(programs: &Programs, folder: &Path) -> Result<()> {
    copy_into([programs.library(C_LIBRARY)], &folder.join("lib"))?;
    copy_into(programs.import_library(C_LIBRARY), &folder.join("lib"))?;
    for name in ["include", "examples"] {
        copy_folder(&Path::new("host/capi").join(name), &folder.join(name))?;
    }
    Ok(())
}

fn write_completions(programs: &Programs, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for (shell, ending) in SHELLS {
        let file = File::create(folder.join(format!("dotbsp.{ending}")))?;
        let mut dotbsp = Command::new(programs.program("dotbsp"));
        succeed(dotbsp.args(["completions", shell]).stdout(file))?;
    }
    Ok(())
}
