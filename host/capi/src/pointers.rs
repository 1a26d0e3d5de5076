//! The pointers that C passes in.
//!
//! Rust cannot make an [`In`], an [`Out`] or a [`Text`]: each comes from a C caller, who promises
//! that it is null or valid during the call. That is why their methods are safe. None of them
//! needs to be aligned.

use crate::sized::{self, SizedStruct};
use crate::status::{DOTBSP_ERROR_CAPACITY, Error, Result};
use std::ffi::{CStr, CString, c_char};

/// A `const T *`.
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

/// A `T *`, for a result.
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

/// A `const char *` that ends in a zero byte.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

/// An [`Out`] that is known not to be null.
pub(crate) struct Destination<T>(*mut T);

/// The caller's room for a list, and for its length.
pub(crate) struct Buffer<T> {
    items: *mut T,
    capacity: usize,
    count: Destination<usize>,
}

impl<T: Copy> In<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// For a struct that has no `size`. `None` if the pointer is null.
    pub fn read_fixed(self) -> Option<T> {
        if self.is_null() {
            return None;
        }
        // SAFETY: it is not null, and the caller promises the rest.
        Some(unsafe { self.0.read_unaligned() })
    }
}

impl<T: SizedStruct> In<T> {
    pub fn read(self, name: &str) -> Result<T> {
        if self.is_null() {
            return Err(null(name));
        }
        // SAFETY: it is not null, and the caller promises as many bytes as its `size` says.
        unsafe { sized::read(self.0, name) }
    }
}

impl<T> Out<T> {
    /// Call it before changing anything, so that a null pointer leaves the world as it was.
    pub fn check(self, name: &str) -> Result<Destination<T>> {
        if self.0.is_null() {
            return Err(null(name));
        }
        Ok(Destination(self.0))
    }
}

impl<T: SizedStruct> Out<T> {
    pub fn fill(self, name: &str, value: T) -> Result<()> {
        let destination = self.check(name)?;
        // SAFETY: it is not null, and the caller promises as many bytes as its `size` says.
        unsafe { sized::write(destination.0, name, value) }
    }
}

impl<T> Destination<T> {
    pub fn set(self, value: T) {
        // SAFETY: it is not null, and the caller promises the rest.
        unsafe { self.0.write_unaligned(value) }
    }
}

impl Text {
    pub fn read(self, name: &str) -> Result<String> {
        self.read_optional(name)?.ok_or_else(|| null(name))
    }

    pub fn read_optional(self, name: &str) -> Result<Option<String>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it is not null, and the caller promises the zero byte.
        match unsafe { CStr::from_ptr(self.0) }.to_str() {
            Ok(text) => Ok(Some(text.to_owned())),
            Err(_) => Err(Error::argument(name, "is not UTF-8")),
        }
    }
}

impl<T: Copy> Buffer<T> {
    /// # Safety
    /// `items` must be null, or have room for `capacity` items while the buffer lives.
    pub unsafe fn new(items: *mut T, capacity: usize, count: Out<usize>) -> Result<Self> {
        if items.is_null() && capacity > 0 {
            return Err(Error::argument("capacity", "must be 0 for a null buffer"));
        }
        Ok(Self {
            items,
            capacity,
            count: count.check("count")?,
        })
    }

    /// Writes all of the items or none, and their number in either case.
    pub fn fill(self, items: &[T]) -> Result<()> {
        let (needed, capacity) = (items.len(), self.capacity);
        self.count.set(needed);
        if needed > capacity {
            let message = format!("`capacity` is {capacity}, and the result needs {needed}");
            return Err(Error::new(DOTBSP_ERROR_CAPACITY, message));
        }
        if needed > 0 {
            let (from, to) = (items.as_ptr().cast::<u8>(), self.items.cast::<u8>());
            // SAFETY: the buffer has room for them, so it is not null; and they are Rust's own.
            unsafe { from.copy_to_nonoverlapping(to, size_of_val(items)) };
        }
        Ok(())
    }
}

/// # Safety
/// `bytes` must be null, or point to `count` bytes that do not change while the slice lives.
pub(crate) unsafe fn borrow_bytes<'a>(bytes: *const u8, count: usize) -> Result<&'a [u8]> {
    if bytes.is_null() {
        return Err(null("bytes"));
    }
    if isize::try_from(count).is_err() {
        return Err(Error::argument("count", "is larger than any buffer"));
    }
    // SAFETY: it is not null, the count is in range, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts(bytes, count) })
}

/// A zero byte inside the text would end it early, so it becomes U+FFFD.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn null(name: &str) -> Error {
    Error::argument(name, "is null")
}
