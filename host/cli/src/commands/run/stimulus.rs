//! The text of `--fire` and `--emit`.

use std::str::FromStr;

#[derive(Clone)]
pub struct Stimulus {
    pub tick: u64,
    pub target: String,
    /// For `--fire` the input to send; for `--emit` the output to fire.
    pub input: String,
    /// It may hold colons of its own, as `AddOutput` needs.
    pub param: String,
}

impl FromStr for Stimulus {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = text.splitn(4, ':');
        let mut part = || {
            parts
                .next()
                .filter(|part| !part.is_empty())
                .map(str::to_owned)
        };
        let mut parse = || {
            Some(Self {
                tick: part()?.trim().parse().ok()?,
                target: part()?,
                input: part()?,
                param: part().unwrap_or_default(),
            })
        };
        parse().ok_or("write it as TICK:TARGET:INPUT[:PARAM] or TICK:ENTITY:OUTPUT[:VALUE], such as 10:door:Open")
    }
}
