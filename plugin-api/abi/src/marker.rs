//! How a plugin states its API level in bytes that can be read without opening
//! the library, as opening it runs its code.

/// Followed by the level in [`DIGITS`] decimal digits. A plugin holds it exactly once.
pub const MAGIC: &[u8] = b"dotbsp plugin, API level ";
/// How many digits follow [`MAGIC`].
pub const DIGITS: usize = 6;
/// The length of a whole marker.
pub const SIZE: usize = MAGIC.len() + DIGITS;

/// The exported `u32` that repeats the level.
pub const LEVEL_SYMBOL: &str = "DOTBSP_PLUGIN_LEVEL";
/// The exported `abi_stable` library header that leads to the [`Root`](crate::Root).
pub const HEADER_SYMBOL: &str = "DOTBSP_PLUGIN_HEADER";

/// The marker for a level.
pub const fn of_level(mut level: u32) -> [u8; SIZE] {
    let mut marker = [0; SIZE];
    let mut at = SIZE;
    while at > 0 {
        at -= 1;
        if at < MAGIC.len() {
            marker[at] = MAGIC[at];
        } else {
            marker[at] = b'0' + (level % 10) as u8;
            level /= 10;
        }
    }
    marker
}
