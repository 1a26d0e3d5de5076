//! Links as the runtime holds them.

use dotbsp_keys::Target;
use dotbsp_plugin::component::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

/// A name in any letter case, as a number. Delivery compares these, so that it touches no text:
/// on a large map, fetching that from memory is most of the cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Word(u64);

impl Word {
    /// FNV-1a.
    pub fn of(text: &str) -> Self {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for byte in text.bytes() {
            hash = (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x100_0000_01b3);
        }
        Self(hash)
    }
}

/// The fixed part of a link, which its events share. The fields that delivery reads come first.
#[derive(Debug, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Wire {
    /// 0 for an input that no link sent.
    pub id: u32,
    pub delay: f32,
    /// Where its target was last found. It is only a guess, and is checked.
    #[serde(skip)]
    pub last_slot: AtomicU32,
    pub target_word: Word,
    pub input_word: Word,
    /// Replaces the output's own value.
    pub param: Option<Value>,
    pub output: String,
    pub target: ParsedTarget,
    pub input: String,
}

/// A link's target, parsed once so that no delivery has to. A snapshot holds only its text.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(super) struct ParsedTarget {
    pub kind: Target,
    /// In lower case.
    pub text: String,
}

impl From<String> for ParsedTarget {
    fn from(text: String) -> Self {
        let kind = Target::of(&text);
        Self { kind, text }
    }
}

impl From<ParsedTarget> for String {
    fn from(target: ParsedTarget) -> Self {
        target.text
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
    pub output: Word,
    pub wire: Arc<Wire>,
    /// How many more times it fires; `None` for no limit.
    pub left: Option<u32>,
}

impl Wire {
    /// The id of a message between components, which the original does not queue and a trace leaves out.
    pub const UNTRACED: u32 = u32::MAX;

    pub fn new(id: u32, output: &str, target: &str, input: &str, param: &str, delay: f32) -> Self {
        let input = if input.is_empty() { "Use" } else { input };
        Self {
            id,
            last_slot: AtomicU32::new(0),
            target_word: Word::of(target),
            input_word: Word::of(input),
            output: output.to_owned(),
            target: target.to_ascii_lowercase().into(),
            input: input.to_owned(),
            param: (!param.is_empty()).then(|| param.into()),
            delay,
        }
    }
}

/// A key's value as a link. Missing fields are empty, and extra ones are ignored.
pub(super) fn parse(output: &str, value: &str) -> dotbsp_manifest::Link {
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
