//! A map's scripts. None is ever run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A snippet that matched a template, and the operation that it stands for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Script {
    pub text: String,
    /// As in `rules/scripts.tsv`.
    pub operation: String,
    /// It applies to the activator, not to every player or to the receiver.
    pub activator_only: bool,
    pub numbers: BTreeMap<String, f32>,
}

/// A script for a person to port.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnhandledScript {
    /// The entity that holds, names or sends it.
    pub entity: u32,
    pub language: Language,
    /// The code, or the name of its file or function.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Lua,
    Vscript,
}
