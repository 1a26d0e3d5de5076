//! What can go wrong in the store. Each message names its file.

use crate::{MapHash, MapName};
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {error}", path.display())]
    Io {
        path: PathBuf,
        error: std::io::Error,
    },
    #[error(transparent)]
    Document(#[from] dotbsp_manifest::document::Error),
    /// An input that cannot be used, with its name in front.
    #[error("{0}")]
    Refused(String),
    #[error("{origin}: {name} is already stored with other bytes ({}); add --replace to update it", stored.short())]
    Taken {
        origin: String,
        name: MapName,
        stored: MapHash,
    },
    #[error("{0} is not in the store; `dotbsp store --list` shows what is")]
    Unknown(String),
    #[error("{}: {fault}; `dotbsp store --repair` mends it", path.display())]
    Damaged { path: PathBuf, fault: &'static str },
    #[error("{}: its bytes no longer match their hash; store the map again to repair it", .0.display())]
    Lost(PathBuf),
    #[error("{}: the index has no name for this entry; store the map again to keep it, or delete the folder", .0.display())]
    Unnamed(PathBuf),
}

impl Error {
    pub(crate) fn refused(origin: impl std::fmt::Display, cause: impl std::fmt::Display) -> Self {
        Self::Refused(format!("{origin}: {cause}"))
    }
}

/// Adds the path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::Io {
            path: path.into(),
            error,
        })
    }
}
