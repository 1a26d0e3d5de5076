//! Which stand-in a material gets: by table, by name, by colour, or flat; and whose image draws it.

use super::cut_outs::{cut_of, is_cut_out};
use super::evidence::Evidence;
use crate::Result;
use crate::map::Map;
use crate::originals;
use crate::records::TextureFacts;
use crate::stand_ins::{Cut, Image, StandIns};
use dotbsp_formats::bsp::flags::surface;
use dotbsp_formats::{vmt, vtf};
use dotbsp_manifest::space::luminance;
use dotbsp_manifest::{FoundBy, Look, Material, SurfaceKind};
use dotbsp_rules::Tier;
use dotbsp_rules::library::{Library, Texture};
use dotbsp_rules::rows::{MaterialRow, TextureRow};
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
    /// The original's mean colour.
    measured: Option<Vec3>,
    /// Only of one that is see-through.
    facts: Option<TextureFacts>,
}

impl<'a> StandInChoice<'a> {
    pub fn make(map: &'a Map<'a>, record: &'a vmt::Material, evidence: &'a Evidence) -> Self {
        let library = Library::get();
        let rule = map.rules.texture(&record.name);
        let row = rule.map(|rule| &rule.row);
        let base_texture = record.texture("$basetexture");
        let header = base_texture
            .as_ref()
            .and_then(|name| map.records.texture(name));

        let picture = base_texture.as_ref().unwrap_or(&record.name);
        let measured = evidence.colour.or_else(|| map.records.mean_colour(picture));
        let is_see_through =
            super::recorded_kind(record).is_some() || evidence.has(surface::TRANSLUCENT);
        let facts = is_see_through
            .then(|| map.records.texture_facts(picture))
            .flatten();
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
        let by_colour = || library.by_colour(measured?);
        let fallback = || {
            if let Some(named) = by_name() {
                (named, FoundBy::Name)
            } else if let Some(id) = implied_by_use(record, evidence, facts) {
                (library.texture(id), FoundBy::Colour)
            } else if let Some(near) = by_colour() {
                (near, FoundBy::Colour)
            } else {
                (&library.textures[0], FoundBy::Flat)
            }
        };
        let (stand_in, found_by) = match row.and_then(|row| row.stand_in.as_ref()) {
            // A user's row that only repeats the guess changes nothing, and so is no match.
            Some(id) if is_only_a_stand_in(map, &record.name) && *id == fallback().0.id => {
                fallback()
            }
            Some(id) => (library.texture(id), FoundBy::Table),
            None => fallback(),
        };
        // A game's row for the stand-in's id counts for every texture that has no row of the game's own.
        let by_id = map
            .rules
            .texture_stand_in(&stand_in.id)
            .map(|rule| &rule.row);
        let by_id = by_id.filter(|_| rule.is_none_or(|rule| rule.origin.tier == Tier::Default));
        let swapped = by_id.and_then(|row| row.stand_in.as_ref());
        let (stand_in, row) = (
            swapped.map_or(stand_in, |id| library.texture(id)),
            by_id.or(row),
        );
        let found_by = if row.is_some_and(|row| row.image.is_some()) && by_id.is_none() {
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
            measured,
            facts,
        }
    }

    /// Gives the material its images, and says whether the first has transparent parts. The image of a
    /// row comes first, then the original, then a pack's, and last the generated one.
    pub fn assign_looks(
        &self,
        material: &mut Material,
        properties: Option<&MaterialRow>,
        stand_ins: &mut StandIns,
    ) -> Result<bool> {
        let (originals, record) = (&self.map.originals, self.record);
        let own = self.row.and_then(|row| row.image.as_ref());
        let original = match own {
            None => originals::material::look(originals, record, material.kind, stand_ins),
            Some(_) => None,
        };
        let cut = cut_of(material.kind, self.stand_in, self.evidence, self.facts);
        // Whether the image's own alpha says all that there is to say.
        let (look, has_holes, is_cut_out) = if let Some(file) = own {
            let image = stand_ins.own_image(file)?;
            let tint = self.row.and_then(|row| row.tint).unwrap_or(Vec3::ONE);
            let size = self.row.and_then(|row| row.size);
            (
                self.look(self.stand_in, &image, tint, size),
                image.has_holes,
                false,
            )
        } else if let Some(found) = original {
            let has_mask = found.look.maps.emission.is_some();
            material.emissive &= !has_mask;
            if found.has_holes && material.kind == SurfaceKind::Opaque {
                material.kind = SurfaceKind::Translucent;
            }
            let adds = material.kind == SurfaceKind::Additive;
            (found.look, found.has_holes, found.has_holes || adds)
        } else {
            let colour = self.row.and_then(|row| row.tint);
            let colour = colour.unwrap_or_else(|| self.colour(material));
            let size = self.row.and_then(|row| row.size);
            let (look, has_holes) =
                self.stand_in_look(self.stand_in, cut, colour, size, stand_ins)?;
            (look, has_holes, cut != Cut::None)
        };
        if is_cut_out {
            let stated = properties
                .and_then(|row| row.alpha)
                .or(record.float("$alpha"));
            material.alpha = stated.map_or(1.0, |alpha| alpha.clamp(0.0, 1.0));
        }
        material.look = Some(look);
        material.second_look = self.second_look(material, stand_ins)?;
        Ok(has_holes)
    }

    /// Also says whether its image has transparent parts.
    fn stand_in_look(
        &self,
        stand_in: &'static Texture,
        cut: Cut,
        colour: Vec3,
        size: Option<f32>,
        stand_ins: &mut StandIns,
    ) -> Result<(Look, bool)> {
        let chosen = stand_ins.choose(self.map.packs, &self.record.name, stand_in, cut, colour)?;
        // A figure fills the original's repeat.
        let size = size.or(chosen.size).filter(|_| cut != Cut::Outline);
        let look = self.look(stand_in, &chosen.image, chosen.tint, size);
        Ok((look, chosen.image.has_holes))
    }

    fn look(&self, stand_in: &Texture, image: &Image, tint: Vec3, size: Option<f32>) -> Look {
        Look {
            stand_in: stand_in.id.clone(),
            found_by: self.found_by,
            image: image.path.clone(),
            tint,
            repeat: self.repeat(size),
            maps: image.maps.clone(),
            frames: Vec::new(),
            frame_rate: None,
        }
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
        self.measured.unwrap_or(self.stand_in.colour)
            * self.record.colour("$color").unwrap_or(Vec3::ONE)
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

    /// What painted terrain blends to.
    fn second_look(&self, material: &Material, stand_ins: &mut StandIns) -> Result<Option<Look>> {
        let Some((stand_in, found_by)) = self.second_stand_in() else {
            return Ok(None);
        };
        let original =
            originals::material::second_look(&self.map.originals, self.record, stand_ins);
        if original.is_some() {
            return Ok(original);
        }
        // Without its header, keep the stand-in's hue at about the first texture's brightness.
        let first = self.colour(material);
        let guess = || stand_in.colour * (luminance(first) / luminance(stand_in.colour)).sqrt();
        let texture = self.record.texture("$basetexture2");
        let colour = texture.and_then(|name| self.map.records.mean_colour(&name));
        let colour = colour.unwrap_or_else(guess);
        let (look, _) = self.stand_in_look(stand_in, Cut::None, colour, None, stand_ins)?;
        Ok(Some(Look { found_by, ..look }))
    }

    /// From the row, the record, or the name's next word.
    fn second_stand_in(&self) -> Option<(&'static Texture, FoundBy)> {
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
        let named = from_row.or_else(|| Some((from_record().or_else(from_name)?, FoundBy::Name)));
        let has_a_second = texture.is_some() || file_name.contains("blend");
        named.or(has_a_second.then_some((self.stand_in, FoundBy::Name)))
    }
}

/// The stand-in that follows from how the map uses a material. It is tried when the name gives no
/// clue, and before the colour.
fn implied_by_use(
    record: &vmt::Material,
    evidence: &Evidence,
    facts: Option<TextureFacts>,
) -> Option<&'static str> {
    if evidence.has(surface::WARP) {
        Some("water")
    } else if evidence.is_decal && evidence.area == 0.0 {
        Some("sign")
    } else if evidence.has(surface::TRANSLUCENT) || record.is_on("$translucent") {
        Some(if is_cut_out(facts) { "sign" } else { "glass" })
    } else if evidence.makes_window || record.is_on("$alphatest") {
        Some("grate")
    } else {
        None
    }
}

/// Whether a game's or a map's row answers for a texture that no default row knows, and gives it nothing but a stand-in.
fn is_only_a_stand_in(map: &Map, name: &str) -> bool {
    let Some(rule) = map.rules.texture(name) else {
        return false;
    };
    let row = &rule.row;
    let has_more =
        row.blend_to.is_some() || row.tint.is_some() || row.size.is_some() || row.image.is_some();
    rule.origin.tier != Tier::Default && !has_more && map.rules.defaults().texture(name).is_none()
}
