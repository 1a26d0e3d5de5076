//! The files that maps share: generated images and sounds, those of games and packs, and originals.

mod audio;
mod canvas;
mod noise;
mod own;
mod painters;
mod skies;
mod textures;

pub(crate) use painters::Cut;
pub(crate) use skies::{SkyLayer, direction_at};

use dotbsp_manifest::SurfaceMaps;
use dotbsp_rules::library::{Sound, Texture};
use dotbsp_rules::pack::Packs;
use glam::Vec3;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageBuffer, PixelWithColorType};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

/// Under the output folder. No game's name can start with `_`.
const SHARED_FOLDER: &str = "_stand_ins";
/// From a map's folder to the output folder.
const UP: &str = "../../";

/// A shared file, made only when someone asks for its bytes.
pub struct SharedFile(Box<dyn Fn() -> Vec<u8> + Send + Sync>);

impl SharedFile {
    pub fn bytes(&self) -> Vec<u8> {
        self.0()
    }
}

/// The shared files that one map uses.
#[derive(Default)]
pub(crate) struct StandIns {
    pub files: BTreeMap<String, SharedFile>,
    /// The name, author and licence of each file of the game or a pack.
    pub credits: BTreeSet<[String; 3]>,
}

pub(crate) struct Image {
    /// Relative to a map's folder.
    pub path: String,
    pub maps: SurfaceMaps,
    pub has_holes: bool,
    mean: Vec3,
}

pub(crate) struct Chosen {
    pub image: Image,
    pub tint: Vec3,
    /// The width of one tile in map units; `None` keeps the original's repeat.
    pub size: Option<f32>,
}

impl Image {
    /// The tint that takes its mean colour this share of the way to another, as nearly as a tint can.
    fn tint_towards(&self, colour: Vec3, share: f32) -> Vec3 {
        let whole = colour.max(Vec3::ZERO) / self.mean.max(Vec3::splat(1e-3));
        let tint = whole.powf(share);
        tint / tint.max_element().max(1.0)
    }
}

impl StandIns {
    /// A pack's image for a material's name or its stand-in, or else the generated one. A pack's image with
    /// no holes is passed over where some are needed. `colour` is the mean that the original has.
    pub fn choose(
        &mut self,
        packs: &Packs,
        name: &str,
        texture: &'static Texture,
        cut: Cut,
        colour: Vec3,
    ) -> crate::Result<Chosen> {
        let needs_holes = cut != Cut::None || painters::has_holes(&texture.id);
        if let Some(rule) = packs.textures.find(name, &[&texture.id])
            && (!needs_holes || own::measure(&rule.row.colour)?.0.has_holes)
        {
            let image = self.pack_image(&rule.row)?;
            return Ok(Chosen {
                tint: image.tint_towards(colour, rule.row.tint),
                size: rule.row.size.or(texture.size),
                image,
            });
        }
        let image = self.generated_image(texture, cut);
        Ok(Chosen {
            tint: image.tint_towards(colour, 1.0),
            size: texture.size,
            image,
        })
    }

    /// A stand-in that has holes of its own is not cut again.
    fn generated_image(&mut self, texture: &'static Texture, cut: Cut) -> Image {
        let id = texture.id.as_str();
        let has_own_holes = painters::has_holes(id);
        let cut = if has_own_holes { Cut::None } else { cut };
        let shades = Arc::new(LazyLock::new(move || textures::Shades::paint(texture)));
        let mut share = |ending: &str, make: fn(&textures::Shades, Cut) -> Vec<u8>| {
            let shades = shades.clone();
            self.share(format!("textures/{id}{ending}.png"), move || {
                make(&shades, cut)
            })
        };
        let mut maps = SurfaceMaps::default();
        if texture.depth > 0.0 {
            maps.normal = Some(share("-normal", |it, _| png(&it.normals())));
            maps.roughness = Some(share("-roughness", |it, _| png(&it.roughness())));
        }
        Image {
            path: share(cut.ending(), textures::Shades::colour_png),
            maps,
            has_holes: has_own_holes || cut != Cut::None,
            mean: Vec3::splat(painters::mean(id)),
        }
    }

    pub fn sky(&mut self, layer: SkyLayer) -> String {
        let name = format!("skies/{layer:?}.png").to_lowercase();
        self.share(name, move || png(&skies::paint(layer)))
    }

    pub fn sound(&mut self, sound: &'static Sound, looped: bool) -> String {
        let ending = if looped { "-loop" } else { "" };
        let name = format!("sounds/{}{ending}.wav", sound.id);
        self.share(name, move || audio::wav(sound, looped))
    }

    /// Named by its contents, so that two games' files never collide.
    pub fn copy(&mut self, folder: &str, bytes: &[u8], extension: &str) -> String {
        let digest = hex::encode(&Sha256::digest(bytes)[..12]);
        let bytes = bytes.to_vec();
        self.share(format!("{folder}/{digest}.{extension}"), move || {
            bytes.clone()
        })
    }

    /// Gives the file's path from a map's folder.
    pub fn share(
        &mut self,
        name: String,
        make: impl Fn() -> Vec<u8> + Send + Sync + 'static,
    ) -> String {
        let path = format!("{SHARED_FOLDER}/{name}");
        let relative = format!("{UP}{path}");
        let file = || SharedFile(Box::new(make));
        self.files.entry(path).or_insert_with(file);
        relative
    }

    /// Of a file that [`Self::share`] has given this path.
    pub fn bytes(&self, relative: &str) -> Option<Vec<u8>> {
        Some(self.files.get(relative.strip_prefix(UP)?)?.bytes())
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
            let bytes = textures::Shades::paint(texture).colour_png(Cut::None);
            let image = image::load_from_memory(&bytes).unwrap().into_rgba8();
            for channel in 0..3 {
                let light = image.pixels().map(|pixel| pixel[channel]);
                let light = light.map(dotbsp_manifest::space::from_srgb);
                let mean = light.map(f64::from).sum::<f64>() / image.pixels().len() as f64;
                let miss = mean - f64::from(painters::mean(id));
                assert!(miss.abs() < 0.05, "{id}: {mean}");
            }
            assert_eq!(
                image.pixels().any(|pixel| pixel[3] < 128),
                painters::has_holes(id),
                "{id}"
            );
            assert!(seen.insert(bytes), "{id} has no painter");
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
