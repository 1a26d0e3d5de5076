//! A picture of where a body's way ends: the whole way from above, and beside that its end from a few steps behind.

use super::source::Source;
use anyhow::Result;
use dotbsp_manifest::Paths;
use dotbsp_plugin::component::facing;
use dotbsp_shot::{Options, View};
use glam::Vec3;
use image::RgbImage;
use std::path::Path;

/// Of each half, in pixels.
const SIZE: [u32; 2] = [640, 480];
/// How far back along the way the camera stands.
const BEHIND: f32 = 140.0;
/// Above the feet. It lies inside a crouched body, and so never in a wall.
const CAMERA_HEIGHT: f32 = 34.0;
/// Above the feet at the end: the view from above cuts away what is higher.
const CUT_HEIGHT: f32 = 100.0;

/// `way` is the feet of one body, tick by tick.
pub fn write(map: &Source, way: &[Vec3], file: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let manifest = map.on_disk(scratch.path())?;
    let end = way.last().copied().unwrap_or_default();
    let above = View::Above {
        cut: Some(end.z + CUT_HEIGHT),
    };
    let mut picture = RgbImage::new(2 * SIZE[0], SIZE[1]);
    for (left, view, drawn) in [
        (0, above, way),
        (SIZE[0], from_behind(way), last_steps(way)),
    ] {
        let options = Options {
            view,
            size: SIZE,
            field_of_view: 100.0,
            exposure: None,
            paths: Paths {
                paths: vec![drawn.to_vec()],
                recorded: None,
            },
        };
        let half = dotbsp_shot::render(&manifest, &options)?;
        image::imageops::replace(&mut picture, &half, left.into(), 0);
    }
    crate::commands::shot::write_png(&picture, file)
}

/// The part of the way that has stayed near its end.
fn last_steps(way: &[Vec3]) -> &[Vec3] {
    let end = way.last().copied().unwrap_or_default();
    let last_far = way.iter().rposition(|point| point.distance(end) > BEHIND);
    &way[last_far.map_or(0, |index| index + 1)..]
}

fn from_behind(way: &[Vec3]) -> View {
    let steps = last_steps(way);
    let [first, last] = [steps.first(), steps.last()].map(|feet| feet.copied().unwrap_or_default());
    View::Camera {
        origin: first + Vec3::Z * CAMERA_HEIGHT,
        angles: facing(last - first),
    }
}
