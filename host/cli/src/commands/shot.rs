//! `dotbsp shot`.

use super::within;
use crate::args::Places;
use crate::{Status, say};
use anyhow::Result;
use dotbsp_manifest::{Paths, document};
use dotbsp_shot::{Options, View};
use glam::Vec3;
use std::path::{Path, PathBuf};

/// The largest side of a picture.
const MAX_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Args {
    /// A <map>.manifest.json that regen wrote
    manifest: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Look from this spawn, counted from 0 [default: the first, or --above if there is none]
    #[arg(long, value_name = "N", group = "view")]
    spawn: Option<usize>,
    /// Look from here, in map units and degrees; positive pitch looks down
    #[arg(long, value_name = "X,Y,Z,PITCH,YAW", group = "view", allow_hyphen_values = true, value_parser = camera)]
    camera: Option<View>,
    /// Look from above, with the roofs cut away
    #[arg(long, group = "view")]
    above: bool,
    /// The height above which --above cuts [default: 100 over the middle spawn]
    #[arg(long, value_name = "Z", requires = "above", allow_negative_numbers = true, value_parser = within(-1e7_f32, 1e7))]
    cut: Option<f32>,
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// The field of view across the picture
    #[arg(long, value_name = "DEGREES", default_value = "100", value_parser = within(1_f32, 170.0))]
    fov: f32,
    /// Draw the path that `play --path` wrote. The view is then from above, unless another is given
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// Multiplies the light [default: adapts to the view]
    #[arg(long, value_parser = within(0.001_f32, 1000.0))]
    exposure: Option<f32>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let view = if let Some(number) = args.spawn {
        View::Spawn(number)
    } else if let Some(camera) = args.camera {
        camera
    } else if args.above {
        View::Above { cut: args.cut }
    } else {
        View::Usual
    };
    let options = Options {
        view,
        size: args.size,
        field_of_view: args.fov,
        exposure: args.exposure,
        paths: args
            .path
            .as_deref()
            .map(document::read::<Paths>)
            .transpose()?
            .unwrap_or_default(),
    };
    let picture = dotbsp_shot::render(&args.manifest, &options)?;
    write_png(&picture, &args.out)?;
    if places.json {
        say::json(&serde_json::json!({ "picture": args.out.to_string_lossy(), "size": args.size }));
    } else {
        say::line(format_args!("The picture is in {}", args.out.display()));
    }
    Ok(Status::Done)
}

pub fn write_png(picture: &image::RgbImage, file: &Path) -> Result<()> {
    let mut png = Vec::new();
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut png))?;
    Ok(dotbsp_store::files::write_whole(file, &png)?)
}

fn camera(text: &str) -> Result<View, String> {
    let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
    match parts
        .map(within(-1e7, 1e7))
        .collect::<Result<Vec<_>, _>>()?[..]
    {
        [x, y, z, pitch, yaw] => Ok(View::Camera {
            origin: Vec3::new(x, y, z),
            angles: Vec3::new(pitch, yaw, 0.0),
        }),
        _ => Err("give five numbers, such as 0,0,64,10,90".into()),
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| {
        text.parse()
            .ok()
            .filter(|side| (1..=MAX_SIDE).contains(side))
    };
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!(
        "write it as 1280x720, with each side from 1 to {MAX_SIDE}"
    ))
}
