//! People's seats at a running world.
//!
//! A client sends one [`Input`] for each tick, and its [`Seat`] on the server uses one in each tick.
//! Nothing else that a client says moves a body. The seat answers each tick with an [`Update`], from
//! which the client's [`Prediction`] works out where the inputs still under way will take the body.
//! The transport is the program's, and must keep messages whole and in order.

mod acting;
mod backlog;
mod message;
mod prediction;
mod respawn;
mod seat;
mod warm_up;

pub use acting::mirror;
pub use message::{Input, MessageError, Request, Update};
pub use prediction::Prediction;
pub use respawn::ask_to_respawn;
pub use seat::{LONGEST_CHAT, Seat};
pub use warm_up::{Advice, WarmUp};
