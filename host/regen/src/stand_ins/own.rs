//! The files of a game's rows and packs, among the shared ones.

use super::{Image, StandIns, png};
use crate::{Error, Result};
use dotbsp_manifest::SurfaceMaps;
use dotbsp_manifest::space::linear;
use dotbsp_rules::pack::TextureArt;
use dotbsp_rules::{ImageFacts, OwnFile};
use glam::Vec3;
use image::imageops::{FilterType, resize};
use image::{GrayImage, ImageFormat, Rgb, RgbImage};
use std::sync::Arc;

/// The roughness, as a byte, of a material that has only a metal map.
const USUAL_ROUGHNESS: u8 = 128;

impl StandIns {
    pub fn own_image(&mut self, file: &OwnFile) -> Result<Image> {
        let (facts, extension) = measure(file)?;
        Ok(Image {
            path: self.own_as(file, extension),
            maps: SurfaceMaps::default(),
            has_holes: facts.has_holes,
            mean: facts.mean,
        })
    }

    pub fn pack_image(&mut self, art: &TextureArt) -> Result<Image> {
        let mut path = |file: &Option<OwnFile>| {
            let image = file.as_ref().map(|file| self.own_image(file));
            Ok::<_, Error>(image.transpose()?.map(|image| image.path))
        };
        let mut maps = SurfaceMaps {
            normal: path(&art.normal)?,
            emission: path(&art.emission)?,
            ..SurfaceMaps::default()
        };
        match &art.metal {
            None => maps.roughness = path(&art.roughness)?,
            Some(metal) => {
                maps.roughness = Some(self.join(art.roughness.as_ref(), metal)?);
                maps.metal = 1.0;
            }
        }
        let colour = self.own_image(&art.colour)?;
        Ok(Image { maps, ..colour })
    }

    pub fn embedded_image(&mut self, bytes: &[u8]) -> std::result::Result<String, String> {
        Ok(self.copy("own", bytes, extension_of(bytes)?))
    }

    pub fn own(&mut self, file: &OwnFile) -> String {
        self.own_as(file, &file.extension)
    }

    pub fn credit(&mut self, file: &OwnFile) {
        self.credits
            .insert([file.name.clone(), file.author.clone(), file.licence.clone()]);
    }

    fn own_as(&mut self, file: &OwnFile, extension: &str) -> String {
        self.credit(file);
        let name = format!("own/{}.{extension}", hex::encode(&file.digest[..12]));
        let bytes = file.bytes.clone();
        self.share(name, move || bytes.to_vec())
    }

    /// glTF wants roughness and metalness in one image.
    fn join(&mut self, roughness: Option<&OwnFile>, metal: &OwnFile) -> Result<String> {
        let mut name = "own/metal".to_owned();
        for file in roughness.into_iter().chain([metal]) {
            measure(file)?;
            self.credit(file);
            name += &format!("-{}", hex::encode(&file.digest[..8]));
        }
        let (roughness, metal) = (roughness.map(|it| it.bytes.clone()), metal.bytes.clone());
        Ok(self.share(name + ".png", move || {
            let metal = grey(&metal);
            let (width, height) = metal.dimensions();
            let resized = |bytes| resize(&grey(bytes), width, height, FilterType::Triangle);
            let roughness = roughness.as_ref().map(resized);
            png(&RgbImage::from_fn(width, height, |x, y| {
                let rough = roughness.as_ref().map(|it| it[(x, y)][0]);
                Rgb([255, rough.unwrap_or(USUAL_ROUGHNESS), metal[(x, y)][0]])
            }))
        }))
    }
}

fn grey(bytes: &Arc<[u8]>) -> GrayImage {
    let image = image::load_from_memory(bytes).expect("it has been measured");
    image.into_luma8()
}

/// Also gives the ending that its contents call for.
pub(super) fn measure(file: &OwnFile) -> Result<(ImageFacts, &'static str)> {
    let fault = |cause: &String| Error::OwnFile(format!("{}: {cause}", file.path.display()));
    let facts = file.measured.get_or_init(|| {
        let image = image::load_from_memory(&file.bytes).map_err(|error| error.to_string())?;
        let image = image.into_rgba8();
        let samples = image.pixels().step_by(image.pixels().len() / 4099 + 1);
        let colours = Vec::from_iter(samples.map(|it| linear([it[0], it[1], it[2]])));
        Ok(ImageFacts {
            mean: colours.iter().sum::<Vec3>() / colours.len().max(1) as f32,
            has_holes: image.pixels().any(|pixel| pixel[3] < 255),
        })
    });
    let facts = *facts.as_ref().map_err(fault)?;
    Ok((facts, extension_of(&file.bytes).map_err(|it| fault(&it))?))
}

fn extension_of(bytes: &[u8]) -> std::result::Result<&'static str, String> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => Ok("png"),
        Ok(ImageFormat::Jpeg) => Ok("jpg"),
        _ => Err("an image must be a PNG or a JPEG".into()),
    }
}
