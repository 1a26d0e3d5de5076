//! `dotbsp-mapgen DESCRIPTION.toml MAP.bsp`

use std::process::ExitCode;

fn main() -> ExitCode {
    let [description, map] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        eprintln!("usage: dotbsp-mapgen DESCRIPTION.toml MAP.bsp");
        return ExitCode::from(2);
    };
    let write = || {
        let text = std::fs::read_to_string(description)
            .map_err(|error| format!("{description}: {error}"))?;
        let compiled =
            dotbsp_mapgen::compile(&text).map_err(|error| format!("{description}: {error}"))?;
        std::fs::write(map, compiled.to_bytes()).map_err(|error| format!("{map}: {error}"))
    };
    match write() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
