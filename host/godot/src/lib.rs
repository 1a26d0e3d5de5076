//! The Godot 4 extension. Its node `DotMapWorld` shows and drives the same sim as the command line.

mod bodies;
mod callables;
mod export;
mod lobby;
mod map;
mod node;
mod own;
mod plugins;
mod profile;
mod screen;
mod source;
mod space;
mod values;
mod view;

#[expect(unsafe_code, reason = "the engine's entry point")]
mod entry {
    use godot::prelude::*;

    struct DotMap;

    // SAFETY: the extension touches the engine only through the bindings, on the thread that calls it.
    #[gdextension]
    unsafe impl ExtensionLibrary for DotMap {}
}
