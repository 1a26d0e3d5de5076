//! Small files of art for tests: textures, sounds and pictures.

use crate::{Ran, Sandbox, compile, with_job};
use dotbsp_mapgen::MapFile;
use dotbsp_regen::Job;
use image::RgbaImage;
use serde_json::json;
use std::io::Cursor;

/// A texture of version 7.2, in RGBA8888 with no mipmaps and the placeholder for a reflectivity. Each image is a frame.
pub fn vtf(frames: &[RgbaImage]) -> Vec<u8> {
    const HAS_ALPHA: u32 = 0x2000;
    let mut file = vec![0; 80];
    let mut put = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    put(0, b"VTF\0");
    put(4, [7u32, 2, 80].map(u32::to_le_bytes).as_flattened());
    put(16, &(frames[0].width() as u16).to_le_bytes());
    put(18, &(frames[0].height() as u16).to_le_bytes());
    put(20, &HAS_ALPHA.to_le_bytes());
    put(24, &(frames.len() as u16).to_le_bytes());
    put(32, [1f32; 3].map(f32::to_le_bytes).as_flattened());
    put(56, &[1, 255, 255, 255, 255, 0, 0, 1, 0]);
    file.extend(frames.iter().flat_map(|frame| frame.as_raw()));
    file
}

pub fn plain_image([red, green, blue]: [u8; 3]) -> RgbaImage {
    RgbaImage::from_pixel(16, 16, [red, green, blue, 255].into())
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn wav(samples: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 22_050,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for sample in samples {
        writer.write_sample(sample).unwrap();
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// A glb of a red box that is 20 by 40 by 30 units, with one material and no images.
pub fn box_glb() -> Vec<u8> {
    let world = "world = [{ box = [-10, -20, 0, 10, 20, 30], texture = 'a' }]";
    let regenerate = |job: &Job| dotbsp_regen::regenerate(job).unwrap();
    let files = with_job(&compile(world), &Default::default(), regenerate).files;
    let (_, cube) = files.iter().find(|(name, _)| name == "m.glb").unwrap();
    let mut glb = gltf::Glb::from_slice(cube).unwrap();
    let mut document: serde_json::Value = serde_json::from_slice(&glb.json).unwrap();
    document["materials"] =
        json!([{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }]);
    for list in ["images", "textures"] {
        document.as_object_mut().unwrap().remove(list);
    }
    glb.json = serde_json::to_vec(&document).unwrap().into();
    glb.to_vec().unwrap()
}

/// Packs a material and its texture, in place of any of that name. `keys` go into the material.
pub fn pack_material(map: &mut MapFile, name: &str, keys: &str, frames: &[RgbaImage]) {
    let record = format!("LightmappedGeneric {{ $basetexture \"{name}\" {keys} }}");
    let files = [("vmt", record.into_bytes()), ("vtf", vtf(frames))];
    for (ending, bytes) in files {
        let path = format!("materials/{name}.{ending}");
        map.pak.retain(|(known, _)| *known != path);
        map.pak.push((path, bytes));
    }
}

impl Sandbox {
    /// Stores a map as `default/m`, with leave to ship its art.
    pub fn store_with_permission(&self, map: &MapFile) {
        self.store("default/m", map);
        let permit = ["store", "m.bsp", "--art-permission", "Ann, by mail"];
        Ran::of(self.command(&permit)).succeeds();
    }

    /// `arguments` begin with the manifest. Each client has its own way with bright light and with
    /// adding a glow, hence the margins.
    #[track_caller]
    pub fn assert_drawn_as_by_shot(&self, picture: &str, arguments: &str) {
        let shot = format!("shot {arguments} --out shot.png --size 640x360 --exposure 1");
        self.run(&shot).succeeds();
        let [drawn, cast] = [picture, "shot.png"].map(|file| {
            let picture = image::open(self.path(file)).unwrap();
            picture.thumbnail_exact(80, 45).into_rgb8().into_raw()
        });
        let far = drawn
            .iter()
            .zip(&cast)
            .filter(|(a, b)| a.abs_diff(**b) > 12);
        let share = far.count() as f64 / cast.len() as f64;
        assert!(share < 0.02, "{arguments}: {share} of the picture differs");
    }

    /// Of `default/m`, at 64 by 48 pixels and with its light as it is.
    pub fn shot(&self, view: &str) -> image::RgbImage {
        let shot = "shot out/default/m/m.manifest.json --out shot.png --size 64x48 --exposure 1";
        self.run(&format!("{shot} {view}")).succeeds();
        image::open(self.path("shot.png")).unwrap().into_rgb8()
    }
}

/// Which of red, green and blue is strongest in the middle of a picture.
pub fn middle_hue(picture: &image::RgbImage) -> char {
    let pixel = picture.get_pixel(picture.width() / 2, picture.height() / 2);
    ['r', 'g', 'b'][(0..3).max_by_key(|&channel| pixel[channel]).unwrap()]
}
