//! Archives for tests.

use std::io::{Cursor, Read, Write};

/// Each member's name and bytes.
pub type Members<'a> = &'a [(&'a str, &'a [u8])];

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    bzip2::read::BzEncoder::new(bytes, Default::default())
        .read_to_end(&mut packed)
        .unwrap();
    packed
}

pub fn zip(members: Members) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn seven_zip(members: Members) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let entries = members
        .iter()
        .map(|(name, _)| sevenz_rust2::ArchiveEntry::new_file(name));
    let readers = members
        .iter()
        .map(|(_, bytes)| sevenz_rust2::SourceReader::new(*bytes));
    archive
        .push_archive_entries(entries.collect(), readers.collect())
        .unwrap();
    archive.finish().unwrap().into_inner()
}
