//! One stored map: a folder named by the hash of its bytes.

use crate::derived::{Derived, Spelling};
use crate::error::At;
use crate::{Credit, Error, MapHash, Result, Syncer, files, is_portable, sealed};
use dotbsp_manifest::document;
use same_file::is_same_file;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) const SOURCE: &str = "source.bsp";
const CREDIT: &str = "credit.json";
pub(crate) const PAK: &str = "pak";

pub struct Entry {
    pub(crate) hash: MapHash,
    pub(crate) folder: PathBuf,
    pub(crate) syncer: Syncer,
}

impl Entry {
    pub fn hash(&self) -> &MapHash {
        &self.hash
    }

    /// Reads the original map, and checks it against its hash.
    pub fn source(&self) -> Result<Vec<u8>> {
        let path = self.folder.join(SOURCE);
        let bytes = std::fs::read(&path).at(&path)?;
        if MapHash::of(&bytes) != self.hash {
            return Err(Error::Lost(path));
        }
        Ok(bytes)
    }

    pub fn credit(&self) -> Result<Credit> {
        Ok(document::read(&self.folder.join(CREDIT))?)
    }

    /// Rebuilds every derived file and returns what differs.
    pub(crate) fn check(&self) -> Vec<Error> {
        let mut faults = self.check_credit();
        faults.extend(self.check_patches());
        let derived = match self.source().and_then(|source| self.derive(&source)) {
            Ok(derived) => derived,
            Err(error) => return faults.into_iter().chain([error]).collect(),
        };
        for (name, bytes) in &derived.files {
            let path = self.folder.join(name);
            if !files::holds(&path, bytes) {
                let fault = if path.exists() {
                    "it differs from what source.bsp gives"
                } else {
                    "it is missing"
                };
                faults.push(Error::Damaged { path, fault });
            }
        }
        let fault = "the map packs no such file";
        faults.extend(
            self.strays(&derived)
                .into_iter()
                .map(|path| Error::Damaged { path, fault }),
        );
        faults
    }

    /// Rebuilds what differs, and returns what is still wrong. The caller holds the lock.
    pub(crate) fn mend(&self) -> Vec<Error> {
        files::sweep(&self.folder, usize::MAX);
        let credit = sealed::repair(&self.folder.join(CREDIT), &self.syncer);
        let patches = sealed::repair(&self.folder.join(crate::patches::LIST), &self.syncer);
        let rebuilt =
            (self.source()).and_then(|source| self.repair(&source, &self.derive(&source)?));
        let faults = [credit, patches, rebuilt]
            .into_iter()
            .filter_map(Result::err);
        faults
            .chain(self.check_credit())
            .chain(self.check_patches())
            .collect()
    }

    /// Clears up after a run that was killed while it changed the credit or the patches.
    pub(crate) fn tidy(&self) -> Result<()> {
        files::sweep(&self.folder, usize::MAX);
        sealed::repair(&self.folder.join(crate::patches::LIST), &self.syncer)?;
        self.delete_unlisted_patches()
    }

    /// The files that cannot be derived, and the folders that hold them.
    pub(crate) fn irreplaceable_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.folder.clone(), self.folder.join(SOURCE)];
        for name in [CREDIT, crate::patches::LIST] {
            let path = self.folder.join(name);
            paths.extend([sealed::spare(&path), path]);
        }
        let patches = self.folder.join(crate::patches::FOLDER);
        paths.extend(files::under(&patches));
        paths.push(patches);
        paths.retain(|path| path.exists());
        paths
    }

    fn check_credit(&self) -> Vec<Error> {
        let faults = sealed::check(&self.folder.join(CREDIT));
        if faults.is_empty()
            && let Err(error) = self.credit()
        {
            return vec![error];
        }
        faults
    }

    fn derive(&self, source: &[u8]) -> Result<Derived> {
        let path = self.folder.join(SOURCE);
        Derived::from(source, &self.hash, self.pak_spelling())
            .map_err(|error| Error::Refused(error.in_file(path.display())))
    }

    /// An entry keeps the spelling that it was stored with, as programs may know its files by name.
    pub(crate) fn pak_spelling(&self) -> Spelling {
        let found = walkdir::WalkDir::new(self.folder.join(PAK));
        let mut found = found.into_iter().flatten();
        if found.all(|item| is_portable(&item.file_name().to_string_lossy())) {
            Spelling::Portable
        } else {
            Spelling::UnixOnly
        }
    }

    /// The credit of an entry that may not exist, or may have lost its credit file.
    pub(crate) fn credit_if_present(&self) -> Result<Option<Credit>> {
        let path = self.folder.join(CREDIT);
        Ok(match document::read_if_present(&path)? {
            None => document::read_if_present(&sealed::spare(&path))?,
            found => found,
        })
    }

    pub(crate) fn write_credit(&self, credit: &Credit) -> Result<()> {
        sealed::write(&self.folder.join(CREDIT), credit, &self.syncer)
    }

    /// Fills a folder that nobody else can see yet.
    pub(crate) fn fill(&self, source: &[u8], derived: &Derived) -> Result<()> {
        let pak = self.folder.join(PAK);
        std::fs::create_dir_all(&pak).at(&pak)?;
        all_files(source, derived).try_for_each(|(name, bytes)| {
            let path = self.folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).at(&path)?;
            std::fs::write(&path, bytes).at(&path)
        })
    }

    /// Rewrites, file by file, what differs in an entry that others may be reading.
    pub(crate) fn repair(&self, source: &[u8], derived: &Derived) -> Result<()> {
        for path in self.strays(derived) {
            files::remove(&path)?;
        }
        for (name, bytes) in all_files(source, derived) {
            files::write_whole(&self.folder.join(name), bytes)?;
        }
        Ok(())
    }

    /// The files under `pak/` that do not belong there.
    fn strays(&self, derived: &Derived) -> Vec<PathBuf> {
        let expected = derived.files.iter().map(|(name, _)| self.folder.join(name));
        let expected = BTreeMap::from_iter(expected.map(|path| (lower_case_parts(&path), path)));
        // Where letter case is ignored, `Materials/a.vmt` may lie in a folder that is called `materials`.
        let is_expected = |found: &PathBuf| {
            let namesake = expected.get(&lower_case_parts(found));
            namesake.is_some_and(|path| path == found || is_same_file(path, found).unwrap_or(false))
        };
        let found = files::under(&self.folder.join(PAK)).into_iter();
        found.filter(|path| !is_expected(path)).collect()
    }
}

fn lower_case_parts(path: &Path) -> Vec<String> {
    let parts = path
        .iter()
        .map(|part| part.to_string_lossy().to_lowercase());
    parts.collect()
}

fn all_files<'a>(
    source: &'a [u8],
    derived: &'a Derived,
) -> impl Iterator<Item = (&'a str, &'a [u8])> {
    let derived = derived
        .files
        .iter()
        .map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    std::iter::once((SOURCE, source)).chain(derived)
}
