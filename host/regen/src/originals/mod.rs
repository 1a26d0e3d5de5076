//! The author's and the base game's own art. Every byte of it that reaches the output is read through
//! [`Originals::file`], which is where permission is checked.

pub(crate) mod material;
pub(crate) mod model;
pub(crate) mod rig;
pub(crate) mod sky;
pub(crate) mod sound;
pub(crate) mod texture;

use crate::Job;
use dotbsp_formats::pak::Pak;
use dotbsp_manifest::{Art, ArtSource};
use dotbsp_rules::base_game::{BaseGame, WHOLE};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

pub(crate) struct Originals<'a> {
    /// `None` if only stand-ins may be used.
    pub art: Option<Art>,
    /// Each is `None` unless its files may be used.
    pak: Option<&'a Pak<'a>>,
    base_game: Option<&'a BaseGame>,
    log: RefCell<Log>,
}

#[derive(Default, Clone)]
pub(crate) struct Log {
    /// By game path, with whose each is.
    pub used: BTreeMap<String, Owner>,
    pub warnings: BTreeSet<String>,
    pub asked_of_base_game: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Author,
    BaseGame,
}

pub(crate) struct File {
    pub path: String,
    pub bytes: Vec<u8>,
    owner: Owner,
}

impl<'a> Originals<'a> {
    pub fn new(job: &Job<'a>, pak: &'a Pak<'a>) -> Self {
        let source = job.game.art;
        let permission = job.terms.art_permission.clone();
        let permission = permission.filter(|text| !text.trim().is_empty());
        let takes_packed = source != ArtSource::StandIns && permission.is_some();
        let is_preview = source == ArtSource::Preview;
        let mut log = Log::default();
        if source != ArtSource::StandIns && !takes_packed {
            let warning = "its credit has no art_permission, so stand-ins replace the art that it packs; \
                once its author agrees, store it again with --art-permission";
            log.warnings.insert(warning.to_owned());
        }
        let art = Art {
            source,
            permission,
            not_for_shipping: is_preview,
        };
        Self {
            art: (takes_packed || is_preview).then_some(art),
            pak: takes_packed.then_some(pak),
            base_game: is_preview.then_some(job.base_game),
            log: log.into(),
        }
    }

    /// The file at a game path, if there is one that may be used.
    pub fn file(&self, path: &str) -> Option<File> {
        let (bytes, owner) = match self.pak.and_then(|pak| pak.find(path)) {
            Some(entry) => (self.check(path, entry.bytes())?.into_owned(), Owner::Author),
            None => {
                let (base_game, whole) = (self.base_game?, format!("{WHOLE}{path}"));
                let bytes = self.check(path, base_game.read(&whole))?;
                self.log.borrow_mut().asked_of_base_game.insert(whole);
                (bytes?, Owner::BaseGame)
            }
        };
        let path = path.to_owned();
        Some(File { path, bytes, owner })
    }

    /// A damaged file costs only itself, and a warning.
    pub fn check<T>(&self, path: &str, result: Result<T, impl Display>) -> Option<T> {
        let warn = |cause| {
            let warning = format!("{path} is not used: {cause}");
            self.log.borrow_mut().warnings.insert(warning);
        };
        result.map_err(warn).ok()
    }

    /// For the credits.
    pub fn note_used(&self, file: &File) {
        let used = &mut self.log.borrow_mut().used;
        used.insert(file.path.clone(), file.owner);
    }

    pub fn log(&self) -> Log {
        self.log.borrow().clone()
    }
}
