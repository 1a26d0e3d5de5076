//! What a link carries, and how it converts on delivery.

use super::EntityId;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

/// An output's value, or a link's parameter. Each `as_` method converts as the
/// engine does; where one gives `None`, the engine drops the input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the variants are named for their types")]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(Arc<str>),
    Vector(Vec3),
    Colour([u8; 4]),
    Entity(EntityId),
}

impl Value {
    /// Text reads like C's `atoi`, and a float is cut towards 0.
    pub fn as_int(&self) -> Option<i32> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Float(number) => Some(*number as i32),
            Self::Text(text) => Some(dotbsp_keys::int(text)),
            _ => None,
        }
    }

    /// Text reads like C's `atof`.
    pub fn as_float(&self) -> Option<f32> {
        match self {
            Self::Int(number) => Some(*number as f32),
            Self::Float(number) => Some(*number),
            Self::Text(text) => Some(dotbsp_keys::float(text)),
            _ => None,
        }
    }

    /// Text is read as an integer, so `true` and `0.9` are false.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(on) => Some(*on),
            Self::Float(number) => Some(*number != 0.0),
            other => other.as_int().map(|number| number != 0),
        }
    }

    /// No value is empty text. Numbers do not convert.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::None => Some(""),
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Text is `x y z` or `[x y z]`.
    pub fn as_vector(&self) -> Option<Vec3> {
        match self {
            Self::Vector(vector) => Some(*vector),
            Self::Text(text) => {
                Some(dotbsp_keys::floats(text.trim_start().trim_start_matches('[')).into())
            }
            _ => None,
        }
    }

    /// Text is `r g b`, with an alpha that is 255 if left out.
    pub fn as_colour(&self) -> Option<[u8; 4]> {
        match self {
            Self::Colour(colour) => Some(*colour),
            Self::Text(text) => {
                let [r, g, b] = dotbsp_keys::colour(text);
                Some([
                    r,
                    g,
                    b,
                    text.split_whitespace()
                        .nth(3)
                        .map_or(255, |alpha| dotbsp_keys::int(alpha) as u8),
                ])
            }
            _ => None,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

macro_rules! from {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

from!(
    Bool(bool),
    Int(i32),
    Float(f32),
    Vector(Vec3),
    Entity(EntityId)
);

/// The engine's own text form, in which the float 3 is `3`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None | Self::Entity(_) => Ok(()),
            Self::Bool(on) => on.fmt(formatter),
            Self::Int(number) => number.fmt(formatter),
            Self::Float(number) => formatter.write_str(&general(*number)),
            Self::Text(text) => formatter.write_str(text),
            Self::Vector(parts) => {
                write!(formatter, "[{}]", parts.to_array().map(general).join(" "))
            }
            Self::Colour([r, g, b, a]) => write!(formatter, "{r} {g} {b} {a}"),
        }
    }
}

/// C's `%g`: six significant digits, with an exponent only for the very large and very small.
fn general(number: f32) -> String {
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        }
        .to_owned()
    };
    let scientific = format!("{number:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.to_lowercase();
    };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_print_as_c_prints_them() {
        let cases = [
            (3.0, "3"),
            (0.88, "0.88"),
            (-100000.0, "-100000"),
            (1234567.0, "1.23457e+06"),
            (0.0001, "0.0001"),
            (0.00001, "1e-05"),
            (0.0, "0"),
            (1.0 / 3.0, "0.333333"),
        ];
        for (number, text) in cases {
            assert_eq!(Value::Float(number).to_string(), text);
        }
    }

    #[test]
    fn only_text_converts_to_everything() {
        let text = Value::from("[1.9 2 300]");
        assert_eq!(
            (text.as_vector(), Value::from("1.9 2 300").as_colour()),
            (Some(Vec3::new(1.9, 2.0, 300.0)), Some([1, 2, 44, 255]))
        );
        assert_eq!(
            (
                Value::Float(-1.9).as_int(),
                Value::Float(0.5).as_bool(),
                Value::Float(1.0).as_text()
            ),
            (Some(-1), Some(true), None)
        );
        assert_eq!(
            (
                Value::None.as_float(),
                Value::None.as_text(),
                Value::Bool(true).as_int()
            ),
            (None, Some(""), None)
        );
    }
}
