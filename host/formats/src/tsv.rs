//! Tab-separated tables with a header row, as editors and spreadsheets save them.

use crate::{Error, Result, text};

/// One row: its filled cells under their column names.
#[derive(Debug, Clone)]
pub struct Row {
    pub line: usize,
    cells: Vec<(&'static str, String)>,
}

impl Row {
    pub fn new(line: usize, cells: Vec<(&'static str, String)>) -> Self {
        Self { line, cells }
    }

    /// The cell's text, or `None` if it is blank.
    pub fn get(&self, column: &str) -> Option<&str> {
        let cell = self.cells.iter().find(|(name, _)| *name == column);
        cell.map(|(_, text)| text.as_str())
    }

    pub fn require(&self, column: &str) -> Result<&str> {
        self.get(column)
            .ok_or_else(|| self.error(format!("the \"{column}\" cell is empty")))
    }

    pub fn cells(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.cells.iter().map(|(name, text)| (*name, text.as_str()))
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::at_line(self.line, cause)
    }
}

/// Reads a table. Its header may name any of `columns`, and must name the first of them. A later
/// header applies to the rows below it. Blank rows and rows that start with `#` are passed over.
pub fn read(bytes: &[u8], columns: &[&'static str]) -> Result<Vec<Row>> {
    let sheet = read_sheet(bytes, columns, &[])?;
    match sheet.extra_columns.first() {
        Some((line, name)) => Err(Error::at_line(*line, unknown_column(name, columns))),
        None => Ok(sheet.rows),
    }
}

/// A table that people edit in a spreadsheet, where it may gain columns of their own.
pub struct Sheet {
    pub rows: Vec<Row>,
    /// Each with the line of its header.
    extra_columns: Vec<(usize, String)>,
}

impl Sheet {
    /// Refuses a column that means something elsewhere, and so would not be one of the user's own.
    pub fn refuse(self, name: &str, columns: &[&str]) -> Result<Self> {
        match self
            .extra_columns
            .iter()
            .find(|(_, it)| it.eq_ignore_ascii_case(name))
        {
            Some((line, name)) => Err(Error::at_line(*line, unknown_column(name, columns))),
            None => Ok(self),
        }
    }

    pub fn warnings(&self, file: impl std::fmt::Display) -> Vec<String> {
        let warning = |(line, name): &(usize, String)| {
            format!("{file}:{line}: the column \"{name}\" means nothing here, and is passed over")
        };
        self.extra_columns.iter().map(warning).collect()
    }
}

/// What stands at one place of a header.
#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Known(&'static str),
    Extra,
    Blank,
}

/// As [`read`], but an unknown column is passed over unless it is a near miss of a known one. The
/// table has the `usual` columns if it was pasted without its header.
pub fn read_sheet(bytes: &[u8], columns: &[&'static str], usual: &[&'static str]) -> Result<Sheet> {
    let mut header = Vec::from_iter(usual.iter().copied().map(Heading::Known));
    let mut extra_columns = Vec::new();
    let mut rows = Vec::new();
    for (at, (line, cells)) in records(&text::decode(bytes)?)?.into_iter().enumerate() {
        let names_a_column = |cell: &String| known_column(cell, columns).is_some();
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        let is_header = if at == 0 {
            usual.is_empty() || filled().count() < 2 || filled().any(names_a_column)
        } else {
            let is_extra = |cell: &String| extra_columns.iter().any(|(_, name)| name == cell);
            filled().count() > 1
                && filled().all(|cell| names_a_column(cell) || is_extra(cell))
                && read_header(&cells, columns).is_ok()
        };
        if is_header {
            header = read_header(&cells, columns).map_err(|why| Error::at_line(line, why))?;
            let extra = cells
                .into_iter()
                .zip(&header)
                .filter(|(_, it)| **it == Heading::Extra);
            extra_columns.extend(extra.map(|(name, _)| (line, name)));
            continue;
        }
        let filled = cells
            .into_iter()
            .enumerate()
            .filter(|(at, text)| !text.is_empty() && header.get(*at) != Some(&Heading::Extra));
        let named = filled.map(|(at, text)| match header.get(at) {
            Some(&Heading::Known(column)) => Ok((column, text)),
            _ => Err(Error::at_line(
                line,
                format!("\"{text}\" stands under no column; look for a stray tab"),
            )),
        });
        rows.push(Row::new(line, named.collect::<Result<_>>()?));
    }
    rows.retain(|row| !row.cells.is_empty());
    Ok(Sheet {
        rows,
        extra_columns,
    })
}

/// Reads a table that another program wrote. Its header must name all of `columns`, and any other column is passed over.
pub fn read_foreign(bytes: &[u8], columns: &[&'static str]) -> Result<Vec<Row>> {
    let mut records = records(&text::decode(bytes)?)?.into_iter();
    let Some((header_line, header)) = records.next() else {
        return Ok(Vec::new());
    };
    let mut places = Vec::new();
    for &wanted in columns {
        let mut found = (0..header.len()).filter(|&at| header[at].eq_ignore_ascii_case(wanted));
        let why = match (found.next(), found.next()) {
            (Some(at), None) => {
                places.push((wanted, at));
                continue;
            }
            (Some(_), Some(_)) => format!("the column \"{wanted}\" appears twice"),
            (None, _) => format!(
                "the header has no \"{wanted}\" column; it needs {}, with tabs between them",
                columns.join(", ")
            ),
        };
        return Err(Error::at_line(header_line, why));
    }
    let mut rows = Vec::new();
    for (line, mut cells) in records {
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            let why = "this row has more cells than the header; look for a stray tab";
            return Err(Error::at_line(line, why));
        }
        cells.resize(header.len(), String::new());
        let filled = places.iter().filter(|(_, at)| !cells[*at].is_empty());
        let named = filled.map(|&(column, at)| (column, cells[at].clone()));
        rows.push(Row::new(line, named.collect()));
    }
    Ok(rows)
}

/// One row as [`read`] takes it, with its line end.
pub fn line<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b'\t')
        .from_writer(Vec::new());
    writer
        .write_record(cells)
        .expect("a row is written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// The known column that `name` spells, in any letter case.
pub fn column(name: &str, columns: &[&'static str]) -> std::result::Result<&'static str, String> {
    known_column(name, columns).ok_or_else(|| unknown_column(name, columns))
}

fn known_column(name: &str, columns: &[&'static str]) -> Option<&'static str> {
    let wanted = as_column(name);
    columns.iter().copied().find(|&column| column == wanted)
}

fn as_column(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

fn unknown_column(name: &str, columns: &[&str]) -> String {
    if is_several_columns(name, columns) {
        return format!("the columns of \"{name}\" must be separated by tabs");
    }
    format!(
        "unknown column \"{name}\"; {}",
        text::suggestion(&as_column(name), columns)
    )
}

fn is_several_columns(name: &str, columns: &[&str]) -> bool {
    let words = name.split([',', ';', ' ', '|']);
    words
        .filter(|word| columns.contains(&word.to_lowercase().as_str()))
        .count()
        > 1
}

/// One letter may be wrong in a short name, and two in a long one.
fn is_a_near_miss(name: &str, columns: &[&str]) -> bool {
    let is_near = |column: &&str| {
        strsim::damerau_levenshtein(&as_column(name), column)
            <= if column.len() < 6 { 1 } else { 2 }
    };
    columns.iter().any(is_near) || is_several_columns(name, columns)
}

fn read_header(
    names: &[String],
    columns: &[&'static str],
) -> std::result::Result<Vec<Heading>, String> {
    let mut header = Vec::new();
    for name in names {
        header.push(match column(name, columns).map(Heading::Known) {
            Ok(known) if header.contains(&known) => {
                return Err(format!("the column \"{name}\" appears twice"));
            }
            Ok(known) => known,
            Err(_) if name.is_empty() => Heading::Blank,
            Err(why) if is_a_near_miss(name, columns) => return Err(why),
            Err(_) => Heading::Extra,
        });
    }
    if !header.contains(&Heading::Known(columns[0])) {
        return Err(format!("the header has no \"{}\" column", columns[0]));
    }
    Ok(header)
}

/// The rows that hold something, each with its line.
fn records(text: &str) -> Result<Vec<(usize, Vec<String>)>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .comment(Some(b'#'))
        .has_headers(false)
        .flexible(true)
        .from_reader(std::io::Read::chain(text.as_bytes(), &b"\n"[..]));
    let mut record = csv::StringRecord::new();
    let mut rows = Vec::new();
    while reader
        .read_record(&mut record)
        .map_err(|error| Error::damaged(error.to_string()))?
    {
        // A record's own position lies before any comments above it: count back from its end.
        let inner_breaks = record.as_slice().matches('\n').count();
        let unclosed = record.iter().any(|cell| {
            cell.contains('\n')
                && (cell.contains('\t')
                    || reader.position().byte() as usize > text.len() && cell.ends_with('\n'))
        });
        let line = (reader.position().line() as usize)
            .saturating_sub(inner_breaks + 1)
            .max(1);
        if unclosed {
            let line = line + usize::from(record.as_slice().ends_with('\n'));
            return Err(Error::at_line(
                line,
                "a cell opens a quote (\") and does not close it",
            ));
        }
        let cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        let first = cells.iter().find(|cell| !cell.is_empty());
        if first.is_some_and(|cell| !cell.starts_with('#')) {
            rows.push((line, cells));
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: &[&str] = &["match", "role", "note"];

    fn check(bytes: &[u8]) -> String {
        match read(bytes, COLUMNS) {
            Ok(rows) => {
                let show =
                    |row: &Row| format!("{} {:?}", row.line, row.cells().collect::<Vec<_>>());
                rows.iter().map(show).collect::<Vec<_>>().join("; ")
            }
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn saved_forms_read_alike() {
        let clean = "# a \"comment\nmatch\trole\n\na\tb\n";
        let expected = r#"4 [("match", "a"), ("role", "b")]"#;
        let utf16 = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms = [
            clean.as_bytes(),
            &utf16,
            b"\xEF\xBB\xBF\"# quoted, by a spreadsheet\"\t\r\n Match \tROLE\t\r\n\t\t\r\n\"a\"\t b \t",
            b"#\rmatch\trole\r\ra\tb\r",
        ];
        for form in forms {
            assert_eq!(check(form), expected);
        }
    }

    #[test]
    fn faults_name_line_and_cause() {
        let cases: [(&[u8], &str); 8] = [
            (
                b"#\nmatch\trol\n",
                "2: unknown column \"rol\"; did you mean \"role\"?",
            ),
            (
                b"match,role\n",
                "1: the columns of \"match,role\" must be separated by tabs",
            ),
            (b"role\n", "1: the header has no \"match\" column"),
            (b"match\tmatch\n", "1: the column \"match\" appears twice"),
            (
                b"match\na\tb\n",
                "2: \"b\" stands under no column; look for a stray tab",
            ),
            (
                b"match\trole\na\t\"b\nc\td\n",
                "2: a cell opens a quote (\") and does not close it",
            ),
            (
                b"match\trole\n\na\t\"b",
                "3: a cell opens a quote (\") and does not close it",
            ),
            (
                b"match\n\ncaf\xE9\n",
                "3: this is not UTF-8 text; save the file as UTF-8",
            ),
        ];
        for (bytes, message) in cases {
            assert_eq!(check(bytes), message);
        }
    }
}
