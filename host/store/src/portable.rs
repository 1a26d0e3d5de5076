//! The file names that Windows cannot hold. They are avoided on every system, so that a store or an
//! output folder can be copied to any other.

const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];
const NUMBERED_DEVICES: [&str; 2] = ["com", "lpt"];

/// Whether Windows keeps a file or folder of this name as it is, given that each character is allowed.
pub fn is_portable(name: &str) -> bool {
    !is_device(name) && !loses_its_end(name)
}

/// Refused by some file system, or a separator on one.
pub(crate) fn is_unsafe_in_path(c: char) -> bool {
    c.is_control() || "/\\:*?\"<>|".contains(c)
}

/// Windows takes `NUL`, `nul.txt` and `Nul .tar.gz` alike for a device.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end_matches(' ').to_ascii_lowercase();
    let unnumbered = stem.strip_suffix(|c| matches!(c, '0'..='9' | '¹' | '²' | '³'));
    DEVICES.contains(&stem.as_str()) || unnumbered.is_some_and(|it| NUMBERED_DEVICES.contains(&it))
}

/// Windows drops the dots and spaces at the end of a name.
pub(crate) fn loses_its_end(name: &str) -> bool {
    name.ends_with(['.', ' '])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_windows_reserves_is_avoided() {
        for name in ["CON", "nul.txt", "Aux .a.b", "com1", "LPT².x", "a.", "a "] {
            assert!(!is_portable(name), "{name}");
        }
        for name in ["console", "a.con", "com", "com10", "nul_.txt", "a .b"] {
            assert!(is_portable(name), "{name}");
        }
    }
}
