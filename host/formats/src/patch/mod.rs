//! The files with which a server changes a map as it loads it: `<map>_l_<n>.lmp`, which overrides one
//! lump, and Stripper:Source's `<map>.cfg`, which edits the entities.

mod edit;
mod stripper;

use crate::bsp::{self, Bsp, LUMP_COUNT, Lump};
use crate::cursor::Cursor;
use crate::{Error, Result};

/// The engine looks for no more.
const LUMP_FILES: u8 = 128;

#[derive(Debug, Clone)]
pub struct Patch {
    /// In lower case, without its folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Patch {
    /// `None` for a `.cfg` that is not Stripper's, such as a list of console commands.
    pub fn new(path: &str, bytes: Vec<u8>) -> Option<Self> {
        let name = file_name(path);
        (name.ends_with(".lmp") || stripper::is_one(&bytes)).then_some(Self { name, bytes })
    }
}

/// The names that the patches of a map can have.
pub fn names(map: &str) -> impl Iterator<Item = String> {
    let lumps = (0..LUMP_FILES).map(move |number| format!("{map}_l_{number}.lmp"));
    lumps.chain([format!("{map}.cfg")])
}

/// The map, in lower case, that a file of this name would patch.
pub fn map_of(path: &str) -> Option<String> {
    let name = file_name(path);
    let map = name.strip_suffix(".cfg").or(numbered(&name).map(|it| it.0));
    map.filter(|it| !it.starts_with('.')).map(str::to_owned)
}

/// Applies lump files by their numbers, and then Stripper's. Returns the map, and what each did.
/// The error names the patch at fault.
pub fn apply(
    mut map: Vec<u8>,
    patches: &[Patch],
) -> std::result::Result<(Vec<u8>, Vec<String>), String> {
    let mut ordered = Vec::from_iter(patches);
    ordered.sort_by_key(|patch| numbered(&patch.name).map_or(u8::MAX, |it| it.1));
    let mut notes = Vec::new();
    for Patch { name, bytes } in ordered {
        let applied = if name.ends_with(".lmp") {
            override_lump(&mut map, bytes)
        } else {
            edit_entities(&mut map, bytes)
        };
        let note = applied.map_err(|error| error.in_file(name))?;
        notes.push(format!("{name}: {note}"));
    }
    // Several lumps may have to change together, so only the end result must read.
    if !patches.is_empty() {
        let names = Vec::from_iter(patches.iter().map(|it| it.name.as_str())).join(" and ");
        let read = Bsp::read(&map).and_then(|bsp| bsp.entities().map(drop));
        read.map_err(|error| error.in_file(format_args!("with {names}")))?;
    }
    Ok((map, notes))
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_lowercase()
}

/// The map and the number of a lump file.
fn numbered(name: &str) -> Option<(&str, u8)> {
    let (map, number) = name.strip_suffix(".lmp")?.rsplit_once("_l_")?;
    Some((map, number.parse().ok().filter(|&it| it < LUMP_FILES)?))
}

fn override_lump(map: &mut Vec<u8>, file: &[u8]) -> Result<String> {
    let [offset, lump, version, length, _revision] =
        Cursor::at(file, 0, "its header").read::<[u32; 5]>()?;
    let lump = lump as usize;
    if lump >= LUMP_COUNT {
        return Err(Error::damaged(format!(
            "it is for lump {lump}, and a map has {LUMP_COUNT}"
        )));
    }
    if lump == Lump::Game as usize {
        return Ok("not applied, as the game lump cannot be moved".to_owned());
    }
    let bytes = Cursor::at(file, offset as usize, "its lump").take(length as usize)?;
    bsp::replace_lump(map, lump, version, bytes)?;
    Ok(format!("lump {lump} replaced"))
}

fn edit_entities(map: &mut Vec<u8>, file: &[u8]) -> Result<String> {
    let script = stripper::parse(file)?;
    let (text, note) = edit::run(&script, &Bsp::read(map)?.entities()?)?;
    bsp::replace_lump(map, Lump::Entities as usize, 0, &text)?;
    Ok(note)
}
