//! Says what a file is when it is not a map that we read.

use crate::Error;

const ONLY_SOURCE: &str = "dotbsp reads Source maps (VBSP 19 to 21)";

pub(super) fn foreign_file(bytes: &[u8]) -> Error {
    let advice = |what: &str, next: &str| Error::Foreign(format!("{what}; {next}"));
    if bytes.is_empty() {
        return advice("an empty file", "download the map again");
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return advice(
            "a Git LFS pointer, not the map itself",
            "fetch the map with `git lfs pull`",
        );
    }
    let text = bytes.trim_ascii_start();
    if text.starts_with(b"<") {
        return advice("a web page, not a map", "download the map again");
    }
    if text.starts_with(b"versioninfo") {
        return advice(
            "an editor source (VMF), not a compiled map",
            "compile it first",
        );
    }
    let what = match bytes {
        [29, 0, 0, 0, ..] | [b'B', b'S', b'P', b'2', ..] | [b'2', b'P', b'S', b'B', ..] => {
            "a Quake map"
        }
        [30, 0, 0, 0, ..] => "a GoldSrc (Half-Life 1, Counter-Strike 1.6) map",
        [42, 0, 0, 0, ..] => "a Nightfire map",
        [b'I', b'B', b'S', b'P', 38, ..] => "a Quake 2 map",
        [b'I', b'B', b'S', b'P', 46 | 47, ..] => "a Quake 3 map",
        [b'I', b'B', b'S', b'P', 4 | 22 | 59, ..] => "a Call of Duty map",
        [b'r', b'B', b'S', b'P', ..] | [b'P', b'S', b'B', b'r', ..] => {
            "a Titanfall or Apex Legends map"
        }
        [_, b'B', b'S', b'P', ..] => "a map of an id Tech engine",
        [0x34, 0x12, 0xAA, 0x55, ..] => "a VPK archive",
        _ => "not a map",
    };
    advice(what, ONLY_SOURCE)
}

pub(super) fn foreign_version(version: u32) -> Error {
    let family = match version {
        17 => "a Vampire: Bloodlines map",
        18 => "a Half-Life 2 beta map",
        22 => "an INFRA map",
        25 => "a Strata Source map",
        27 => "a Contagion map",
        100 => "a Counter-Strike Online 2 map",
        0x0004_0014 => "a Dark Messiah map",
        _ => "a map of an unknown branch",
    };
    Error::Foreign(format!("{family} (VBSP version {version}); {ONLY_SOURCE}"))
}
