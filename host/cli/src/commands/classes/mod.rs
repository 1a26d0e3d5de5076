//! `dotbsp classes`.

mod gaps;
mod reading;

use crate::args::Places;
use crate::games::{ArtArgs, Games};
use crate::{Status, say};
use anyhow::Result;
use dotbsp_formats::text::verbatim;
use dotbsp_manifest::{GENERIC_COMPONENT, Treatment, document};
use dotbsp_rules::catalogue::Catalogue;
use dotbsp_rules::survey::{ClassUse, Survey};
use dotbsp_rules::{Rules, Tables};
use dotbsp_store::{GameName, files};
use gaps::Gaps;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Maps or entity text, as files, folders or archives; stored maps; or games [default: every stored map]
    #[arg(value_name = "MAP")]
    maps: Vec<PathBuf>,
    /// Also show the keys, inputs and outputs that the catalogue lacks
    #[arg(long)]
    keys: bool,
    /// Also rank the inputs and outputs that links need and nothing runs
    #[arg(long)]
    missing: bool,
    /// Write the table to docs/entity-classes.md, or to --markdown=FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "docs/entity-classes.md")]
    markdown: Option<PathBuf>,
    /// Answer with this game's class table and plugins instead of the game `default`
    #[arg(long)]
    game: Option<GameName>,
    /// A catalogue from `defs build` to use instead of the built-in one
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
}

#[derive(Serialize)]
struct Row<'a> {
    class: &'a str,
    treatment: Treatment,
    component: &'a str,
    #[serde(flatten)]
    used: &'a ClassUse,
}

const HEADER: [&str; 6] = [
    "class",
    "maps",
    "entities",
    "treatment",
    "component",
    "catalogue",
];

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let catalogue = match &args.catalogue {
        Some(path) => &document::read(path)?,
        None => Catalogue::built_in(),
    };
    let name = args.game.unwrap_or_default();
    let ready = Games::find(places).ready(&name, &ArtArgs::default())?;
    let (mut survey, mut gaps) = (Survey::default(), Gaps::default());
    let errors = reading::each_map(&places.store(), &args.maps, |entities, version| {
        survey.add_map(entities, catalogue);
        let counted = dotbsp_regen::count_links(entities, version, &ready.game, &ready.runtime);
        gaps.add(counted);
    })?;
    ready.check()?;
    errors.iter().for_each(say::error);
    if survey.maps == 0 {
        anyhow::ensure!(
            !errors.is_empty(),
            "there are no maps to look at; name some, or store them first"
        );
        return Ok(Status::Failed);
    }
    let empty = Tables::default();
    let rules = Rules::new(&ready.game.tables, &empty);
    let rows = survey.ranked().into_iter().map(|(class, used)| {
        let row = rules.class(class).map(|rule| &rule.row);
        let component = row
            .and_then(|row| row.component.as_deref())
            .unwrap_or(GENERIC_COMPONENT);
        Row {
            class,
            treatment: row.map(|row| row.treatment).unwrap_or_default(),
            component,
            used,
        }
    });
    let rows: Vec<Row> = rows.collect();

    if let Some(path) = &args.markdown {
        files::write_whole(path, markdown(&rows, survey.maps).as_bytes())?;
    }
    if places.json {
        say::json(
            &serde_json::json!({ "maps": survey.maps, "classes": rows, "links": gaps.links, "missing": gaps.ranked(), "errors": errors }),
        );
    } else if let Some(path) = &args.markdown {
        say::line(format_args!(
            "{} classes, in {}",
            rows.len(),
            path.display()
        ));
    } else {
        say::table(&HEADER, rows.iter().map(Row::cells));
        gaps.print_share();
    }
    if args.missing && !places.json {
        gaps.print();
    }
    if args.keys && !places.json {
        print_unknown(&rows);
    }
    Ok(Status::failed_if(!errors.is_empty()))
}

impl Row<'_> {
    fn cells(&self) -> Vec<String> {
        vec![
            self.class.to_owned(),
            self.used.maps.to_string(),
            self.used.entities.to_string(),
            serde_json::json!(self.treatment)
                .as_str()
                .unwrap_or_default()
                .to_owned(),
            self.component.to_owned(),
            if self.used.in_catalogue {
                "yes"
            } else {
                "absent"
            }
            .to_owned(),
        ]
    }
}

fn print_unknown(rows: &[Row]) {
    say::line("");
    say::line("Used by the maps and not in the catalogue:");
    for Row { class, used, .. } in rows {
        for (kind, names) in [
            ("keys", &used.unknown_keys),
            ("inputs", &used.unknown_inputs),
            ("outputs", &used.unknown_outputs),
        ] {
            if !names.is_empty() {
                say::line(format_args!(
                    "  {class} {kind}: {}",
                    Vec::from_iter(names.iter().map(String::as_str)).join(", ")
                ));
            }
        }
    }
}

fn markdown(rows: &[Row], maps: usize) -> String {
    let absent = rows.iter().filter(|row| !row.used.in_catalogue).count();
    let mut lines = vec![
        "# Entity classes\n".to_owned(),
        format!("The {} classes of {}, ranked by how many maps use each.", rows.len(), say::count(maps, "map")),
        format!("{absent} are absent from the class catalogue. `dotbsp classes --markdown` writes this page.\n"),
        "The component is the class table's answer; a map's coverage report says whether it is installed.\n".to_owned(),
        format!("| {} |", HEADER.join(" | ")),
        "|---|--:|--:|---|---|---|".to_owned(),
    ];
    for mut cells in rows.iter().map(Row::cells) {
        // A table splits on | even inside a code span, and renderers differ on its escape.
        for name in [0, 4] {
            cells[name] = verbatim(&cells[name].replace('|', "¦"));
        }
        lines.push(format!("| {} |", cells.join(" | ")));
    }
    lines.join("\n") + "\n"
}
