//! Packs a folder into an archive that lies beside it, and that unpacks to the same folder.

use crate::{Result, files_under, name_of};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn zip(folder: &Path) -> Result<PathBuf> {
    let path = folder.with_added_extension("zip");
    let mut archive = ZipWriter::new(BufWriter::new(File::create(&path)?));
    for file in files_under(folder)? {
        let member = format!("{}/{file}", name_of(folder));
        archive.start_file(member, SimpleFileOptions::default())?;
        io::copy(&mut File::open(folder.join(file))?, &mut archive)?;
    }
    archive.finish()?.flush()?;
    Ok(path)
}

pub fn tar_gz(folder: &Path) -> Result<PathBuf> {
    let path = folder.with_added_extension("tar.gz");
    let packed = GzEncoder::new(File::create(&path)?, Compression::default());
    let mut archive = tar::Builder::new(packed);
    archive.append_dir_all(name_of(folder), folder)?;
    archive.into_inner()?.finish()?;
    Ok(path)
}
