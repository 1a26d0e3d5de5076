//! The editor's FGD files. Labels and help text are read past, never kept.

use super::{ClassDef, KeyDef};
use crate::{Error, Result, number};

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    Include(String),
    Class(ClassDef),
}

/// The includes and classes of one file, in its order.
pub fn parse(bytes: &[u8]) -> Result<Vec<Item>> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut parser = Parser {
        tokens: tokenize(&text),
        at: 0,
    };
    let mut items = Vec::new();
    while let Some(token) = parser.next() {
        // Whatever else stands between classes, such as `@mapsize(...)`, is passed over.
        let Token::Word(word) = token else { continue };
        let directive = word.to_ascii_lowercase();
        if directive == "@include" {
            items.push(Item::Include(parser.text("a file name")?.to_owned()));
        } else if directive.starts_with('@') && directive.ends_with("class") {
            items.push(Item::Class(parser.class(directive == "@baseclass")?));
        }
    }
    Ok(items)
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Mark(char),
}

const MARKS: &[char] = &['(', ')', '[', ']', '{', '}', ':', '=', ',', '+'];

/// Each token with its line.
fn tokenize(text: &str) -> Vec<(Token<'_>, usize)> {
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let until = |from: usize, end: &dyn Fn(char) -> bool| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at)
        };
        let (token, length) = if first.is_whitespace() {
            (None, first.len_utf8())
        } else if rest.starts_with("//") {
            (None, until(0, &|c| c == '\n'))
        } else if MARKS.contains(&first) {
            (Some(Token::Mark(first)), 1)
        } else if first == '"' {
            let end = until(1, &|c| c == '"');
            (Some(Token::Quoted(&rest[1..end])), rest.len().min(end + 1))
        } else {
            let end = until(0, &|c| c.is_whitespace() || c == '"' || MARKS.contains(&c));
            (Some(Token::Word(&rest[..end])), end)
        };
        if let Some(token) = token {
            tokens.push((token, line));
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    tokens
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    at: usize,
}

impl<'a> Parser<'a> {
    fn class(&mut self, is_base: bool) -> Result<ClassDef> {
        let mut class = ClassDef {
            is_base,
            ..ClassDef::default()
        };
        while !self.eat('=') {
            if self.group('{', '}').is_some() {
                continue;
            }
            let modifier = self.text("a modifier or =")?;
            let arguments = self.group('(', ')').unwrap_or_default();
            if modifier.eq_ignore_ascii_case("base") {
                class.bases.extend(arguments.into_iter().map(str::to_owned));
            }
        }
        class.name = self.text("a class name")?.to_owned();
        self.parts();
        self.expect('[')?;
        while !self.eat(']') {
            self.member(&mut class)?;
        }
        Ok(class)
    }

    fn member(&mut self, class: &mut ClassDef) -> Result<()> {
        let first = self.text("a key, an input, an output or ]")?;
        let is_input_or_output = matches!(self.peek(0), Some(Token::Word(_)));
        let name = if is_input_or_output {
            self.text("a name")?
        } else {
            first
        }
        .to_owned();
        let _tags = self.group('[', ']');
        let kind = self
            .group('(', ')')
            .ok_or_else(|| self.error("a type in ( )"))?
            .concat()
            .to_ascii_lowercase();
        while matches!(self.peek(0), Some(Token::Word(_)))
            && matches!(self.peek(1), Some(Token::Mark(':' | '=')))
        {
            let _readonly_or_report = self.next();
        }
        let _metadata = self.group('{', '}');
        let default = self
            .parts()
            .get(1)
            .filter(|text| !text.is_empty())
            .map(|text| text.to_string());
        let choices = if self.eat('=') {
            self.choices()?
        } else {
            Vec::new()
        };

        if !is_input_or_output {
            let bits = if kind == "flags" { choices } else { Vec::new() };
            class.keys.push(KeyDef {
                name,
                kind: Some(kind),
                default,
                bits,
            });
        } else if first.eq_ignore_ascii_case("input") {
            class.inputs.push(name);
        } else {
            class.output_types.push((name.clone(), kind));
            class.outputs.push(name);
        }
        Ok(())
    }

    /// Reads `[ value : label : on ... ]`.
    fn choices(&mut self) -> Result<Vec<(u32, bool)>> {
        self.expect('[')?;
        let mut choices = Vec::new();
        while !self.eat(']') {
            let value = self.text("a choice or ]")?.parse().unwrap_or(0);
            choices.push((
                value,
                self.parts().get(1).is_some_and(|on| number::int(on) != 0),
            ));
            let _tags = self.group('[', ']');
        }
        Ok(choices)
    }

    /// Reads `: a : : "b" + "c"`. Of joined strings only the first is kept.
    fn parts(&mut self) -> Vec<&'a str> {
        let mut parts = Vec::new();
        while self.eat(':') {
            // A word before a type, or before another name, opens the next member.
            let opens_member = matches!(
                (self.peek(1), self.peek(2)),
                (Some(Token::Mark('(')), _) | (Some(Token::Word(_)), Some(Token::Mark('(')))
            );
            parts.push(match self.peek(0) {
                Some(Token::Word(word))
                    if opens_member
                        && word.starts_with(|c: char| c.is_alphabetic() || c == '_') =>
                {
                    ""
                }
                _ => self.text("").unwrap_or_default(),
            });
            while self.eat('+') {
                let _more = self.text("");
            }
        }
        parts
    }

    /// The words between a pair of brackets, if one opens here.
    fn group(&mut self, open: char, close: char) -> Option<Vec<&'a str>> {
        if !self.eat(open) {
            return None;
        }
        let mut depth = 1;
        let mut words = Vec::new();
        while depth > 0 {
            match self.next()? {
                Token::Mark(mark) if mark == open => depth += 1,
                Token::Mark(mark) if mark == close => depth -= 1,
                Token::Mark(_) => {}
                Token::Word(word) | Token::Quoted(word) => words.push(word),
            }
        }
        Some(words)
    }

    fn text(&mut self, expected: &str) -> Result<&'a str> {
        let Some(Token::Word(text) | Token::Quoted(text)) = self.peek(0) else {
            return Err(self.error(expected));
        };
        self.at += 1;
        Ok(text)
    }

    fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) {
            Ok(())
        } else {
            Err(self.error(&mark.to_string()))
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.peek(0) == Some(Token::Mark(mark));
        if found {
            self.at += 1;
        }
        found
    }

    fn peek(&self, ahead: usize) -> Option<Token<'a>> {
        self.tokens.get(self.at + ahead).map(|&(token, _)| token)
    }

    fn next(&mut self) -> Option<Token<'a>> {
        let token = self.peek(0)?;
        self.at += 1;
        Some(token)
    }

    fn error(&self, expected: &str) -> Error {
        let place = self.tokens.get(self.at).or(self.tokens.last());
        Error::at_line(
            place.map_or(1, |&(_, line)| line),
            format!("expected {expected}"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optional_parts_and_unknown_modifiers_are_accepted() {
        let text = r#"@include "a.fgd" @mapsize(-1, 1) @AutoVisGroup = "x" [ "y" [ "z" ] ]
            @pointclass base(A, B) size(-8 -8 -8, 8 8 8) halfgridsnap = lamp : "one " + "two" [
              rate(Integer) readonly : "Rate" : -5
              note[tag](string) : "Note" : : "none" // a comment
              bare(string) : "Bare" :
              mode(choices) : "Mode" : "0.5" = [ 0 : "Off" "0.5" : "Half" ]
              spawnflags(flags) = [ 1 : "On" : 1 4 : "Loud" : 0 ]
              input Toggle(void) : "Help" OUTPUT OnLit(float) ]"#;
        let items = parse(text.as_bytes()).unwrap();
        let [Item::Include(include), Item::Class(lamp)] = &items[..] else {
            panic!("{items:?}")
        };
        assert_eq!(
            (include.as_str(), lamp.name.as_str(), lamp.bases.join(" ")),
            ("a.fgd", "lamp", "A B".into())
        );
        let keys: Vec<_> = lamp
            .keys
            .iter()
            .map(|key| (key.name.as_str(), key.default.as_deref()))
            .collect();
        assert_eq!(
            keys,
            [
                ("rate", Some("-5")),
                ("note", None),
                ("bare", None),
                ("mode", Some("0.5")),
                ("spawnflags", None)
            ]
        );
        assert_eq!(lamp.keys[0].kind.as_deref(), Some("integer"));
        assert_eq!(lamp.keys[4].bits, [(1, true), (4, false)]);
        assert_eq!(
            (lamp.inputs.concat(), lamp.outputs.concat()),
            ("Toggle".into(), "OnLit".into())
        );
    }

    #[test]
    fn a_fault_names_its_line() {
        let error = parse(b"@PointClass = a [\n key : \"Label\" ]").unwrap_err();
        assert_eq!(error.to_string(), "2: expected a type in ( )");
    }
}
