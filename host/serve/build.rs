//! Bundles the page with npm. If that fails the host still builds, and `serve` says why it has no page.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this"));
    // In a copy, because the source may be read-only.
    let copy = out.join("web");
    _ = fs::remove_dir_all(copy.join("src"));
    for name in ["package.json", "package-lock.json", "src"] {
        println!("cargo::rerun-if-changed=web/{name}");
        copy_all(&Path::new("web").join(name), &copy.join(name))?;
    }
    let bundled = npm(
        &copy,
        &["ci", "--omit=dev", "--prefer-offline", "--no-audit"],
    )
    .and_then(|()| npm(&copy, &["run", "bundle"]));
    if let Err(why) = bundled {
        println!("cargo::warning=`dotbsp serve` will have no page: {why}");
        println!("cargo::rustc-env=DOTBSP_NO_PAGE={why}");
        println!("cargo::rerun-if-env-changed=PATH");
        fs::write(copy.join("page.js"), "")?;
    }
    Ok(())
}

fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        let inner = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let target: PathBuf = to.components().chain(inner.components()).collect();
        if entry.file_type().is_file() {
            fs::create_dir_all(target.with_file_name(""))?;
            fs::write(target, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let ran = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .output()
        .map_err(|_| "npm was not on PATH")?;
    let said = String::from_utf8_lossy(&ran.stderr);
    let said = Vec::from_iter(said.split_whitespace().take(40)).join(" ");
    if !ran.status.success() {
        return Err(format!("`npm {}` failed: {said}", arguments[0]));
    }
    Ok(())
}
