//! Checks every file of some packs, and draws them on a contact sheet.

mod model_tile;
mod sheet;

use crate::props::{fit_pack_model, read_glb};
use crate::stand_ins::StandIns;
use crate::{Error, Result, character};
use dotbsp_manifest::space::{Bounds, rotation};
use dotbsp_rules::pack::{MOTIONS, Packs};
use dotbsp_rules::{NOT_STATED, Origin, OwnFile, Tables};
use glam::{Affine3A, Vec3};
use image::imageops::{FilterType, resize};
use image::{RgbImage, RgbaImage};
use sheet::{Sheet, TILE};

pub struct Checked {
    pub sheet: RgbImage,
    /// Each would fail the maps that use its row.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
struct Checker {
    sheet: Sheet,
    stand_ins: StandIns,
    errors: Vec<String>,
    warnings: Vec<String>,
}

pub fn check(packs: &Packs) -> Checked {
    let mut checker = Checker::default();
    checker.add_textures(packs);
    checker.add_models(packs);
    checker.add_skies(packs);
    checker.add_characters(packs);
    checker.add_sounds(packs);
    let credits = checker.stand_ins.credits.iter();
    let uncredited = credits.filter(|[_, terms @ ..]| terms.iter().any(|it| it == NOT_STATED));
    if let count @ 1.. = uncredited.count() {
        let warning = format!("the author or the licence of {count} of its files is {NOT_STATED}");
        checker.warnings.push(warning);
    }
    Checked {
        sheet: checker.sheet.draw(),
        errors: checker.errors,
        warnings: checker.warnings,
    }
}

impl Checker {
    /// Each is shown twice across and down, so that a seam shows.
    fn add_textures(&mut self, packs: &Packs) {
        self.sheet.begin("Textures");
        for rule in packs.textures.rules() {
            let tile = self.stand_ins.pack_image(&rule.row).and_then(|_| {
                let quarter = shrunk(&rule.row.colour, [TILE / 2; 2])?;
                let side = quarter.width();
                Ok(RgbaImage::from_fn(TILE, TILE, |x, y| {
                    quarter[(x % side, y % side)]
                }))
            });
            self.add(&rule.origin, &rule.row.colour, tile);
        }
    }

    /// Each is fitted to the usual size of its stand-in, and seen from its front.
    fn add_models(&mut self, packs: &Packs) {
        self.sheet.begin("Models, from the front");
        for rule in packs.models.rules() {
            let id = rule.origin.pattern.split('|').next().unwrap_or_default();
            let size = Tables::usual_size_of(&id.trim().to_lowercase());
            let geometry = match size {
                Some(size) => fit_pack_model(
                    &rule.row,
                    Bounds(Vec3::ZERO, size),
                    false,
                    &mut self.stand_ins,
                ),
                None => self.turned(&rule.row.glb, rule.row.facing.unwrap_or_default().turn()),
            };
            let tile = geometry.map(|it| model_tile::draw(&it, &self.stand_ins));
            self.add(&rule.origin, &rule.row.glb, tile);
        }
    }

    fn add_skies(&mut self, packs: &Packs) {
        self.sheet.begin("Skies");
        for rule in packs.skies.rules() {
            let file = &rule.row.image;
            let tile = self
                .stand_ins
                .own_image(file)
                .and_then(|_| shrunk(file, [TILE, TILE / 2]));
            self.add(&rule.origin, file, tile);
        }
    }

    fn add_characters(&mut self, packs: &Packs) {
        self.sheet.begin("Character, from the front");
        let Some(rule) = packs.character() else {
            return;
        };
        let art = &rule.row;
        let geometry = character::of(packs, &mut self.stand_ins)
            .and_then(|_| self.turned(&art.glb, art.facing.turn()));
        let tile = geometry.map(|it| model_tile::draw(&it, &self.stand_ins));
        self.add(&rule.origin, &art.glb, tile);
        let lacking = Vec::from_iter(
            MOTIONS
                .into_iter()
                .filter(|&it| !art.animations.contains_key(it)),
        );
        if !lacking.is_empty() {
            let (name, lacking) = (&art.glb.name, lacking.join(", "));
            self.warnings
                .push(format!("{name} has no animation for: {lacking}"));
        }
    }

    fn add_sounds(&mut self, packs: &Packs) {
        self.sheet.begin("Sounds");
        for rule in packs.sounds.rules() {
            let file = &rule.row.file;
            self.stand_ins.credit(file);
            let is_of_its_kind = matches!(
                (file.extension.as_str(), &*file.bytes),
                ("wav", [b'R', b'I', b'F', b'F', ..])
                    | ("ogg", [b'O', b'g', b'g', b'S', ..])
                    | ("mp3", [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xff, ..])
            );
            let cause = format!("{}: it is no .{} file", file.path.display(), file.extension);
            let tile = is_of_its_kind
                .then(RgbaImage::default)
                .ok_or(Error::OwnFile(cause));
            self.add(&rule.origin, file, tile);
        }
    }

    fn turned(&mut self, glb: &OwnFile, degrees: f32) -> Result<crate::props::ModelGeometry> {
        let mut geometry = read_glb(glb, 100.0, &mut self.stand_ins)?;
        geometry.transform(Affine3A::from_quat(rotation(Vec3::Y * degrees)));
        Ok(geometry)
    }

    fn add(&mut self, row: &Origin, file: &OwnFile, tile: Result<RgbaImage>) {
        let name = file.name.rsplit('/').next().unwrap_or_default();
        match tile {
            Ok(tile) => self.sheet.add([&row.pattern, name], tile),
            Err(error) => self.errors.push(error.to_string()),
        }
    }
}

fn shrunk(file: &OwnFile, [width, height]: [u32; 2]) -> Result<RgbaImage> {
    let fault = |cause| Error::OwnFile(format!("{}: {cause}", file.path.display()));
    let image = image::load_from_memory(&file.bytes).map_err(fault)?;
    Ok(resize(
        &image.into_rgba8(),
        width,
        height,
        FilterType::Triangle,
    ))
}
