//! Gives the Linux build and the Windows archive the same work, the second under Wine, and fails unless
//! they print and write the same.

mod c_example;
mod compare;
mod inputs;
mod serving;
mod side;
mod work;

use crate::programs::{Programs, System};
use crate::{Result, dist};
use inputs::Inputs;
use side::Side;
use std::fs::File;
use std::path::Path;
use std::process::Stdio;

const TRIPLE: &str = "x86_64-pc-windows-gnu";

pub fn run() -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Err("this chore compares with the Linux build, and so runs on Linux".into());
    }
    // While one program is open, Wine does not start and stop its services for each command.
    // This one ends with its input.
    let mut shell = side::wine();
    shell.arg("cmd").stdin(Stdio::piped());
    let shell = shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut shell = shell.map_err(|error| format!("wine: {error}; install it, or set WINE"))?;
    let outcome = run_and_compare();
    shell.wait()?;
    outcome
}

fn run_and_compare() -> Result<()> {
    let linux = crate::build(&["--workspace"], false)?;
    let archive = dist::pack(&dist::Options {
        is_release: false,
        triple: Some(TRIPLE),
    })?;
    let scratch = std::path::absolute(crate::scratch("windows")?)?;
    let [linux_kit, windows_kit] = ["linux-kit", "wine-kit"].map(|name| scratch.join(name));
    dist::copy_c_library(&linux, &linux_kit.join("c"))?;
    let windows = unpack(&archive, &windows_kit)?;
    let inputs = Inputs::gather(&linux, &scratch.join("inputs"))?;

    let linux = Side::new(linux, scratch.join("linux"))?;
    let windows = Side::new(windows, scratch.join("wine"))?;
    for (side, kit) in [(&linux, linux_kit), (&windows, windows_kit)] {
        work::all(side, &inputs)?;
        c_example::check(side, &kit.join("c"))?;
    }
    let comparison = compare::folders(&linux.folder, &windows.folder)?;
    for difference in &comparison.differences {
        eprintln!("{difference}");
    }
    if !comparison.differences.is_empty() {
        let (count, place) = (comparison.differences.len(), scratch.display());
        return Err(format!("{count} files differ; both sets are in {place}").into());
    }
    println!(
        "Linux and Windows agree on {} files, of {} MB.",
        comparison.files,
        comparison.bytes / 1_000_000
    );
    Ok(())
}

fn unpack(archive: &Path, folder: &Path) -> Result<Programs> {
    let mut archive = zip::ZipArchive::new(File::open(archive)?)?;
    archive.extract_unwrapped_root_dir(folder, zip::read::root_dir_common_filter)?;
    Ok(Programs {
        folder: folder.join("bin"),
        system: System::WindowsGnu,
    })
}
