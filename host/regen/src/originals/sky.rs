//! The six sides of an original sky, joined into one panorama.

use super::texture::to_image;
use crate::map::Map;
use crate::stand_ins::{StandIns, direction_at};
use dotbsp_formats::vtf::Texture;
use glam::{Vec2, Vec3};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::sample_bilinear;
use image::{Rgb, RgbImage, RgbaImage};
use sha2::{Digest, Sha256};

/// The end of each side's name, and the directions in which it lies, runs right, and runs up.
const SIDES: [(&str, [Vec3; 3]); 6] = [
    ("rt", [Vec3::X, Vec3::NEG_Y, Vec3::Z]),
    ("lf", [Vec3::NEG_X, Vec3::Y, Vec3::Z]),
    ("bk", [Vec3::Y, Vec3::X, Vec3::Z]),
    ("ft", [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z]),
    ("up", [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X]),
    ("dn", [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X]),
];
/// In pixels. A panorama is four sides wide.
const LONGEST_SIDE: usize = 1024;

/// A texture's file, and how its material scales it: many sides show only the upper half.
type Side = (Vec<u8>, Vec2);

/// `None` unless all sides are there, but for the one below.
pub(crate) fn panorama(map: &Map, name: &str, stand_ins: &mut StandIns) -> Option<String> {
    let originals = &map.originals;
    originals.art.as_ref()?;
    let files = SIDES.map(|(ending, _)| {
        let record = map.records.material(&format!("skybox/{name}{ending}"));
        let keys = ["$basetexture", "$hdrbasetexture"];
        let texture = keys.into_iter().find_map(|key| record.texture(key));
        let texture = texture.unwrap_or(record.name.clone());
        let file = originals.file(&format!("materials/{texture}.vtf"))?;
        originals.check(&file.path, Texture::read(&file.bytes))?;
        let scale = record.scale("$basetexturetransform");
        Some((file, scale.unwrap_or(Vec2::ONE)))
    });
    if files[..5].iter().any(Option::is_none) {
        return None;
    }
    let (mut digest, mut sides) = (Sha256::new(), Vec::new());
    for (file, scale) in files.into_iter().flatten() {
        originals.note_used(&file);
        digest.update(&file.bytes);
        digest.update(scale.to_string());
        sides.push((file.bytes, scale));
    }
    let name = format!("original/{}.jpg", hex::encode(&digest.finalize()[..12]));
    Some(stand_ins.share(name, move || join(&sides)))
}

fn join(sides: &[Side]) -> Vec<u8> {
    let decode = |(bytes, scale): &Side| {
        let texture = Texture::read(bytes).expect("it has been read before");
        (to_image(texture.thumbnail(LONGEST_SIDE)), *scale)
    };
    let sides: Vec<(RgbaImage, Vec2)> = sides.iter().map(decode).collect();
    let width = 4 * sides[0].0.width().clamp(64, LONGEST_SIDE as u32);
    let image = RgbImage::from_fn(width, width / 2, |x, y| {
        let way = direction_at(x, y, width);
        let all = SIDES.iter().map(|(_, axes)| axes).zip(&sides);
        let nearest = all.max_by(|(a, _), (b, _)| a[0].dot(way).total_cmp(&b[0].dot(way)));
        let ([ahead, right, up], (image, scale)) = nearest.expect("it has five sides");
        let at = Vec2::new(right.dot(way), -up.dot(way)) / ahead.dot(way).max(0.01);
        let at = ((at + 1.0) / 2.0 * *scale).clamp(Vec2::ZERO, Vec2::ONE);
        let pixel = sample_bilinear(image, at.x, at.y).map_or([0; 4], |pixel| pixel.0);
        Rgb([pixel[0], pixel[1], pixel[2]])
    });
    let mut bytes = Vec::new();
    image
        .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92))
        .expect("a non-empty image encodes into memory");
    bytes
}
