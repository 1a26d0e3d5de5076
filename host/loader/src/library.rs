//! Opens a plugin library and checks its layouts.
//!
//! `abi_stable`'s own loader is no use here: it keeps one library for each root
//! type, and would hand back the first plugin for every later path.

#![expect(
    unsafe_code,
    reason = "opening a library cannot be checked by the compiler"
)]

use crate::Cause;
use abi_stable::library::AbiHeaderRef;
use dotbsp_abi::describe::{Describe, Description};
use dotbsp_abi::marker::{HEADER_SYMBOL, LEVEL_SYMBOL};
use dotbsp_abi::{RootRef, Table};
use libloading::Library;
use std::error::Error;
use std::path::Path;

/// The plugin's name and description. `level` is what its marker says.
pub(crate) fn open(path: &Path, level: u32) -> Result<(String, Description), Cause> {
    // SAFETY: the file carries a marker of a level that we know, and plugins are
    // trusted. The library is never unloaded, so what it hands out stays valid.
    let library: &'static Library =
        Box::leak(Box::new(unsafe { Library::new(path) }.map_err(unopenable)?));

    // SAFETY: at every level, these two names are exported with these types.
    let (exported_level, header) = unsafe {
        let level = library
            .get::<*const u32>(LEVEL_SYMBOL)
            .map_err(unopenable)?;
        (
            **level,
            *library
                .get::<AbiHeaderRef>(HEADER_SYMBOL)
                .map_err(unopenable)?,
        )
    };
    if exported_level != level {
        return Err(Cause::UnclearLevel(
            "its marker and its exported level differ",
        ));
    }

    // Without a recorded layout, the check would be skipped in silence.
    let header = header
        .upgrade()
        .ok()
        .filter(|header| header.layout().is_some());
    let root: RootRef = header
        .and_then(|header| header.init_root_module().ok())
        .ok_or(Cause::WrongLayout("root"))?;
    let table = root.query()(Describe::ID.into())
        .into_option()
        .and_then(|raw| raw.check::<Describe>().ok());
    let table = table.ok_or(Cause::WrongLayout("description"))?;
    let description = (table.describe)()
        .into_result()
        .map_err(|message| Cause::Panicked(message.into()))?;
    Ok((root.name().to_lowercase(), description))
}

/// The reason is in the error's source; the error itself says only "dlopen failed".
fn unopenable(error: libloading::Error) -> Cause {
    Cause::Unopenable(
        error
            .source()
            .map_or(error.to_string(), ToString::to_string),
    )
}
