//! The map's own files: the only ones that are served.

use crate::Error;
use dotbsp_manifest::Manifest;
use dotbsp_manifest::glb::Glb;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What a map may name, by the ending of the file.
const MEDIA: [(&str, &str); 8] = [
    ("glb", "model/gltf-binary"),
    ("rig", "application/json"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("wav", "audio/wav"),
    ("ogg", "audio/ogg"),
    ("mp3", "audio/mpeg"),
];

/// Each file and its media type, by the name that the manifest or the glb has for it.
pub struct MapFiles(BTreeMap<String, (PathBuf, &'static str)>);

impl MapFiles {
    /// A name that leads out of the output folder, or to a file of another kind, is an error.
    pub fn of(manifest_path: &Path, manifest: &Manifest) -> Result<Self, Error> {
        let manifest_path = real(manifest_path)?;
        // A manifest is at `<out>/<game>/<map>/`.
        let out = manifest_path.ancestors().take(4).last();
        let named = |name: &str| {
            let path = real(&manifest_path.with_file_name(name))?;
            let media = MEDIA
                .into_iter()
                .find(|(ending, _)| path.extension().is_some_and(|own| own == *ending));
            if let Some((_, media)) = media
                && out.is_some_and(|out| path.starts_with(out))
            {
                return Ok((name.to_owned(), (path, media)));
            }
            let cause = format!("it names \"{name}\", which is not one of a map's files");
            Err(fault(&manifest_path, cause))
        };

        let (_, (glb_path, _)) = named(&manifest.glb)?;
        let bytes = std::fs::read(&glb_path).map_err(|error| fault(&glb_path, error))?;
        let glb = Glb::parse(&bytes).map_err(|cause| fault(&glb_path, cause))?;
        let images = glb.document().as_json().images.iter();
        let environment = &manifest.environment;
        let names = images
            .filter_map(|image| image.uri.as_ref())
            .chain(manifest.sounds.iter().filter_map(|it| it.file.as_ref()))
            .chain(environment.sky.panorama.iter().map(|it| &it.image))
            .chain(environment.sprites.iter().map(|it| &it.image))
            .chain(manifest.character.iter().map(|it| &it.file))
            .chain(manifest.models.iter().filter_map(|it| it.rig.as_ref()))
            .chain([&manifest.glb]);
        let mut files = names
            .map(|name| named(name))
            .collect::<Result<BTreeMap<_, _>, Error>>()?;

        let coverage = manifest_path
            .with_extension("")
            .with_extension("coverage.json");
        for (name, path) in [("manifest", manifest_path), ("coverage", coverage)] {
            files.insert(name.to_owned(), (path, "application/json"));
        }
        Ok(Self(files))
    }

    pub(crate) fn get(&self, name: &str) -> Option<(PathBuf, &'static str)> {
        self.0.get(name).cloned()
    }
}

fn real(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().map_err(|error| fault(path, error))
}

fn fault(path: &Path, cause: impl ToString) -> Error {
    Error::File {
        path: path.to_owned(),
        cause: cause.to_string(),
    }
}
