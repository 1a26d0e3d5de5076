//! The settings that plugins declare, and the values that `[settings]` in a `game.toml` gives them.

use dotbsp_formats::text::suggestion;
use dotbsp_manifest::SettingValue;
use serde::Deserialize;
use std::collections::BTreeMap;

/// One setting of a game.
#[derive(Debug, Clone, Deserialize, PartialEq)]
pub struct Declared {
    /// It also gives the setting its type.
    pub default: SettingValue,
    pub help: String,
    /// Empty, or the least and the most.
    range: Vec<SettingValue>,
    /// Empty if any value will do.
    choices: Vec<SettingValue>,
}

impl Declared {
    /// What a value must be, in words.
    pub fn expected(&self) -> String {
        if !self.choices.is_empty() {
            let choices = Vec::from_iter(self.choices.iter().map(as_toml));
            return format!("one of {}", choices.join(", "));
        }
        let kind = match self.default {
            SettingValue::Bool(_) => "true or false",
            SettingValue::Int(_) => "a whole number",
            SettingValue::Float(_) => "a number",
            SettingValue::Text(_) => "text in quotes",
        };
        match self.limits() {
            Some((least, most)) => format!("{kind} from {least} to {most}"),
            None => kind.to_owned(),
        }
    }

    /// `None` if the value is of another type, or is not allowed.
    fn accept(&self, given: &toml::Value) -> Option<SettingValue> {
        let value = match (&self.default, given) {
            (SettingValue::Bool(_), toml::Value::Boolean(on)) => SettingValue::Bool(*on),
            (SettingValue::Int(_), toml::Value::Integer(whole)) => {
                SettingValue::Int(i32::try_from(*whole).ok()?)
            }
            (SettingValue::Float(_), toml::Value::Integer(whole)) => {
                SettingValue::Float(*whole as f32)
            }
            (SettingValue::Float(_), toml::Value::Float(number)) => {
                SettingValue::Float(*number as f32)
            }
            (SettingValue::Text(_), toml::Value::String(text)) => SettingValue::Text(text.clone()),
            _ => return None,
        };
        let (least, most) = self.limits().unwrap_or((f32::MIN, f32::MAX));
        let is_in_range = as_number(&value).is_none_or(|number| (least..=most).contains(&number));
        let is_a_choice = self.choices.is_empty() || self.choices.contains(&value);
        (is_in_range && is_a_choice).then_some(value)
    }

    fn limits(&self) -> Option<(f32, f32)> {
        as_number(self.range.first()?).zip(as_number(self.range.get(1)?))
    }
}

/// The value that a line of `[settings]` gives. The error says why it gives none.
pub(crate) fn value_of(
    declared: &BTreeMap<String, Declared>,
    name: &str,
    given: &toml::Value,
) -> Result<SettingValue, String> {
    let Some(setting) = declared.get(name) else {
        let known = Vec::from_iter(declared.keys().map(String::as_str));
        let hint = if known.is_empty() {
            "the game's plugins declare none".to_owned()
        } else {
            suggestion(name, &known)
        };
        return Err(format!("unknown setting \"{name}\"; {hint}"));
    };
    let expected = setting.expected();
    setting
        .accept(given)
        .ok_or(format!("{name} cannot be {given}; it must be {expected}"))
}

/// A value as a `game.toml` has it.
pub fn as_toml(value: &SettingValue) -> String {
    match value {
        SettingValue::Bool(on) => on.to_string(),
        SettingValue::Int(whole) => whole.to_string(),
        SettingValue::Float(number) => number.to_string(),
        SettingValue::Text(text) => toml::Value::from(text.as_str()).to_string(),
    }
}

fn as_number(value: &SettingValue) -> Option<f32> {
    match *value {
        SettingValue::Int(whole) => Some(whole as f32),
        SettingValue::Float(number) => Some(number),
        SettingValue::Bool(_) | SettingValue::Text(_) => None,
    }
}
