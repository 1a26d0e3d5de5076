//! Finding maps in files, folders and archives. Members are read into memory and
//! never written out, so a name inside an archive cannot become a path.

use crate::error::At;
use crate::{Error, MapId, Result, rar};
use dotbsp_formats::bsp::{Bsp, HEADER_SIZE};
use dotbsp_formats::{gma, limits};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

/// A `.zip` of `.bsp.bz2` files is two deep.
const MAX_NESTING: usize = 3;
const MAX_7Z_UNPACKED: u64 = 64 << 30;
const ARCHIVES: [(&[u8], &str, Opener); 5] = [
    (b"BZh", "bzip2", bzip2_member),
    (b"PK", "ZIP", zip_members),
    (b"7z\xBC\xAF", "7z", seven_zip_members),
    (gma::MAGIC, "GMA", gma_members),
    (b"Rar!", "RAR", rar::members),
];
const ENDINGS: &[&str] = &[".bsp", ".bsp.bz2", ".zip", ".7z", ".gma", ".rar"];

/// A file to read.
pub struct Input {
    path: PathBuf,
    /// The user named it, so it is a fault if it holds no map.
    named: bool,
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
pub fn find(path: &Path, store: &Path) -> Result<Vec<Input>> {
    if !path.metadata().at(path)?.is_dir() {
        return Ok(vec![Input {
            path: path.into(),
            named: true,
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
        if may_hold_map(&item.file_name().to_string_lossy()) && !item.path().is_dir() {
            inputs.push(Input {
                path: item.into_path(),
                named: false,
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
pub fn unpack(input: &Input, visit: &mut dyn FnMut(Result<Source>)) {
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
    };
    let file = std::fs::File::open(&input.path).map_err(Fault::from);
    match file.and_then(|file| read_within_limits(&file, file.metadata()?.len())) {
        Ok(bytes) => place.open(&origin, &bytes, &mut counting),
        Err(fault) => counting(Err(Error::refused(&origin, fault))),
    }
    if seen == 0 && input.named {
        visit(Err(Error::refused(origin, "the archive holds no map")));
    }
}

/// Why an archive cannot be read.
pub(crate) type Fault = Box<dyn std::error::Error>;
/// Takes a member's name and its contents.
pub(crate) type Members<'a> = &'a mut dyn FnMut(&str, std::result::Result<&[u8], Fault>);

type Opener = fn(&[u8], Members) -> std::result::Result<(), Fault>;

struct Place {
    origin: String,
    member: Option<String>,
    depth: usize,
}

impl Place {
    /// Visits a map, or the maps in an archive. The kind of file is taken from its first bytes, as
    /// downloads are often misnamed.
    fn open(&self, name: &str, bytes: &[u8], visit: &mut dyn FnMut(Result<Source>)) {
        let Some((_, kind, opener)) = ARCHIVES.iter().find(|(magic, ..)| bytes.starts_with(magic))
        else {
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
        let opened = opener(bytes, &mut |member, contents| {
            let inner = self.inside(member);
            match contents {
                Ok(bytes) => {
                    inner.open(if member.is_empty() { name } else { member }, bytes, visit)
                }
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
        // A bzip2 stream's one member has no name.
        if member.is_empty() {
            return Self {
                origin: self.origin.clone(),
                member: self.member.clone(),
                depth,
            };
        }
        Self {
            origin: format!("{} ({member})", self.origin),
            member: Some(member.to_owned()),
            depth,
        }
    }
}

/// Hidden files are passed over: macOS leaves a `._name.bsp` beside each map.
pub(crate) fn may_hold_map(path: &str) -> bool {
    let name = path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_lowercase();
    !name.starts_with('.') && ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Hands on one member. `size` is what the archive says of it, or 0.
pub(crate) fn deliver(name: &str, size: u64, reader: impl Read, members: Members) {
    match read_within_limits(reader, size) {
        Ok(bytes) => members(name, Ok(&bytes)),
        Err(fault) => members(name, Err(fault)),
    }
}

/// Reads a file whole, up to a limit that its first bytes set. A file that is neither a map nor
/// an archive is read no further than those, which are enough to refuse it.
fn read_within_limits(mut reader: impl Read, size: u64) -> std::result::Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    (reader.by_ref().take(HEADER_SIZE as u64)).read_to_end(&mut bytes)?;
    let is_archive = ARCHIVES.iter().any(|(magic, ..)| bytes.starts_with(magic));
    let (limit, why) = match Bsp::length(&bytes) {
        _ if is_archive => (limits::MAP, "it is larger than 2 GiB"),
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

fn bzip2_member(bytes: &[u8], members: Members) -> std::result::Result<(), Fault> {
    deliver("", 0, bzip2::bufread::MultiBzDecoder::new(bytes), members);
    Ok(())
}

fn zip_members(bytes: &[u8], members: Members) -> std::result::Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let name = String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw()).into_owned();
        if may_hold_map(&name) {
            match archive.by_index(index) {
                Ok(member) => deliver(&name, member.size(), member, members),
                Err(error) => members(&name, Err(error.into())),
            }
        }
    }
    Ok(())
}

fn seven_zip_members(bytes: &[u8], members: Members) -> std::result::Result<(), Fault> {
    let mut archive =
        sevenz_rust2::ArchiveReader::new(Cursor::new(bytes), sevenz_rust2::Password::empty())?;
    // Members share one stream, so even those that are no maps must be unpacked.
    let sizes = archive.archive().files.iter().map(|file| file.size());
    if sizes.fold(0, u64::saturating_add) > MAX_7Z_UNPACKED {
        return Err("too large: it unpacks to more than 64 GiB".into());
    }
    archive.for_each_entries(|entry, reader| {
        if may_hold_map(entry.name()) && !entry.is_directory() {
            deliver(entry.name(), entry.size(), &mut *reader, members);
        }
        std::io::copy(reader, &mut std::io::sink())?;
        Ok(true)
    })?;
    Ok(())
}

fn gma_members(bytes: &[u8], members: Members) -> std::result::Result<(), Fault> {
    for (name, contents) in gma::members(bytes)? {
        if may_hold_map(&name) {
            members(&name, Ok(contents));
        }
    }
    Ok(())
}
