//! The HTML report of a fleet: a page for each map as it is done, and the overview at the end.

mod changes;
mod rows;

use super::{Figures, Outcome};
use crate::say::escape_controls;
use anyhow::Result;
use changes::Changes;
use dotbsp_manifest::coverage::{Coverage, Kind};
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
        pages.add_global("kinds", Vec::from(Kind::ALL.map(|(_, name)| name)));
        Ok(Self {
            out: out.into(),
            pages,
            ranking: Mutex::default(),
            changes: Mutex::default(),
        })
    }

    /// `baseline` is `None` if there is none, and an error if it cannot be read.
    pub fn add(
        &self,
        name: &MapName,
        coverage: &Coverage,
        baseline: Result<Option<Coverage>, String>,
    ) -> Result<()> {
        let changes = Changes::between(baseline, coverage);
        locked(&self.ranking).add(coverage);
        locked(&self.changes).insert(name.clone(), changes.tally.clone());
        let page = self.pages.get_template("map.html")?.render(context! {
            coverage,
            changes,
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
        for table in &tables {
            if let Some(rows) = &table.rows {
                let path = self.out.join(FOLDER).join(format!("{}.tsv", table.kind));
                files::write_whole(&path, rows.as_bytes())?;
            }
        }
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
        let options = dotbsp_shot::Options {
            view: dotbsp_shot::View::Usual,
            size: PICTURE,
            field_of_view: 100.0,
            exposure: None,
            paths: Default::default(),
        };
        let manifest = out.join(format!("{name}/{}.manifest.json", name.id));
        let mut jpeg = Vec::new();
        dotbsp_shot::render(&manifest, &options)?.write_with_encoder(
            image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 85),
        )?;
        files::write_whole(&path, &jpeg)?;
    }
    Ok(())
}

/// Deletes a map's page and picture. Call it before the map's files are replaced or deleted.
pub fn forget(out: &Path, name: &MapName) -> Result<()> {
    files::remove(&picture(out, name))?;
    Ok(files::remove(&page_of(out, name))?)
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
