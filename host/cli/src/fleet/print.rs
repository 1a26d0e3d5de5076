//! What a run of `regen` or `fleet` prints.

use super::{Done, Mode, Outcome, Summary};
use crate::say;
use dotbsp_manifest::coverage::{Coverage, Kind, Links};
use dotbsp_manifest::document;
use dotbsp_regen::ratchet::Rise;
use std::cmp::Ordering;
use std::path::Path;

/// How many names of one kind are printed; the report has them all.
const NAMES_SHOWN: usize = 8;

pub fn summary(summary: &Summary, mode: Mode, out: &Path) {
    if let ([Outcome { name, done, .. }], Mode::Chosen) = (&summary.maps[..], mode) {
        if let Some(done) = done {
            say::line(name);
            if let Ok(coverage) = document::read(&done.coverage) {
                report(&coverage);
            }
            for note in &done.notes {
                say::line(format_args!("  {note}"));
            }
            for why in &done.figures.unsuited {
                say::line(format_args!("  does not suit the game: {why}"));
            }
            if let Some(verdict) = &done.verdict {
                say::line(format_args!("  verdict: {}", verdict.grade.name()));
                for reason in verdict
                    .reasons
                    .iter()
                    .filter(|it| !done.figures.unsuited.contains(it))
                {
                    say::line(format_args!("    {reason}"));
                }
            }
            say::line(format_args!("The files are in {}", done.folder));
        }
        return;
    }
    if summary.maps.is_empty() && mode == Mode::Chosen {
        return;
    }
    for name in &summary.removed {
        say::line(format_args!("deleted the outputs of {name}"));
    }
    for game in summary.maps.chunk_by(|a, b| a.name.game == b.name.game) {
        let kinds = Kind::ALL.map(|(_, name)| name);
        let header = [
            &[game[0].name.game.as_str(), "drawn", "solid", "links"],
            &kinds[..],
            &["verdict", ""],
        ]
        .concat();
        say::table(
            &header,
            game.iter().map(|outcome| row(outcome, header.len())),
        );
        for Outcome { name, done, .. } in game {
            let Some(done) = done else {
                continue;
            };
            for why in &done.figures.unsuited {
                say::line(format_args!("{} does not suit the game: {why}", name.id));
            }
        }
        say::line("");
    }
    let done: Vec<&Done> = summary
        .maps
        .iter()
        .filter_map(|outcome| outcome.done.as_ref())
        .collect();
    let unchanged = done.iter().filter(|done| done.unchanged).count();
    if !done.is_empty() {
        say::line("Links are implemented/resolved/total. The other columns count what is missing.");
    }
    if matches!(
        mode,
        Mode::Fleet {
            has_all_maps: true,
            ..
        }
    ) {
        let page = out.join(super::report::OVERVIEW);
        say::line(format_args!("The report is {}", page.display()));
    }
    say::line(format_args!(
        "{}: {} regenerated, {unchanged} unchanged, {} failed. The files are in {}",
        say::count(summary.maps.len(), "map"),
        done.len() - unchanged,
        summary.maps.len() - done.len(),
        out.display()
    ));
}

pub fn warnings(summary: &Summary) {
    for Outcome { name, done, .. } in &summary.maps {
        let Some(done) = done else {
            continue;
        };
        for warning in done.warnings.iter().take(NAMES_SHOWN) {
            say::warning(format_args!("{name}: {warning}"));
        }
        if let more @ 1.. = done.warnings.len().saturating_sub(NAMES_SHOWN) {
            say::warning(format_args!("{name}: {more} more, which --json lists"));
        }
    }
    for row in &summary.unused_rows {
        say::warning(format_args!(
            "{}:{}: \"{}\" matches nothing in any map, or a more specific row always wins",
            row.file, row.line, row.pattern
        ));
    }
    let mut done = summary.maps.iter().filter_map(|it| it.done.as_ref());
    if done.any(|done| done.figures.not_for_shipping) {
        say::warning("this output is a preview with the base game's files: it is not for shipping");
    }
}

/// With `--accept`, what the ratchet found is only a warning.
pub fn ratchet(summary: &Summary, is_accepted: bool) {
    let complain: fn(String) = if is_accepted {
        say::warning
    } else {
        say::error
    };
    for Outcome { name, done, .. } in &summary.maps {
        let Some(ratchet) = done.as_ref().and_then(|done| done.ratchet.as_ref()) else {
            continue;
        };
        if !ratchet.has_baseline && !is_accepted {
            complain(format!(
                "{name}: there is no baseline at {}; --accept writes it",
                ratchet.baseline
            ));
        }
        if ratchet.base_game_differs {
            say::warning(format_args!(
                "{name}: the baseline was made with other base-game records, so its counts may differ for that reason; see --defs"
            ));
        }
        if ratchet.measure_differs && !is_accepted {
            say::warning(format_args!(
                "{name}: the baseline was made by an earlier measure, so only its counts are compared; --accept renews it"
            ));
        }
        for rise in &ratchet.rises {
            let Rise {
                what,
                before,
                after,
                ..
            } = rise;
            let change = match after.total_cmp(before) {
                Ordering::Greater => format!("rose from {before} to {after}"),
                _ if !rise.new.is_empty() => "has a name that the baseline lacks".to_owned(),
                _ => format!("fell from {before} to {after}"),
            };
            let new = if rise.new.is_empty() {
                String::new()
            } else {
                format!("; new: {}", rise.new.join(", "))
            };
            complain(format!("{name}: {what} {change}{new}"));
        }
    }
}

fn row(outcome: &Outcome, columns: usize) -> Vec<String> {
    let mut row = vec![outcome.name.id.to_string()];
    let Some(Done {
        figures,
        ratchet,
        verdict,
        ..
    }) = &outcome.done
    else {
        row.resize(columns - 1, "-".into());
        row.push("failed".into());
        return row;
    };
    let Links {
        total,
        resolved,
        implemented,
        ..
    } = figures.links;
    row.extend([figures.drawn, figures.solid].map(share));
    row.push(format!("{implemented}/{resolved}/{total}"));
    row.extend(figures.counts.map(|count| count.to_string()));
    row.push(verdict.as_ref().map_or("", |it| it.grade.name()).into());
    let mark = match ratchet {
        Some(ratchet) if !ratchet.has_baseline => "no baseline",
        Some(ratchet) if ratchet.fails() => "rose",
        _ => "",
    };
    row.push(mark.into());
    row
}

fn report(coverage: &Coverage) {
    let Links {
        total,
        resolved,
        implemented,
        mistakes,
    } = coverage.links;
    say::line(format_args!(
        "  geometry: drawn {}, solid {}",
        share(coverage.geometry.drawn),
        share(coverage.geometry.solid)
    ));
    say::line(format_args!(
        "  links: {total} in all, {resolved} resolved, {implemented} implemented"
    ));
    if mistakes > 0 {
        let links = say::count(mistakes, "link");
        say::line(format_args!(
            "  the author's mistakes, which the engine drops too: {links}"
        ));
    }
    for (kind, label) in Kind::ALL {
        let names = coverage.missing(kind);
        let more = if names.len() > NAMES_SHOWN {
            ", ..."
        } else {
            ""
        };
        if !names.is_empty() {
            say::line(format_args!(
                "  missing {label} ({}): {}{more}",
                names.len(),
                names[..names.len().min(NAMES_SHOWN)].join(", ")
            ));
        }
    }
}

/// Rounds down, so that 0.99999 is not shown as 1.
fn share(share: f64) -> String {
    format!("{:.4}", (share * 1e4 + 1e-6).floor() / 1e4)
}
