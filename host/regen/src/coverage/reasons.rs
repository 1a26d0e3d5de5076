//! The reasons for which the first measure listed nothing.

pub const IDLE_ROW: &str = "its row gives only what the fallback does";
pub const UNRECORDED_GLASS: &str =
    "it is named as glass, but there is no record of it and its brush seals the world";
pub const UNDRAWN_PICKUP: &str = "a pickup that is not drawn; give its class a model";
pub const DROPPED: &str = "its class is left out of the world";
pub const UNDRAWN_EFFECT: &str = "no client draws its effect";
pub const NOTHING_TO_SHOW: &str = "nothing is drawn that could show it";

pub const NEW: [&str; 6] = [
    IDLE_ROW,
    UNRECORDED_GLASS,
    UNDRAWN_PICKUP,
    DROPPED,
    UNDRAWN_EFFECT,
    NOTHING_TO_SHOW,
];
