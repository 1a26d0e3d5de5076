//! Role rows: what a game calls an entity, or a box in one map.

use crate::cells::Cells;
use crate::table::{Pattern, Rule, alternatives};
use dotbsp_formats::Result;
use dotbsp_formats::entities::Entity;
use dotbsp_formats::tsv::Row;
use dotbsp_manifest::space::Bounds;
use regex::{Regex, RegexBuilder};

pub(crate) const COLUMNS: &[&str] = &["match", "role", "note"];

#[derive(Debug)]
pub struct RoleRow {
    pub role: String,
    pub selector: Selector,
}

#[derive(Debug)]
pub enum Selector {
    Entities(Match),
    /// Only in a map's own rules.
    Box(Bounds),
}

/// `class`, then any number of `[key=regex]`.
#[derive(Debug)]
pub struct Match {
    classes: Vec<Pattern>,
    keys: Vec<(String, Regex)>,
}

impl RoleRow {
    pub(crate) fn parse(row: &Row, bounds: Option<Bounds>) -> Result<Self> {
        let selector = match (row.parsed("match", Match::parse)?, bounds) {
            (Some(entities), None) => Selector::Entities(entities),
            (None, Some(bounds)) => Selector::Box(bounds),
            (Some(_), Some(_)) => return Err(row.error("give a match or a box, not both")),
            (None, None) => return Err(row.error("the \"match\" cell is empty")),
        };
        let role = row.require("role")?.to_lowercase();
        Ok(Self { role, selector })
    }

    /// One text for each of the row's classes, by which a repeated row is recognised.
    pub(crate) fn keys(&self) -> Vec<String> {
        let Selector::Entities(entities) = &self.selector else {
            return Vec::new();
        };
        let tests: Vec<_> = entities
            .keys
            .iter()
            .map(|(key, regex)| format!("[{key}={regex}]"))
            .collect();
        entities
            .classes
            .iter()
            .map(|class| class.text.clone() + &tests.concat())
            .collect()
    }
}

impl Match {
    fn parse(text: &str) -> std::result::Result<Self, String> {
        let (classes, mut rest) = text.split_at(text.find('[').unwrap_or(text.len()));
        let classes: Vec<_> = alternatives(classes, |class| class.trim().to_lowercase()).collect();
        if classes.is_empty() {
            return Err("start with a class, or * for any".into());
        }
        let mut keys = Vec::new();
        while !rest.is_empty() {
            let (test, after) = bracketed(rest).ok_or("write each test as [key=regex]")?;
            let (key, regex) = test
                .split_once('=')
                .ok_or("write each test as [key=regex]")?;
            let regex = RegexBuilder::new(regex.trim())
                .case_insensitive(true)
                .build();
            let regex = regex.map_err(|error| {
                format!(
                    "the regex is wrong: {}",
                    error
                        .to_string()
                        .rsplit("error: ")
                        .next()
                        .unwrap_or_default()
                )
            })?;
            keys.push((key.trim().to_lowercase(), regex));
            rest = after.trim_start();
        }
        Ok(Self { classes, keys })
    }

    /// How specifically it matches, if it does: more key tests first, then the class.
    fn specificity(&self, class: &str, entity: &Entity) -> Option<(usize, (bool, usize))> {
        let classes = self.classes.iter().filter(|pattern| pattern.matches(class));
        let class = classes.map(Pattern::specificity).max()?;
        // An absent key is empty, as it is to the engine.
        let holds =
            |(key, regex): &(String, Regex)| regex.is_match(entity.get(key).unwrap_or_default());
        if !self.keys.iter().all(holds) {
            return None;
        }
        Some((self.keys.len(), class))
    }
}

/// Among equally specific rows the last wins.
pub(crate) fn most_specific<'a>(
    rules: &'a [Rule<RoleRow>],
    entity: &Entity,
) -> Option<&'a Rule<RoleRow>> {
    let class = entity.class().to_ascii_lowercase();
    let matching = rules.iter().filter_map(|rule| match &rule.row.selector {
        Selector::Entities(entities) => Some((entities.specificity(&class, entity)?, rule)),
        Selector::Box(_) => None,
    });
    Some(matching.max_by_key(|(specificity, _)| *specificity)?.1)
}

/// Splits `[inner]rest` into `inner` and `rest`. Brackets may nest, or be escaped with `\`.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let mut depth = 1;
    let mut escaped = false;
    for (at, c) in inner.char_indices() {
        match c {
            '[' if !escaped => depth += 1,
            ']' if !escaped => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some((&inner[..at], &inner[at + 1..]));
        }
        escaped = c == '\\' && !escaped;
    }
    None
}
