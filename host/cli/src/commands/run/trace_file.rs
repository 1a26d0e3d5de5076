//! An I/O trace as a file: JSON Lines, one for each input that reaches an entity.

use anyhow::{Context, Result, anyhow, ensure};
use dotbsp_sim::trace::{Comparison, Line};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

const FORMAT: &str = "dot-bsp-trace";
const VERSION: u32 = 1;

/// There is no header line. The first event carries the format, and a trace from elsewhere needs none.
#[derive(Serialize, Deserialize)]
struct Tagged<L> {
    #[serde(flatten)]
    line: L,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
}

/// Checks every line of a trace, and starts a comparison that reads them again as it needs them.
pub fn comparison(
    path: &Path,
    tolerance: u64,
) -> Result<Comparison<impl Iterator<Item = (usize, Line)> + use<>>> {
    let named = || path.display().to_string();
    // It is read twice, and so is copied: it may be a pipe, or the file that `--trace` writes over.
    let mut copy = tempfile::tempfile().context("there is no room for a temporary file")?;
    let original = File::open(path).with_context(named)?;
    dotbsp_formats::text::copy_decoded(original, &copy).with_context(named)?;

    let (mut latest, mut disorder) = (0, 0);
    copy.rewind()?;
    for line in lines(copy.try_clone()?) {
        let (_, line) = line.map_err(|error| anyhow!("{}:{error}", path.display()))?;
        latest = line.tick.max(latest);
        disorder = (latest - line.tick).max(disorder);
    }
    copy.rewind()?;
    let checked = lines(copy).map_while(Result::ok);
    Ok(Comparison::new(checked, disorder, tolerance))
}

/// Each line with its number. An error begins with that number.
fn lines(file: File) -> impl Iterator<Item = Result<(usize, Line)>> {
    let numbered = (1..).zip(BufReader::new(file).lines());
    let filled = numbered.filter(|(_, text)| !text.as_ref().is_ok_and(|it| it.trim().is_empty()));
    filled.map(|(number, text)| {
        let line = text.map_err(Into::into).and_then(|text| parse(&text));
        Ok((number, line.map_err(|error| anyhow!("{number}: {error}"))?))
    })
}

fn parse(text: &str) -> Result<Line> {
    let Tagged {
        line,
        format,
        version,
    } = serde_json::from_str(text).map_err(|error| anyhow!("not a line of a trace: {error}"))?;
    ensure!(
        format.as_deref().is_none_or(|format| format == FORMAT),
        "this is not a {FORMAT} file"
    );
    ensure!(
        version <= Some(VERSION),
        "{FORMAT} version {} is newer than this dotbsp reads ({VERSION}); update dotbsp",
        version.unwrap_or_default()
    );
    Ok(line)
}

pub struct Writer {
    path: PathBuf,
    file: BufWriter<File>,
    is_empty: bool,
}

impl Writer {
    pub fn create(path: &Path) -> Result<Self> {
        let named = || path.display().to_string();
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).with_context(named)?;
        }
        Ok(Self {
            file: BufWriter::new(File::create(path).with_context(named)?),
            path: path.into(),
            is_empty: true,
        })
    }

    pub fn write(&mut self, lines: &[Line]) -> Result<()> {
        for line in lines {
            let mut tagged = Tagged {
                line,
                format: None,
                version: None,
            };
            if self.is_empty {
                tagged.format = Some(FORMAT.into());
                tagged.version = Some(VERSION);
                self.is_empty = false;
            }
            writeln!(self.file, "{}", serde_json::to_string(&tagged)?)
                .with_context(|| self.path.display().to_string())?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.file
            .flush()
            .with_context(|| self.path.display().to_string())
    }
}
