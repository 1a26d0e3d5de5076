//! The entities of whatever `classes` is pointed at: maps, entity text, or the store.

use anyhow::Result;
use dotbsp_formats::bsp::Bsp;
use dotbsp_formats::entities::{self, Entity};
use dotbsp_formats::text::decode_lossy;
use dotbsp_store::Store;
use dotbsp_store::sources::{self, Wanted};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Calls `visit` with each map's entities, and its file's version if it has one. Returns why others could not be read.
pub fn each_map(
    store: &Store,
    named: &[PathBuf],
    mut visit: impl FnMut(&[Entity], Option<u32>),
) -> Result<Vec<String>> {
    let mut errors = Vec::new();
    let mut add = |map: dotbsp_store::Result<(&str, &[u8])>| match map {
        Ok((origin, bytes)) => {
            errors.extend(read(bytes, &mut visit).err().map(|it| it.in_file(origin)));
        }
        Err(error) => errors.push(error.to_string()),
    };
    let (on_disk, stored): (Vec<&Path>, Vec<&Path>) = named
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.exists());
    let mut hashes = BTreeMap::new();
    let mut selected = Vec::new();
    if named.is_empty() {
        selected.extend(store.maps()?);
    }
    for name in stored {
        selected.extend(crate::commands::select(store, &name.to_string_lossy())?);
    }
    hashes.extend(selected.into_iter().map(|(name, hash)| (hash, name.id)));
    for (hash, id) in hashes {
        match store.entry(&hash).patched(&id) {
            Ok(patched) => add(Ok((hash.as_str(), &patched.bytes))),
            Err(error) => add(Err(error)),
        }
    }
    for path in on_disk {
        for input in sources::find(path, store.root(), Wanted::MapsAndEntityText)? {
            sources::unpack(&input, &mut |source| match source {
                Ok(source) => add(Ok((&source.origin, source.bytes))),
                Err(error) => add(Err(error)),
            });
        }
    }
    Ok(errors)
}

fn read(
    bytes: &[u8],
    visit: &mut impl FnMut(&[Entity], Option<u32>),
) -> dotbsp_formats::Result<()> {
    if entities::is_text(bytes) {
        visit(&entities::parse(decode_lossy(bytes).as_bytes())?, None);
    } else {
        let bsp = Bsp::read(bytes)?;
        visit(&bsp.entities()?, Some(bsp.version()));
    }
    Ok(())
}
