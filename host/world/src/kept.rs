//! The file that holds what a game keeps for one map.

use crate::{Error, Services, Value, World};
use dotbsp_manifest::document;
use dotbsp_manifest::kept::{KeptData, KeptValue};
use dotbsp_sim::games;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Carries a game's kept data, such as best times, from one run of a map to the next.
#[derive(Debug)]
pub struct KeptFile {
    path: PathBuf,
    /// How often the data had changed when the file last agreed with it.
    changes: u64,
}

/// Names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct KeptError {
    path: PathBuf,
    cause: io::Error,
}

impl KeptFile {
    /// Gives a world the file's data. Call it before a player joins. The file need not exist.
    pub fn load(path: impl Into<PathBuf>, world: &mut World) -> Result<Self, Error> {
        let path = path.into();
        let data: KeptData = document::read_if_present(&path)?.unwrap_or_default();
        for (key, value) in data.values {
            world.keep(&key, from_file(value));
        }
        let changes = games::kept_changes(&world.sim);
        Ok(Self { path, changes })
    }

    /// Writes the file whole, if the data has changed since the last call. After an error the old
    /// file stands, and the next change is written with this one.
    pub fn update(&mut self, world: &World) -> Result<(), KeptError> {
        let changes = games::kept_changes(&world.sim);
        if std::mem::replace(&mut self.changes, changes) == changes {
            return Ok(());
        }
        let values = games::kept(&world.sim).iter();
        let values = values.filter_map(|(key, value)| Some((key.clone(), for_file(value)?)));
        let data = KeptData {
            values: values.collect(),
        };
        write_whole(&self.path, &document::pretty(&data)).map_err(|cause| KeptError {
            path: self.path.clone(),
            cause,
        })
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    std::fs::create_dir_all(&folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    // On Windows, `persist` refuses a path of over 260 characters, and to replace a file that is being read.
    std::fs::rename(draft.path(), path)?;
    draft.disable_cleanup(true);
    Ok(())
}

fn from_file(value: KeptValue) -> Value {
    match value {
        KeptValue::Bool(on) => Value::Bool(on),
        KeptValue::Int(whole) => Value::Int(whole),
        KeptValue::Float(number) => Value::Float(number),
        KeptValue::Text(text) => Value::Text(text.into()),
        KeptValue::Vector(vector) => Value::Vector(vector),
        KeptValue::Colour(colour) => Value::Colour(colour),
    }
}

fn for_file(value: &Value) -> Option<KeptValue> {
    Some(match value {
        Value::Bool(on) => KeptValue::Bool(*on),
        Value::Int(whole) => KeptValue::Int(*whole),
        Value::Float(number) => KeptValue::Float(*number),
        Value::Text(text) => KeptValue::Text(text.to_string()),
        Value::Vector(vector) => KeptValue::Vector(*vector),
        Value::Colour(colour) => KeptValue::Colour(*colour),
        Value::None | Value::Entity(_) => return None,
    })
}
