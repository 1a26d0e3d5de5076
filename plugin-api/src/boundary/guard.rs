//! A panic that crossed the boundary would end the host's process, so each call returns it as an error.

use dotbsp_abi::Outcome;
use dotbsp_abi::level2::Answer;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static LAST_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Stops a panic from being printed, and notes its place for the host to report in one line.
/// A library has its own panic hook, so the host's is not touched.
pub(super) fn keep_panics_quiet() {
    std::panic::set_hook(Box::new(|panic| {
        LAST_PLACE.set(
            panic
                .location()
                .map(|place| format!("{}:{}", place.file(), place.line())),
        );
    }));
}

#[inline]
pub(super) fn guard<T>(call: impl FnOnce() -> T) -> Outcome<T> {
    let outcome = catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("no message");
        LAST_PLACE
            .take()
            .map_or(text.into(), |place| format!("{text} ({place})").into())
    });
    outcome.into()
}

/// As [`guard`], for a call whose `None` is "not handled".
#[inline]
pub(super) fn answer<T>(call: impl FnOnce() -> Option<T>) -> Answer<T> {
    guard(|| call().into())
}
