//! Structs that begin with their own size, so that a program and a library of different releases
//! can exchange them.

use crate::status::{Error, Result};

/// No struct will be larger, so a larger `size` has not been set.
const LARGEST_SIZE: usize = 4096;

/// # Safety
/// The type must be `repr(C)`, begin with its size as a `u32`, have no padding, and be valid for
/// any bytes.
pub(crate) unsafe trait SizedStruct: Copy {
    /// Its size in the release that introduced it. No caller's is smaller.
    const FIRST_SIZE: usize;

    /// What its field `size` holds.
    const SIZE: u32 = size_of::<Self>() as u32;

    /// Zero is each field's default.
    fn zeroed() -> Self {
        // SAFETY: any bytes are valid.
        unsafe { std::mem::zeroed() }
    }
}

/// Implements [`SizedStruct`]. It names the field that was last when the struct was first released,
/// and that never changes.
macro_rules! sized_struct {
    ($name:ident, first ended with $field:ident: $kind:ty) => {
        // SAFETY: these structs hold only numbers, raw pointers and optional function pointers.
        // The suite `c_api` compiles the header with `-Wpadded`.
        unsafe impl $crate::sized::SizedStruct for $name {
            const FIRST_SIZE: usize = std::mem::offset_of!($name, $field) + size_of::<$kind>();
        }
    };
}

pub(crate) use sized_struct;

/// The fields that an older caller lacks are zero. A newer caller's further fields must be zero, as
/// this library cannot do what they ask.
///
/// # Safety
/// `from` must point to a `u32`, and to as many readable bytes as that says.
pub(crate) unsafe fn read<T: SizedStruct>(from: *const T, name: &str) -> Result<T> {
    // SAFETY: the caller promises the `u32`, and then the bytes.
    let bytes = unsafe { std::slice::from_raw_parts(from.cast::<u8>(), size_at(from, name)?) };
    let (known, unknown) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if unknown.iter().any(|&byte| byte != 0) {
        let fault = "sets a field that this library does not have; update dotbsp";
        return Err(Error::argument(name, fault));
    }
    let mut value = T::zeroed();
    let to = (&raw mut value).cast::<u8>();
    // SAFETY: `known` is no longer than a `T`, for which any bytes are valid.
    unsafe { known.as_ptr().copy_to_nonoverlapping(to, known.len()) };
    Ok(value)
}

/// An older caller gets the fields that it has, and a newer one gets zero in its further fields.
/// The caller's `size` stays as it is.
///
/// # Safety
/// `to` must point to a `u32`, and to as many writable bytes as that says.
pub(crate) unsafe fn write<T: SizedStruct>(to: *mut T, name: &str, value: T) -> Result<()> {
    // SAFETY: the caller promises the `u32`.
    let size = unsafe { size_at(to, name)? };
    let known = size.min(size_of::<T>());
    let (from, to) = ((&raw const value).cast::<u8>(), to.cast::<u8>());
    // SAFETY: all three stay within `size` bytes, and `known` is no longer than a `T`.
    unsafe {
        from.copy_to_nonoverlapping(to, known);
        to.add(known).write_bytes(0, size - known);
        to.cast::<u32>().write_unaligned(size as u32);
    }
    Ok(())
}

/// # Safety
/// `pointer` must point to a `u32`.
unsafe fn size_at<T: SizedStruct>(pointer: *const T, name: &str) -> Result<usize> {
    // SAFETY: the caller promises it.
    let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
    if !(T::FIRST_SIZE..=LARGEST_SIZE).contains(&size) {
        let fault = format!("has a `size` of {size}; set that to the struct's sizeof");
        return Err(Error::argument(name, &fault));
    }
    Ok(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct that has gained a field since its first release.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[repr(C)]
    struct Grown {
        size: u32,
        first: u32,
        later: u32,
    }

    sized_struct!(Grown, first ended with first: u32);

    const FULL: Grown = Grown {
        size: Grown::SIZE,
        first: 1,
        later: 2,
    };

    fn read_from(words: [u32; 4]) -> Option<[u32; 2]> {
        // SAFETY: no case has a size that is accepted and larger than the array.
        let grown = unsafe { read::<Grown>(words.as_ptr().cast(), "grown") }.ok()?;
        Some([grown.first, grown.later])
    }

    fn written_over(mut words: [u32; 4]) -> [u32; 4] {
        // SAFETY: no case has a size that is accepted and larger than the array.
        _ = unsafe { write(words.as_mut_ptr().cast(), "grown", FULL) };
        words
    }

    #[test]
    fn an_older_struct_is_read_and_written_only_as_far_as_it_goes() {
        assert_eq!(read_from([8, 5, 9, 9]), Some([5, 0]));
        assert_eq!(written_over([8, 9, 9, 9]), [8, 1, 9, 9]);
    }

    #[test]
    fn a_newer_struct_has_zero_in_the_fields_that_are_not_known() {
        assert_eq!(read_from([16, 5, 6, 0]), Some([5, 6]));
        assert_eq!(read_from([16, 5, 6, 7]), None);
        assert_eq!(written_over([16, 9, 9, 9]), [16, 1, 2, 0]);
    }

    #[test]
    fn a_size_that_no_release_had_is_refused() {
        for size in [0, 7, u32::MAX] {
            assert_eq!(read_from([size, 5, 6, 0]), None);
            assert_eq!(written_over([size, 9, 9, 9]), [size, 9, 9, 9]);
        }
    }
}
