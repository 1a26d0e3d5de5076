//! Project chores: `cargo xtask demo`.

mod demo;

use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let outcome = match std::env::args().nth(1).as_deref() {
        Some("demo") => demo::run(),
        _ => {
            eprintln!(
                "usage: cargo xtask demo\n\n  demo  build the host and the plugins, and convert the sample courses"
            );
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
