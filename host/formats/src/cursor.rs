//! Reads fields one after another, for layouts that are not fixed records.

use crate::bsp::records::{ByteOrder, Record};
use crate::{Error, Result};
use std::borrow::Cow;

pub(crate) struct Cursor<'a> {
    rest: &'a [u8],
    order: ByteOrder,
    /// What is being read, for error messages.
    subject: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], order: ByteOrder, subject: &'static str) -> Self {
        Self {
            rest: bytes,
            order,
            subject,
        }
    }

    /// A little-endian cursor that starts at `offset`.
    pub fn at(bytes: &'a [u8], offset: usize, subject: &'static str) -> Self {
        let rest = bytes.get(offset..).unwrap_or_default();
        Self::new(rest, ByteOrder::Little, subject)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let (head, rest) = self
            .rest
            .split_at_checked(length)
            .ok_or_else(|| self.early_end())?;
        self.rest = rest;
        Ok(head)
    }

    pub fn read<T: Record>(&mut self) -> Result<T> {
        let value: T = bytemuck::pod_read_unaligned(self.take(size_of::<T>())?);
        Ok(value.in_order(self.order))
    }

    /// A 32-bit count, then that many items of `size` bytes.
    pub fn counted(&mut self, size: usize) -> Result<&'a [u8]> {
        let count = self.read::<u32>()? as usize;
        self.take(count.saturating_mul(size))
    }

    /// Text up to a NUL, which is consumed.
    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        let length = self.rest.iter().position(|&byte| byte == 0);
        let length = length.ok_or_else(|| self.early_end())?;
        Ok(until_nul(self.take(length + 1)?))
    }

    fn early_end(&self) -> Error {
        Error::damaged(format!("{} ends early", self.subject))
    }
}

/// The text before the first NUL, or all of it.
pub(crate) fn until_nul(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}
