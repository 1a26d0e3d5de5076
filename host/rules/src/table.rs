//! One table of one tier: rows found by wildcard patterns, the most specific first.

use dotbsp_formats::text::game_path;
use std::cmp::Reverse;
use std::fmt;
use wildmatch::WildMatch;

/// How the name of a table that lies inside a plugin begins.
pub(crate) const PLUGIN_FILE: &str = "plugin ";

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    Default,
    Game,
    Map,
}

/// Where a row was written.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Origin {
    pub tier: Tier,
    pub file: String,
    pub line: usize,
    /// The row's `match` cell.
    #[serde(rename = "match")]
    pub pattern: String,
}

impl Origin {
    /// Whether the user can edit it, as against a default row or a plugin's.
    pub(crate) fn is_in_a_file(&self) -> bool {
        self.tier != Tier::Default && !self.file.starts_with(PLUGIN_FILE)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tier = match self.tier {
            Tier::Default => "default",
            Tier::Game => "game",
            Tier::Map => "map",
        };
        write!(
            formatter,
            "{tier} tier, {}:{} ({})",
            self.file, self.line, self.pattern
        )
    }
}

#[derive(Debug)]
pub struct Rule<T> {
    pub origin: Origin,
    pub row: T,
    /// A digest of the row's effect: its tier, every cell except `match` and `note`, and its box or
    /// own file.
    pub(crate) content: [u8; 32],
}

/// `*` stands for any text, slashes included, and `?` for one character.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub text: String,
    wild: WildMatch,
    /// A bit for each of its literal characters. A name that lacks one of them cannot match.
    letters: u128,
}

impl Pattern {
    pub fn new(text: String) -> Self {
        let wild = WildMatch::new(&text);
        let letters = letters(&text) & !letters("*?");
        Self {
            text,
            wild,
            letters,
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.wild.matches(name)
    }

    /// A test of many patterns against one name, which rules most of them out by their letters.
    fn matcher(name: &str) -> impl Fn(&Self) -> bool {
        let lacking = !letters(name);
        move |pattern| pattern.letters & lacking == 0 && pattern.matches(name)
    }

    /// An exact name beats any wildcard; then more literal characters beat fewer.
    pub fn specificity(&self) -> (bool, usize) {
        let literal = self.text.chars().filter(|c| !matches!(c, '*' | '?'));
        (!self.text.contains(['*', '?']), literal.count())
    }
}

fn letters(text: &str) -> u128 {
    text.bytes().fold(0, |all, byte| all | 1 << (byte % 128))
}

/// The alternatives of a `match` cell, which `|` separates.
pub(crate) fn alternatives(
    cell: &str,
    normalise: fn(&str) -> String,
) -> impl Iterator<Item = Pattern> {
    cell.split('|')
        .map(normalise)
        .filter(|text| !text.is_empty())
        .map(Pattern::new)
}

#[derive(Debug)]
pub(crate) struct Table<T> {
    pub rules: Vec<Rule<T>>,
    /// Each pattern with its rule, in the order in which they are tried.
    patterns: Vec<(Pattern, usize)>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            patterns: Vec::new(),
        }
    }
}

impl<T> Table<T> {
    /// Among equally specific rows the one added last wins.
    pub fn extend(&mut self, rules: Vec<(Vec<Pattern>, Rule<T>)>) {
        for (patterns, rule) in rules {
            self.patterns.extend(
                patterns
                    .into_iter()
                    .map(|pattern| (pattern, self.rules.len())),
            );
            self.rules.push(rule);
        }
        self.patterns
            .sort_by_cached_key(|(pattern, rule)| Reverse((pattern.specificity(), *rule)));
    }

    /// Each pattern with its row, in the order in which they are tried.
    pub fn patterns(&self) -> impl Iterator<Item = (&str, &T)> {
        let patterns = self.patterns.iter();
        patterns.map(|(pattern, rule)| (pattern.text.as_str(), &self.rules[*rule].row))
    }

    pub fn find(&self, name: &str) -> Option<&Rule<T>> {
        self.find_where(Pattern::matcher(name))
    }

    /// A row for `name`, else one for exactly `id`. A bare `*` comes after both.
    pub fn find_either(&self, name: &str, id: &str) -> Option<&Rule<T>> {
        self.find_named(name)
            .or_else(|| self.find_id(id))
            .or_else(|| self.find_id("*"))
    }

    /// As [`Self::find`], without a bare `*`.
    pub fn find_named(&self, name: &str) -> Option<&Rule<T>> {
        let matches = Pattern::matcher(name);
        self.find_where(|pattern| matches(pattern) && pattern.text != "*")
    }

    /// The row whose pattern is exactly this.
    pub fn find_id(&self, id: &str) -> Option<&Rule<T>> {
        self.find_where(|pattern| pattern.text == id)
    }

    fn find_where(&self, holds: impl Fn(&Pattern) -> bool) -> Option<&Rule<T>> {
        let (_, rule) = self.patterns.iter().find(|(pattern, _)| holds(pattern))?;
        Some(&self.rules[*rule])
    }
}

/// A sound as people copy it from a folder: with or without `sound/`. A leading
/// `*` is a wildcard here, not a mark for the mixer.
pub(crate) fn sound_pattern(text: &str) -> String {
    let path = game_path(text);
    path.strip_prefix("sound/").unwrap_or(&path).to_owned()
}
