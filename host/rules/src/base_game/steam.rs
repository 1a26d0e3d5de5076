//! Finding installed games, and the folders and archives that each takes its files from.

use crate::Result;
use dotbsp_formats::steam::{self, GameInfo, SearchPath};
use std::path::{Path, PathBuf};

pub struct InstalledGame {
    pub title: String,
    /// The one that holds its `gameinfo.txt`.
    pub folder: PathBuf,
    /// The folders and archives that exist. The first wins.
    pub content: Vec<PathBuf>,
}

/// The games in all libraries of the Steam that is installed in `root`.
pub fn installed_games(root: &Path) -> Result<Vec<InstalledGame>> {
    let mut libraries = vec![root.to_owned()];
    for list in ["steamapps/libraryfolders.vdf", "config/libraryfolders.vdf"] {
        if root.join(list).is_file() {
            let listed = steam::libraries(&crate::read(&root.join(list))?);
            libraries.extend(listed.into_iter().map(PathBuf::from));
        }
    }
    let mut games = Vec::<InstalledGame>::new();
    // A library on a drive that is not there is passed over.
    for library in libraries.iter().filter_map(|it| it.canonicalize().ok()) {
        for installation in folders_in(&library.join("steamapps/common"))? {
            for folder in folders_in(&installation)? {
                if games.iter().all(|known| known.folder != folder) {
                    games.extend(InstalledGame::read(&installation, folder)?);
                }
            }
        }
    }
    Ok(games)
}

impl InstalledGame {
    /// Whether its title or the name of its folder holds this text.
    pub fn is_called(&self, text: &str) -> bool {
        let folder = self.folder.file_name().unwrap_or_default();
        let names = format!("{}\n{}", self.title, folder.display());
        names.to_lowercase().contains(&text.to_lowercase())
    }

    fn read(installation: &Path, folder: PathBuf) -> Result<Option<Self>> {
        let file = folder.join("gameinfo.txt");
        if !file.is_file() {
            return Ok(None);
        }
        let Some(info) = GameInfo::read(&crate::read(&file)?) else {
            return Ok(None);
        };
        let paths = info.search_paths.iter().map(|path| match path {
            SearchPath::BesideGameInfo(path) => folder.join(path),
            SearchPath::InInstallation(path) => installation.join(path),
        });
        // An archive in parts is listed without the `_dir` of its file's name.
        let paths = paths.map(|path| match path.file_stem() {
            Some(stem) if !path.exists() => {
                path.with_file_name(format!("{}_dir.vpk", stem.display()))
            }
            _ => path,
        });
        Ok(Some(Self {
            title: info.title,
            content: paths.filter(|path| path.exists()).collect(),
            folder,
        }))
    }
}

fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let inside = crate::game::entries(folder)?.into_values();
    Ok(inside.filter(|path| path.is_dir()).collect())
}
