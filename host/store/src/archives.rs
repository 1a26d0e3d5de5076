//! The kinds of archive, each known by its first bytes, and how their members are read.

use crate::rar;
use crate::sources::{Fault, Members, Wanted, deliver};
use dotbsp_formats::gma;
use std::io::Cursor;

type Opener = fn(&[u8], Wanted, Members) -> Result<(), Fault>;

const MAX_7Z_UNPACKED: u64 = 64 << 30;

/// Each with where its mark stands. A tar starts with a member's name, which may look like another mark.
const KINDS: [(usize, &[u8], &str, Opener); 8] = [
    (257, b"ustar", "tar", tar_members),
    (0, b"BZh", "bzip2", bzip2_member),
    (0, b"\x1F\x8B", "gzip", gzip_member),
    (0, b"\xFD7zXZ", "xz", xz_member),
    (0, b"PK", "ZIP", zip_members),
    (0, b"7z\xBC\xAF", "7z", seven_zip_members),
    (0, gma::MAGIC, "GMA", gma_members),
    (0, b"Rar!", "RAR", rar::members),
];

/// The name and the opener of the kind of archive that starts so.
pub(crate) fn kind_of(bytes: &[u8]) -> Option<(&'static str, Opener)> {
    let has = |at: usize, mark| bytes.get(at..).is_some_and(|it| it.starts_with(mark));
    let found = KINDS.iter().find(|(at, mark, ..)| has(*at, mark));
    found.map(|&(.., name, opener)| (name, opener))
}

fn gzip_member(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    deliver(
        "",
        0,
        flate2::bufread::MultiGzDecoder::new(bytes),
        wanted,
        members,
    );
    Ok(())
}

fn xz_member(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    deliver(
        "",
        0,
        liblzma::bufread::XzDecoder::new_multi_decoder(bytes),
        wanted,
        members,
    );
    Ok(())
}

fn tar_members(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    for member in tar::Archive::new(bytes).entries()? {
        let member = member?;
        let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
        if member.header().entry_type().is_file() && wanted.takes(&name) {
            deliver(&name, member.size(), member, wanted, members);
        }
    }
    Ok(())
}

fn bzip2_member(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    deliver(
        "",
        0,
        bzip2::bufread::MultiBzDecoder::new(bytes),
        wanted,
        members,
    );
    Ok(())
}

fn zip_members(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let name = String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw()).into_owned();
        if wanted.takes(&name) {
            match archive.by_index(index) {
                Ok(member) => deliver(&name, member.size(), member, wanted, members),
                Err(error) => members(&name, Err(error.into())),
            }
        }
    }
    Ok(())
}

fn seven_zip_members(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    let mut archive =
        sevenz_rust2::ArchiveReader::new(Cursor::new(bytes), sevenz_rust2::Password::empty())?;
    // Members share one stream, so even those that are no maps must be unpacked.
    let sizes = archive.archive().files.iter().map(|file| file.size());
    if sizes.fold(0, u64::saturating_add) > MAX_7Z_UNPACKED {
        return Err("too large: it unpacks to more than 64 GiB".into());
    }
    archive.for_each_entries(|entry, reader| {
        if wanted.takes(entry.name()) && !entry.is_directory() {
            deliver(entry.name(), entry.size(), &mut *reader, wanted, members);
        }
        std::io::copy(reader, &mut std::io::sink())?;
        Ok(true)
    })?;
    Ok(())
}

fn gma_members(bytes: &[u8], wanted: Wanted, members: Members) -> Result<(), Fault> {
    for (name, contents) in gma::members(bytes)? {
        if wanted.takes(&name) {
            members(&name, Ok(contents));
        }
    }
    Ok(())
}
