//! Where the binary, the plugin files and the outside data are.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

/// Cargo builds another package's binary for no test, so ask for it once.
pub(crate) static DOTBSP: LazyLock<PathBuf> =
    LazyLock::new(|| build(&["--bin", "dotbsp"]).join(format!("dotbsp{EXE_SUFFIX}")));

/// Gives the folder that holds what was built.
pub(crate) fn build(targets: &[&str]) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(checkout()).args(["build", "--quiet"]);
    cargo.args(targets);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    assert!(
        cargo.status().unwrap().success(),
        "{targets:?} does not build"
    );
    let suite = std::env::current_exe().unwrap();
    suite.ancestors().nth(2).unwrap().into()
}

/// The program in `tests/validators/vbsp`, which is built on first use.
pub fn vbsp_reader() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(checkout().join("tests/validators/vbsp"));
    cargo.args(["run", "--quiet", "--locked", "--target-dir"]);
    cargo.arg(checkout().join("target/vbsp"));
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo.arg("--");
    cargo
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// One of this package's example programs.
pub fn example(name: &str) -> PathBuf {
    folder_with_example(name).join(name)
}

/// Cargo does not build an example for every run, so ask for each once.
fn folder_with_example(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap();
    let folder = built
        .entry(name.to_owned())
        .or_insert_with(|| build(&["--example", name]));
    folder.join("examples")
}

/// The plugins are dev-dependencies, so their libraries lie beside the test.
pub fn plugin_file(name: &str) -> PathBuf {
    let file = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    match name {
        "specimen" | "flags" => folder_with_example(name).join(file),
        _ => std::env::current_exe().unwrap().with_file_name(file),
    }
}

/// A path in the folder of other people's maps and definitions, which must be there.
pub fn shared(path: &str) -> String {
    let root = std::env::var_os("DOTBSP_SHARED")
        .map_or(checkout().with_file_name("shared"), PathBuf::from);
    let path = root.join(path);
    assert!(
        path.exists(),
        "{} is missing; set DOTBSP_SHARED",
        path.display()
    );
    path.display().to_string()
}

/// For benchmarks: every manifest under the `fleet` output folder that the first argument names.
pub fn manifests_named_on_command_line() -> Vec<PathBuf> {
    let out = std::env::args()
        .nth(1)
        .filter(|word| !word.starts_with('-'))
        .expect("name a fleet output folder, by its full path");
    let files = walkdir::WalkDir::new(out)
        .sort_by_file_name()
        .into_iter()
        .map(|item| item.unwrap().into_path());
    files
        .filter(|path| path.to_string_lossy().ends_with(".manifest.json"))
        .collect()
}

/// The same command, as `"$@"` in a script that `shell` runs.
pub fn in_shell(command: &Command, shell: &str, script: &str) -> Command {
    let mut words = shell.split_whitespace();
    let mut outer = Command::new(words.next().unwrap());
    outer.args(words).args(["-ec", script, "-"]);
    outer.arg(command.get_program()).args(command.get_args());
    outer.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    outer.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
    outer
}

/// With at most this much memory to write to. Threads are few, as their stacks count.
pub fn capped(command: &Command, megabytes: usize) -> Command {
    let script = format!(
        "ulimit -d {}; RAYON_NUM_THREADS=2 exec \"$@\"",
        megabytes << 10
    );
    in_shell(command, "sh", &script)
}
