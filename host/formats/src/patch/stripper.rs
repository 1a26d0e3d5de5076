//! Stripper:Source's files: blocks that remove, add and modify entities, in order.

use crate::keyvalues::{Token, Tokens};
use crate::{Error, Result, limits, text};
use regex::{Regex, RegexBuilder};

const MODES: [(&str, Mode); 4] = [
    ("filter:", Mode::Remove),
    ("remove:", Mode::Remove),
    ("add:", Mode::Add),
    ("modify:", Mode::Modify),
];
/// The parts of a block that modifies, in the order of [`Block::parts`].
const PARTS: [&str; 4] = ["match:", "replace:", "delete:", "insert:"];
const MAX_BLOCKS: usize = 10_000;
const MAX_PATTERNS: usize = 1024;
/// In bytes, once compiled.
const MAX_PATTERN: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Remove,
    Add,
    Modify,
}

pub(super) struct Block {
    pub mode: Mode,
    pub line: usize,
    /// The pairs to match, replace, delete and insert. A block that removes or adds has only the first.
    pub parts: [Vec<(String, String)>; 4],
}

/// A key with a value, which between slashes is a regular expression. Letter case does not matter.
pub(super) struct Condition<'a> {
    key: &'a str,
    value: &'a str,
    pattern: Option<Regex>,
}

pub(super) fn is_one(bytes: &[u8]) -> bool {
    let text = text::decode_lossy(bytes);
    let mut first_tokens = text.lines().filter_map(|line| tokens(line).next());
    first_tokens.any(|token| matches!(token, Token::Bare(word) if mode_of(word).is_some()))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Block>> {
    let (mut blocks, mut mode, mut part, mut depth) = (Vec::<Block>::new(), Mode::Remove, 0, 0);
    for (line, text) in (1..).zip(text::decode_lossy(bytes).lines()) {
        let mut tokens = tokens(text);
        while let Some(token) = tokens.next() {
            match token {
                Token::Open => {
                    if depth == 0 {
                        let parts = Default::default();
                        blocks.push(Block { mode, line, parts });
                        limits::within(blocks.len(), MAX_BLOCKS, "or more blocks")?;
                        part = 0;
                    }
                    depth += 1;
                }
                Token::Close if depth == 0 => {
                    return Err(Error::at_line(line, "this } closes no block"));
                }
                Token::Close => depth -= 1,
                Token::Quoted(key) => {
                    let (Some(Token::Quoted(value)), Some(block)) =
                        (tokens.next(), blocks.last_mut().filter(|_| depth > 0))
                    else {
                        return Err(Error::at_line(
                            line,
                            "a key needs a quoted value, and a block around it",
                        ));
                    };
                    let pair = [key, value].map(|it| String::from_utf8_lossy(it).into_owned());
                    block.parts[part].push(pair.into());
                }
                Token::Bare(word) => {
                    let is_word = |it: &&str| word.eq_ignore_ascii_case(it.as_bytes());
                    match (mode_of(word), PARTS.iter().position(is_word)) {
                        (Some(_), _) if depth > 0 => return Err(unclosed(&blocks)),
                        (Some(named), _) => mode = named,
                        (_, Some(named)) => part = named,
                        // Stripper passes over what it does not know, and so that is a comment.
                        _ => break,
                    }
                }
            }
        }
    }
    if depth > 0 {
        return Err(unclosed(&blocks));
    }
    let pairs = blocks.iter().flat_map(|block| block.parts.iter().flatten());
    let patterns = pairs.filter(|(_, value)| pattern_in(value).is_some());
    limits::within(patterns.count(), MAX_PATTERNS, "regular expressions")?;
    Ok(blocks)
}

impl<'a> Condition<'a> {
    /// `None` if one has an expression that cannot be read.
    pub fn all_of(pairs: &'a [(String, String)]) -> Option<Vec<Self>> {
        let condition = |(key, value): &'a (String, String)| {
            let pattern = pattern_in(value).map(|it| {
                RegexBuilder::new(it)
                    .case_insensitive(true)
                    .size_limit(MAX_PATTERN)
                    .build()
            });
            Some(Self {
                key,
                value,
                pattern: pattern.transpose().ok()?,
            })
        };
        pairs.iter().map(condition).collect()
    }

    pub fn holds_for(&self, key: &str, value: &str) -> bool {
        key.eq_ignore_ascii_case(self.key)
            && match &self.pattern {
                Some(pattern) => pattern.is_match(value),
                None => value.eq_ignore_ascii_case(self.value),
            }
    }
}

fn pattern_in(value: &str) -> Option<&str> {
    value.strip_prefix('/')?.strip_suffix('/')
}

fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    Tokens::new(line.as_bytes()).map(|(token, _)| token)
}

fn mode_of(word: &[u8]) -> Option<Mode> {
    let found = MODES
        .iter()
        .find(|(name, _)| word.eq_ignore_ascii_case(name.as_bytes()));
    found.map(|&(_, mode)| mode)
}

fn unclosed(blocks: &[Block]) -> Error {
    Error::at_line(
        blocks.last().map_or(1, |it| it.line),
        "this block has no closing }",
    )
}
