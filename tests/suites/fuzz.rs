//! A short, seeded run of each parser on damaged samples, under a memory cap.

use dotbsp_tests::{Ran, capped, example};
use std::process::Command;

#[test]
fn no_parser_panics_hangs_or_trusts_a_count() {
    for (parser, rounds) in [
        ("vbsp", 150),
        ("entities", 1000),
        ("vmt", 2000),
        ("fgd", 2000),
        ("datamap", 2000),
        ("gma", 2000),
        ("vtf", 2000),
        ("manifest", 400),
        ("snapshot", 2000),
        ("wire", 2000),
    ] {
        let mut fuzz = Command::new(example("fuzz"));
        fuzz.args([parser, "--rounds", &rounds.to_string()]);
        let ran = Ran::of(capped(&fuzz, 1024)).succeeds();
        ran.prints(&format!("{rounds} inputs"));
    }
}
