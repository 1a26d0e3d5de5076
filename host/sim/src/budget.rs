//! The budgets that stop a runaway map, which in the original hangs the server.
//! What passes one is dropped and reported with the entities involved; the rest runs on.

/// How many events one event may set off within its own tick, directly or not.
pub const CHAIN: u32 = 10_000;
/// How many events all chains together may set off within one tick.
pub const TICK: u32 = 1_000_000;
/// How many more deliveries a tick may have than events, through names that many entities share.
pub const FAN_OUT: usize = 1_000_000;
/// How many filters one test may ask.
pub const FILTERS: u32 = 10_000;
/// How many events may wait.
pub const PENDING: usize = 250_000;
/// How many entities there may be beyond the map's own.
pub const ENTITIES: usize = 8192;
/// How many links one entity may have, as `AddOutput` never replaces one.
pub const LINKS: usize = 10_000;
/// How deep components may call each other: filters of filters, makers that make makers.
pub const NESTING: usize = 32;
/// How many different things `unhandled` lists. Ticks can go on for ever, so it needs a limit too.
pub(crate) const UNHANDLED: usize = 10_000;
/// How many HUD items there may be, for all audiences together.
pub const HUD_ITEMS: usize = 8192;
/// How many bytes a game may keep for one map.
pub const KEPT_BYTES: usize = 16 << 20;
/// How many places one search for a path may look at.
pub const PATH_PLACES: usize = 60_000;
