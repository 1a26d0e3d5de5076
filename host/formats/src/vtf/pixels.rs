//! The pixel formats of a texture, each decoded to red, green, blue and alpha bytes.

use crate::{Error, Result};
use half::f16;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Blocks(texpresso::Format),
    /// The bytes of a pixel, and what they mean.
    Plain(usize, fn(&[u8]) -> [u8; 4]),
}

impl Format {
    pub fn numbered(number: i32) -> Result<Self> {
        use Format::{Blocks, Plain};
        Ok(match number {
            0 | 23 | 26 => Plain(4, |p| [p[0], p[1], p[2], p[3]]),
            1 => Plain(4, |p| [p[3], p[2], p[1], p[0]]),
            2 => Plain(3, |p| [p[0], p[1], p[2], 255]),
            3 => Plain(3, |p| [p[2], p[1], p[0], 255]),
            4 => Plain(2, |p| [bits(p, 0, 5), bits(p, 5, 6), bits(p, 11, 5), 255]),
            5 => Plain(1, |p| [p[0], p[0], p[0], 255]),
            6 => Plain(2, |p| [p[0], p[0], p[0], p[1]]),
            8 => Plain(1, |p| [0, 0, 0, p[0]]),
            9 => Plain(3, |p| without_blue_screen([p[0], p[1], p[2]])),
            10 => Plain(3, |p| without_blue_screen([p[2], p[1], p[0]])),
            // It is called ARGB8888, but this is the order in which Valve's tool writes it.
            11 => Plain(4, |p| [p[3], p[0], p[1], p[2]]),
            12 => Plain(4, |p| [p[2], p[1], p[0], p[3]]),
            13 | 20 => Blocks(texpresso::Format::Bc1),
            14 => Blocks(texpresso::Format::Bc2),
            15 => Blocks(texpresso::Format::Bc3),
            16 => Plain(4, |p| [p[2], p[1], p[0], 255]),
            17 => Plain(2, |p| [bits(p, 11, 5), bits(p, 5, 6), bits(p, 0, 5), 255]),
            18 => Plain(2, |p| [bits(p, 10, 5), bits(p, 5, 5), bits(p, 0, 5), 255]),
            19 => Plain(2, |p| [8, 4, 0, 12].map(|from| bits(p, from, 4))),
            21 => Plain(2, |p| {
                let alpha = if p[1] & 0x80 == 0 { 0 } else { 255 };
                [bits(p, 10, 5), bits(p, 5, 5), bits(p, 0, 5), alpha]
            }),
            22 => Plain(2, |p| [p[0], p[1], 0, 255]),
            24 => Plain(8, |p| [0, 2, 4, 6].map(|at| of_half([p[at], p[at + 1]]))),
            25 => Plain(8, |p| [p[1], p[3], p[5], p[7]]),
            _ => {
                let cause = format!("its pixel format, number {number}, is not read");
                return Err(Error::Foreign(cause));
            }
        })
    }

    pub fn bytes_for(self, [width, height]: [usize; 2]) -> usize {
        match self {
            Self::Blocks(format) => format.compressed_size(width, height),
            Self::Plain(size, _) => size * width * height,
        }
    }

    pub fn decode(self, stored: &[u8], [width, height]: [usize; 2]) -> Vec<u8> {
        match self {
            Self::Blocks(format) => {
                let mut pixels = vec![0; 4 * width * height];
                format.decompress(stored, width, height, &mut pixels);
                pixels
            }
            Self::Plain(size, decode) => stored.chunks_exact(size).flat_map(decode).collect(),
        }
    }
}

/// Four to six bits of a 16-bit pixel, widened so that the most is 255.
fn bits(pixel: &[u8], from: u32, count: u32) -> u8 {
    let word = u16::from_le_bytes([pixel[0], pixel[1]]);
    let high = ((word >> from) << (8 - count)) as u8;
    high | high >> count
}

fn without_blue_screen(colour: [u8; 3]) -> [u8; 4] {
    match colour {
        [0, 0, 255] => [0; 4],
        [red, green, blue] => [red, green, blue, 255],
    }
}

/// What is brighter than white is clipped.
fn of_half(bytes: [u8; 2]) -> u8 {
    (f16::from_le_bytes(bytes).to_f32() * 255.0).round() as u8
}
