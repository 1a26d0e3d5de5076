//! The contents of the files that are being downloaded. All downloads of a file share one copy,
//! which is freed when the last of them ends.

use axum::body::Bytes;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::SystemTime;
use tokio::sync::Mutex;

#[derive(Default)]
pub(crate) struct Downloads(Mutex<BTreeMap<PathBuf, Weak<Contents>>>);

struct Contents {
    bytes: Vec<u8>,
    /// When the file had last been changed. A map may be regenerated while it is served.
    changed: SystemTime,
}

/// One download's hold on a file's contents.
struct Share(Arc<Contents>);

impl Downloads {
    pub async fn read(&self, path: PathBuf) -> io::Result<Bytes> {
        // The lock is held while the file is read, so that requests which come together read it once.
        let mut files = self.0.lock().await;
        let changed = tokio::fs::metadata(&path).await?.modified()?;
        let contents = match files.get(&path).and_then(Weak::upgrade) {
            Some(contents) if contents.changed == changed => contents,
            _ => {
                let bytes = tokio::fs::read(&path).await?;
                Arc::new(Contents { bytes, changed })
            }
        };
        files.insert(path, Arc::downgrade(&contents));
        Ok(Bytes::from_owner(Share(contents)))
    }
}

impl AsRef<[u8]> for Share {
    fn as_ref(&self) -> &[u8] {
        &self.0.bytes
    }
}
