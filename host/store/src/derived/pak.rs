//! The list of a map's packed files, and the text ones among them under safe names.

use super::Derived;
use crate::entry::PAK;
use crate::portable::{is_device, is_unsafe_in_path, loses_its_end};
use dotbsp_formats::pak::Pak;
use std::collections::BTreeSet;

const TEXT_ENDINGS: &[&str] = &[
    "vmt", "txt", "cfg", "res", "vdf", "nut", "lua", "rad", "vbsp", "kv", "ini", "pop",
];
/// The most text that one map may unpack to.
const MAX_TEXT: u64 = 256 << 20;
const MAX_COMPONENT: usize = 200;
const MAX_PATH: usize = 1000;

/// Which names are escaped under `pak/`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Portable,
    /// As in the first release, which left `nul.txt`, and a folder's last dot or space, as they were.
    UnixOnly,
}

/// One line for each entry of the ZIP directory, spelled as in the map, with control characters escaped.
pub(super) fn listing(pak: &Pak) -> Vec<u8> {
    let listed = pak.entries().iter().filter(|entry| entry.is_listed);
    let lines = listed.map(|entry| escape(&entry.name, char::is_control) + "\n");
    lines.collect::<String>().into_bytes()
}

pub(super) fn extract_text(pak: &Pak, spelling: Spelling, derived: &mut Derived) {
    let mut names = Names::default();
    let mut total = 0u64;
    for entry in pak.entries() {
        let ending = entry
            .name
            .rsplit_once('.')
            .map(|(_, ending)| ending.to_lowercase());
        if !ending.is_some_and(|ending| TEXT_ENDINGS.contains(&ending.as_str())) {
            continue;
        }
        let mut extract = || {
            total = total.saturating_add(entry.size);
            if total > MAX_TEXT {
                return Err("the map packs more than 256 MiB of text".to_owned());
            }
            let bytes = entry.bytes().map_err(|error| error.to_string())?;
            let path = names
                .claim(&entry.name, spelling)
                .ok_or("no folder can hold its name")?;
            Ok((format!("{PAK}/{path}"), bytes.into_owned()))
        };
        match extract() {
            Ok(file) => derived.files.push(file),
            Err(why) => derived.warnings.push(format!(
                "the packed file {} stays in source.bsp only: {why}",
                entry.name
            )),
        }
    }
}

/// The paths given out so far, in lower case: some file systems ignore case.
#[derive(Default)]
struct Names {
    files: BTreeSet<String>,
    folders: BTreeSet<String>,
}

impl Names {
    /// A relative path that stays inside its folder and is not yet taken.
    fn claim(&mut self, name: &str, spelling: Spelling) -> Option<String> {
        let parts: Vec<String> = name
            .split(['/', '\\'])
            .filter(|part| !part.is_empty())
            .map(|part| match spelling {
                Spelling::Portable => portable_component(safe_component(part)),
                Spelling::UnixOnly => safe_component(part),
            })
            .collect();
        let wanted = parts.join("/");
        if wanted.len() > MAX_PATH || parts.iter().any(|part| part.len() > MAX_COMPONENT) {
            return None;
        }
        let folders: Vec<String> = (1..parts.len())
            .map(|depth| parts[..depth].join("/").to_lowercase())
            .collect();
        if folders.iter().any(|folder| self.files.contains(folder)) {
            return None;
        }
        let (stem, ending) = wanted.rsplit_once('.')?;
        let repeats = (2..100).map(|repeat| format!("{stem}~{repeat}.{ending}"));
        let is_free = |path: &String| {
            !self.files.contains(&path.to_lowercase())
                && !self.folders.contains(&path.to_lowercase())
        };
        let path = std::iter::once(wanted.clone())
            .chain(repeats)
            .find(is_free)?;
        self.files.insert(path.to_lowercase());
        self.folders.extend(folders);
        Some(path)
    }
}

/// A leading dot is escaped too, which takes care of `..`.
fn safe_component(part: &str) -> String {
    let escaped = escape(part, is_unsafe_in_path);
    match escaped.strip_prefix('.') {
        Some(rest) => format!("%2E{}", rest.replace('.', "%2E")),
        None => escaped,
    }
}

/// Escapes the first letter of a device's name, and a last dot or space.
fn portable_component(mut part: String) -> String {
    if is_device(&part) {
        part.replace_range(..1, &escape(&part[..1], |_| true));
    }
    if loses_its_end(&part) {
        let last = part.len() - 1;
        part.replace_range(last.., &escape(&part[last..], |_| true));
    }
    part
}

fn escape(text: &str, is_unsafe: fn(char) -> bool) -> String {
    let one = |c: char| {
        if is_unsafe(c) {
            format!("%{:02X}", c as u32)
        } else {
            c.to_string()
        }
    };
    text.chars().map(one).collect()
}
