//! A place in one of a model's files. Their records point at each other by offsets from their own start.

use crate::bsp::records::Record;
use crate::cursor::{Cursor, until_nul};
use crate::{Error, Result, limits};

/// Longer names are cut.
const LONGEST_NAME: usize = 260;

#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    file: &'a [u8],
    start: usize,
    /// Which file it is, for error messages.
    subject: &'static str,
}

impl<'a> Fields<'a> {
    pub fn of(file: &'a [u8], subject: &'static str) -> Self {
        Self {
            file,
            start: 0,
            subject,
        }
    }

    pub fn read<T: Record>(self, field: usize) -> Result<T> {
        Cursor::at(self.file, self.start.saturating_add(field), self.subject).read()
    }

    pub fn number(self, field: usize) -> Result<usize> {
        Ok(self.read::<u32>(field)? as usize)
    }

    pub fn skip(self, bytes: usize) -> Self {
        let start = self.start.saturating_add(bytes);
        Self { start, ..self }
    }

    /// Where the offset in a field leads.
    pub fn follow(self, field: usize) -> Result<Self> {
        let offset = self.read::<i32>(field)? as isize;
        let start = self.start.checked_add_signed(offset);
        Ok(Self {
            start: start.ok_or_else(|| self.damaged("points before its start"))?,
            ..self
        })
    }

    /// The records of `size` bytes whose count is in a field, and whose offset is in the next.
    pub fn list(self, field: usize, size: usize) -> Result<Vec<Self>> {
        self.follow(field + 4)?.records(self.number(field)?, size)
    }

    /// As [`list`](Self::list), for records of which there may be only so many.
    pub fn short_list(
        self,
        field: usize,
        size: usize,
        most: usize,
        what: &str,
    ) -> Result<Vec<Self>> {
        limits::within(self.number(field)?, most, what)?;
        self.list(field, size)
    }

    /// So many records from here on, all of which the file must have.
    pub fn records(self, count: usize, size: usize) -> Result<Vec<Self>> {
        if count.saturating_mul(size) > self.rest().len() {
            return Err(self.damaged("ends early"));
        }
        Ok(Vec::from_iter((0..count).map(|at| self.skip(at * size))))
    }

    pub fn rest(self) -> &'a [u8] {
        self.file.get(self.start..).unwrap_or_default()
    }

    pub fn name(self) -> String {
        let rest = self.rest();
        until_nul(&rest[..rest.len().min(LONGEST_NAME)]).into_owned()
    }

    pub fn damaged(self, how: &str) -> Error {
        Error::damaged(format!("{} {how}", self.subject))
    }
}
