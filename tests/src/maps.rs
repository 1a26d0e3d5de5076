//! Small maps for tests, from descriptions.

use dotbsp_mapgen::MapFile;

/// An entry of a description's `world`: a closed room, 512 units square and 256 high.
pub const ROOM: &str =
    r#"{ room = [-256, -256, 0, 256, 256, 256], texture = "brick/wall", up = "concrete/floor" }"#;

pub fn compile(description: &str) -> MapFile {
    dotbsp_mapgen::compile(description).unwrap_or_else(|error| panic!("{error}"))
}

/// [`ROOM`], and the rest of a description.
pub fn room_with(rest: &str) -> MapFile {
    compile(&format!("world = [{ROOM}]\n{rest}"))
}

pub fn sample(name: &str) -> MapFile {
    let path = crate::checkout().join(format!("games/wipeout/samples/{name}.toml"));
    compile(&std::fs::read_to_string(path).unwrap())
}
