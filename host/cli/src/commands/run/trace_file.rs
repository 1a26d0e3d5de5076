//! An I/O trace as a file: JSON Lines, one for each input that reaches an entity.

use anyhow::{Context, Result, anyhow, ensure};
use dotbsp_sim::trace::Line;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{BufWriter, Write};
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

/// Reads a trace. Each line comes with its line number, for messages.
pub fn read(path: &Path) -> Result<Vec<(usize, Line)>> {
    let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
    let text = dotbsp_formats::text::decode_lossy(&bytes);
    let parse = |(number, text): (usize, &str)| {
        let place = format!("{}:{number}", path.display());
        let Tagged {
            line,
            format,
            version,
        } = serde_json::from_str(text)
            .map_err(|error| anyhow!("{place}: not a line of a trace: {error}"))?;
        ensure!(
            format.as_deref().is_none_or(|format| format == FORMAT),
            "{place}: this is not a {FORMAT} file"
        );
        ensure!(
            version <= Some(VERSION),
            "{place}: {FORMAT} version {} is newer than this dotbsp reads ({VERSION}); update dotbsp",
            version.unwrap_or_default()
        );
        Ok((number, line))
    };
    (1..)
        .zip(text.lines())
        .filter(|(_, text)| !text.trim().is_empty())
        .map(parse)
        .collect()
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
