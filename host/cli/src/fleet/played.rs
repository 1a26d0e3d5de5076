//! What the bot or a match finds on a map. It is played in another process, as that runs its plugins.

use crate::args::Places;
use anyhow::{Context, Result};
use dotbsp_manifest::coverage::{Coverage, Grade, Verdict};
use dotbsp_manifest::document::Document;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::Path;

/// A map with one of these roles is a course.
const ENDS: [&str; 2] = ["finish", "end"];

#[derive(Serialize, Deserialize)]
pub struct Played {
    has_failed: bool,
    finding: String,
}

impl Document for Played {
    const FORMAT: &str = "dot-bsp-played";
    const VERSION: u32 = 1;
}

impl Played {
    pub fn of(places: &Places, manifest: &Path, coverage: &Coverage) -> Result<Self> {
        let is_a_course = ENDS
            .iter()
            .any(|&role| coverage.found_roles.contains_key(role));
        let mut command = places.command().context("dotbsp cannot run itself")?;
        command.args(["play", "--json"]);
        if !is_a_course {
            command.args(["--match", "--rounds", "1"]);
        }
        let output = command.arg("--").arg(manifest).output();
        let output = output.context("dotbsp cannot run itself")?;
        let said: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (run, round) = (&said["runs"][0], &said["rounds"][0]);
        let seconds = |of: &Value| of["seconds"].as_f64().unwrap_or_default();
        let (has_failed, finding) = if run["finished"] == true {
            (
                false,
                format!("the bot finished it in {:.0} s", seconds(run)),
            )
        } else if run.is_object() {
            (
                true,
                format!(
                    "the bot did not finish it: {}",
                    text(&run["failure"]["cause"])
                ),
            )
        } else if round.is_object() {
            let (winner, reason) = (text(&round["winner"]), text(&round["reason"]));
            (
                false,
                format!(
                    "in a match of bots, {winner} won by {reason} after {:.0} s",
                    seconds(round)
                ),
            )
        } else {
            let why = said["errors"][0]
                .as_str()
                .map_or(output.status.to_string(), str::to_owned);
            let why = why.replace(&format!("{}: ", manifest.display()), "");
            (true, format!("it could not be played: {why}"))
        };
        Ok(Self {
            has_failed,
            finding,
        })
    }

    pub fn add_to(self, verdict: &mut Verdict) {
        if self.has_failed {
            verdict.grade = verdict.grade.min(Grade::Flawed);
        }
        verdict.reasons.push(self.finding);
    }
}
