//! What `dotbsp play` says of each seed.

use super::session::Played;
use crate::say;
use dotbsp_play::Failure;
use dotbsp_play::route::Route;
use std::path::Path;

pub fn print(file: &Path, route: &Route, runs: &[Played], as_json: bool) {
    for played in runs {
        let (name, seed) = (file.display(), played.seed);
        if let Some(divergence) = &played.divergence {
            say::error(format_args!("{name}: seed {seed} {divergence}"));
        } else if let Some(other_way) = &played.other_way {
            say::warning(format_args!(
                "{name}: another version of the bot recorded the golden trace, so only the outcome counts \
                 until it is recorded again. Seed {seed} {other_way}"
            ));
        }
        if let Some(failure) = &played.failure {
            say::error(failure_line(file, played, failure));
        } else if played.is_good() && !as_json {
            say::line(success_line(route, played));
        }
    }
    if as_json {
        say::json(
            &serde_json::json!({ "probe": route.is_probe, "hints": route.has_hints(), "runs": runs }),
        );
    }
}

fn failure_line(file: &Path, played: &Played, failure: &Failure) -> String {
    let mut place = file.display().to_string();
    let mut when = String::new();
    // Without a route file there is no line, and no beat that anyone named.
    if failure.line != 0 {
        place += &format!(":{}", failure.line);
        if let Some(beat) = &failure.before_beat {
            when = format!(" before the beat \"{beat}\"");
        }
    }
    // Adding 0 turns -0 into 0.
    let [x, y, z] = failure.farthest.to_array().map(|part| part.round() + 0.0);
    let mut line = format!(
        "{place}: seed {} failed{when}: {}. It got as far as ({x}, {y}, {z}), at {:.1} s",
        played.seed, failure.cause, played.seconds
    );
    if let Some(picture) = &played.picture {
        line += &format!(". A picture of that is in {picture}");
    }
    line
}

fn success_line(route: &Route, played: &Played) -> String {
    let how = if route.is_probe {
        "the probe passed"
    } else if route.has_hints() {
        "finished with hints"
    } else {
        "finished"
    };
    let mut line = format!("seed {}: {how} at {:.1} s", played.seed, played.seconds);
    if played.was_replayed {
        line += ", by the kept run";
    }
    let beats = say::count(played.beats.len(), "beat");
    if played.other_way.is_some() {
        line += &format!("; the outcome of {beats} as in the golden trace");
    } else if played.was_compared {
        line += &format!("; {beats} as in the golden trace");
    }
    line
}
