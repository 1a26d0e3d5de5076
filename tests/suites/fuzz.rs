//! A short, seeded run of each parser on damaged samples, under a memory cap.

use dotbsp_tests::{Ran, capped, example};
use std::process::Command;

#[test]
fn no_parser_panics_hangs_or_trusts_a_count() {
    let mut list = Command::new(example("fuzz"));
    list.arg("--list");
    let parsers = Ran::of(list).succeeds().stdout;
    assert!(parsers.contains("vbsp\n"));
    for parser in parsers.lines() {
        // Those that regenerate or run a map take longest.
        let rounds = match parser {
            "sound" | "packed-art" | "detail-props" | "pack" => 60,
            "vbsp" => 150,
            "manifest" | "archive" | "recording" | "kept-data" | "kept-run" => 400,
            "entities" | "stripper" | "route" => 1000,
            _ => 2000,
        };
        let mut fuzz = Command::new(example("fuzz"));
        fuzz.args([parser, "--rounds", &rounds.to_string()]);
        let ran = Ran::of(capped(&fuzz, 1024)).succeeds();
        ran.prints(&format!("{rounds} inputs"));
    }
}
