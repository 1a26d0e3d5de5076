//! The rules that maps are regenerated from: six tables in three tiers, a game's weapons, the
//! library of stand-ins, the class catalogue and the user's base-game records.
//!
//! Nothing here reads a map.

pub mod base_game;
pub mod catalogue;
pub mod declared;
pub mod game;
pub mod library;
pub mod pack;
pub mod rows;
pub mod scripts;
pub mod survey;

mod asked;
mod cells;
mod map_tier;
mod movement;
mod own_file;
mod roles;
mod settings;
mod table;
mod tables;
mod weapons;
mod zones;

pub use asked::Question;
pub use movement::Profile;
pub use own_file::{ImageFacts, NOT_STATED, OwnFile};
pub use roles::{RoleRow, Selector};
pub use table::{Origin, Rule, Tier};
pub use tables::{Tables, usual_columns};

use dotbsp_formats::entities::Entity;
use dotbsp_manifest::{ClassRule, GENERIC_COMPONENT};
use rows::{ClassRow, MaterialRow, ModelRow, SoundRow, TextureRow};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path};

pub type Result<T> = std::result::Result<T, Error>;

/// Names the file, the place and the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn at(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }

    fn within(file: impl std::fmt::Display, error: dotbsp_formats::Error) -> Self {
        Self(error.in_file(file))
    }
}

/// How a row's origin names its file: with forward slashes on every system.
fn origin_file(path: &Path) -> String {
    path.display().to_string().replace(MAIN_SEPARATOR, "/")
}

/// The most bytes of an image, a model or a sound that a row brings in.
const MAX_ART_FILE: usize = 256 << 20;

/// Reads a table or another text file.
fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, dotbsp_formats::limits::TEXT_FILE).map_err(|error| Error::at(path, error))
}

fn read_at_most(path: &Path, limit: usize) -> std::io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    // A pipe or a device has no length, so the read has the limit too.
    let length = file.metadata()?.len();
    if length <= limit as u64 {
        bytes.reserve_exact(length as usize);
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > limit as u64 {
        let cause = format!("too large: the limit is {} MiB", limit >> 20);
        return Err(std::io::Error::other(cause));
    }
    Ok(bytes)
}

/// The three tiers that apply to one map. The highest tier with a matching row
/// answers, and inside a tier the most specific row. Names are game paths: lower
/// case, with forward slashes.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// Highest first.
    tiers: [&'a Tables; 3],
    asked: Option<&'a RefCell<BTreeSet<Question>>>,
}

impl<'a> Rules<'a> {
    pub fn new(game: &'a Tables, map: &'a Tables) -> Self {
        Self {
            tiers: [map, game, Tables::defaults()],
            asked: None,
        }
    }

    /// The same rules, which add each name that is looked up to `asked`.
    pub fn noting(self, asked: Option<&'a RefCell<BTreeSet<Question>>>) -> Self {
        Self { asked, ..self }
    }

    /// The default tier alone.
    pub fn defaults(&self) -> Self {
        Self {
            tiers: [Tables::defaults(); 3],
            asked: None,
        }
    }

    pub fn texture(&self, name: &str) -> Option<&'a Rule<TextureRow>> {
        self.note(|| Question::Texture(name.into()));
        self.first(|tier| tier.textures.find(name))
    }

    /// A game's or a map's row whose `match` is the id of a stand-in.
    pub fn texture_stand_in(&self, id: &str) -> Option<&'a Rule<TextureRow>> {
        self.note(|| Question::StandIn(id.into()));
        self.first(|tier| tier.textures.find_id(id))
    }

    /// Inside a tier, a row for the texture's name comes before one for its stand-in's id.
    pub fn material(&self, name: &str, stand_in: &str) -> Option<&'a Rule<MaterialRow>> {
        self.note(|| Question::Material(name.into(), stand_in.into()));
        self.first(|tier| tier.materials.find_either(name, stand_in))
    }

    pub fn model(&self, path: &str) -> Option<&'a Rule<ModelRow>> {
        self.note(|| Question::Model(path.into()));
        self.first(|tier| tier.models.find(path))
    }

    pub fn sound(&self, name: &str) -> Option<&'a Rule<SoundRow>> {
        self.note(|| Question::Sound(name.into()));
        self.first(|tier| tier.sounds.find(name))
    }

    pub fn class(&self, class: &str) -> Option<&'a Rule<ClassRow>> {
        let class = class.to_ascii_lowercase();
        let rule = self.first(|tier| tier.classes.find(&class));
        if rule.is_some_and(|rule| rule.origin.is_in_a_file()) {
            self.note(|| Question::Class(class));
        }
        rule
    }

    /// Every pattern of the class table, in the order in which they are tried.
    pub fn all_classes(&self) -> Vec<ClassRule> {
        self.note(|| Question::AllClasses);
        let patterns = self.tiers.iter().flat_map(|tier| tier.classes.patterns());
        Vec::from_iter(patterns.map(|(pattern, row)| {
            let component = row.component.as_deref().unwrap_or(GENERIC_COMPONENT);
            ClassRule(pattern.to_owned(), row.treatment, component.to_owned())
        }))
    }

    /// A role that the map's zones give is no longer given by a lower tier.
    pub fn role(&self, entity: &Entity) -> Option<&'a Rule<RoleRow>> {
        let rule = self.first(|tier| roles::most_specific(&tier.roles, entity))?;
        self.note(|| Question::Role(rule.origin.pattern.clone()));
        let is_zoned = self.tiers[0].zoned_roles.contains(&rule.row.role);
        (rule.origin.tier == Tier::Map || !is_zoned).then_some(rule)
    }

    /// Every role row of every tier, the map's first.
    pub fn role_rows(&self) -> impl Iterator<Item = &'a Rule<RoleRow>> + use<'a> {
        self.tiers.into_iter().flat_map(|tier| &tier.roles)
    }

    /// Changes whenever a table, or a file that a row names, does.
    pub fn fingerprint(&self) -> String {
        self.tiers.map(Tables::fingerprint).concat()
    }

    fn note(&self, question: impl FnOnce() -> Question) {
        if let Some(asked) = self.asked {
            asked.borrow_mut().insert(question());
        }
    }

    fn first<T>(&self, find: impl Fn(&'a Tables) -> Option<T>) -> Option<T> {
        self.tiers.into_iter().find_map(find)
    }
}
