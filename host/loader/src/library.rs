//! Opens a plugin library and checks its layouts.
//!
//! `abi_stable`'s own loader is no use here: it keeps one library for each root
//! type, and would hand back the first plugin for every later path.

#![expect(
    unsafe_code,
    reason = "opening a library cannot be checked by the compiler"
)]

use crate::{Cause, Summary, answer};
use abi_stable::library::AbiHeaderRef;
use dotbsp_abi::components::Components;
use dotbsp_abi::describe::Describe;
use dotbsp_abi::game::Game;
use dotbsp_abi::inspect::Inspect;
use dotbsp_abi::marker::{HEADER_SYMBOL, LEVEL_SYMBOL};
use dotbsp_abi::{RootRef, Table};
use dotbsp_plugin::boundary::{SendingMessage, decode, encode};
use dotbsp_plugin::map::{Findings, Map};
use std::error::Error;
use std::path::Path;

/// A plugin that is open in this process, and stays so.
pub struct Library {
    pub summary: Summary,
    pub(crate) components: Option<&'static Components>,
    pub(crate) game: Option<&'static Game>,
    inspect: Option<&'static Inspect>,
}

impl Library {
    /// A damaged or faulty library can end the process here, so try an unknown one in a worker first.
    pub fn open(path: &Path) -> Result<&'static Self, Cause> {
        let unreadable = |error: std::io::Error| Cause::Unreadable(error.to_string());
        let level = crate::level_of(&std::fs::read(path).map_err(unreadable)?)?;
        let root = root(&std::path::absolute(path).map_err(unreadable)?, level)?;
        let name = root.name().to_lowercase();
        if name.is_empty()
            || !name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        {
            return Err(Cause::BadName(name));
        }
        let describe = table::<Describe>(root)?
            .ok_or(Cause::WrongLayout(format!("table {}", Describe::ID)))?;
        let (components, game) = (table::<Components>(root)?, table(root)?);
        let inspect = table::<Inspect>(root)?;
        let declared =
            components.map_or(Ok(Default::default()), |table| answer((table.declare)()))?;
        let description = answer((describe.describe)())?;
        let summary = Summary::new(name, level, description, declared, game, inspect.is_some());
        Ok(Box::leak(Box::new(Self {
            summary,
            components,
            game,
            inspect,
        })))
    }

    pub fn inspect(&self, map: &Map) -> Result<Findings, Cause> {
        let Some(table) = self.inspect else {
            return Ok(Findings::default());
        };
        let findings = answer((table.inspect)(encode(map).as_slice().into()))?;
        decode(&findings).ok_or(Cause::WrongLayout("answer about a map".into()))
    }

    /// Why a link would come to nothing. Component and input are places in the summary.
    pub fn refusal(
        &self,
        component: usize,
        input: usize,
        sending: &SendingMessage,
    ) -> Result<Option<String>, Cause> {
        let Some(table) = self.components else {
            return Ok(None);
        };
        let why = (table.refusal)(
            component as u32,
            input as u32,
            encode(sending).as_slice().into(),
        );
        Ok(answer(why)?.into_option().map(String::from))
    }

    /// A failure in a running map, in one line.
    pub(crate) fn blame(&self, cause: &Cause) -> String {
        format!("the plugin \"{}\" failed: {cause}", self.summary.name)
    }
}

/// `level` is what its marker says.
fn root(path: &Path, level: u32) -> Result<RootRef, Cause> {
    // SAFETY: the file carries a marker of a level that we know, and plugins are
    // trusted. The library is never unloaded, so what it hands out stays valid.
    let library: &'static libloading::Library = Box::leak(Box::new(
        unsafe { libloading::Library::new(path) }.map_err(unopenable)?,
    ));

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
            "its marker and its exported level differ".into(),
        ));
    }
    // Without a recorded layout, the check would be skipped in silence.
    let header = header
        .upgrade()
        .ok()
        .filter(|header| header.layout().is_some());
    header
        .and_then(|header| header.init_root_module().ok())
        .ok_or(Cause::WrongLayout("root".into()))
}

fn table<T: Table>(root: RootRef) -> Result<Option<&'static T>, Cause> {
    let checked = root.query()(T::ID.into())
        .into_option()
        .map(|raw| raw.check());
    checked
        .transpose()
        .map_err(|_| Cause::WrongLayout(format!("table {}", T::ID)))
}

/// The reason is in the error's source; the error itself says only "dlopen failed".
fn unopenable(error: libloading::Error) -> Cause {
    Cause::Unopenable(
        error
            .source()
            .map_or(error.to_string(), ToString::to_string),
    )
}
