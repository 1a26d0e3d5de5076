//! The C API: `dotbsp-world` for any engine that can call a C library.
//!
//! `cargo xtask generate` writes `include/dotbsp.h` from each `pub` item of these modules and its
//! comment, so those comments are written for a C programmer. Whatever is in the header is kept
//! for ever: a function never changes, and a sized struct only gains fields at its end.

#![expect(unsafe_code, reason = "it exports symbols, and follows C's pointers")]

mod bodies;
mod buttons;
mod callables;
mod calls;
mod entities;
mod geometry;
mod handles;
mod ids;
mod json;
mod peers;
mod players;
mod plugins;
mod pointers;
mod replica;
mod session;
mod sized;
mod status;
mod world;
