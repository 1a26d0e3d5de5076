//! A game's settings, from its `game.toml` or from a plugin.

use crate::{Error, Profile, Result};
use dotbsp_formats::text::{decode, line_of};
use serde::Deserialize;
use std::path::Path;
use toml::{Spanned, Table};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub plugins: Option<Vec<String>>,
    metres_per_unit: Option<Spanned<f32>>,
    pub baked_light: Option<bool>,
    pub solid_props: Option<bool>,
    pub allow_cvars: Option<Vec<String>>,
    pub kept_classes: Option<Vec<String>>,
    pub restarts_before_play: Option<bool>,
    movement: Option<Spanned<Table>>,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            decode(&crate::read(path)?).map_err(|error| Error::within(path.display(), error))?;
        Self::parse(&text, &path.display().to_string())
    }

    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let fault = |offset: usize, cause: &str| {
            Error(format!(
                "{file}:{}: {cause}",
                line_of(text.as_bytes(), offset)
            ))
        };
        let settings: Self = toml::from_str(text).map_err(|error| {
            let cause = error.message().replace("expected f32", "expected a number");
            fault(error.span().map_or(0, |span| span.start), &cause)
        })?;
        if let Some(table) = &settings.movement {
            settings
                .profile()
                .map_err(|cause| fault(table.span().start, &cause))?;
        }
        match &settings.metres_per_unit {
            Some(scale) if !(1e-4..=100.0).contains(scale.get_ref()) => Err(fault(
                scale.span().start,
                "metres_per_unit must lie between 0.0001 and 100",
            )),
            _ => Ok(settings),
        }
    }

    pub fn scale(&self) -> Option<f32> {
        self.metres_per_unit.as_ref().map(|scale| *scale.get_ref())
    }

    pub fn profile(&self) -> std::result::Result<Profile, String> {
        crate::movement::resolve(
            self.movement
                .clone()
                .map(Spanned::into_inner)
                .unwrap_or_default(),
        )
    }

    /// The keys that are set.
    pub fn given(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("metres_per_unit", self.metres_per_unit.is_some()),
            ("baked_light", self.baked_light.is_some()),
            ("solid_props", self.solid_props.is_some()),
            ("allow_cvars", self.allow_cvars.is_some()),
            ("restarts_before_play", self.restarts_before_play.is_some()),
            ("movement", self.movement.is_some()),
        ];
        keys.into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(key, _)| key)
    }

    /// Lays these settings over `lower`. A `[movement]` table changes single fields of the lower
    /// one, unless it names a profile of its own with `like`.
    pub fn over(self, lower: Self) -> Self {
        let movement = match (self.movement, lower.movement) {
            (Some(own), Some(mut lower)) if !own.get_ref().contains_key("like") => {
                lower.get_mut().extend(own.into_inner());
                Some(lower)
            }
            (own, lower) => own.or(lower),
        };
        Self {
            metres_per_unit: self.metres_per_unit.or(lower.metres_per_unit),
            baked_light: self.baked_light.or(lower.baked_light),
            solid_props: self.solid_props.or(lower.solid_props),
            allow_cvars: self.allow_cvars.or(lower.allow_cvars),
            restarts_before_play: self.restarts_before_play.or(lower.restarts_before_play),
            movement,
            ..self
        }
    }
}
