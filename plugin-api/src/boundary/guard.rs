//! A panic that crossed the boundary would end the host's process, so each call returns it as an error.

use dotbsp_abi::Outcome;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static LAST_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// A library has its own copy of the hook. The host reports the panic, in one line.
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
