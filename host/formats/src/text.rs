//! Text files that people edit, and names that the engine compares loosely.

use crate::{Error, Result};
use std::io::{self, Read, Write};

/// Decodes UTF-8, or UTF-16 behind a byte-order mark, with `\n` for every line end.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let fault = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER));
    match fault {
        Some(offset) => Err(Error::at_line(
            line_of(text.as_bytes(), offset),
            "this is not UTF-8 text; save the file as UTF-8",
        )),
        None => Ok(text),
    }
}

/// As [`decode`], for text that comes out of a map: bytes that are not UTF-8 read as U+FFFD.
pub fn decode_lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// As [`decode_lossy`], a piece at a time, for a file that may not fit in memory.
pub fn copy_decoded(mut from: impl Read, mut to: impl Write) -> io::Result<()> {
    const PIECE: usize = 1 << 16;
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let mut piece = vec![0; PIECE];
    // One byte may become a replacement character of three, and a few may be left from the piece before.
    let mut text = String::with_capacity(4 * PIECE);
    loop {
        let length = from.read(&mut piece)?;
        text.clear();
        _ = decoder.decode_to_string(&piece[..length], &mut text, length == 0);
        to.write_all(text.as_bytes())?;
        if length == 0 {
            return Ok(());
        }
    }
}

/// The line, counted from 1, on which the byte at `offset` stands.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&b| b == b'\n').count()
}

/// A game path as it is looked up: lower case, single forward slashes.
pub fn game_path(name: &str) -> String {
    let parts = name.trim().split(['/', '\\']);
    let parts = parts.filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/").to_ascii_lowercase()
}

/// A Markdown code span, inside which no text can become markup.
pub fn verbatim(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let gap = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// The end of an "unknown name" message: the likely word, or else all of them.
pub fn suggestion(word: &str, known: &[&str]) -> String {
    let distance = |candidate: &str| strsim::damerau_levenshtein(word, candidate);
    match known.iter().min_by_key(|candidate| distance(candidate)) {
        Some(best) if distance(best) <= 2 => format!("did you mean \"{best}\"?"),
        _ => format!("use one of: {}", known.join(", ")),
    }
}
