//! The saved state of a component or a game: its fields by position, and a version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// A state that an earlier version of a component or a game saved.
///
/// ```
/// use dotbsp_plugin::OldState;
/// use dotbsp_plugin::prelude::*;
///
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Race {
///     laps: u32,
///     best_lap: Option<f32>,
/// }
///
/// /// The fields of `Race` as version 1 saved them.
/// #[derive(Deserialize)]
/// struct RaceV1 {
///     laps: u32,
/// }
///
/// impl Game for Race {
///     const STATE_VERSION: u32 = 2;
///
///     fn upgrade_state(old: &OldState) -> Option<Self> {
///         let RaceV1 { laps } = old.read()?;
///         Some(Self { laps, best_lap: None })
///     }
/// }
/// ```
#[derive(Debug)]
pub struct OldState<'a> {
    version: u32,
    bytes: &'a [u8],
}

impl OldState<'_> {
    /// The `STATE_VERSION` under which it was saved.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as a type with the fields that it had then, in their order.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(self.bytes).ok()
    }
}

/// A state as a snapshot holds it. Not part of the API.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[expect(missing_docs, reason = "not part of the API")]
pub struct SavedState {
    pub version: u32,
    pub bytes: Vec<u8>,
    /// The state of the component that this one wraps.
    pub wrapped: Option<Box<SavedState>>,
}

impl SavedState {
    /// Bytes that were saved without a version count as version 1.
    pub fn unversioned(bytes: &[u8]) -> Self {
        Self {
            version: 1,
            bytes: bytes.to_vec(),
            wrapped: None,
        }
    }

    pub(crate) fn of(state: &impl Serialize, version: u32) -> Option<Self> {
        Some(Self {
            version,
            bytes: postcard::to_allocvec(state).ok()?,
            wrapped: None,
        })
    }
}

/// Reads a state that was saved under `version`, for a type that is now at `current`.
pub(crate) fn restore<T: DeserializeOwned>(
    version: u32,
    bytes: &[u8],
    current: u32,
    upgrade: fn(&OldState) -> Option<T>,
) -> Option<T> {
    let saved = OldState { version, bytes };
    match version.cmp(&current) {
        Ordering::Equal => saved.read(),
        Ordering::Less => upgrade(&saved),
        Ordering::Greater => None,
    }
}
