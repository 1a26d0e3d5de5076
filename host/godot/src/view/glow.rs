//! What every material shares: the baked light with its switches, the fog and the exposure.
//!
//! What changes lies in one small texture, so that no material has to be updated.

use super::number_in;
use super::paint::image_of;
use crate::source::Source;
use dotbsp_manifest::Fog;
use dotbsp_manifest::space::linear;
use dotbsp_world::kinds::effects;
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Texture2DArray};
use godot::prelude::*;

/// A pattern has a letter for each tenth of a second: `a` is dark and `m` is as baked.
const STEADY: &str = "m";

pub struct Glow {
    fixed: Vec<(&'static str, Variant)>,
    state: Gd<ImageTexture>,
    written: Vec<[f32; 4]>,
    /// Each style's number and pattern, in the order of their images.
    styles: Vec<(u8, String)>,
    /// The map's and the 3D skybox's, each with the metres in one of its units.
    fogs: [(Option<Fog>, f32); 2],
    exposure: f32,
    seconds: f64,
}

impl Glow {
    pub fn new(source: &Source) -> Self {
        let manifest = &source.manifest;
        let mut fixed = Vec::new();
        let mut styles = Vec::new();
        let image = |number: u32| source.images.get(number as usize);
        if let Some(lightmap) = &manifest.lightmap
            && let Some(atlas) = image(lightmap.image)
        {
            let texture = ImageTexture::create_from_image(&image_of(atlas));
            fixed.push(("atlas", texture.to_variant()));
            fixed.push(("intensity", lightmap.intensity.to_variant()));
            let first = lightmap.styles.first().and_then(|style| image(style.image));
            let size = first.map(|it| it.dimensions());
            let mut layers = Array::new();
            for style in &lightmap.styles {
                if let Some(layer) = image(style.image).filter(|it| Some(it.dimensions()) == size) {
                    layers.push(&image_of(layer));
                    styles.push((style.style, if style.on { STEADY } else { "a" }.into()));
                }
            }
            if let Some((_, rows)) = size {
                let mut styled = Texture2DArray::new_gd();
                let share = rows as f32 / atlas.height() as f32;
                styled.create_from_images(&layers);
                fixed.push(("styled", styled.to_variant()));
                fixed.push(("styles", (styles.len() as i32).to_variant()));
                fixed.push(("styled_share", share.to_variant()));
            }
        }
        let environment = &manifest.environment;
        let metres = manifest.metres_per_unit;
        let far = environment.skybox.as_ref();
        let mut glow = Self {
            fixed,
            state: ImageTexture::new_gd(),
            written: Vec::new(),
            styles,
            fogs: [
                (environment.fog.clone(), metres),
                far.map_or((None, metres), |it| (it.fog.clone(), metres / it.scale)),
            ],
            exposure: 1.0,
            seconds: 0.0,
        };
        glow.write();
        glow
    }

    pub fn uniforms(&self) -> Vec<(&'static str, Variant)> {
        let state = ("state", self.state.to_variant());
        self.fixed.iter().cloned().chain([state]).collect()
    }

    pub fn fog(&self) -> Option<&Fog> {
        self.fogs[0].0.as_ref().filter(|fog| is_thick(fog))
    }

    pub fn set_pattern(&mut self, switched: Option<u8>, new_pattern: String) {
        // Style 0 is all the light that no switch reaches.
        let mut styles = self.styles.iter_mut().filter(|(style, _)| *style != 0);
        if let Some((_, pattern)) = styles.find(|(style, _)| Some(*style) == switched) {
            *pattern = new_pattern;
        }
    }

    /// `source` is the fog controller's index in the manifest. Only the map's own controller counts.
    pub fn change_fog(&mut self, source: Option<u32>, on: bool, new: &effects::Fog) {
        let Some(fog) = &mut self.fogs[0].0 else {
            return;
        };
        if Some(fog.entity) != source {
            return;
        }
        if let Some(colour) = &new.fogcolor
            && colour.as_str().split_whitespace().count() >= 3
        {
            fog.colour = linear(dotbsp_keys::colour(colour.as_str()));
        }
        fog.on = on;
        fog.start = number_in(&new.fogstart).unwrap_or(fog.start);
        fog.end = number_in(&new.fogend).unwrap_or(fog.end);
        fog.max_density = number_in(&new.fogmaxdensity).unwrap_or(fog.max_density);
    }

    pub fn update(&mut self, seconds: f64) {
        self.seconds = seconds;
        self.write();
    }

    pub fn expose(&mut self, exposure: f32) {
        self.exposure = exposure;
        self.write();
    }

    /// Writes the state texture if it has changed, in the order that `common.gdshaderinc` reads it.
    fn write(&mut self) {
        let fogs = self.fogs.iter().flat_map(|(fog, metres)| {
            match fog.as_ref().filter(|fog| is_thick(fog)) {
                Some(fog) => [
                    fog.colour.extend(0.0).into(),
                    [
                        fog.start * metres,
                        fog.end * metres,
                        fog.max_density.clamp(0.0, 1.0),
                        0.0,
                    ],
                ],
                None => [[0.0; 4], [0.0, 1.0, 0.0, 0.0]],
            }
        });
        let levels = self.styles.iter().map(|(_, pattern)| {
            let at = (self.seconds * 10.0) as usize % pattern.len().max(1);
            let letter = pattern.as_bytes().get(at).copied().unwrap_or(b'm');
            [f32::from(letter.clamp(b'a', b'z') - b'a') / 12.0; 4]
        });
        let texels = Vec::from_iter([[self.exposure; 4]].into_iter().chain(fogs).chain(levels));
        if texels == self.written {
            return;
        }
        let bytes = PackedFloat32Array::from(texels.as_flattened()).to_byte_array();
        let mut image = Image::new_gd();
        image.set_data(texels.len() as i32, 1, false, Format::RGBAF, &bytes);
        if self.written.is_empty() {
            self.state.set_image(&image);
        } else {
            self.state.update(&image);
        }
        self.written = texels;
    }
}

fn is_thick(fog: &Fog) -> bool {
    fog.on && fog.end > fog.start
}
