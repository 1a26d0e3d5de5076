//! The text of `--fire` and `--emit`.

use std::str::FromStr;

#[derive(Clone)]
pub struct Fire {
    pub tick: u64,
    pub target: String,
    pub input: String,
    /// It may hold colons of its own, as `AddOutput` needs.
    pub param: String,
}

#[derive(Clone)]
pub struct Emit {
    pub tick: u64,
    pub entity: String,
    pub output: String,
}

impl FromStr for Fire {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = text.splitn(4, ':');
        let mut part = || {
            parts
                .next()
                .filter(|part| !part.is_empty())
                .map(str::to_owned)
        };
        let mut fire = || {
            Some(Self {
                tick: part()?.trim().parse().ok()?,
                target: part()?,
                input: part()?,
                param: part().unwrap_or_default(),
            })
        };
        fire()
            .ok_or("write it as TICK:TARGET:INPUT or TICK:TARGET:INPUT:PARAM, such as 10:door:Open")
    }
}

impl FromStr for Emit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let fire = text
            .parse::<Fire>()
            .ok()
            .filter(|fire| fire.param.is_empty());
        let Fire {
            tick,
            target,
            input,
            ..
        } = fire.ok_or("write it as TICK:ENTITY:OUTPUT, such as 10:button:OnPressed")?;
        Ok(Self {
            tick,
            entity: target,
            output: input,
        })
    }
}
