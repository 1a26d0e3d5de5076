//! The baked light of every drawn face, packed into one atlas.
//!
//! Pages need no gutter: a face's coordinates stop at the centres of its outer
//! luxels, so bilinear sampling without mipmaps never reaches a neighbour.

use crate::drawn::Drawn;
use crate::map::Map;
use crate::{Error, Result, lights, srgb};
use dotbsp_formats::bsp::{Lighting, Lightmap};
use dotbsp_manifest::space::from_srgb;
use glam::{Vec2, Vec3};
use image::RgbImage;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The light at which the atlas is white. The original's LDR mode clips near here too.
pub(crate) const INTENSITY: f32 = 4.0;
/// The largest texture that current graphics cards accept.
const MAX_SIDE: usize = 16_384;
/// The page in the top left corner that unlit faces use: plain full light.
const PLAIN_SIDE: usize = 2;

pub(crate) struct Atlas {
    /// The light as the map starts.
    pub image: RgbImage,
    /// Each style's own light in the top rows, and whether it starts on.
    pub styles: Vec<(u8, bool, RgbImage)>,
    /// The drawn faces that have no light of their own, and the first of the rows that are spare for them.
    pub unlit_faces: Vec<usize>,
    first_spare_row: usize,
}

struct Page<'a> {
    /// An index into the drawn faces.
    face: usize,
    light: Lightmap<'a>,
    x: usize,
    y: usize,
}

impl Atlas {
    /// Also moves each vertex's `luxel` into the atlas. `None` if the map has no light.
    pub fn bake(map: &Map, lighting: &Lighting, drawn: &mut Drawn) -> Result<Option<Self>> {
        let lit = drawn.faces.iter().enumerate().filter_map(|(face, drawn)| {
            Some(Page {
                face,
                light: lighting.of(&map.bsp.face(drawn.index))?,
                x: 0,
                y: 0,
            })
        });
        let mut pages: Vec<Page> = lit.collect();
        if pages.is_empty() || lighting.is_empty() {
            return Ok(None);
        }
        let lit = BTreeSet::from_iter(pages.iter().map(|page| page.face));
        let unlit_faces = Vec::from_iter((0..drawn.faces.len()).filter(|face| !lit.contains(face)));
        let swatches = BTreeSet::from_iter(unlit_faces.iter().map(|&it| drawn.faces[it].material));
        let (width, first_spare_row) = pack(&mut pages);
        let height = first_spare_row + swatches.len().div_ceil(width);
        if height > MAX_SIDE {
            return Err(Error::TooLarge(format!(
                "its lightmaps do not fit {MAX_SIDE} x {MAX_SIDE} luxels; set baked_light = false in game.toml"
            )));
        }
        move_luxels(drawn, &pages, Vec2::new(width as f32, height as f32));

        let off = lights::styles_that_start_off(map);
        let styled = pages.iter().filter(|page| page.is_styled());
        let rows = styled
            .clone()
            .map(|page| page.y + page.light.height)
            .max()
            .unwrap_or(0);
        let styles: BTreeSet<u8> = styled
            .flat_map(|page| page.light.pages.iter().map(|(style, _)| *style).chain([0]))
            .collect();
        let layer = |style: u8| {
            (
                style,
                !off.contains(&style),
                paint(&pages, width, rows, |other| other == style),
            )
        };
        Ok(Some(Self {
            image: paint(&pages, width, height, |style| !off.contains(&style)),
            styles: styles.into_iter().map(layer).collect(),
            unlit_faces,
            first_spare_row,
        }))
    }

    /// Paints one spare luxel, of which there is one for each material with unlit faces. Gives its place.
    pub fn paint_swatch(&mut self, number: usize, light: Vec3) -> Vec2 {
        let (width, height) = self.image.dimensions();
        let (x, y) = (
            number as u32 % width,
            self.first_spare_row as u32 + number as u32 / width,
        );
        self.image[(x, y)].0 = encode(light);
        (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(width as f32, height as f32)
    }

    /// Whether a place is that of the unlit faces.
    pub fn is_plain(&self, at: Vec2) -> bool {
        let (width, height) = self.image.dimensions();
        (at * Vec2::new(width as f32, height as f32)).max_element() < PLAIN_SIDE as f32
    }

    /// The light at a place in the atlas.
    pub fn sample(&self, at: Vec2) -> Vec3 {
        let (width, height) = self.image.dimensions();
        let pixel = self.image.get_pixel(
            ((at.x * width as f32) as u32).min(width - 1),
            ((at.y * height as f32) as u32).min(height - 1),
        );
        Vec3::from(pixel.0.map(from_srgb)) * INTENSITY
    }
}

impl Page<'_> {
    fn is_styled(&self) -> bool {
        self.light.pages.iter().any(|(style, _)| *style != 0)
    }
}

/// Lays the pages in rows, the styled ones first and then by height. Returns the atlas's size.
fn pack(pages: &mut [Page]) -> (usize, usize) {
    pages.sort_by_key(|page| (Reverse(page.is_styled()), Reverse(page.light.height)));
    let luxels: usize = pages
        .iter()
        .map(|page| page.light.width * page.light.height)
        .sum();
    let widest = pages.iter().map(|page| page.light.width).max().unwrap_or(0);
    let width = luxels
        .isqrt()
        .max(widest + PLAIN_SIDE)
        .next_power_of_two()
        .min(MAX_SIDE);
    let mut x = PLAIN_SIDE;
    let mut y = 0;
    let mut row_height = PLAIN_SIDE;
    for page in pages {
        if x + page.light.width > width {
            x = 0;
            y += row_height;
            row_height = 0;
        }
        page.x = x;
        page.y = y;
        x += page.light.width;
        row_height = row_height.max(page.light.height);
    }
    (width, y + row_height)
}

fn move_luxels(drawn: &mut Drawn, pages: &[Page], size: Vec2) {
    let mut places = vec![(Vec2::splat(0.5), Vec2::ZERO); drawn.faces.len()];
    for page in pages {
        let last = Vec2::new(page.light.width as f32, page.light.height as f32) - 1.0;
        places[page.face] = (Vec2::new(page.x as f32, page.y as f32), last);
    }
    for (face, (corner, last)) in drawn.faces.iter_mut().zip(places) {
        for vertex in &mut face.mesh.vertices {
            vertex.luxel = (corner + vertex.luxel.clamp(Vec2::ZERO, last) + 0.5) / size;
        }
    }
}

/// The top `rows` rows of the atlas, with the chosen styles added together.
fn paint(pages: &[Page], width: usize, rows: usize, is_chosen: impl Fn(u8) -> bool) -> RgbImage {
    let mut image = RgbImage::new(width as u32, rows as u32);
    let pixels: &mut [[u8; 3]] = image.as_chunks_mut().0;
    if is_chosen(0) {
        for row in pixels.chunks_mut(width).take(PLAIN_SIDE) {
            row[..PLAIN_SIDE].fill(encode(Vec3::ONE));
        }
    }
    for page in pages.iter().filter(|page| page.y < rows) {
        let chosen: Vec<_> = page
            .light
            .pages
            .iter()
            .filter(|(style, _)| is_chosen(*style))
            .collect();
        if chosen.is_empty() {
            continue;
        }
        for y in 0..page.light.height.min(rows - page.y) {
            let row = &mut pixels[(page.y + y) * width + page.x..][..page.light.width];
            if let [(_, luxels)] = chosen[..] {
                encode_row(&luxels[y * page.light.width..], row);
                continue;
            }
            for (at, pixel) in (y * page.light.width..).zip(row) {
                let lights = chosen.iter().map(|(_, all)| Lightmap::decode(all[at]));
                *pixel = encode(lights.sum());
            }
        }
    }
    image
}

/// The fast path for a page with one style: each channel is looked up in a table, unless the
/// luxel is too bright for the atlas.
fn encode_row(luxels: &[[u8; 4]], row: &mut [[u8; 3]]) {
    static BYTES: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
        let byte = |exponent, value| encode(Lightmap::decode([value, 0, 0, exponent]))[0];
        Vec::from_iter((0..=255).map(|exponent| std::array::from_fn(|at| byte(exponent, at as u8))))
    });
    let bytes = &*BYTES;
    for (&luxel, pixel) in luxels.iter().zip(row) {
        let [r, g, b, exponent] = luxel;
        let bytes = &bytes[usize::from(exponent)];
        *pixel = match bytes[usize::from(r.max(g).max(b))] {
            u8::MAX => encode(Lightmap::decode(luxel)),
            _ => [r, g, b].map(|channel| bytes[usize::from(channel)]),
        };
    }
}

/// Light that is too bright keeps its hue.
fn encode(light: Vec3) -> [u8; 3] {
    let shares = light / light.max_element().max(INTENSITY);
    shares.to_array().map(srgb::byte)
}
