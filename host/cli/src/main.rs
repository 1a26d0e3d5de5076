//! The `dotbsp` command: arguments, workers, progress and messages.

mod args;
mod commands;
mod digests;
mod fleet;
mod games;
mod say;
mod trial;
mod worker;

use args::{Args, Command};
use clap::Parser;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command ended. Wrong usage, 2, is the argument parser's to report.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// Something failed, though the other maps were finished.
    Failed = 1,
    /// The ratchet rose, or a trace diverged.
    Diverged = 3,
}

impl Status {
    fn failed_if(any_failed: bool) -> Self {
        if any_failed { Self::Failed } else { Self::Done }
    }
}

fn main() -> ExitCode {
    let status = match Args::try_parse() {
        Ok(args) => run(args),
        Err(wrong_usage) if wrong_usage.use_stderr() => wrong_usage.exit(),
        Err(help_or_version) => {
            say::note(help_or_version.print());
            Status::Done
        }
    };
    if !say::finish() && status == Status::Done {
        return ExitCode::from(Status::Failed as u8);
    }
    ExitCode::from(status as u8)
}

fn run(Args { places, command }: Args) -> Status {
    let outcome = match command {
        Command::Store(args) => commands::store::run(&places, args),
        Command::Regen(args) => commands::regen::chosen(&places, args),
        Command::Fleet(args) => commands::regen::fleet(&places, args),
        Command::Explain(args) => commands::explain::run(&places, args),
        Command::Defs(args) => commands::defs::run(&places, args),
        Command::Row(args) => commands::row::run(&places, &args),
        Command::Pack(args) => commands::pack::run(&places, args),
        Command::Classes(args) => commands::classes::run(&places, args),
        Command::Shot(args) => commands::shot::run(&places, args),
        Command::Run(args) => commands::run::run(&places, args),
        Command::Play(args) => commands::play::run(&places, args),
        Command::Serve(args) => commands::serve::run(&places, args),
        Command::Plugin(args) => commands::plugin::run(&places, args),
        Command::Schema { file } => Ok(commands::schema::schema(file)),
        Command::Completions { shell } => Ok(commands::schema::completions(shell)),
        Command::PluginWorker(args) => worker::run(args),
    };
    outcome.unwrap_or_else(|error| {
        say::error(format_args!("{error:#}"));
        if places.json {
            say::json(&serde_json::json!({ "errors": [format!("{error:#}")] }));
        }
        Status::Failed
    })
}
