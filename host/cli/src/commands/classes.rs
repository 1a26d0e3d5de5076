//! `dotbsp classes`.

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::Result;
use dotbsp_formats::bsp::Bsp;
use dotbsp_formats::text::verbatim;
use dotbsp_manifest::{GENERIC_COMPONENT, Treatment, document};
use dotbsp_rules::catalogue::Catalogue;
use dotbsp_rules::survey::{ClassUse, Survey};
use dotbsp_rules::{Rules, Tables};
use dotbsp_store::{GameName, Store, files, sources};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, stored maps or games [default: every stored map]
    #[arg(value_name = "MAP")]
    maps: Vec<PathBuf>,
    /// Also show the keys, inputs and outputs that the catalogue lacks
    #[arg(long)]
    keys: bool,
    /// Write the table to docs/entity-classes.md, or to --markdown=FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "docs/entity-classes.md")]
    markdown: Option<PathBuf>,
    /// Answer with this game's class table instead of the default tier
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
    let (survey, errors) = survey(&places.store(), &args.maps, catalogue)?;
    errors.iter().for_each(say::error);
    if survey.maps == 0 {
        anyhow::ensure!(
            !errors.is_empty(),
            "there are no maps to look at; name some, or store them first"
        );
        return Ok(Status::Failed);
    }
    let game = match &args.game {
        Some(name) => Some(Games::find(places).load(name)?),
        None => None,
    };
    let empty = Tables::default();
    let rules = Rules::new(game.as_ref().map_or(&empty, |game| &game.tables), &empty);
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
        say::json(&serde_json::json!({ "maps": survey.maps, "classes": rows, "errors": errors }));
    } else if let Some(path) = &args.markdown {
        say::line(format_args!(
            "{} classes, in {}",
            rows.len(),
            path.display()
        ));
    } else {
        say::table(&HEADER, rows.iter().map(Row::cells));
    }
    if args.keys && !places.json {
        print_unknown(&rows);
    }
    Ok(Status::failed_if(!errors.is_empty()))
}

fn survey(
    store: &Store,
    named: &[PathBuf],
    catalogue: &Catalogue,
) -> Result<(Survey, Vec<String>)> {
    let mut survey = Survey::default();
    let mut errors = Vec::new();
    let mut add = |map: dotbsp_store::Result<(&str, &[u8])>| {
        let (origin, bytes) = match map {
            Ok(map) => map,
            Err(error) => {
                errors.push(error.to_string());
                return;
            }
        };
        let added = Bsp::read(bytes).and_then(|bsp| {
            survey.add_map(&bsp.entities()?, catalogue);
            Ok(())
        });
        if let Err(error) = added {
            errors.push(error.in_file(origin));
        }
    };
    let (on_disk, stored): (Vec<&Path>, Vec<&Path>) = named
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.exists());
    let mut hashes: BTreeSet<_> = if named.is_empty() {
        store.maps()?.into_values().collect()
    } else {
        BTreeSet::new()
    };
    for name in stored {
        hashes.extend(
            super::select(store, &name.to_string_lossy())?
                .into_iter()
                .map(|(_, hash)| hash),
        );
    }
    for hash in hashes {
        match store.entry(&hash).source() {
            Ok(bytes) => add(Ok((hash.as_str(), &bytes))),
            Err(error) => add(Err(error)),
        }
    }
    for path in on_disk {
        for input in sources::find(path, store.root())? {
            sources::unpack(&input, &mut |source| match source {
                Ok(source) => add(Ok((&source.origin, source.bytes))),
                Err(error) => add(Err(error)),
            });
        }
    }
    Ok((survey, errors))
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
