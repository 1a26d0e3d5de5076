//! A client's look ahead for its own body, by the code that moves that body on the authority.
//!
//! A [`Mirror`] is a sim in which no time passes. It has a twin of each entity that the client
//! knows of, and packets keep those in place. A [`Forecast`] is a copy of it in which one body and
//! the movers go on. Nothing thinks there, and no link is delivered.

mod forecast;
mod mirror;
mod start;

pub use forecast::Forecast;
pub use mirror::Mirror;
pub use start::{BodySnapshot, Circumstances};
