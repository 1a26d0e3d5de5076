//! `dotbsp play --match`.

use super::Args;
use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::{Result, anyhow};
use dotbsp_manifest::{Manifest, Paths, document};
use dotbsp_play::matches::{self, Match, Report};
use dotbsp_store::files::write_whole;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

const USUAL_PLAYERS: u8 = 6;
const USUAL_ROUNDS: u16 = 3;
/// How many entries of each list are printed without `--json`.
const SHOWN: usize = 5;

pub fn run(places: &Places, args: &Args) -> Result<Status> {
    let manifest: Manifest = document::read(&args.file)?;
    let (plugins, _) = Games::open(places, &manifest.plugins)?;
    let terms = Match {
        players: args.players.unwrap_or(USUAL_PLAYERS).into(),
        rounds: args.rounds.unwrap_or(USUAL_ROUNDS).into(),
        seed: args.seed.unwrap_or(0),
    };
    let mut report = matches::play(&Arc::new(manifest.into()), plugins.components(), &terms)
        .map_err(|why| anyhow!("{}: {why}", args.file.display()))?;
    if places.json {
        say::json(&report);
    } else {
        print(&report);
    }
    if let Some(file) = &args.path {
        let paths = Paths {
            paths: std::mem::take(&mut report.paths),
            recorded: None,
        };
        write_whole(file, &document::compact(&paths))?;
    }
    Ok(Status::Done)
}

fn print(report: &Report) {
    let rounds = report.rounds.iter().enumerate().map(|(at, round)| {
        let seconds = format!("{:.1}", round.seconds);
        vec![
            (at + 1).to_string(),
            round.winner.clone(),
            seconds,
            round.reason.clone(),
        ]
    });
    say::table(&["round", "winner", "seconds", "reason"], rounds);
    list(
        "wins",
        report.wins.len(),
        report
            .wins
            .iter()
            .map(|(side, wins)| format!("{side} {wins}")),
    );

    let mut by_cause = BTreeMap::<&str, Vec<[i32; 3]>>::new();
    for death in &report.deaths {
        by_cause.entry(&death.cause).or_default().push(death.at);
    }
    let mut causes = Vec::from_iter(by_cause);
    causes.sort_by_key(|(_, places)| Reverse(places.len()));
    let deaths = causes.iter().map(|(cause, places)| {
        format!(
            "{} by {cause}, the first at {}",
            places.len(),
            spot(places[0])
        )
    });
    list("deaths", causes.len(), deaths);

    let finishes = report.finishes.iter();
    if let Some(best) = finishes.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
        let count = report.finishes.len();
        say::line(format_args!(
            "finishes: {count}, the fastest after {:.1} s",
            best.seconds
        ));
    }
    let stuck = report.stuck.iter();
    let stuck = stuck.map(|it| format!("{} at {}", say::count(it.times, "time"), spot(it.at)));
    list("stuck", report.stuck.len(), stuck);
    let unreached = &report.unreached_pickups;
    if report.pickups > 0 {
        let title = format!(
            "pickups that nobody reached, {} of {}",
            unreached.len(),
            report.pickups
        );
        let pickups = unreached
            .iter()
            .map(|it| format!("{} at {}", it.class, spot(it.at)));
        list(&title, unreached.len(), pickups);
    }
}

fn list(title: &str, count: usize, entries: impl Iterator<Item = String>) {
    say::line(format_args!(
        "{title}:{}",
        if count == 0 { " none" } else { "" }
    ));
    for entry in entries.take(SHOWN) {
        say::line(format_args!("  {entry}"));
    }
    if count > SHOWN {
        say::line(format_args!(
            "  and {} more, which --json lists",
            count - SHOWN
        ));
    }
}

fn spot([x, y, z]: [i32; 3]) -> String {
    format!("({x}, {y}, {z})")
}
