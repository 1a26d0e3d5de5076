//! A game's table `weapons`. Its rows go by name, so a later file's row replaces an earlier one's.

use crate::cells::{Cells, NOT_NEGATIVE, POSITIVE};
use crate::table::{alternatives, sound_pattern};
use crate::{Error, Result};
use dotbsp_formats::text::game_path;
use dotbsp_formats::tsv::{self, Row};
use dotbsp_manifest::{Weapon, WeaponKind};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub(crate) const TABLE: &str = "weapons";

const COLUMNS: &[&str] = &[
    "name",
    "title",
    "match",
    "kind",
    "damage",
    "rate",
    "range",
    "spread",
    "pellets",
    "magazine",
    "reserve",
    "reload",
    "knock_back",
    "speed",
    "gravity",
    "blast",
    "droppable",
    "model",
    "projectile",
    "sound",
    "note",
];
/// A cell for a model or a sound that stands for no such thing.
const NONE: &str = "none";

#[derive(Default)]
pub(crate) struct Weapons {
    pub rows: Vec<Weapon>,
    /// For each name, the file and line of its row, by which a repeat is refused.
    claimed: BTreeMap<String, (String, usize)>,
}

impl Weapons {
    pub fn add_tsv(&mut self, file: &str, bytes: &[u8], warnings: &mut Vec<String>) -> Result<()> {
        let sheet =
            tsv::read_sheet(bytes, COLUMNS, &[]).map_err(|error| Error::within(file, error))?;
        warnings.extend(sheet.warnings(file));
        for row in sheet.rows {
            self.add(file, &row)
                .map_err(|error| Error::within(file, error))?;
        }
        Ok(())
    }

    /// From here on a row may repeat an earlier file's name, and replaces that row.
    pub fn allow_overrides(&mut self) {
        self.claimed.clear();
    }

    fn add(&mut self, file: &str, row: &Row) -> dotbsp_formats::Result<()> {
        let weapon = parse(row)?;
        let place = (file.to_owned(), row.line);
        if let Some((file, line)) = self.claimed.insert(weapon.name.clone(), place) {
            return Err(row.error(format!(
                "\"{}\" already has a row at {file}:{line}; keep one of them",
                weapon.name
            )));
        }
        self.rows.retain(|known| known.name != weapon.name);
        self.rows.push(weapon);
        Ok(())
    }
}

fn parse(row: &Row) -> dotbsp_formats::Result<Weapon> {
    let name = row.require("name")?.to_lowercase();
    row.require("kind")?;
    row.require("damage")?;
    let kind = row.choice("kind")?.unwrap_or(WeaponKind::Hitscan);
    let mut of_projectiles = ["speed", "gravity", "blast", "projectile"].into_iter();
    if kind != WeaponKind::Projectile
        && let Some(column) = of_projectiles.find(|column| row.get(column).is_some())
    {
        return Err(row.error(format!(
            "only the kind projectile has {column}; leave that cell empty"
        )));
    }
    let (range, model, sound) = match kind {
        WeaponKind::Melee => (64.0, "knife", "dotbsp/swish"),
        WeaponKind::Hitscan => (8192.0, "rifle", "weapons/shot"),
        WeaponKind::Projectile => (8192.0, "launcher", "weapons/shot"),
    };
    let asset = |column: &str, usual: String, normalise: fn(&str) -> String| {
        let named = row.get(column).map_or(usual, normalise);
        if named == NONE { None } else { Some(named) }
    };
    let usual_projectile = if kind == WeaponKind::Projectile {
        "models/dotbsp/rocket.mdl"
    } else {
        NONE
    };
    let classes = alternatives(row.get("match").unwrap_or_default(), game_path);
    Ok(Weapon {
        title: row.get("title").unwrap_or(&name).to_owned(),
        classes: classes.map(|pattern| pattern.text).collect(),
        kind,
        damage: row.number("damage", NOT_NEGATIVE)?.unwrap_or_default(),
        interval: 1.0 / row.number("rate", 0.01..=100.0)?.unwrap_or(2.0),
        range: row.number("range", POSITIVE)?.unwrap_or(range),
        spread: row.number("spread", 0.0..=90.0)?.unwrap_or_default(),
        pellets: count(row, "pellets", 1..=Weapon::MOST_PELLETS)?.unwrap_or(1),
        magazine: count(row, "magazine", 1..=1_000_000)?,
        reserve: count(row, "reserve", 0..=1_000_000)?,
        reload: row.number("reload", NOT_NEGATIVE)?.unwrap_or(2.0),
        knock_back: row.number("knock_back", NOT_NEGATIVE)?.unwrap_or_default(),
        speed: row.number("speed", 1.0..=1e5)?.unwrap_or(1100.0),
        gravity: row.number("gravity", 0.0..=100.0)?.unwrap_or_default(),
        blast: row.number("blast", 0.0..=4096.0)?.unwrap_or_default(),
        droppable: row.switch("droppable")?.unwrap_or(true),
        model: asset("model", format!("models/dotbsp/{model}.mdl"), game_path),
        projectile: asset("projectile", usual_projectile.to_owned(), game_path),
        sound: asset("sound", sound.to_owned(), sound_pattern),
        name,
    })
}

fn count(
    row: &Row,
    column: &str,
    range: RangeInclusive<u32>,
) -> dotbsp_formats::Result<Option<u32>> {
    row.parsed(column, |text| {
        let count = text.parse().ok().filter(|count| range.contains(count));
        let (least, most) = (range.start(), range.end());
        count.ok_or(format!("give a whole number from {least} to {most}"))
    })
}
