//! Links as the runtime holds them.

use dotbsp_plugin::component::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The fixed part of a link, which its events share.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Wire {
    /// 0 for an input that no link sent.
    pub id: u32,
    pub output: String,
    /// In lower case.
    pub target: String,
    pub input: String,
    /// Replaces the output's own value.
    pub param: Option<Value>,
    pub delay: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Link {
    pub wire: Arc<Wire>,
    /// How many more times it fires; `None` for no limit.
    pub left: Option<u32>,
}

impl Wire {
    /// The id of a message between components, which the original does not queue and a trace leaves out.
    pub const PRIVATE: u32 = u32::MAX;

    pub fn new(id: u32, output: &str, target: &str, input: &str, param: &str, delay: f32) -> Self {
        Self {
            id,
            output: output.to_owned(),
            target: target.to_ascii_lowercase(),
            input: if input.is_empty() { "Use" } else { input }.to_owned(),
            param: (!param.is_empty()).then(|| param.into()),
            delay,
        }
    }
}

/// A key's value as a link. Missing fields are empty, and extra ones are ignored.
pub(crate) fn parse(output: &str, value: &str) -> dotbsp_manifest::Link {
    let mut fields = dotbsp_keys::link_fields(value);
    let mut field = || fields.next().unwrap_or_default();
    dotbsp_manifest::Link {
        output: output.to_owned(),
        target: field().to_owned(),
        input: field().to_owned(),
        param: field().to_owned(),
        delay: dotbsp_keys::float(field()),
        times: dotbsp_keys::int(field()),
    }
}
