//! Entity text: blocks of ordered key and value pairs, and the links among them.

use crate::keyvalues::{Token, Tokens};
use crate::{Error, Result, limits, number};
use glam::Vec3;
use schemars::JsonSchema;
use std::borrow::Cow;
use std::cell::Cell;

#[derive(Debug)]
pub struct Entity<'a> {
    /// In file order, repeats kept. Bytes that are not UTF-8 read as U+FFFD.
    pub pairs: Vec<Pair<'a>>,
    /// The block as it stands in the file, braces included.
    pub raw: &'a [u8],
}

#[derive(Debug)]
pub struct Pair<'a> {
    pub key: Cow<'a, str>,
    pub value: Cow<'a, str>,
    asked_for: Cell<bool>,
}

/// When `output` fires, send `input` to `target`.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, JsonSchema)]
pub struct Link<'a> {
    pub output: &'a str,
    pub target: &'a str,
    pub input: &'a str,
    pub param: &'a str,
    pub delay: f32,
    pub times: i32,
}

/// Whether a file that starts so is entity text, as an editor or a spreadsheet may have saved it.
pub fn is_text(start: &[u8]) -> bool {
    let start = crate::text::decode_lossy(&start[..start.len().min(1024)]);
    matches!(Tokens::new(start.as_bytes()).next(), Some((Token::Open, _)))
}

pub fn parse(text: &[u8]) -> Result<Vec<Entity<'_>>> {
    let text = text.split(|&byte| byte == 0).next().unwrap_or_default();
    let mut tokens = Tokens::new(text);
    let mut entities = Vec::new();
    let mut all_pairs = 0;
    while let Some((token, start)) = tokens.next() {
        let fault = |at: usize, cause: &str| {
            let line = crate::text::line_of(text, at);
            let index = entities.len();
            Error::damaged(format!(
                "entity {index}, on line {line} of the entity text, {cause}"
            ))
        };
        if token != Token::Open {
            return Err(fault(start.start, "does not start with {"));
        }
        let mut pairs = Vec::with_capacity(16);
        let end = loop {
            let key = match tokens.next() {
                Some((Token::Close, place)) => break place.end,
                Some((Token::Quoted(key) | Token::Bare(key), _)) => key,
                _ => return Err(fault(start.start, "has no closing }")),
            };
            let Some((Token::Quoted(value) | Token::Bare(value), _)) = tokens.next() else {
                return Err(fault(start.start, "has a key with no value"));
            };
            all_pairs += 1;
            limits::within(all_pairs, limits::PAIRS, "or more keys")?;
            pairs.push(Pair {
                key: String::from_utf8_lossy(key),
                value: String::from_utf8_lossy(value),
                asked_for: Cell::new(false),
            });
        };
        let raw = &text[start.start..end];
        entities.push(Entity { pairs, raw });
        limits::within(entities.len(), limits::ENTITIES, "or more entities")?;
    }
    Ok(entities)
}

impl Entity<'_> {
    /// The first `classname` picks the behaviour, unlike other repeated keys.
    pub fn class(&self) -> &str {
        let pair = self.pairs.iter().find(|pair| pair.is("classname"));
        pair.map_or("", |pair| &pair.value)
    }

    /// The last value of `key`, in any letter case.
    pub fn get(&self, key: &str) -> Option<&str> {
        let pair = self.pairs.iter().rfind(|pair| pair.is(key))?;
        pair.asked_for.set(true);
        Some(&pair.value)
    }

    /// As [`get`](Self::get), but an empty value counts as absent.
    pub fn filled(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.is_empty())
    }

    pub fn float(&self, key: &str) -> Option<f32> {
        self.filled(key).map(number::float)
    }

    pub fn int(&self, key: &str) -> Option<i32> {
        self.filled(key).map(number::int)
    }

    pub fn vector(&self, key: &str) -> Option<Vec3> {
        self.filled(key).map(number::vector)
    }

    pub fn colour(&self, key: &str) -> Option<[u8; 3]> {
        self.filled(key).map(number::colour)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.int(key).is_some_and(|value| value != 0)
    }

    pub fn has_flag(&self, bit: i32) -> bool {
        self.int("spawnflags").is_some_and(|flags| flags & bit != 0)
    }

    pub fn origin(&self) -> Vec3 {
        self.vector("origin").unwrap_or_default()
    }

    /// Pitch, yaw and roll. The old key `angle` is a yaw, or -1 for up and -2 for down.
    pub fn angles(&self) -> Vec3 {
        let old = || match self.float("angle")? {
            yaw if yaw >= 0.0 => Some(Vec3::Y * yaw),
            -1.0 => Some(Vec3::X * -90.0),
            _ => Some(Vec3::X * 90.0),
        };
        self.vector("angles").or_else(old).unwrap_or_default()
    }

    /// The `N` of `"model" "*N"`.
    pub fn brush_model(&self) -> Option<usize> {
        // `get` marks the key as read, for coverage.
        self.get("model")?;
        self.peek_brush_model()
    }

    /// As [`brush_model`](Self::brush_model), without marking the key as read.
    pub(crate) fn peek_brush_model(&self) -> Option<usize> {
        let pair = self.pairs.iter().rfind(|pair| pair.is("model"))?;
        pair.value.strip_prefix('*')?.trim().parse().ok()
    }

    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        self.pairs.iter().filter_map(Pair::link)
    }
}

impl Pair<'_> {
    /// The key as the engine sees it: without trailing spaces or anything from a `#`.
    pub fn name(&self) -> &str {
        dotbsp_keys::key_name(&self.key)
    }

    /// Whether [`Entity::get`] has returned it, so that a reader can tell what it left unread.
    pub fn was_asked_for(&self) -> bool {
        self.asked_for.get()
    }

    fn is(&self, key: &str) -> bool {
        let head = self.key.as_bytes().get(..key.len());
        head.is_some_and(|head| head.eq_ignore_ascii_case(key.as_bytes()))
            && self.name().len() == key.len()
    }

    /// A value of exactly five fields whose last two are numbers is a link,
    /// whatever its key is called.
    pub fn link(&self) -> Option<Link<'_>> {
        let [target, input, param, delay, times] = dotbsp_keys::whole_link(&self.value)?;
        Some(Link {
            output: self.name(),
            target,
            input,
            param,
            delay: number::float(delay),
            times: number::int(times),
        })
    }

    /// The value as the engine reads it under an output's name: missing fields are empty, and extra
    /// ones are ignored.
    pub fn as_output(&self) -> Link<'_> {
        let mut fields = dotbsp_keys::link_fields(&self.value);
        let mut field = || fields.next().unwrap_or_default();
        Link {
            output: self.name(),
            target: field(),
            input: field(),
            param: field(),
            delay: number::float(field()),
            times: number::int(field()),
        }
    }
}

impl Link<'_> {
    /// An empty input means `Use`.
    pub fn input_or_use(&self) -> &str {
        if self.input.is_empty() {
            "Use"
        } else {
            self.input
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_a_token_grammar() {
        let text = b"// note\n{ classname a \"k\" \"{x}\n\\\" \"K#2 \" 2 }{}\0junk";
        let entities = parse(text).unwrap();
        assert_eq!(entities.len(), 2);
        assert_eq!(entities[0].class(), "a");
        assert_eq!(entities[0].pairs[1].value, "{x}\n\\");
        assert_eq!(entities[0].get("k"), Some("2"));
    }

    #[test]
    fn the_separator_is_chosen_per_value() {
        let text = b"{ OutValue \"a\x1bSay\x1b1,2\x1b.5\x1b1\" OnX \"b,Open,,0,-1\" message \"a,b,c,d,e\" }";
        let entities = parse(text).unwrap();
        let links: Vec<_> = entities[0]
            .links()
            .map(|l| (l.output, l.param, l.delay, l.times))
            .collect();
        assert_eq!(links, [("OutValue", "1,2", 0.5, 1), ("OnX", "", 0.0, -1)]);
    }

    #[test]
    fn a_broken_block_is_named() {
        let error = parse(b"{ a b }\n{ a }").unwrap_err().to_string();
        assert_eq!(
            error,
            "damaged: entity 1, on line 2 of the entity text, has a key with no value"
        );
    }
}
