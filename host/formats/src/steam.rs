//! The two files that say where a game's content is: Steam's list of libraries, and a game's `gameinfo.txt`.

use crate::keyvalues::Block;

pub struct GameInfo {
    pub title: String,
    /// The first wins.
    pub search_paths: Vec<SearchPath>,
}

/// A folder or an archive, with forward slashes.
pub enum SearchPath {
    BesideGameInfo(String),
    /// In the folder that the game is installed to.
    InInstallation(String),
}

/// The folders that `libraryfolders.vdf` lists, in its old form or its new one.
pub fn libraries(bytes: &[u8]) -> Vec<String> {
    let file = Block::parse(bytes);
    let Some(list) = file.block("libraryfolders") else {
        return Vec::new();
    };
    let numbered = list.texts().filter(|(key, _)| key.parse::<u32>().is_ok());
    let old = numbered.map(|(_, path)| path);
    let new = list.blocks().filter_map(|(_, it)| it.text("path"));
    Vec::from_iter(old.chain(new).map(|path| path.replace("\\\\", "\\")))
}

impl GameInfo {
    /// `None` if it lists no content.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let file = Block::parse(bytes);
        let info = file.block("gameinfo")?;
        let listed = info.block("filesystem")?.block("searchpaths")?.texts();
        let is_content = |uses: &str| uses.split('+').any(|it| it.eq_ignore_ascii_case("game"));
        let content = listed.filter(|(uses, _)| is_content(uses));
        Some(Self {
            title: info.text("game").unwrap_or_default().to_owned(),
            search_paths: content.map(|(_, path)| SearchPath::read(path)).collect(),
        })
    }
}

impl SearchPath {
    /// A path may begin with a name between bars, and one that ends in `*` stands for all in its folder.
    fn read(text: &str) -> Self {
        let text = text.replace('\\', "/");
        let (start, path) = text.rsplit_once('|').unwrap_or(("", &text));
        let path = path.trim_end_matches('*').to_owned();
        if start.eq_ignore_ascii_case("|gameinfo_path") {
            Self::BesideGameInfo(path)
        } else {
            Self::InInstallation(path)
        }
    }
}
