//! Linear light as the byte that an image stores, by table, as there are millions of pixels.

use dotbsp_manifest::space::to_srgb;
use std::sync::LazyLock;

const STEPS: u16 = 1 << 14;

static BYTES: LazyLock<[u8; STEPS as usize + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| (to_srgb(step as f32 / f32::from(STEPS)) * 255.0).round() as u8)
});

#[inline]
pub(crate) fn byte(linear: f32) -> u8 {
    encoder()(linear)
}

/// As [`byte`], for a loop over many pixels.
#[inline(always)]
pub(crate) fn encoder() -> impl Fn(f32) -> u8 {
    let bytes = &*BYTES;
    move |linear| {
        let step = (linear * f32::from(STEPS) + 0.5) as u16;
        bytes[usize::from(step.min(STEPS))]
    }
}
