//! Which stand-in a material gets: by table, by name, by colour, or flat.

use super::evidence::Evidence;
use crate::Result;
use crate::map::Map;
use crate::stand_ins::StandIns;
use dotbsp_formats::bsp::flags::surface;
use dotbsp_formats::{vmt, vtf};
use dotbsp_manifest::space::luminance;
use dotbsp_manifest::{FoundBy, Look, Material, SurfaceKind};
use dotbsp_rules::library::{Library, Texture};
use dotbsp_rules::rows::TextureRow;
use glam::{Vec2, Vec3};

/// The side of a decal whose texture is not at hand.
const DECAL_SIZE: f32 = 48.0;

pub(super) struct StandInChoice<'a> {
    pub stand_in: &'static Texture,
    found_by: FoundBy,
    map: &'a Map<'a>,
    record: &'a vmt::Material,
    evidence: &'a Evidence,
    row: Option<&'a TextureRow>,
    header: Option<vtf::Header>,
}

impl<'a> StandInChoice<'a> {
    pub fn make(map: &'a Map<'a>, record: &'a vmt::Material, evidence: &'a Evidence) -> Self {
        let library = Library::get();
        let row = map.rules.texture(&record.name).map(|rule| &rule.row);
        let base_texture = record.texture("$basetexture");
        let header = base_texture
            .as_ref()
            .and_then(|name| map.records.texture(name));

        // A decal's `$surfaceprop` is usually left over from a template, and so is no clue.
        let surface = if evidence.area > 0.0 || !evidence.is_decal {
            record.get("$surfaceprop")
        } else {
            None
        };
        let names = [Some(record.name.as_str()), base_texture.as_deref(), surface];
        let by_name = || {
            names
                .into_iter()
                .flatten()
                .find_map(|name| library.by_name(&name.to_lowercase()).first().copied())
        };
        let by_colour = || {
            library.by_colour(
                evidence
                    .colour
                    .or(header.map(|header| header.reflectivity))?,
            )
        };
        let (stand_in, found_by) = if let Some(id) = row.and_then(|row| row.stand_in.as_ref()) {
            (library.texture(id), FoundBy::Table)
        } else if let Some(named) = by_name() {
            (named, FoundBy::Name)
        } else if let Some(id) = implied_by_use(record, evidence) {
            (library.texture(id), FoundBy::Colour)
        } else if let Some(near) = by_colour() {
            (near, FoundBy::Colour)
        } else {
            (&library.textures[0], FoundBy::Flat)
        };
        let found_by = if row.is_some_and(|row| row.image.is_some()) {
            FoundBy::Table
        } else {
            found_by
        };
        Self {
            stand_in,
            found_by,
            map,
            record,
            evidence,
            row,
            header,
        }
    }

    /// Gives the material its images, and says whether the first has transparent parts.
    pub fn assign_looks(&self, material: &mut Material, stand_ins: &mut StandIns) -> Result<bool> {
        let row_tint = self.row.and_then(|row| row.tint);
        let row_size = self.row.and_then(|row| row.size);
        let image = match self.row.and_then(|row| row.image.as_ref()) {
            Some(file) => stand_ins.own_image(file)?,
            None => stand_ins.image(self.stand_in, material.kind == SurfaceKind::AlphaTest),
        };
        let tint = if image.is_own {
            row_tint.unwrap_or(Vec3::ONE)
        } else {
            image.tint_for(row_tint.unwrap_or_else(|| self.colour(material)))
        };
        let size = if image.is_own {
            row_size
        } else {
            row_size.or(self.stand_in.size)
        };
        material.look = Some(Look {
            stand_in: self.stand_in.id.clone(),
            found_by: self.found_by,
            image: image.path,
            tint,
            repeat: self.repeat(size),
        });
        material.second_look = self.second_look(material, stand_ins);
        Ok(image.has_holes)
    }

    pub fn decal_size(&self) -> Vec2 {
        let pixels = self
            .header
            .map(|header| Vec2::from(header.size.map(f32::from)).max(Vec2::ONE));
        let scale = self
            .record
            .float("$decalscale")
            .filter(|scale| *scale > 0.0)
            .unwrap_or(1.0);
        match (self.row.and_then(|row| row.size), pixels) {
            (Some(width), _) => pixels.map_or(Vec2::ONE, |pixels| pixels / pixels.x) * width,
            (None, Some(pixels)) => (pixels * scale).min(Vec2::splat(4096.0)),
            (None, None) => Vec2::splat(DECAL_SIZE),
        }
    }

    /// The original's mean colour. Water has no colour texture: its fog is what shows.
    fn colour(&self, material: &Material) -> Vec3 {
        let is_shaded_water = material.water
            && self.header.is_none()
            && self.stand_in.kind == SurfaceKind::Translucent;
        if is_shaded_water {
            let fog = self.record.colour("$fogcolor").map(|fog| fog * fog);
            return fog.map_or(self.stand_in.colour, |fog| {
                fog.midpoint(self.stand_in.colour)
            });
        }
        let measured = self
            .evidence
            .colour
            .or(self.header.map(|header| header.reflectivity));
        measured.unwrap_or(self.stand_in.colour) * self.record.colour("$color").unwrap_or(Vec3::ONE)
    }

    /// Scales the image so that it is `size` wide on the faces that use it most.
    fn repeat(&self, size: Option<f32>) -> [f32; 2] {
        let original = match self.evidence.repeat_size() {
            None if self.evidence.is_decal => Some(self.decal_size()),
            measured => measured,
        };
        match (size, original) {
            (Some(size), Some(original)) => (original / size).into(),
            _ => [1.0; 2],
        }
    }

    /// What painted terrain blends to: from the row, the record, or the name's next word.
    fn second_look(&self, material: &Material, stand_ins: &mut StandIns) -> Option<Look> {
        let library = Library::get();
        let texture = self.record.texture("$basetexture2");
        let is_plain = self.record.shader.is_some()
            && texture.is_none()
            && !self.record.name.contains("blend");
        let from_row = self
            .row
            .and_then(|row| row.blend_to.as_ref())
            .map(|id| (library.texture(id), FoundBy::Table));
        if !self.evidence.is_blended || (is_plain && from_row.is_none()) {
            return None;
        }
        let file_name = self.record.name.rsplit('/').next().unwrap_or_default();
        let from_record = || library.by_name(texture.as_ref()?).first().copied();
        let from_name = || {
            library
                .by_name(file_name)
                .into_iter()
                .find(|named| named.id != self.stand_in.id && named.kind == SurfaceKind::Opaque)
        };
        let (stand_in, found_by) =
            match from_row.or_else(|| Some((from_record().or_else(from_name)?, FoundBy::Name))) {
                Some(found) => found,
                None if texture.is_some() || file_name.contains("blend") => {
                    (self.stand_in, FoundBy::Name)
                }
                None => return None,
            };

        // Without its header, keep the stand-in's hue at about the first texture's brightness.
        let first = self.colour(material);
        let guess = || stand_in.colour * (luminance(first) / luminance(stand_in.colour)).sqrt();
        let header = texture.and_then(|name| self.map.records.texture(&name));
        let image = stand_ins.image(stand_in, false);
        Some(Look {
            stand_in: stand_in.id.clone(),
            found_by,
            tint: image.tint_for(header.map_or_else(guess, |header| header.reflectivity)),
            image: image.path,
            repeat: self.repeat(stand_in.size),
        })
    }
}

/// The stand-in that follows from how the map uses a material. It is tried when the name gives no
/// clue, and before the colour.
fn implied_by_use(record: &vmt::Material, evidence: &Evidence) -> Option<&'static str> {
    if evidence.has(surface::WARP) {
        Some("water")
    } else if evidence.is_decal && evidence.area == 0.0 {
        Some("sign")
    } else if evidence.has(surface::TRANSLUCENT) || record.is_on("$translucent") {
        Some("glass")
    } else if evidence.makes_window || record.is_on("$alphatest") {
        Some("grate")
    } else {
        None
    }
}
