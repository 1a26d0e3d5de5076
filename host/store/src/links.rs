//! `<game>/raw/<map>`, beside the store, which leads people from a map's name to its entry.
//! Nothing in dotbsp reads these links.

use crate::error::At;
use crate::{MapHash, MapName, Result, Store, files};
use same_file::is_same_file;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// No link's text is longer.
const MAX_TEXT: u64 = 1024;

impl Store {
    /// Where the file system has no links, a text file with the entry's path takes the link's place.
    pub(crate) fn link(&self, name: &MapName, hash: &MapHash) -> Result<()> {
        let (link, store_name) = self.link_path(name)?;
        let entry = self.entry(hash).folder;
        if link.is_symlink() && is_same_file(&link, &entry).unwrap_or(false) {
            return Ok(());
        }
        self.unlink(name)?;
        fs::create_dir_all(link.with_file_name("")).at(&link)?;
        let target = Path::new("..").join("..").join(&store_name);
        match link_folder(&target.join(hash.as_str()), &link) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                let mut file = fs::File::create_new(&link).at(&link)?;
                write!(file, "../../{}/{hash}", store_name.display()).at(&link)
            }
            made => made.at(&link),
        }
    }

    /// Only a link, or a text file in its place, is ever deleted: anything else of that name is the user's.
    pub(crate) fn unlink(&self, name: &MapName) -> Result<()> {
        let (link, _) = self.link_path(name)?;
        if link.is_symlink() {
            // This deletes the link alone. On Windows, `remove_file` refuses a link to a folder.
            fs::remove_dir_all(&link).at(&link)
        } else if is_text_link(&link) {
            files::remove(&link)
        } else {
            Ok(())
        }
    }

    /// The link, and the name of the store's folder.
    fn link_path(&self, name: &MapName) -> Result<(PathBuf, PathBuf)> {
        let root = self.root.canonicalize().at(&self.root)?;
        let link = root
            .with_file_name(name.game.as_str())
            .join("raw")
            .join(name.id.as_str());
        Ok((link, root.file_name().unwrap_or_default().into()))
    }
}

fn is_text_link(path: &Path) -> bool {
    let is_short = |file: fs::Metadata| file.is_file() && file.len() <= MAX_TEXT;
    if !path.metadata().is_ok_and(is_short) {
        return false;
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    matches!(
        Vec::from_iter(text.split('/'))[..],
        ["..", "..", _, hash] if hash.parse::<MapHash>().is_ok()
    )
}

#[cfg(unix)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// A symbolic link needs Developer Mode or an administrator. A junction needs neither, but its target
/// is absolute, so it breaks when the store is moved.
#[cfg(windows)]
fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    if link.exists() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    // Wine reports success without having made one.
    if std::os::windows::fs::symlink_dir(target, link).is_ok() && link.is_symlink() {
        return Ok(());
    }
    // A junction begins as an empty folder, which a failure leaves behind.
    junction::create(link.with_file_name(target), link).inspect_err(|_| _ = fs::remove_dir(link))
}
