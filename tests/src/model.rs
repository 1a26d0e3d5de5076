//! The files of a small model: a tetrahedron with two bones, two skins, a sequence and collision.

const CHECKSUM: i32 = 7;
const CORNERS: [[f32; 3]; 4] = [
    [0.0; 3],
    [16.0, 0.0, 0.0],
    [0.0, 16.0, 0.0],
    [0.0, 0.0, 16.0],
];
const TRIANGLES: [[u16; 3]; 4] = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];

/// A file that grows as its fields are written.
#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn bytes(&mut self, at: usize, bytes: &[u8]) {
        self.0.resize(self.0.len().max(at + bytes.len()), 0);
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
    }

    fn shorts(&mut self, at: usize, numbers: &[u16]) {
        self.bytes(
            at,
            &Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())),
        );
    }

    fn words(&mut self, at: usize, numbers: &[i32]) {
        self.bytes(
            at,
            &Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())),
        );
    }

    fn floats(&mut self, at: usize, numbers: &[f32]) {
        self.bytes(
            at,
            &Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())),
        );
    }

    /// Adds text at the end, and has a field of the record at `record` point to it.
    fn name(&mut self, record: usize, field: usize, text: &str) {
        let end = self.0.len();
        self.bytes(end, format!("{text}\0").as_bytes());
        self.words(record + field, &[(end - record) as i32]);
    }
}

/// Its material is `own/skin`, and its sequence `wave`.
pub fn mdl() -> Vec<u8> {
    const KEYS: &str = "mdlkeyvalue { prop_data { base Wooden.Small health 9 } }";
    let [
        bones,
        animation,
        sequence,
        material,
        folder,
        skins,
        part,
        model,
        mesh,
        frames,
    ] = [408, 840, 940, 1152, 1216, 1220, 1224, 1240, 1388, 1504];
    let mut file = Writer::default();
    file.bytes(0, b"IDST");
    file.words(4, &[48, CHECKSUM]);
    file.floats(104, &[0.0, 0.0, 0.0, 16.0, 16.0, 16.0]);
    file.floats(328, &[20.0]);
    let lists = [
        (156, 2, bones),
        (180, 1, animation),
        (188, 1, sequence),
        (204, 1, material),
        (212, 1, folder),
        (224, 2, skins),
        (232, 1, part),
    ];
    for (field, count, start) in lists {
        file.words(field, &[count, start as i32]);
    }
    file.words(220, &[1]);
    file.words(part + 4, &[1, 1, (model - part) as i32]);
    file.words(model + 72, &[1, (mesh - model) as i32]);

    file.floats(animation + 8, &[30.0]);
    file.words(animation + 16, &[4]);
    file.words(animation + 56, &[(frames - animation) as i32]);
    file.words(sequence + 60, &[208]);
    // The root stands still, and the second bone has runs of values for its turn and its place.
    file.bytes(frames, &[0, 0x03, 16, 0]);
    file.shorts(frames + 4, &[0x8000, 0x8000, 0x4000]);
    file.bytes(frames + 16, &[1, 0x0c, 0, 0]);
    file.shorts(frames + 20, &[12, 0, 0, 6, 0, 0, 0x0404, 0, 10, 20, 30]);

    for (number, name) in ["root", "tip"].into_iter().enumerate() {
        let bone = bones + 216 * number;
        file.name(bone, 0, name);
        file.words(bone + 4, &[number as i32 - 1]);
        file.floats(bone + 56, &[1.0]);
        file.floats(bone + 72, &[0.01; 6]);
        for axis in 0..3 {
            file.floats(bone + 96 + 20 * axis, &[1.0]);
        }
    }
    file.name(sequence, 4, "wave");
    file.name(material, 0, "skin");
    file.name(0, folder, "own/");
    file.name(0, 308, "wood");
    file.name(0, 312, KEYS);
    file.words(316, &[KEYS.len() as i32]);
    file.0
}

pub fn vvd() -> Vec<u8> {
    let mut file = Writer::default();
    file.bytes(0, b"IDSV");
    file.words(4, &[4, CHECKSUM, 1, 4]);
    // One run restores the order of all four vertices.
    file.words(48, &[1, 64, 80, 0, 0, 0, 4]);
    for (number, corner) in CORNERS.iter().enumerate() {
        let vertex = 80 + 48 * number;
        file.floats(vertex, &[1.0]);
        file.bytes(vertex + 12, &[number as u8 % 2, 0, 0, 1]);
        file.floats(vertex + 16, corner);
        file.floats(vertex + 28, &[0.0, 0.0, 1.0, corner[0], corner[1]]);
    }
    file.0
}

pub fn vtx() -> Vec<u8> {
    let mut file = Writer::default();
    file.words(0, &[7, 0, 0, 0, CHECKSUM]);
    // A body part, a model, a level, a mesh and a group, each right behind the one that lists it.
    file.words(28, &[1, 36, 1, 8, 1, 8, 1, 12, 0, 1, 9]);
    file.words(73, &[4, 25, 12, 61]);
    for number in 0..4 {
        file.shorts(102 + 9 * usize::from(number), &[number]);
    }
    file.shorts(134, TRIANGLES.as_flattened());
    file.0
}

pub fn phy() -> Vec<u8> {
    let [surface, node, piece, points, text] = [48, 96, 124, 204, 268];
    let mut file = Writer::default();
    file.words(0, &[16, 0, 1, CHECKSUM, text as i32 - 20]);
    file.bytes(20, b"VPHY");
    file.words(surface + 32, &[(node - surface) as i32]);
    file.words(node + 4, &[(piece - node) as i32]);
    file.words(piece, &[(points - piece) as i32, 0, 0, 4]);
    for (number, ([a, b, c], [x, y, z])) in TRIANGLES.into_iter().zip(CORNERS).enumerate() {
        file.shorts(piece + 20 + 16 * number, &[a, 0, b, 0, c]);
        file.floats(points + 16 * number, &[x, -z, y].map(|it| it * 0.0254));
    }
    file.bytes(text, b"solid { name root mass 20 }\0");
    file.0
}

/// The light at the vertices of one prop.
pub fn vhv() -> Vec<u8> {
    let mut file = Writer::default();
    file.words(0, &[2, CHECKSUM, 0, 4, 4, 1]);
    file.words(40, &[0, 4, 68]);
    file.bytes(68, &[90; 16]);
    file.0
}
