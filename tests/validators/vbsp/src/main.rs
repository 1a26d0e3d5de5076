//! `describe MAP` prints what the crate `vbsp` finds in a map. `time MAP...` prints the seconds that
//! it takes to read each map that it can.

use std::hint::black_box;
use std::time::Instant;
use vbsp::Bsp;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match arguments.split_first() {
        Some((mode, [map])) if mode == "describe" => describe(map),
        Some((mode, maps)) if mode == "time" => time(maps),
        _ => panic!("usage: read-with-vbsp describe MAP | time MAP..."),
    }
}

/// A line of counts, and then a line for each face.
fn describe(path: &str) {
    let bsp = Bsp::read(&std::fs::read(path).unwrap()).unwrap();
    let counts = [
        bsp.entities.iter().count(),
        bsp.brushes.len(),
        bsp.models.len(),
        bsp.displacements.len(),
        bsp.static_props().count(),
    ];
    println!("{counts:?}");
    for face in (0..).map_while(|index| bsp.face(index)) {
        let corners = face.vertices().map(|it| <[f32; 3]>::from(it.position));
        println!("{} {:?}", face.texture().name(), Vec::from_iter(corners));
    }
}

fn time(paths: &[String]) {
    std::panic::set_hook(Box::new(|_| {}));
    for path in paths {
        let bytes = std::fs::read(path).unwrap();
        let began = Instant::now();
        let read = std::panic::catch_unwind(|| black_box(Bsp::read(&bytes)).is_ok());
        if read.unwrap_or(false) {
            println!("{}\t{path}", began.elapsed().as_secs_f64());
        }
    }
}
