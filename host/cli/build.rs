//! Gives the main thread on Windows the 8 MiB of stack that it has on Linux and macOS, in place of 1 or 2.

use std::env;

const STACK: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK}");
    } else {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK}");
    }
}
