//! An original texture as shared PNG files.

use super::Originals;
use crate::stand_ins::{StandIns, png};
use dotbsp_formats::vtf::{Picture, Texture};
use image::buffer::ConvertBuffer;
use image::{RgbImage, RgbaImage};
use sha2::{Digest, Sha256};
use std::sync::Arc;

/// Of one texture. The rest are left out.
const MOST_FRAMES: usize = 64;

/// What a material does with a texture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Its alpha, if any, is a mask for something else.
    Opaque,
    SeeThrough,
    Normal,
    /// Its alpha says which parts glow.
    Emission,
    /// A decal that multiplies what is under it by twice its colour.
    Modulation,
}

pub(crate) struct Images {
    pub frames: Vec<String>,
    pub size: [usize; 2],
    pub has_holes: bool,
}

/// `name` is without `materials/` and its ending.
pub(crate) fn images(
    originals: &Originals,
    name: &str,
    purpose: Purpose,
    stand_ins: &mut StandIns,
) -> Option<Images> {
    let file = originals.file(&format!("materials/{name}.vtf"))?;
    let texture = originals.check(&file.path, Texture::read(&file.bytes))?;
    originals.note_used(&file);
    let is_translucent = |picture: Picture| picture.pixels.chunks(4).any(|it| it[3] < 250);
    let has_holes = match purpose {
        Purpose::SeeThrough => is_translucent(texture.thumbnail(128)),
        other => other == Purpose::Modulation,
    };
    // One with no holes is the same file for either purpose.
    let purpose = match purpose {
        Purpose::SeeThrough if !has_holes => Purpose::Opaque,
        other => other,
    };
    let count = match purpose {
        Purpose::Normal | Purpose::Emission => 1,
        _ => texture.frames.min(MOST_FRAMES),
    };
    let size = texture.size;
    let digest = Sha256::new_with_prefix(&file.bytes).chain_update(format!("{purpose:?}"));
    let digest = hex::encode(&digest.finalize()[..12]);
    let bytes: Arc<[u8]> = file.bytes.into();
    let frames = (0..count).map(|frame| {
        let bytes = bytes.clone();
        stand_ins.share(format!("original/{digest}-{frame}.png"), move || {
            let texture = Texture::read(&bytes).expect("it has been read before");
            encode(texture.picture(frame), purpose)
        })
    });
    Some(Images {
        frames: frames.collect(),
        size,
        has_holes,
    })
}

pub(crate) fn to_image(Picture { size, pixels }: Picture) -> RgbaImage {
    RgbaImage::from_raw(size[0] as u32, size[1] as u32, pixels).expect("four bytes a pixel")
}

fn encode(picture: Picture, purpose: Purpose) -> Vec<u8> {
    let mut image = to_image(picture);
    for pixel in image.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        pixel.0 = match purpose {
            Purpose::Opaque | Purpose::SeeThrough => break,
            // The engine's green points down the image, and glTF's up.
            Purpose::Normal => [red, 255 - green, blue, 255],
            Purpose::Emission => pixel
                .0
                .map(|it| (u16::from(it) * u16::from(alpha) / 255) as u8),
            Purpose::Modulation => {
                let darkening = 255 - red.min(green).min(blue).saturating_mul(2);
                [red / 2, green / 2, blue / 2, darkening.saturating_sub(8)]
            }
        };
    }
    match purpose {
        Purpose::SeeThrough | Purpose::Modulation => png(&image),
        _ => png(&ConvertBuffer::<RgbImage>::convert(&image)),
    }
}
