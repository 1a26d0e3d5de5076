//! Runs a plugin's code in a process of its own, so that a crash or an endless loop loses only one
//! answer and not the whole run.
//!
//! Question and answer go by file, as a plugin may print, and may end the process with any status.
//! The file is the worker's standard input. It has no name, so a run that is killed leaves none behind.

use crate::Status;
use anyhow::{Context, Result};
use dotbsp_loader::{Cause, Library, Summary};
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_plugin::boundary::message::{decode, encode};
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::map::{Findings, Map};
use dotbsp_plugin::regions::Regions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

/// Begins an answer, which a question that was never read could otherwise pass for.
const ANSWER: &[u8] = b"answer:";

#[derive(clap::Args)]
pub struct Args {
    plugin: PathBuf,
    seconds: u64,
}

/// Asks a plugin questions. Each question starts a new process.
#[derive(Clone)]
pub struct Worker {
    pub plugin: PathBuf,
    pub seconds: u64,
}

#[derive(Serialize, Deserialize)]
enum Question {
    Summary,
    Inspect(Map),
    Infer(Map, Regions),
    Refusal([usize; 2], SendingMessage),
    Trial(crate::trial::Test, Vec<u8>),
}

impl Worker {
    /// A library with no marker, or with a newer level, is never opened.
    pub fn summary(&self) -> Result<Summary, Cause> {
        dotbsp_loader::level_of(&std::fs::read(&self.plugin).map_err(unreadable)?)?;
        self.ask(&Question::Summary)
    }

    pub fn inspect(&self, map: Map) -> Result<Findings, Cause> {
        self.ask(&Question::Inspect(map))
    }

    pub fn infer(&self, map: Map, regions: Regions) -> Result<Inferences, Cause> {
        self.ask(&Question::Infer(map, regions))
    }

    pub fn refusal(
        &self,
        component_and_input: [usize; 2],
        sending: SendingMessage,
    ) -> Result<Option<String>, Cause> {
        self.ask(&Question::Refusal(component_and_input, sending))
    }

    /// The inner error is what the plugin did wrong on this manifest.
    pub fn trial(
        &self,
        test: crate::trial::Test,
        manifest: Vec<u8>,
    ) -> Result<Result<(), String>, Cause> {
        self.ask(&Question::Trial(test, manifest))
    }

    fn ask<T: DeserializeOwned>(&self, question: &Question) -> Result<T, Cause> {
        let mut file = tempfile::tempfile().map_err(unstarted)?;
        file.write_all(&encode(question)).map_err(unstarted)?;
        let mut worker = Command::new(std::env::current_exe().map_err(unstarted)?);
        worker
            .args(["plugin-worker", "--"])
            .arg(&self.plugin)
            .arg(self.seconds.to_string());
        let mut worker = worker
            .stdin(file.try_clone().map_err(unstarted)?)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(unstarted)?;
        let Some(status) = worker
            .wait_timeout(Duration::from_secs(self.seconds))
            .map_err(unstarted)?
        else {
            _ = worker.kill().and_then(|()| worker.wait());
            return Err(Cause::Hung(self.seconds));
        };
        let answer = take_contents(&mut file)
            .ok()
            .filter(|bytes| bytes.starts_with(ANSWER));
        answer
            .and_then(|bytes| decode(&bytes[ANSWER.len()..]).ok())
            .unwrap_or(Err(Cause::Crashed(status.to_string())))
    }
}

/// The worker's own side.
pub fn run(args: Args) -> Result<Status> {
    // If the parent is killed, nobody else will end a plugin that never returns.
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(args.seconds.saturating_add(5)));
        std::process::abort();
    });
    let mut file = standard_input()?;
    let question = decode(&take_contents(&mut file)?).context("the question cannot be read")?;
    file.write_all(&[ANSWER, &answer(&args.plugin, question)].concat())?;
    Ok(Status::Done)
}

/// Reads all of a file, and leaves it empty.
fn take_contents(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    file.set_len(0)?;
    file.rewind()?;
    Ok(bytes)
}

#[cfg(unix)]
fn standard_input() -> io::Result<File> {
    use std::os::fd::AsFd;
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn standard_input() -> io::Result<File> {
    use std::os::windows::io::AsHandle;
    Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
}

fn answer(plugin: &Path, question: Question) -> Vec<u8> {
    let library = || Library::open_in_place(plugin);
    match question {
        Question::Summary => encode(&library().map(|library| &library.summary)),
        Question::Inspect(map) => encode(&library().and_then(|library| library.inspect(&map))),
        Question::Infer(map, regions) => {
            encode(&library().and_then(|library| library.infer(&map, &regions)))
        }
        Question::Refusal([component, input], sending) => {
            encode(&library().and_then(|library| library.refusal(component, input, &sending)))
        }
        Question::Trial(test, manifest) => encode(&Ok::<_, Cause>(
            crate::trial::run(plugin, test, &manifest).map_err(|error| format!("{error:#}")),
        )),
    }
}

fn unreadable(error: io::Error) -> Cause {
    Cause::Unreadable(error.to_string())
}

fn unstarted(error: io::Error) -> Cause {
    Cause::Unreadable(format!("no worker process could be run for it: {error}"))
}
