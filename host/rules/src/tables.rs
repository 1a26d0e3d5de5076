//! The six tables of one tier, gathered from one or more files.

use crate::roles::{self, RoleRow};
use crate::rows::{ClassRow, MaterialRow, ModelRow, RowKind, SoundRow, TextureRow};
use crate::table::{Origin, Rule, Table, Tier, alternatives};
use crate::{Error, Result};
use dotbsp_formats::text::suggestion;
use dotbsp_formats::tsv::{self, Row};
use dotbsp_manifest::space::Bounds;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

pub(crate) const NAMES: [&str; 6] = [
    "textures",
    "materials",
    "models",
    "sounds",
    "classes",
    "roles",
];

const DEFAULTS: [&str; 6] = [
    include_str!("../../../rules/textures.tsv"),
    include_str!("../../../rules/materials.tsv"),
    include_str!("../../../rules/models.tsv"),
    include_str!("../../../rules/sounds.tsv"),
    include_str!("../../../rules/classes.tsv"),
    include_str!("../../../rules/roles.tsv"),
];

#[derive(Debug, Default)]
pub struct Tables {
    pub(crate) textures: Table<TextureRow>,
    pub(crate) materials: Table<MaterialRow>,
    pub(crate) models: Table<ModelRow>,
    pub(crate) sounds: Table<SoundRow>,
    pub(crate) classes: Table<ClassRow>,
    pub(crate) roles: Vec<Rule<RoleRow>>,
    /// The roles that a zone file gives.
    pub(crate) zoned_roles: BTreeSet<String>,
    /// Of columns that were passed over.
    pub warnings: Vec<String>,
    digest: Sha256,
    /// For each table and pattern, the file and line of its row, by which a repeat is refused.
    /// [`Self::allow_overrides`] clears it.
    claimed: BTreeMap<(String, String), (String, usize)>,
}

/// Where a batch of rows comes from.
pub(crate) struct Source<'a> {
    pub tier: Tier,
    pub table: &'a str,
    pub file: &'a str,
    /// What the names of the game's own files are relative to.
    pub folder: &'a Path,
}

impl Tables {
    /// For each class row that names a component: the row's `file:line`, and the component.
    pub fn components(&self) -> impl Iterator<Item = (String, &str)> {
        self.classes.rules.iter().filter_map(|rule| {
            Some((
                format!("{}:{}", rule.origin.file, rule.origin.line),
                rule.row.component.as_deref()?,
            ))
        })
    }

    /// The default tier, which is compiled into the host.
    pub fn defaults() -> &'static Self {
        static TABLES: LazyLock<Tables> = LazyLock::new(|| {
            let mut tables = Tables::default();
            for (table, text) in NAMES.into_iter().zip(DEFAULTS) {
                let file = &format!("rules/{table}.tsv");
                let source = Source {
                    tier: Tier::Default,
                    table,
                    file,
                    folder: Path::new(""),
                };
                tables
                    .add_tsv(&source, text.as_bytes())
                    .expect("the default tier is tested");
            }
            tables
        });
        &TABLES
    }

    /// The size in the first default row that has a model's stand-in, or else its shape, by this id.
    pub fn usual_size_of(id: &str) -> Option<glam::Vec3> {
        let mut rows = Self::defaults().models.rules.iter().map(|rule| &rule.row);
        let is_it = |row: &&ModelRow| {
            row.stand_in
                .as_ref()
                .or(row.shape.as_ref())
                .is_some_and(|it| it == id)
        };
        rows.find(is_it)?.size
    }

    /// Of each row that matches by name or class.
    pub(crate) fn origins(&self) -> Vec<&Origin> {
        fn of<T>(table: &Table<T>) -> impl Iterator<Item = &Origin> {
            table.rules.iter().map(|rule| &rule.origin)
        }
        let roles = self.roles.iter();
        let roles = roles.filter(|rule| !matches!(rule.row.selector, roles::Selector::Box(_)));
        let named = of(&self.textures).chain(of(&self.materials));
        let named = named.chain(of(&self.models)).chain(of(&self.sounds));
        let all = named.chain(of(&self.classes));
        all.chain(roles.map(|rule| &rule.origin)).collect()
    }

    pub(crate) fn fingerprint(&self) -> String {
        let roles = self.zoned_roles.iter();
        hex::encode(
            roles
                .fold(self.digest.clone(), Sha256::chain_update)
                .finalize(),
        )
    }

    /// From here on a row may repeat an earlier file's pattern, and overrides it.
    pub(crate) fn allow_overrides(&mut self) {
        self.claimed.clear();
    }

    pub(crate) fn add_tsv(&mut self, source: &Source, bytes: &[u8]) -> Result<()> {
        let columns =
            columns(source.table).map_err(|why| Error(format!("{}: {why}", source.file)))?;
        let sheet = tsv::read_sheet(bytes, columns, usual_columns(source.table));
        // Only a map's own rules can give a box.
        let sheet = sheet.and_then(|it| it.refuse("box", columns));
        let sheet = sheet.map_err(|error| Error::within(source.file, error))?;
        self.warnings.extend(sheet.warnings(source.file));
        self.add_rows(
            source,
            sheet.rows.into_iter().map(|row| (row, None)).collect(),
        )
    }

    /// Each row comes with the box that it gives instead of a match, if any.
    pub(crate) fn add_rows(
        &mut self,
        source: &Source,
        rows: Vec<(Row, Option<Bounds>)>,
    ) -> Result<()> {
        for (row, bounds) in &rows {
            let mut cells: Vec<_> = row.cells().collect();
            cells.sort_unstable();
            self.digest
                .update(format!("{} {cells:?} {bounds:?}", source.table));
        }
        let added = match source.table {
            "textures" => self.add_named(source, &rows, |tables| &mut tables.textures),
            "materials" => self.add_named(source, &rows, |tables| &mut tables.materials),
            "models" => self.add_named(source, &rows, |tables| &mut tables.models),
            "sounds" => self.add_named(source, &rows, |tables| &mut tables.sounds),
            "classes" => self.add_named(source, &rows, |tables| &mut tables.classes),
            _ => rows
                .iter()
                .try_for_each(|(row, bounds)| self.add_role(source, row, *bounds)),
        };
        added.map_err(|error| Error::within(source.file, error))
    }

    fn add_named<T: RowKind>(
        &mut self,
        source: &Source,
        rows: &[(Row, Option<Bounds>)],
        table: fn(&mut Self) -> &mut Table<T>,
    ) -> dotbsp_formats::Result<()> {
        let mut rules = Vec::new();
        for (row, _) in rows {
            let patterns: Vec<_> = alternatives(row.require("match")?, T::normalise).collect();
            self.claim(
                source,
                row,
                patterns.iter().map(|pattern| pattern.text.clone()),
            )?;
            let parsed = T::parse(row, source.folder)?;
            let file = parsed.own_file().map_or([0; 32], |file| file.digest);
            self.digest.update(file);
            rules.push((patterns, source.rule(row, parsed, &file)));
        }
        table(self).extend(rules);
        Ok(())
    }

    fn add_role(
        &mut self,
        source: &Source,
        row: &Row,
        bounds: Option<Bounds>,
    ) -> dotbsp_formats::Result<()> {
        let parsed = RoleRow::parse(row, bounds)?;
        self.claim(source, row, parsed.keys())?;
        self.roles
            .push(source.rule(row, parsed, format!("{bounds:?}").as_bytes()));
        Ok(())
    }

    fn claim(
        &mut self,
        source: &Source,
        row: &Row,
        patterns: impl IntoIterator<Item = String>,
    ) -> dotbsp_formats::Result<()> {
        for pattern in patterns {
            let key = (source.table.to_owned(), pattern.clone());
            if let Some((file, line)) = self.claimed.insert(key, (source.file.to_owned(), row.line))
            {
                return Err(row.error(format!(
                    "\"{pattern}\" already has a row at {file}:{line}; keep one of them"
                )));
            }
        }
        Ok(())
    }
}

impl Source<'_> {
    fn rule<T>(&self, cells: &Row, row: T, more: &[u8]) -> Rule<T> {
        let origin = Origin {
            tier: self.tier,
            file: self.file.to_owned(),
            line: cells.line,
            pattern: cells.get("match").unwrap_or("box").to_owned(),
        };
        let effect = cells
            .cells()
            .filter(|(column, _)| !matches!(*column, "match" | "note"));
        let effect = format!("{:?} {:?}", self.tier, BTreeMap::from_iter(effect));
        let content = Sha256::new_with_prefix(effect)
            .chain_update(more)
            .finalize();
        Rule {
            origin,
            row,
            content: content.into(),
        }
    }
}

/// The columns of the table with this name.
/// Those of the rows that the report drafts. A file that has no header is read by them.
pub fn usual_columns(table: &str) -> &'static [&'static str] {
    match table {
        "textures" | "sounds" => &["match", "stand_in", "note"],
        "materials" => &["match", "kind", "note"],
        "models" => &["match", "shape", "size", "note"],
        "classes" => &["match", "treatment", "component", "note"],
        _ => &[],
    }
}

pub(crate) fn columns(table: &str) -> std::result::Result<&'static [&'static str], String> {
    let all = [
        TextureRow::COLUMNS,
        MaterialRow::COLUMNS,
        ModelRow::COLUMNS,
        SoundRow::COLUMNS,
        ClassRow::COLUMNS,
        roles::COLUMNS,
    ];
    let at = NAMES.iter().position(|&name| name == table);
    at.map(|at| all[at]).ok_or_else(|| {
        let known = [&NAMES[..], &[crate::weapons::TABLE]].concat();
        if table == crate::weapons::TABLE {
            return "weapons belong to a game, not to one map".to_owned();
        }
        format!("unknown table \"{table}\"; {}", suggestion(table, &known))
    })
}
