//! A game's settings, from its `game.toml` or from a plugin.

use crate::declared::{self, Declared};
use crate::{Error, Profile, Result};
use dotbsp_formats::text::{decode, line_of};
use dotbsp_manifest::{ArtSource, SettingValue};
use serde::Deserialize;
use std::collections::BTreeMap;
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
    /// These two come only from a `game.toml`. A plugin's are passed over.
    pub art: Option<ArtSource>,
    #[serde(default)]
    pub packs: Vec<String>,
    movement: Option<Spanned<Table>>,
    #[serde(default)]
    settings: BTreeMap<String, Spanned<toml::Value>>,
    /// The name and the text of its file, for an error in `settings`.
    #[serde(skip)]
    file: (String, String),
}

/// What only a plugin can say. The lists are tables, so that a description can add to them a line at a time.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Declarations {
    pub declares: BTreeMap<String, Declared>,
    pub needs: BTreeMap<String, bool>,
    pub models: BTreeMap<String, bool>,
    pub sounds: BTreeMap<String, bool>,
}

impl Declarations {
    const KEYS: [&str; 4] = ["declares", "needs", "models", "sounds"];

    /// Parts the settings of a plugin into these, and those that a `game.toml` can have too.
    pub fn split_off(text: &str, plugin: &str) -> Result<(Self, Settings)> {
        let file = format!("plugin {plugin}: settings");
        let fault = |error: toml::de::Error| Error(format!("{file}: {}", error.message()));
        let mut table: Table = toml::from_str(text).map_err(fault)?;
        let own: Self = table.clone().try_into().map_err(fault)?;
        table.retain(|key, _| !Self::KEYS.contains(&key));
        Ok((own, Settings::parse(&table.to_string(), &file)?))
    }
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
        let mut settings: Self = toml::from_str(text).map_err(|error| {
            let cause = error.message().replace("expected f32", "expected a number");
            fault(error.span().map_or(0, |span| span.start), &cause)
        })?;
        settings.file = (file.to_owned(), text.to_owned());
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

    /// Each declared setting, with the value that `[settings]` gives it or else its default.
    pub fn values_of(
        &self,
        declared: &BTreeMap<String, Declared>,
    ) -> Result<BTreeMap<String, SettingValue>> {
        let mut values = BTreeMap::new();
        for (name, setting) in declared {
            values.insert(name.clone(), setting.default.clone());
        }
        let (file, text) = &self.file;
        for (name, given) in &self.settings {
            let value = declared::value_of(declared, name, given.get_ref()).map_err(|cause| {
                let line = line_of(text.as_bytes(), given.span().start);
                Error(format!("{file}:{line}: {cause}"))
            })?;
            values.insert(name.clone(), value);
        }
        Ok(values)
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
