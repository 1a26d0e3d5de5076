//! The HTML report of a fleet: a page for each map as it is done, and the overview at the end.

mod changes;
mod drafts;
mod rows;

use super::{Figures, Outcome};
use crate::say::escape_controls;
use anyhow::Result;
use changes::Changes;
use dotbsp_manifest::coverage::{Coverage, Grade, Kind, Verdict};
use dotbsp_manifest::document;
use dotbsp_store::{MapName, files};
use minijinja::{Environment, context};
use rows::Ranking;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub const OVERVIEW: &str = "report.html";
const FOLDER: &str = "_report";
const PICTURE: [u32; 2] = [640, 360];
/// Of 255: less light than this shows nothing.
const BLACK: u8 = 24;

pub struct Report {
    out: PathBuf,
    pages: Environment<'static>,
    ranking: Mutex<Ranking>,
    /// The counts of what changed; the names are on each map's page.
    changes: Mutex<BTreeMap<MapName, changes::Tally>>,
}

#[derive(Serialize)]
struct Line<'a> {
    game: &'a str,
    id: &'a str,
    has_picture: bool,
    figures: Option<&'a Figures>,
    verdict: Option<&'a Verdict>,
    changes: Option<&'a changes::Tally>,
    error: Option<String>,
}

impl Report {
    pub fn new(out: &Path) -> Result<Self> {
        let mut pages = Environment::new();
        pages.add_template("frame.html", include_str!("frame.html"))?;
        pages.add_template("overview.html", include_str!("overview.html"))?;
        pages.add_template("map.html", include_str!("map.html"))?;
        pages.add_template("report.css", include_str!("report.css"))?;
        pages.add_filter("inert", |text: &str| escape_controls(text));
        pages.add_filter("figure", |number: f64| number.to_string());
        pages.add_filter("percent", |part: f64, whole: f64| {
            if whole > 0.0 {
                // Rounds down, so that 99.99 is not shown as 100.
                format!("{:.1}%", (part / whole * 1e3 + 1e-6).floor() / 10.0)
            } else {
                "–".to_owned()
            }
        });
        pages.add_global(
            "grades",
            [
                Grade::Unstartable,
                Grade::Unwinnable,
                Grade::Flawed,
                Grade::Playable,
            ]
            .map(Grade::name)
            .to_vec(),
        );
        pages.add_global("kinds", Vec::from(Kind::ALL.map(|(_, name)| name)));
        Ok(Self {
            out: out.into(),
            pages,
            ranking: Mutex::default(),
            changes: Mutex::default(),
        })
    }

    /// `baseline` is an error if it cannot be read. If there is none, the previous run takes its place.
    pub fn add(
        &self,
        name: &MapName,
        coverage: &Coverage,
        verdict: Option<&Verdict>,
        baseline: Result<Option<Coverage>, String>,
    ) -> Result<()> {
        let has_baseline = !matches!(baseline, Ok(None));
        let kept = previous(&self.out, name);
        let of_previous_run = || document::read(&kept).unwrap_or_else(|_| coverage.clone());
        let before = baseline.map(|it| it.unwrap_or_else(of_previous_run));
        let changes = Changes::between(before, coverage);
        files::remove(&kept)?;
        locked(&self.ranking).add(coverage);
        locked(&self.changes).insert(name.clone(), changes.tally.clone());
        let page = self.pages.get_template("map.html")?.render(context! {
            coverage,
            verdict,
            changes,
            has_baseline,
            seen => Figures::of(coverage).seen,
            has_picture => picture(&self.out, name).is_file(),
        })?;
        Ok(files::write_whole(
            &page_of(&self.out, name),
            page.as_bytes(),
        )?)
    }

    pub fn finish(&self, outcomes: &[Outcome]) -> Result<()> {
        let changes = locked(&self.changes);
        let ranking = locked(&self.ranking);
        let games = outcomes.chunk_by(|a, b| a.name.game == b.name.game);
        let games = games.map(|maps| {
            let lines = maps.iter().map(|Outcome { name, done, error }| Line {
                game: name.game.as_str(),
                id: name.id.as_str(),
                has_picture: picture(&self.out, name).is_file(),
                figures: done.as_ref().map(|done| &done.figures),
                verdict: done.as_ref().and_then(|done| done.verdict.as_ref()),
                changes: changes.get(name),
                error: error.clone(),
            });
            let figures = maps
                .iter()
                .filter_map(|outcome| Some(&outcome.done.as_ref()?.figures));
            context! {
                name => maps[0].name.game.as_str(),
                maps => Vec::from_iter(lines),
                sum => Figures::sum(figures),
            }
        });
        let tables = ranking.tables();
        let folder = self.out.join(FOLDER);
        for table in &tables {
            files::write_whole(
                &folder.join(format!("{}.tsv", table.file)),
                table.text.as_bytes(),
            )?;
        }
        files::write_whole(&folder.join("report.js"), include_bytes!("report.js"))?;
        let overview = self.pages.get_template("overview.html")?;
        let page = overview.render(context! { games => Vec::from_iter(games), tables })?;
        Ok(files::write_whole(
            &self.out.join(OVERVIEW),
            page.as_bytes(),
        )?)
    }
}

/// Draws the map's picture for the report, unless it is there already.
pub fn draw(out: &Path, name: &MapName) -> Result<()> {
    let path = picture(out, name);
    if !path.is_file() {
        let mut options = dotbsp_shot::Options {
            view: dotbsp_shot::View::Widest,
            size: PICTURE,
            field_of_view: 100.0,
            exposure: None,
            paths: Default::default(),
        };
        let manifest = out.join(format!("{name}/{}.manifest.json", name.id));
        let mut image = dotbsp_shot::render(&manifest, &options)?;
        // Some maps start in a black room.
        if image.iter().all(|&light| light < BLACK) {
            options.view = dotbsp_shot::View::Above { cut: None };
            image = dotbsp_shot::render(&manifest, &options)?;
        }
        let mut jpeg = Vec::new();
        let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 85);
        image.write_with_encoder(encoder)?;
        files::write_whole(&path, &jpeg)?;
    }
    Ok(())
}

/// Deletes a map's page, its picture and what playing it found. Call it before the map's files are replaced or deleted.
pub fn forget(out: &Path, name: &MapName) -> Result<()> {
    files::remove(&picture(out, name))?;
    files::remove(&played(out, name))?;
    Ok(files::remove(&page_of(out, name))?)
}

/// Keeps the coverage that the last report showed, or would have shown, until the next has compared with it.
pub fn keep_previous(out: &Path, name: &MapName, coverage: &Path) -> Result<()> {
    let kept = previous(out, name);
    if !kept.exists()
        && let Ok(bytes) = std::fs::read(coverage)
    {
        files::write_whole(&kept, &bytes)?;
    }
    Ok(())
}

pub fn previous(out: &Path, name: &MapName) -> PathBuf {
    out.join(format!("{FOLDER}/{name}.previous.json"))
}

pub fn played(out: &Path, name: &MapName) -> PathBuf {
    out.join(format!("{FOLDER}/{name}.played.json"))
}

fn picture(out: &Path, name: &MapName) -> PathBuf {
    out.join(format!("{FOLDER}/{name}.jpg"))
}

fn page_of(out: &Path, name: &MapName) -> PathBuf {
    out.join(format!("{FOLDER}/{name}.html"))
}

fn locked<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
