//! Random numbers and curves that are the same on every machine.

use glam::IVec2;

/// A number from 0 to 1 for each pair of integers and seed.
#[inline(always)]
pub(super) fn hash(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (cell.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_add(1).wrapping_mul(0xC2B2_AE3D);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline(always)]
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A sine wave with one period from 0 to 1.
pub(super) fn wave(phase: f32) -> f32 {
    libm::sinf(phase.fract() * std::f32::consts::TAU)
}

/// Near enough to [`wave`] for a picture, and much quicker.
#[inline(always)]
pub(super) fn ripple(phase: f32) -> f32 {
    let turned = phase + 64.0;
    let along = 1.0 - 2.0 * (turned - turned as u32 as f32);
    4.0 * along * (1.0 - along.abs())
}
