//! A map's own rules: rows of the six tables in one JSON file.

use crate::table::Tier;
use crate::tables::{self, Source, Tables};
use crate::{Error, Result};
use dotbsp_formats::text::{decode, line_of};
use dotbsp_formats::tsv::{self, Row};
use dotbsp_manifest::space::Bounds;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::path::Path;

/// Reads a map's rules. `folder` is the game's folder, to which files named in rows are relative.
pub(crate) fn read(path: &Path, folder: &Path) -> Result<Tables> {
    let file = &crate::origin_file(path);
    let within = |error| Error::within(file, error);
    let text = decode(&crate::read(path)?).map_err(within)?;
    let json = Json { text: &text };
    let mut tables = Tables::default();
    for (table, rows) in json.parse::<Members>(&text).map_err(within)?.0 {
        let table = &table.trim().to_lowercase();
        let rows = json.rows(table, rows).map_err(within)?;
        tables.add_rows(
            &Source {
                tier: Tier::Map,
                table,
                file,
                folder,
            },
            rows,
        )?;
    }
    Ok(tables)
}

/// Keeps the whole file's text, so that an error in any part can name its line.
pub(crate) struct Json<'a> {
    pub text: &'a str,
}

impl<'a> Json<'a> {
    fn rows(
        &self,
        table: &str,
        rows: &'a RawValue,
    ) -> dotbsp_formats::Result<Vec<(Row, Option<Bounds>)>> {
        let columns = tables::columns(table).map_err(|why| self.error(rows.get(), why))?;
        let columns = &[columns, if table == "roles" { &["box"] } else { &[] }].concat();
        let row = |row: &'a RawValue| {
            let mut cells = Vec::new();
            let mut bounds = None;
            let mut seen = Vec::new();
            for (name, value) in self.parse::<Members>(row.get())?.0 {
                let fault = |why: String| self.error(value.get(), why);
                let column = tsv::column(&name, columns).map_err(fault)?;
                if seen.contains(&column) {
                    return Err(fault(format!("\"{name}\" appears twice in this row")));
                }
                seen.push(column);
                if column == "box" {
                    bounds = Some(solid_box(value).ok_or_else(|| fault("write a box as two opposite corners, [[x, y, z], [x, y, z]], that differ on every axis".into()))?);
                } else {
                    cells.push((column, cell(&self.parse(value.get())?)));
                }
            }
            cells.retain(|(_, text)| !text.is_empty());
            Ok((Row::new(self.line(row.get()), cells), bounds))
        };
        self.parse::<Vec<&RawValue>>(rows.get())?
            .into_iter()
            .map(row)
            .collect()
    }

    pub fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> dotbsp_formats::Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let cause = message
                .rsplit_once(" at line ")
                .map_or(message.as_str(), |(cause, _)| cause);
            let cause = if error.is_data() {
                cause.to_owned()
            } else {
                format!("this is not valid JSON: {cause}")
            };
            dotbsp_formats::Error::at_line(self.line(part) + error.line().saturating_sub(1), cause)
        })
    }

    pub fn error(&self, part: &str, cause: String) -> dotbsp_formats::Error {
        dotbsp_formats::Error::at_line(self.line(part), cause)
    }

    /// The line on which `part` starts. It must be a slice of the file's text.
    pub fn line(&self, part: &str) -> usize {
        line_of(
            self.text.as_bytes(),
            part.as_ptr().addr() - self.text.as_ptr().addr(),
        )
    }
}

/// A value as it would stand in a table.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(parts) => parts.iter().map(cell).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}

fn solid_box(value: &RawValue) -> Option<Bounds> {
    let Bounds(a, b) = serde_json::from_str(value.get()).ok()?;
    Bounds::around([a, b])
        .filter(|bounds| bounds.size().is_finite() && bounds.size().min_element() > 0.0)
}

/// An object's members in file order. A map type would drop a repeated key unseen.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object in { }")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
