//! The three kinds of art: better stand-ins, packs, and the originals.

mod animation;
mod clients;
mod defaults;
mod fitting;
mod formats;
mod originals;
mod packs;
mod preview;
