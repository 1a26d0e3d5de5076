//! Lays labelled tiles out in rows, under titles.

use font8x8::{BASIC_FONTS, UnicodeFonts};
use image::buffer::ConvertBuffer;
use image::imageops::overlay;
use image::{RgbImage, Rgba, RgbaImage};

/// In pixels.
pub(super) const TILE: u32 = 144;
const GAP: u32 = 10;
const LETTER: u32 = 8;
const LINE: u32 = 12;
const COLUMNS: u32 = 9;

const PAPER: Rgba<u8> = Rgba([44, 48, 56, 255]);
const INKS: [Rgba<u8>; 2] = [Rgba([255, 255, 255, 255]), Rgba([170, 176, 188, 255])];

#[derive(Default)]
pub(super) struct Sheet(Vec<(&'static str, Vec<Tile>)>);

struct Tile {
    labels: [String; 2],
    picture: RgbaImage,
}

impl Sheet {
    /// A title under which no tile is added is left out.
    pub fn begin(&mut self, title: &'static str) {
        self.0.push((title, Vec::new()));
    }

    pub fn add(&mut self, labels: [&str; 2], picture: RgbaImage) {
        let labels = labels.map(|label| label.chars().take((TILE / LETTER) as usize).collect());
        if let Some((_, tiles)) = self.0.last_mut() {
            tiles.push(Tile { labels, picture });
        }
    }

    pub fn draw(&self) -> RgbImage {
        let row_height = |row: &[Tile]| row[0].picture.height() + 2 * LINE + GAP;
        let parts = self.0.iter().filter(|(_, tiles)| !tiles.is_empty());
        let rows = parts
            .clone()
            .flat_map(|(_, it)| it.chunks(COLUMNS as usize));
        let height =
            GAP + parts.clone().count() as u32 * 2 * LINE + rows.map(row_height).sum::<u32>();
        let mut sheet = RgbaImage::from_pixel(GAP + COLUMNS * (TILE + GAP), height, PAPER);
        let mut top = GAP;
        for (title, tiles) in parts {
            write(
                &mut sheet,
                [GAP, top + LINE / 2],
                &title.to_uppercase(),
                INKS[0],
            );
            top += 2 * LINE;
            for row in tiles.chunks(COLUMNS as usize) {
                for (left, tile) in (GAP..).step_by((TILE + GAP) as usize).zip(row) {
                    overlay(&mut sheet, &tile.picture, left.into(), top.into());
                    let lines = (top + tile.picture.height() + 3..).step_by(LINE as usize);
                    for ((label, ink), line) in tile.labels.iter().zip(INKS).zip(lines) {
                        write(&mut sheet, [left, line], label, ink);
                    }
                }
                top += row_height(row);
            }
        }
        sheet.convert()
    }
}

fn write(sheet: &mut RgbaImage, [left, top]: [u32; 2], text: &str, ink: Rgba<u8>) {
    for (left, letter) in (left..).step_by(LETTER as usize).zip(text.chars()) {
        let rows = BASIC_FONTS.get(letter).or(BASIC_FONTS.get('?'));
        for (y, row) in (top..).zip(rows.unwrap_or_default()) {
            for x in (0..LETTER).filter(|x| row >> x & 1 != 0) {
                sheet[(left + x, y)] = ink;
            }
        }
    }
}
