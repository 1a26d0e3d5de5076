//! Typed values out of a row's cells.

use dotbsp_formats::text::suggestion;
use dotbsp_formats::tsv::Row;
use dotbsp_formats::{Error, Result};
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use std::ops::RangeInclusive;

pub(crate) const POSITIVE: RangeInclusive<f32> = 0.001..=1e6;
pub(crate) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=1e6;
pub(crate) const SHARE: RangeInclusive<f32> = 0.0..=1.0;

/// A blank cell is `None`; one that is filled wrongly is an error.
pub(crate) trait Cells {
    fn parsed<T>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>>;

    /// A name, in lower case.
    fn name(&self, column: &str) -> Result<Option<String>> {
        self.parsed(column, |text| Ok(text.to_lowercase()))
    }

    fn number(&self, column: &str, range: RangeInclusive<f32>) -> Result<Option<f32>> {
        self.parsed(column, |text| number(text, &range))
    }

    fn vector(&self, column: &str, range: RangeInclusive<f32>) -> Result<Option<Vec3>> {
        self.parsed(column, |text| {
            match text.split_whitespace().collect::<Vec<_>>()[..] {
                [x, y, z] => Ok(Vec3::new(
                    number(x, &range)?,
                    number(y, &range)?,
                    number(z, &range)?,
                )),
                _ => Err("give three numbers with spaces between them".into()),
            }
        })
    }

    fn switch(&self, column: &str) -> Result<Option<bool>> {
        self.parsed(column, |text| match text.to_lowercase().as_str() {
            "yes" | "y" | "true" | "1" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            _ => Err("write yes or no".into()),
        })
    }

    /// `#rrggbb` or three bytes, as linear light.
    fn colour(&self, column: &str) -> Result<Option<Vec3>> {
        self.parsed(column, |text| {
            let bytes: Option<Vec<u8>> = match text.strip_prefix('#') {
                Some(digits) => hex::decode(digits).ok(),
                None => text
                    .split_whitespace()
                    .map(|part| part.parse().ok())
                    .collect(),
            };
            let bytes = bytes.and_then(|bytes| bytes.try_into().ok());
            bytes
                .map(dotbsp_manifest::space::linear)
                .ok_or("write a colour as #rrggbb, or as three numbers from 0 to 255".into())
        })
    }

    fn one_of(&self, column: &str, known: &[&str]) -> Result<Option<String>> {
        self.parsed(column, |text| {
            let word = text.to_lowercase();
            if known.contains(&word.as_str()) {
                Ok(word)
            } else {
                Err(suggestion(&word, known))
            }
        })
    }

    /// A variant of an enum, by the name that it has in the manifest.
    fn choice<T: DeserializeOwned>(&self, column: &str) -> Result<Option<T>> {
        self.parsed(column, |text| {
            let word = text.to_lowercase().replace([' ', '-'], "_");
            T::deserialize(StrDeserializer::<NoSuchChoice>::new(&word)).map_err(|fault| fault.0)
        })
    }
}

impl Cells for Row {
    fn parsed<T>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        let fault = |text: &str, why: String| -> Error {
            self.error(format!("{column} cannot be \"{text}\"; {why}"))
        };
        self.get(column)
            .map(|text| parse(text).map_err(|why| fault(text, why)))
            .transpose()
    }
}

/// Accepts a decimal comma. `1,000` and `1.000` are refused, because a spreadsheet may have meant
/// either one or a thousand.
fn number(text: &str, range: &RangeInclusive<f32>) -> std::result::Result<f32, String> {
    if text
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0")
    {
        return Err("write it without a comma".into());
    }
    if let Some((whole, rest)) = text.split_once('.')
        && (rest.len() == 3 && rest.ends_with('0') && whole != "0")
        && let Ok(grouped) = format!("{whole}{rest}").parse::<f32>()
        && range.contains(&grouped)
    {
        return Err(format!("write {grouped} or {}", grouped / 1000.0));
    }
    let value = text
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|value| range.contains(value));
    value.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NoSuchChoice(String);

impl serde::de::Error for NoSuchChoice {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self(suggestion(word, known))
    }
}
