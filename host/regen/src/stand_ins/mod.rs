//! The files that maps share: generated images and sounds, and a game's own files.

mod audio;
mod noise;
mod painters;

use crate::{Error, Result};
use dotbsp_rules::library::{Sound, Texture};
use dotbsp_rules::rows::OwnFile;
use glam::Vec3;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageBuffer, PixelWithColorType};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};

/// Under the output folder. No game's name can start with `_`.
const SHARED_FOLDER: &str = "_stand_ins";

/// A shared file, made only when someone asks for its bytes.
pub struct SharedFile(Content);

enum Content {
    Image { id: &'static str, is_cut: bool },
    Sound { sound: &'static Sound, looped: bool },
    Copy(Vec<u8>),
}

impl SharedFile {
    pub fn bytes(&self) -> Vec<u8> {
        match &self.0 {
            Content::Image { id, is_cut } => png(&painters::paint(id, *is_cut)),
            Content::Sound { sound, looped } => audio::wav(sound, *looped),
            Content::Copy(bytes) => bytes.clone(),
        }
    }
}

/// The shared files that one map uses.
#[derive(Default)]
pub(crate) struct StandIns {
    pub files: BTreeMap<String, SharedFile>,
    /// The name, author and licence of each of the game's own files.
    pub credits: BTreeSet<[String; 3]>,
}

pub(crate) struct Image {
    /// Relative to a map's folder.
    pub path: String,
    pub has_holes: bool,
    pub is_own: bool,
    mean: f32,
}

impl Image {
    /// The tint that gives the image this mean colour, as nearly as a tint can.
    pub fn tint_for(&self, colour: Vec3) -> Vec3 {
        let tint = colour.max(Vec3::ZERO) / self.mean;
        tint / tint.max_element().max(1.0)
    }
}

impl StandIns {
    /// With `needs_holes`, a stand-in that has none is given some, so that alpha testing shows.
    pub fn image(&mut self, texture: &'static Texture, needs_holes: bool) -> Image {
        let id = texture.id.as_str();
        let has_own_holes = painters::has_holes(id);
        let is_cut = needs_holes && !has_own_holes;
        let name = format!("textures/{id}{}.png", if is_cut { "-cut" } else { "" });
        Image {
            path: self.share(name, || Content::Image { id, is_cut }),
            has_holes: has_own_holes || is_cut,
            is_own: false,
            mean: painters::mean(id),
        }
    }

    pub fn sound(&mut self, sound: &'static Sound, looped: bool) -> String {
        let name = format!(
            "sounds/{}{}.wav",
            sound.id,
            if looped { "-loop" } else { "" }
        );
        self.share(name, || Content::Sound { sound, looped })
    }

    pub fn own_image(&mut self, file: &OwnFile) -> Result<Image> {
        let fault = |cause: String| Error::OwnFile(format!("{}: {cause}", file.path.display()));
        let decoded =
            image::load_from_memory(&file.bytes).map_err(|error| fault(error.to_string()))?;
        self.credit(file);
        Ok(Image {
            path: self.embedded_image(&file.bytes).map_err(fault)?,
            has_holes: decoded.color().has_alpha()
                && decoded.into_rgba8().pixels().any(|pixel| pixel[3] < 255),
            is_own: true,
            mean: 1.0,
        })
    }

    pub fn embedded_image(&mut self, bytes: &[u8]) -> std::result::Result<String, String> {
        match image::guess_format(bytes) {
            Ok(image::ImageFormat::Png) => Ok(self.copy(bytes, "png")),
            Ok(image::ImageFormat::Jpeg) => Ok(self.copy(bytes, "jpg")),
            _ => Err("an image must be a PNG or a JPEG".into()),
        }
    }

    pub fn own(&mut self, file: &OwnFile) -> String {
        self.credit(file);
        self.copy(&file.bytes, &file.extension)
    }

    pub fn credit(&mut self, file: &OwnFile) {
        self.credits
            .insert([file.name.clone(), file.author.clone(), file.licence.clone()]);
    }

    /// Named by its contents, so that two games' files never collide.
    fn copy(&mut self, bytes: &[u8], extension: &str) -> String {
        let name = format!(
            "own/{}.{extension}",
            hex::encode(&Sha256::digest(bytes)[..12])
        );
        self.share(name, || Content::Copy(bytes.to_vec()))
    }

    fn share(&mut self, name: String, content: impl FnOnce() -> Content) -> String {
        let path = format!("{SHARED_FOLDER}/{name}");
        self.files
            .entry(path.clone())
            .or_insert_with(|| SharedFile(content()));
        format!("../../{path}")
    }
}

pub(crate) fn png<P: PixelWithColorType<Subpixel = u8>>(
    image: &ImageBuffer<P, Vec<u8>>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Paeth);
    image
        .write_with_encoder(encoder)
        .expect("a non-empty image encodes into memory");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use dotbsp_rules::library::Library;

    #[test]
    fn every_texture_has_its_own_picture_and_the_stated_mean() {
        let mut seen = BTreeSet::new();
        for texture in &Library::get().textures {
            let id = texture.id.as_str();
            let image = painters::paint(id, false);
            let light = image
                .pixels()
                .map(|pixel| dotbsp_manifest::space::from_srgb(pixel[0]));
            let mean = light.sum::<f32>() / image.pixels().len() as f32;
            assert!((mean - painters::mean(id)).abs() < 0.05, "{id}: {mean}");
            assert_eq!(
                image.pixels().any(|pixel| pixel[1] < 128),
                painters::has_holes(id),
                "{id}"
            );
            assert!(seen.insert(image.into_raw()), "{id} has no painter");
        }
    }

    #[test]
    fn every_sound_is_audible_and_a_one_shot_dies_away() {
        for sound in &Library::get().sounds {
            let loudness = |looped| {
                let bytes = audio::wav(sound, looped);
                let samples: Vec<i16> = hound::WavReader::new(&bytes[..])
                    .unwrap()
                    .samples()
                    .map(|sample| sample.unwrap())
                    .collect();
                let peak = |part: &[i16]| {
                    part.iter()
                        .map(|sample| sample.unsigned_abs())
                        .max()
                        .unwrap()
                };
                (peak(&samples), peak(&samples[samples.len() * 19 / 20..]))
            };
            let (shot, shot_end) = loudness(false);
            let (looped, loop_end) = loudness(true);
            assert!(shot > 4000 && shot_end < shot / 20, "{}", sound.id);
            assert!(looped > 4000 && loop_end > looped / 20, "{}", sound.id);
        }
    }
}
