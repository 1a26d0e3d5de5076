//! The token grammar shared by entity text, materials, scripts and editor files,
//! and the tree of keys and blocks built from it.

use std::ops::Range;

/// Real files nest four or five deep; deeper blocks are read as empty.
const MAX_DEPTH: usize = 64;

/// Keys in file order, repeats kept. Look-ups ignore letter case.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Block(pub Vec<(String, Value)>);

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Text(String),
    Block(Block),
}

impl Block {
    /// Reads as the engine does, so nothing is an error: a missing last brace is
    /// supplied, and keys tagged for other platforms are left out.
    pub fn parse(bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        read_block(&mut Tokens::new(text.as_bytes()).peekable(), 0)
    }

    /// The last text under `key`.
    pub fn text(&self, key: &str) -> Option<&str> {
        let named = self
            .texts()
            .filter(|(name, _)| name.eq_ignore_ascii_case(key));
        named.last().map(|(_, text)| text)
    }

    /// The first block under `key`.
    pub fn block(&self, key: &str) -> Option<&Block> {
        let mut blocks = self.blocks();
        Some(blocks.find(|(name, _)| name.eq_ignore_ascii_case(key))?.1)
    }

    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(key, value)| match value {
            Value::Text(text) => Some((key.as_str(), text.as_str())),
            Value::Block(_) => None,
        })
    }

    pub fn blocks(&self) -> impl Iterator<Item = (&str, &Block)> {
        self.0.iter().filter_map(|(key, value)| match value {
            Value::Block(block) => Some((key.as_str(), block)),
            Value::Text(_) => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Token<'a> {
    Open,
    Close,
    Quoted(&'a [u8]),
    Bare(&'a [u8]),
}

/// Yields each token with its place. Line breaks mean nothing, and a backslash
/// is never an escape.
pub(crate) struct Tokens<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    fn advance_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let length = rest.iter().position(|&b| !keep(b)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (Token<'a>, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        self.advance_while(|b| b <= b' ');
        while self.bytes[self.at..].starts_with(b"//") {
            self.advance_while(|b| b != b'\n');
            self.advance_while(|b| b <= b' ');
        }
        let start = self.at;
        let token = match *self.bytes.get(start)? {
            b'{' => Token::Open,
            b'}' => Token::Close,
            b'"' => {
                self.at += 1;
                Token::Quoted(self.advance_while(|b| b != b'"'))
            }
            _ => Token::Bare(self.advance_while(|b| b > b' ' && !b"{}\"".contains(&b))),
        };
        if !matches!(token, Token::Bare(_)) {
            self.at = self.bytes.len().min(self.at + 1);
        }
        Some((token, start..self.at))
    }
}

type Stream<'a> = std::iter::Peekable<Tokens<'a>>;

fn read_block(tokens: &mut Stream, depth: usize) -> Block {
    let mut block = Block::default();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    while let Some((token, _)) = tokens.next() {
        let key = match token {
            Token::Quoted(key) | Token::Bare(key) => text(key),
            Token::Close if depth > 0 => break,
            Token::Open | Token::Close => continue,
        };
        let wanted = platform_tag_holds(tokens);
        let value = match tokens.next() {
            Some((Token::Quoted(value) | Token::Bare(value), _)) => Value::Text(text(value)),
            Some((Token::Open, _)) if depth < MAX_DEPTH => {
                Value::Block(read_block(tokens, depth + 1))
            }
            Some((Token::Open, _)) => Value::Block(Block::default()),
            Some((Token::Close, _)) | None => break,
        };
        if platform_tag_holds(tokens) && wanted {
            block.0.push((key, value));
        }
    }
    block
}

/// Consumes a tag such as `[$X360]` or `[!$X360]` and says whether it holds on a PC.
fn platform_tag_holds(tokens: &mut Stream) -> bool {
    let is_tag = |word: &[u8]| word.starts_with(b"[$") || word.starts_with(b"[!$");
    match tokens.next_if(|(token, _)| matches!(token, Token::Bare(word) if is_tag(word))) {
        Some((Token::Bare(tag), _)) => {
            let names_pc = tag
                .to_ascii_lowercase()
                .windows(4)
                .any(|part| part == b"$win");
            names_pc != tag.starts_with(b"[!")
        }
        _ => true,
    }
}
