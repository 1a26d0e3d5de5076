//! `dotbsp schema` and `dotbsp completions`: what other programs need to know of this one.

use crate::args::Args;
use crate::{Status, say};
use clap::CommandFactory;
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::{Manifest, document};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum File {
    Manifest,
    Coverage,
    /// A store entry's doc.json
    Doc,
}

pub fn schema(file: File) -> Status {
    say::json(&match file {
        File::Manifest => document::schema::<Manifest>(),
        File::Coverage => document::schema::<Coverage>(),
        File::Doc => dotbsp_store::doc_schema(),
    });
    Status::Done
}

pub fn completions(shell: clap_complete::Shell) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "dotbsp", &mut script);
    say::print(&String::from_utf8_lossy(&script));
    Status::Done
}
