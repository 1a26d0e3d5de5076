//! Reads a plugin's API level from its bytes, before any of its code can run.

use crate::Cause;
use dotbsp_abi::marker::{DIGITS, MAGIC};

/// The error says why the library must not be opened.
pub fn level_of(file: &[u8]) -> Result<u32, Cause> {
    let level_at = |at: usize| {
        str::from_utf8(file.get(at + MAGIC.len()..)?.get(..DIGITS)?)
            .ok()?
            .parse()
            .ok()
    };
    let levels: Vec<u32> = memchr::memmem::find_iter(file, MAGIC)
        .filter_map(level_at)
        .collect();
    match levels[..] {
        [] => Err(Cause::NotAPlugin),
        [0] => Err(Cause::UnclearLevel("its marker says 0".into())),
        [level] if level > dotbsp_abi::LEVEL => Err(Cause::NewerLevel(level)),
        [level] => Ok(level),
        _ => Err(Cause::UnclearLevel("it has more than one marker".into())),
    }
}
