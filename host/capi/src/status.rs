//! Results and errors.

use crate::pointers::c_text;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Rises with each release that adds to this header.
pub const DOTBSP_API_VERSION: u32 = 1;

/// `DOTBSP_OK` or an error. A later release may add errors.
pub type DotbspStatus = i32;

pub const DOTBSP_OK: DotbspStatus = 0;
/// A null pointer, a wrong `size`, a number that is not finite or out of range, or text that is
/// not UTF-8.
pub const DOTBSP_ERROR_ARGUMENT: DotbspStatus = 1;
/// A handle that is null, freed or of another kind.
pub const DOTBSP_ERROR_HANDLE: DotbspStatus = 2;
/// No such entity exists now, or it is not a player and must be one.
pub const DOTBSP_ERROR_ENTITY: DotbspStatus = 3;
/// The result does not fit. `count` holds the capacity that it needs.
pub const DOTBSP_ERROR_CAPACITY: DotbspStatus = 4;
/// Another thread is using the handle, or this function cannot be called from a callable.
pub const DOTBSP_ERROR_BUSY: DotbspStatus = 5;
/// A manifest, a save or a packet cannot be used.
pub const DOTBSP_ERROR_DATA: DotbspStatus = 6;
/// A plugin cannot be opened, or has failed. Its world advances no further.
pub const DOTBSP_ERROR_PLUGIN: DotbspStatus = 7;
/// A bug in dotbsp. The handle can now only be freed.
pub const DOTBSP_ERROR_PANIC: DotbspStatus = 8;

/// The `DOTBSP_API_VERSION` of the library that is running.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_api_version() -> u32 {
    DOTBSP_API_VERSION
}

/// The message of this thread's last error, or "". It is valid until this thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|message| message.borrow().as_ptr());
    message.unwrap_or(c"".as_ptr())
}

thread_local! {
    /// A C program may still call from an exit handler, when this has been destroyed.
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) struct Error {
    pub status: DotbspStatus,
    pub message: String,
}

impl Error {
    pub fn new(status: DotbspStatus, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { status, message }
    }

    /// `fault` completes a sentence that begins with the argument's name.
    pub fn argument(name: &str, fault: &str) -> Self {
        Self::new(DOTBSP_ERROR_ARGUMENT, format!("`{name}` {fault}"))
    }

    pub fn data(cause: impl ToString) -> Self {
        Self::new(DOTBSP_ERROR_DATA, cause)
    }
}

/// Runs the body of an exported function. An error or a panic becomes a status and a message.
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> DotbspStatus {
    // A panic poisons the lock of the handle in use, so nothing sees what it left half done.
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return DOTBSP_OK,
        Ok(Err(error)) => error,
        Err(payload) => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(payload.downcast_ref::<&str>().copied());
            let message = format!("dotbsp panicked: {}", cause.unwrap_or("no message"));
            Error::new(DOTBSP_ERROR_PANIC, message)
        }
    };
    _ = LAST_ERROR.try_with(|message| message.replace(c_text(&error.message)));
    error.status
}
