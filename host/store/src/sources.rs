//! Finding maps in files, folders and archives. Members are read into memory and
//! never written out, so a name inside an archive cannot become a path.

use crate::error::At;
use crate::{Error, MapId, Result, archives};
use dotbsp_formats::bsp::{Bsp, HEADER_SIZE};
use dotbsp_formats::patch::{self, Patch};
use dotbsp_formats::{entities, limits};
use std::io::Read;
use std::path::{Path, PathBuf};

/// A `.zip` of `.bsp.bz2` files is two deep, and a `.tar.gz` of them three.
const MAX_NESTING: usize = 3;

const ENDINGS: &[&str] = &[
    ".bsp", ".bsp.bz2", ".zip", ".7z", ".gma", ".rar", ".tar", ".tar.bz2", ".tbz2", ".tar.gz",
    ".tgz", ".tar.xz",
];

/// What is taken from folders and archives.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    MapsAndPatches,
    MapsAndEntityText,
}

/// A file to read.
pub struct Input {
    path: PathBuf,
    /// The user named it, so it is a fault if it holds no map.
    named: bool,
    wanted: Wanted,
}

/// One map's bytes and where they came from.
pub struct Source<'a> {
    /// The file, then each archive member on the way, for messages.
    pub origin: String,
    pub id: MapId,
    pub member: Option<String>,
    pub bytes: &'a [u8],
}

/// The file itself, or the maps and archives under a folder, in name order.
/// The store's own folder is passed over.
pub fn find(path: &Path, store: &Path, wanted: Wanted) -> Result<Vec<Input>> {
    if !path.metadata().at(path)?.is_dir() {
        return Ok(vec![Input {
            path: path.into(),
            named: true,
            wanted,
        }]);
    }
    let store = store.canonicalize().ok();
    let is_store = |item: &walkdir::DirEntry| {
        item.file_type().is_dir() && item.path().canonicalize().ok() == store
    };
    let mut inputs = Vec::new();
    for item in walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|item| !is_store(item))
    {
        let item = item.map_err(|error| Error::refused(path.display(), error))?;
        if wanted.may_hold_map(&item.file_name().to_string_lossy()) && !item.path().is_dir() {
            inputs.push(Input {
                path: item.into_path(),
                named: false,
                wanted,
            });
        }
    }
    if inputs.is_empty() {
        return Err(Error::refused(
            path.display(),
            format!("no maps here ({})", ENDINGS.join(", ")),
        ));
    }
    Ok(inputs)
}

/// Calls `visit` with each map in the file, or with the reason why one cannot be had.
/// Returns the files in its archives that may be patches.
pub fn unpack(input: &Input, visit: &mut dyn FnMut(Result<Source>)) -> Vec<Patch> {
    let mut patches = Vec::new();
    let origin = input.path.display().to_string();
    let mut seen = 0;
    let mut counting = |source: Result<Source>| {
        seen += 1;
        visit(source);
    };
    let place = Place {
        origin: origin.clone(),
        member: None,
        depth: 0,
        wanted: input.wanted,
    };
    let file = std::fs::File::open(&input.path).map_err(Fault::from);
    match file.and_then(|file| read_within_limits(&file, file.metadata()?.len(), input.wanted)) {
        Ok(bytes) => place.open(&origin, &bytes, &mut patches, &mut counting),
        Err(fault) => counting(Err(Error::refused(&origin, fault))),
    }
    if seen == 0 && input.named {
        visit(Err(Error::refused(origin, "the archive holds no map")));
    }
    patches
}

/// The patches that lie beside a map's file, or where a server keeps those of its `maps` folder.
pub(crate) fn patches_beside(input: &Input, id: &MapId) -> Result<Vec<Patch>> {
    let folder = input.path.parent().unwrap_or(Path::new(""));
    let file = input.path.file_name().unwrap_or_default().to_string_lossy();
    let as_spelled = file.get(..id.as_str().len());
    let as_spelled = as_spelled.filter(|it| it.to_lowercase() == id.as_str());
    let mut stems = Vec::from_iter([as_spelled, Some(id.as_str())].into_iter().flatten());
    stems.dedup();
    let mut patches = Vec::new();
    for stem in stems {
        let of_a_server = format!("../addons/stripper/maps/{stem}.cfg");
        for name in patch::names(stem).chain([of_a_server]) {
            let path = folder.join(&name);
            if path.is_file() {
                let bytes = std::fs::File::open(&path)
                    .map_err(Fault::from)
                    .and_then(read_patch);
                let bytes = bytes.map_err(|fault| Error::refused(path.display(), fault))?;
                patches.extend(Patch::new(&name, bytes));
            }
        }
    }
    Ok(patches)
}

/// Why an archive cannot be read.
pub(crate) type Fault = Box<dyn std::error::Error>;
/// Takes a member's name and its contents.
pub(crate) type Members<'a> = &'a mut dyn FnMut(&str, std::result::Result<&[u8], Fault>);

struct Place {
    origin: String,
    member: Option<String>,
    depth: usize,
    wanted: Wanted,
}

impl Place {
    /// Visits a map, or the maps in an archive. The kind of file is taken from its first bytes, as
    /// downloads are often misnamed.
    fn open(
        &self,
        name: &str,
        bytes: &[u8],
        patches: &mut Vec<Patch>,
        visit: &mut dyn FnMut(Result<Source>),
    ) {
        let Some((kind, opener)) = archives::kind_of(bytes) else {
            let id = MapId::of_file(name).map_err(|why| Error::refused(&self.origin, why));
            return visit(id.map(|id| Source {
                origin: self.origin.clone(),
                id,
                member: self.member.clone(),
                bytes,
            }));
        };
        if self.depth >= MAX_NESTING {
            return visit(Err(Error::refused(
                &self.origin,
                format!("archives nest more than {MAX_NESTING} deep"),
            )));
        }
        let opened = opener(bytes, self.wanted, &mut |member, contents| {
            let inner = self.inside(member);
            match contents {
                Ok(bytes) if patch::map_of(member).is_some() => {
                    patches.extend(Patch::new(member, bytes.to_vec()));
                }
                Ok(bytes) => inner.open(
                    if member.is_empty() { name } else { member },
                    bytes,
                    patches,
                    visit,
                ),
                Err(fault) => visit(Err(Error::refused(
                    &inner.origin,
                    format!("the {kind} data does not unpack: {fault}"),
                ))),
            }
        });
        if let Err(fault) = opened {
            visit(Err(Error::refused(
                &self.origin,
                format!("this {kind} archive cannot be read: {fault}"),
            )));
        }
    }

    /// The place of a member of this archive.
    fn inside(&self, member: &str) -> Self {
        let depth = self.depth + 1;
        // A compressed stream's one member has no name.
        if member.is_empty() {
            return Self {
                origin: self.origin.clone(),
                member: self.member.clone(),
                depth,
                wanted: self.wanted,
            };
        }
        Self {
            origin: format!("{} ({member})", self.origin),
            member: Some(member.to_owned()),
            depth,
            wanted: self.wanted,
        }
    }
}

impl Wanted {
    /// Hidden files are passed over: macOS leaves a `._name.bsp` beside each map.
    fn may_hold_map(self, path: &str) -> bool {
        let name = path
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(path)
            .to_lowercase();
        let is_text = self == Self::MapsAndEntityText && name.ends_with(".ent");
        !name.starts_with('.') && (is_text || ENDINGS.iter().any(|ending| name.ends_with(ending)))
    }

    /// Whether a member of an archive is to be read.
    pub(crate) fn takes(self, path: &str) -> bool {
        self.may_hold_map(path) || (self == Self::MapsAndPatches && patch::map_of(path).is_some())
    }
}

/// Hands on one member. `size` is what the archive says of it, or 0.
pub(crate) fn deliver(name: &str, size: u64, reader: impl Read, wanted: Wanted, members: Members) {
    let bytes = if patch::map_of(name).is_some() {
        read_patch(reader)
    } else {
        read_within_limits(reader, size, wanted)
    };
    match bytes {
        Ok(bytes) => members(name, Ok(&bytes)),
        Err(fault) => members(name, Err(fault)),
    }
}

fn read_patch(reader: impl Read) -> std::result::Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    reader
        .take(limits::LUMP as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > limits::LUMP {
        return Err("too large: a patch may have 64 MiB".into());
    }
    Ok(bytes)
}

/// Reads a file whole, up to a limit that its first bytes set. A file that is neither a map nor
/// an archive is read no further than those, which are enough to refuse it.
fn read_within_limits(
    mut reader: impl Read,
    size: u64,
    wanted: Wanted,
) -> std::result::Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    (reader.by_ref().take(HEADER_SIZE as u64)).read_to_end(&mut bytes)?;
    let is_archive = archives::kind_of(&bytes).is_some();
    let is_text = wanted == Wanted::MapsAndEntityText && entities::is_text(&bytes);
    let (limit, why) = match Bsp::length(&bytes) {
        _ if is_archive => (limits::MAP, "it is larger than 2 GiB"),
        _ if is_text => (limits::LUMP, "it is larger than 64 MiB"),
        Ok(length) if length + limits::TRAILER < limits::MAP => (
            length + limits::TRAILER,
            "more than 64 MiB follow the map's last lump",
        ),
        Ok(_) => (limits::MAP, "it is larger than 2 GiB"),
        Err(_) => return Ok(bytes),
    };
    if size <= limit as u64 {
        bytes.try_reserve_exact((size as usize).saturating_sub(bytes.len()))?;
        let rest = limit + 1 - bytes.len();
        reader.take(rest as u64).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > limit as u64 {
        return Err(format!("too large: {why}").into());
    }
    Ok(bytes)
}
