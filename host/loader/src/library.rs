//! Opens a plugin library and checks its layouts.
//!
//! `abi_stable`'s own loader is no use here: it keeps one library for each root
//! type, and would hand back the first plugin for every later path.

#![expect(
    unsafe_code,
    reason = "opening a library cannot be checked by the compiler"
)]

use crate::tables::{ComponentTables, GameTables, InspectTable, outcome};
use crate::{Cause, Summary, level2, private_copy};
use abi_stable::library::AbiHeaderRef;
use dotbsp_abi::components::Components;
use dotbsp_abi::describe::Describe;
use dotbsp_abi::game::Game;
use dotbsp_abi::inspect::Inspect;
use dotbsp_abi::level2::infer::Inference;
use dotbsp_abi::level2::inspect::Inspection;
use dotbsp_abi::marker::{HEADER_SYMBOL, LEVEL_SYMBOL};
use dotbsp_abi::{RootRef, Table};
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_plugin::inference::Inferences;
use dotbsp_plugin::map::{Findings, Map};
use dotbsp_plugin::regions::Regions;
use std::error::Error;
use std::path::Path;

/// A plugin that is open in this process, and stays so.
pub struct Library {
    pub summary: Summary,
    pub root: PluginRoot,
    pub(crate) components: Option<&'static dyn ComponentTables>,
    pub(crate) game: Option<&'static dyn GameTables>,
    inspect: Option<&'static dyn InspectTable>,
    infer: Option<&'static Inference>,
}

/// Hands out a plugin's tables by id.
#[derive(Clone, Copy)]
pub struct PluginRoot(RootRef);

impl Library {
    /// A damaged or faulty library can end the process here, so try an unknown one in a worker first.
    /// The file may then be written over or deleted.
    pub fn open(path: &Path) -> Result<&'static Self, Cause> {
        Self::open_with(path, |path, bytes| {
            match private_copy::open(path, bytes, |copy| load(copy).ok()) {
                Some(library) => Ok(library),
                None => load(path),
            }
        })
    }

    /// As [`open`](Self::open), without the cost of a copy. Writing over the file ends the process.
    pub fn open_in_place(path: &Path) -> Result<&'static Self, Cause> {
        Self::open_with(path, |path, _| load(path))
    }

    fn open_with(
        path: &Path,
        load: impl Fn(&Path, &[u8]) -> Result<&'static libloading::Library, Cause>,
    ) -> Result<&'static Self, Cause> {
        let unreadable = |error: std::io::Error| Cause::Unreadable(error.to_string());
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let level = crate::level_of(&bytes)?;
        // A bare name would be searched for. On Windows, a long path needs its canonical form.
        let library = load(&dunce::canonicalize(path).map_err(unreadable)?, &bytes)?;
        let root = PluginRoot(root(library, level)?);
        let name = root.0.name().to_lowercase();
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if name.is_empty() || !name.chars().all(is_allowed) {
            return Err(Cause::BadName(name));
        }
        let describe = root.required_table::<Describe>()?;
        let (components, game, inspect) = (root.components()?, root.game()?, root.inspect()?);
        let declared = match components {
            Some(tables) => tables.declare()?,
            None => Default::default(),
        };
        let description = outcome((describe.describe)())?;
        let mut summary = Summary::new(name, level, description, declared, game, inspect.is_some());
        let infer = root.table::<Inference>()?;
        if let Some(table) = infer {
            summary.infers = Vec::from_iter((table.roles)().iter().map(|role| role.to_lowercase()));
        }
        Ok(Box::leak(Box::new(Self {
            summary,
            root,
            components,
            game,
            inspect,
            infer,
        })))
    }

    pub fn inspect(&self, map: &Map) -> Result<Findings, Cause> {
        let Some(table) = self.inspect else {
            return Ok(Findings::default());
        };
        Ok(table.inspect(map)?.unwrap_or_default())
    }

    pub fn infer(&self, map: &Map, regions: &Regions) -> Result<Inferences, Cause> {
        let Some(table) = self.infer else {
            return Ok(Inferences::default());
        };
        Ok(level2::infer(table, map, regions)?.unwrap_or_default())
    }

    /// Why a link would come to nothing. Component and input are places in the summary.
    pub fn refusal(
        &self,
        component: usize,
        input: usize,
        sending: &SendingMessage,
    ) -> Result<Option<String>, Cause> {
        let Some(tables) = self.components else {
            return Ok(None);
        };
        tables.refusal(component as u32, input as u32, sending)
    }

    /// A failure in a running map, in one line.
    pub(crate) fn blame(&self, cause: &Cause) -> String {
        format!("the plugin \"{}\" failed: {cause}", self.summary.name)
    }
}

/// For each job the newest table that the plugin offers is taken. Its level plays no part.
impl PluginRoot {
    /// The error says that its layout is not ours.
    pub fn table<T: Table>(self) -> Result<Option<&'static T>, Cause> {
        let Some(raw) = self.0.query()(T::ID.into()).into_option() else {
            return Ok(None);
        };
        raw.check().map(Some).map_err(|_| wrong_table::<T>())
    }

    pub fn required_table<T: Table>(self) -> Result<&'static T, Cause> {
        self.table()?.ok_or_else(wrong_table::<T>)
    }

    fn components(self) -> Result<Option<&'static dyn ComponentTables>, Cause> {
        if let Some(tables) = level2::Components::of(self)? {
            return Ok(Some(Box::leak(Box::new(tables))));
        }
        Ok(self.table::<Components>()?.map(|table| table as _))
    }

    fn game(self) -> Result<Option<&'static dyn GameTables>, Cause> {
        if let Some(tables) = level2::Game::of(self)? {
            return Ok(Some(Box::leak(Box::new(tables))));
        }
        Ok(self.table::<Game>()?.map(|table| table as _))
    }

    fn inspect(self) -> Result<Option<&'static dyn InspectTable>, Cause> {
        if let Some(table) = self.table::<Inspection>()? {
            return Ok(Some(table));
        }
        Ok(self.table::<Inspect>()?.map(|table| table as _))
    }
}

fn wrong_table<T: Table>() -> Cause {
    Cause::WrongLayout(format!("table {}", T::ID))
}

/// For a file whose marker has been checked.
fn load(path: &Path) -> Result<&'static libloading::Library, Cause> {
    // SAFETY: the file carries a marker of a level that we know, and plugins are
    // trusted. The library is never unloaded, so what it hands out stays valid.
    let library = unsafe { libloading::Library::new(path) }.map_err(unopenable)?;
    Ok(Box::leak(Box::new(library)))
}

/// `level` is what its marker says.
fn root(library: &'static libloading::Library, level: u32) -> Result<RootRef, Cause> {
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

/// The reason is in the error's source; the error itself says only "dlopen failed".
fn unopenable(error: libloading::Error) -> Cause {
    Cause::Unopenable(
        error
            .source()
            .map_or(error.to_string(), ToString::to_string),
    )
}
