//! What is known about the author's art: from the map's pak first, then from the
//! user's base-game records.

use dotbsp_formats::pak::Pak;
use dotbsp_formats::scripts::Scripts;
use dotbsp_formats::text::game_path;
use dotbsp_formats::{mdl, vmt, vtf};
use dotbsp_manifest::space::linear;
use dotbsp_rules::base_game::BaseGame;
use glam::Vec3;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The climbable surfaces of the engine's own scripts, for when those are not at hand.
const STOCK_LADDERS: [&str; 2] = ["ladder", "woodladder"];

/// What may be known of a packed texture without any of its pixels being shipped.
#[derive(Clone, Copy)]
pub(crate) struct TextureFacts {
    /// Linear, of the parts that show.
    pub mean: Vec3,
    /// The share of it that is clear.
    pub clear: f32,
}

pub(crate) struct Records<'a> {
    pak: &'a Pak<'a>,
    packed_scripts: Scripts,
    base_game: &'a BaseGame,
    asked: RefCell<BTreeSet<String>>,
}

impl<'a> Records<'a> {
    pub fn new(pak: &'a Pak<'a>, base_game: &'a BaseGame) -> Self {
        let mut packed_scripts = Scripts::default();
        for entry in pak.entries() {
            let path = game_path(&entry.name);
            if Scripts::is_script(&path) {
                packed_scripts.add(&path, &entry.bytes().unwrap_or_default());
            }
        }
        Self {
            pak,
            packed_scripts,
            base_game,
            asked: RefCell::default(),
        }
    }

    pub fn material(&self, name: &str) -> vmt::Material {
        vmt::Material::load(name, &mut |path| self.read(path, 1 << 20))
    }

    pub fn texture(&self, name: &str) -> Option<vtf::Header> {
        vtf::Header::read(&self.read(&format!("materials/{name}.vtf"), vtf::HEADER_SIZE)?)
    }

    /// From its header, unless that holds the placeholder of some tools; and then from the packed picture.
    pub fn mean_colour(&self, texture: &str) -> Option<Vec3> {
        match self.texture(texture)?.reflectivity {
            Vec3::ONE => Some(self.texture_facts(texture)?.mean),
            colour => Some(colour),
        }
    }

    pub fn texture_facts(&self, name: &str) -> Option<TextureFacts> {
        let bytes = self
            .pak
            .find(&format!("materials/{name}.vtf"))?
            .bytes()
            .ok()?;
        let picture = vtf::Texture::read(&bytes).ok()?.thumbnail(32);
        let all = picture.pixels.as_chunks::<4>().0;
        let pixels = Vec::from_iter(all.iter().step_by(all.len() / 1021 + 1));
        let shown = Vec::from_iter(pixels.iter().copied().filter(|pixel| pixel[3] >= 48));
        // The alpha of an opaque texture may be a mask that is all but empty.
        let counted = if shown.len() * 20 < pixels.len() {
            &pixels
        } else {
            &shown
        };
        let colours = counted.iter().map(|it| linear([it[0], it[1], it[2]]));
        Some(TextureFacts {
            mean: colours.sum::<Vec3>() / counted.len() as f32,
            clear: 1.0 - shown.len() as f32 / pixels.len() as f32,
        })
    }

    pub fn model(&self, path: &str) -> Option<mdl::Header> {
        mdl::Header::read(&self.read(path, dotbsp_formats::pak::MAX_READ)?)
    }

    /// None if the model's file is not at hand, or they cannot be read.
    pub fn sequences(&self, path: &str) -> Vec<mdl::animation::Sequence> {
        let bytes = self.read(path, dotbsp_formats::pak::MAX_READ);
        bytes
            .and_then(|it| mdl::animation::sequences(&it).ok())
            .unwrap_or_default()
    }

    /// The first answer from the map's own scripts or the base game's.
    pub fn script<'s, T>(&'s self, ask: impl Fn(&'s Scripts) -> Option<T>) -> Option<T> {
        ask(&self.packed_scripts).or_else(|| ask(self.base_game.scripts()))
    }

    pub fn is_climbable(&self, surface: &str) -> bool {
        let is_stock = || STOCK_LADDERS.contains(&surface.to_lowercase().as_str());
        self.script(|scripts| scripts.is_climbable(surface))
            .unwrap_or_else(is_stock)
    }

    pub fn asked_of_base_game(&self) -> BTreeSet<String> {
        self.asked.borrow().clone()
    }

    /// A base-game file that cannot be read is no record here; taking the
    /// fingerprint reads it again and reports the fault.
    fn read(&self, path: &str, length: usize) -> Option<Vec<u8>> {
        if let Some(packed) = self
            .pak
            .find(path)
            .and_then(|entry| entry.head(length).ok())
        {
            return Some(packed.into_owned());
        }
        self.asked.borrow_mut().insert(path.to_owned());
        self.base_game.read(path).ok()?
    }
}
