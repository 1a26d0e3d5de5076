//! JSON files that carry their format's name and version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};

pub trait Document {
    const FORMAT: &'static str;
    const VERSION: u32;

    /// Checks the values of a document that has parsed. Returns what is wrong, if anything.
    fn fault(&self) -> Option<String> {
        None
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Unreadable(std::io::Error),
    #[error("not a valid {expected} file: {error}")]
    Malformed {
        expected: &'static str,
        error: serde_json::Error,
    },
    #[error("this is a {found} file, not a {expected} file")]
    OtherFormat {
        found: String,
        expected: &'static str,
    },
    #[error("{format} version {found} is newer than this dotbsp reads ({known}); update dotbsp")]
    Newer {
        format: &'static str,
        found: u32,
        known: u32,
    },
}

/// On one line, for files that only programs read.
pub fn compact<T: Document + Serialize>(document: &T) -> Vec<u8> {
    finish(serde_json::to_vec(&Tagged::new(document)))
}

/// Indented, for files that people read and commit.
pub fn pretty<T: Document + Serialize>(document: &T) -> Vec<u8> {
    finish(serde_json::to_vec_pretty(&Tagged::new(document)))
}

/// The JSON Schema of the file as it is written.
pub fn schema<T: Document + schemars::JsonSchema>() -> schemars::Schema {
    let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), T::FORMAT.into());
    let root = schema.ensure_object();
    for (name, value) in [("format", json!(T::FORMAT)), ("version", json!(T::VERSION))] {
        root["properties"][name] = json!({ "const": value });
        if let Some(required) = root["required"].as_array_mut() {
            required.push(name.into());
        }
    }
    schema
}

pub fn parse<T: Document + DeserializeOwned>(bytes: &[u8]) -> Result<T, Cause> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u32,
    }
    let expected = T::FORMAT;
    let malformed = |error| Cause::Malformed { expected, error };
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // A file that starts as `compact` writes it needs no extra pass to read its header.
    let compact_start = format!(r#"{{"format":"{expected}","version":{},"#, T::VERSION);
    let header = if bytes.starts_with(compact_start.as_bytes()) {
        Header {
            format: expected.into(),
            version: T::VERSION,
        }
    } else {
        serde_json::from_slice(bytes).map_err(malformed)?
    };
    if header.format != expected {
        return Err(Cause::OtherFormat {
            found: header.format,
            expected,
        });
    }
    if header.version > T::VERSION {
        return Err(Cause::Newer {
            format: expected,
            found: header.version,
            known: T::VERSION,
        });
    }
    let document: T = serde_json::from_slice(bytes).map_err(malformed)?;
    match document.fault() {
        Some(fault) => Err(malformed(serde::de::Error::custom(fault))),
        None => Ok(document),
    }
}

pub fn read<T: Document + DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let document = std::fs::read(path)
        .map_err(Cause::Unreadable)
        .and_then(|bytes| parse(&bytes));
    document.map_err(|cause| Error {
        path: path.into(),
        cause,
    })
}

/// As [`read`], but a file that does not exist is `None`.
pub fn read_if_present<T: Document + DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    match read(path) {
        Err(Error {
            cause: Cause::Unreadable(error),
            ..
        }) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

#[derive(Serialize)]
struct Tagged<'a, T> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    document: &'a T,
}

impl<'a, T: Document> Tagged<'a, T> {
    fn new(document: &'a T) -> Self {
        Self {
            format: T::FORMAT,
            version: T::VERSION,
            document,
        }
    }
}

fn finish(json: serde_json::Result<Vec<u8>>) -> Vec<u8> {
    let mut json = json.expect("documents are structs whose maps have text keys");
    json.push(b'\n');
    json
}
