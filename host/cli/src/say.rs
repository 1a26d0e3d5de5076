//! Everything that reaches the terminal. Text from a map cannot move the cursor,
//! change colours or start a line of its own.

use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

/// The first error in writing to standard output.
static OUTPUT_ERROR: OnceLock<io::Error> = OnceLock::new();

pub fn line(text: impl Display) {
    print(&(escape_controls(text) + "\n"));
}

pub fn error(text: impl Display) {
    _ = writeln!(io::stderr(), "error: {}", escape_controls(text));
}

pub fn warning(text: impl Display) {
    _ = writeln!(io::stderr(), "warning: {}", escape_controls(text));
}

/// Streams the JSON instead of building it in memory, as a fleet's may be large.
pub fn json(value: &impl serde::Serialize) {
    let mut terminal = Escaping(io::BufWriter::new(io::stdout().lock()));
    note(serde_json::to_writer_pretty(&mut terminal, value).map_err(io::Error::from));
    note(terminal.write_all(b"\n").and_then(|()| terminal.flush()));
}

/// JSON leaves some control characters as they are, and a terminal would act on them.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    /// The serialiser hands over whole characters.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for c in String::from_utf8_lossy(bytes).chars() {
            if c >= '\x7f' && is_terminal_control(c) {
                write!(self.0, "\\u{:04x}", c as u32)?;
            } else {
                write!(self.0, "{c}")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints rows in aligned columns under a header.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let rows = rows.into_iter().map(|row| {
        row.iter()
            .map(escape_controls)
            .collect::<Vec<_>>()
            .join("\t")
    });
    let text = [header.join("\t")]
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join("\n");
    let mut aligned = tabwriter::TabWriter::new(Vec::new());
    let written = aligned
        .write_all(text.as_bytes())
        .ok()
        .and_then(|()| aligned.into_inner().ok());
    for row in String::from_utf8_lossy(&written.unwrap_or_default()).lines() {
        line(row.trim_end());
    }
}

/// A progress bar, which is shown only on a terminal.
pub fn progress(verb: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:40}] {pos}/{len}, {eta} left")
        .expect("the template is fixed");
    ProgressBar::new(total as u64)
        .with_style(style.progress_chars("=> "))
        .with_message(verb)
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The text with every control character written out.
pub fn escape_controls(text: impl Display) -> String {
    let escape = |c: char| {
        if is_terminal_control(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.to_string().chars().map(escape).collect()
}

/// Control characters, and those that reverse the direction of text.
pub fn is_terminal_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn print(text: &str) {
    note(io::stdout().write_all(text.as_bytes()));
}

/// Keeps the error of a write to standard output for [`finish`], so that the work goes on.
/// A closed pipe, as with `| head`, is no error.
pub fn note(written: io::Result<()>) {
    if let Err(error) = written
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        _ = OUTPUT_ERROR.set(error);
    }
}

/// Flushes standard output. If any of it could not be written, says so and returns false.
pub fn finish() -> bool {
    note(io::stdout().flush());
    let Some(cause) = OUTPUT_ERROR.get() else {
        return true;
    };
    error(format_args!("standard output: {cause}"));
    false
}
