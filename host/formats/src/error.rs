//! Why some bytes could not be read. The caller adds the file's name.

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The bytes are some other kind of file.
    #[error("{0}")]
    Foreign(String),
    #[error("cut off: {0}; download it again")]
    CutOff(String),
    #[error("damaged: {0}")]
    Damaged(String),
    #[error("too large: {0}")]
    TooLarge(String),
    /// A fault in a text file, shown as `line: cause` to follow `file:`.
    #[error("{line}: {cause}")]
    Line { line: usize, cause: String },
}

impl Error {
    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::Damaged(cause.into())
    }

    pub fn at_line(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self::Line { line, cause }
    }

    /// The message with the file in front: `file: cause` or `file:line: cause`.
    pub fn in_file(&self, file: impl std::fmt::Display) -> String {
        match self {
            Self::Line { .. } => format!("{file}:{self}"),
            _ => format!("{file}: {self}"),
        }
    }
}
