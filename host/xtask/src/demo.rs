//! The whole path on the sample maps: build, generate, store, regenerate, play, draw.

use crate::samples::Samples;
use crate::{Result, succeed};

/// `dotbsp-codegen` is not needed either. But without it a shared dependency gets other features,
/// and `cargo test` would then build half of the workspace again.
const NOT_NEEDED: [&str; 3] = ["dotbsp-capi", "dotbsp-godot", "dotbsp-tests"];

pub fn run() -> Result<()> {
    let left_out = NOT_NEEDED.iter().flat_map(|&name| ["--exclude", name]);
    let flags = Vec::from_iter(["--workspace"].into_iter().chain(left_out));
    let programs = crate::build(&flags, false)?;
    let samples = Samples::store(&programs, "demo")?;
    let scratch = &samples.scratch;
    let out = scratch.join("out");
    succeed(samples.dotbsp("fleet").arg("--out").arg(&out))?;
    for (game, id) in &samples.maps {
        let route = format!("games/{game}/routes/{id}.toml");
        let manifest = out.join(format!("{game}/{id}/{id}.manifest.json"));
        println!("\n{route}");
        succeed(
            samples
                .dotbsp("play")
                .args([&route, "--seed", "0", "--manifest"])
                .arg(&manifest)
                .arg("--checkpoints")
                .arg(scratch.join("checkpoints")),
        )?;
        let picture = scratch.join(format!("{id}.png"));
        succeed(
            samples
                .dotbsp("shot")
                .arg(manifest)
                .arg("--out")
                .arg(picture),
        )?;
    }
    Ok(())
}
