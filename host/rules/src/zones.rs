//! A timer's zone file, read as role rows of the map tier.

use crate::game::{Need, Role};
use crate::map_tier::Json;
use crate::table::Tier;
use crate::tables::{Source, Tables};
use crate::{Error, Result};
use dotbsp_formats::text::decode;
use dotbsp_formats::tsv::Row;
use dotbsp_manifest::space::Bounds;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::path::Path;

/// Each type of zone that is read, and the names that games give to its role.
const ROLES: [(&str, &[&str]); 4] = [
    ("start", &["start"]),
    ("stage", &["stage", "checkpoint"]),
    ("checkpoint", &["checkpoint", "stage"]),
    ("end", &["end", "finish"]),
];
/// The other tracks are bonuses.
const MAIN_TRACK: i64 = 0;

#[derive(Deserialize)]
#[serde(expecting = "a zone in { }")]
struct Zone {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    track: i64,
    /// The number of a stage or a checkpoint.
    data: Option<i64>,
    point_a: Option<[f32; 3]>,
    point_b: Option<[f32; 3]>,
}

/// Adds a box for each zone of the main track that the game has a role for. A numbered zone gets
/// a second box, with a role such as `stage_4`, by which a route can name it.
pub(crate) fn add(tables: &mut Tables, path: &Path, folder: &Path, roles: &[Role]) -> Result<()> {
    let file = &crate::origin_file(path);
    let within = |error| Error::within(file, error);
    let text = decode(&crate::read(path)?).map_err(within)?;
    let json = Json { text: &text };
    let mut rows = Vec::new();
    for written in json.parse::<Vec<&RawValue>>(&text).map_err(within)? {
        let zone: Zone = json.parse(written.get()).map_err(within)?;
        let kind = zone.kind.trim().to_lowercase();
        let Some(role) = role_of(&kind, roles) else {
            continue;
        };
        if zone.track != MAIN_TRACK {
            continue;
        }
        let Some(bounds) = zone.bounds() else {
            let cause = format!(
                "this {kind} zone needs two different corners, \"point_a\" and \"point_b\", each as [x, y, z]"
            );
            return Err(within(json.error(written.get(), cause)));
        };
        let mut names = vec![role.to_owned()];
        if let Some(number @ 1..) = zone.data
            && matches!(kind.as_str(), "stage" | "checkpoint")
        {
            names.push(format!("{kind}_{number}"));
        }
        for name in names {
            let row = Row::new(json.line(written.get()), vec![("role", name)]);
            rows.push((row, Some(bounds)));
        }
        tables.zoned_roles.insert(role.to_owned());
    }
    let source = Source {
        tier: Tier::Map,
        table: "roles",
        file,
        folder,
    };
    tables.add_rows(&source, rows)
}

impl Zone {
    fn bounds(&self) -> Option<Bounds> {
        let bounds = Bounds::around([self.point_a?.into(), self.point_b?.into()])?;
        (bounds.size().is_finite() && bounds.size().max_element() > 0.0).then_some(bounds)
    }
}

/// A zone never replaces the spawns. A game that declares no roles gets the first name.
fn role_of(kind: &str, roles: &[Role]) -> Option<&'static str> {
    let (_, names) = ROLES.iter().find(|(known, _)| *known == kind)?;
    let is_wanted = |name: &&str| {
        let mut places = roles.iter().filter(|role| role.need != Need::Spawn);
        roles.is_empty() || places.any(|role| role.name == *name)
    };
    names.iter().copied().find(is_wanted)
}
