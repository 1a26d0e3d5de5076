//! `census.json`: how much of each texture, model, sound and class a map uses.

use dotbsp_formats::assets::{self, Kind};
use dotbsp_formats::bsp::Bsp;
use dotbsp_formats::entities::Entity;
use dotbsp_formats::text::game_path;
use dotbsp_manifest::document::Document;
use glam::Vec3;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Default, Serialize)]
pub(super) struct Census {
    classes: BTreeMap<String, usize>,
    textures: BTreeMap<String, TextureUse>,
    models: BTreeMap<String, usize>,
    sounds: BTreeMap<String, usize>,
    /// The lines of `pak.txt`.
    pak_files: usize,
    /// Packed files that a console pak has beyond what its ZIP directory lists.
    unlisted_pak_files: Vec<String>,
}

impl Document for Census {
    const FORMAT: &str = "dot-bsp-census";
    const VERSION: u32 = 1;
}

#[derive(Default, Clone, Serialize)]
struct TextureUse {
    faces: usize,
    brush_sides: usize,
    colour: Vec3,
}

impl Census {
    pub fn new(bsp: &Bsp, entities: &[Entity]) -> Self {
        let unlisted = bsp.pak().entries().iter().filter(|entry| !entry.is_listed);
        let unlisted_pak_files: Vec<_> = unlisted.map(|entry| entry.name.clone()).collect();
        let mut census = Self {
            pak_files: bsp.pak().entries().len() - unlisted_pak_files.len(),
            unlisted_pak_files,
            ..Self::default()
        };
        let mut uses = vec![TextureUse::default(); bsp.textures().len()];
        for texture in bsp.faces().filter_map(|face| face.texture()) {
            uses[texture].faces += 1;
        }
        let sides = bsp.brushes().flat_map(|brush| brush.real_sides());
        for texture in sides.filter_map(|side| bsp.texture_of(side.texinfo)) {
            uses[texture].brush_sides += 1;
        }
        for (texture, used) in bsp.textures().iter().zip(uses) {
            let total = census.textures.entry(game_path(&texture.name)).or_default();
            total.faces += used.faces;
            total.brush_sides += used.brush_sides;
            total.colour = texture.reflectivity;
        }

        for prop in bsp.static_props() {
            *census.models.entry(game_path(&prop.model)).or_default() += 1;
        }
        for entity in entities {
            *census.classes.entry(entity.class().to_owned()).or_default() += 1;
            for mention in assets::mentions(entity) {
                match mention.kind {
                    Kind::Model => *census.models.entry(game_path(mention.path)).or_default() += 1,
                    Kind::Sound => {
                        *census
                            .sounds
                            .entry(assets::sound_name(mention.path))
                            .or_default() += 1
                    }
                    Kind::Soundscape | Kind::Material => {}
                }
            }
        }
        census
    }
}
