//! The types that a field can have, and how each is written as a [`Value`] and read back.

use crate::component::{EntityId, Value, Vec3};

/// One named value of a [`Kind`](super::Kind).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// As the `data` of an effect or an event has it.
    pub name: &'static str,
    /// What its value is.
    pub value_type: FieldType,
    /// What it says, with its unit.
    pub meaning: &'static str,
    /// Whether it may be left out.
    pub is_optional: bool,
}

/// Which [`Value`] a field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldType {
    /// [`Value::Bool`].
    Bool,
    /// [`Value::Int`].
    Int,
    /// [`Value::Float`].
    Float,
    /// [`Value::Text`].
    Text,
    /// [`Value::Text`], read through [`MapText`].
    MapText,
    /// [`Value::Vector`].
    Vector,
    /// [`Value::Colour`].
    Colour,
    /// [`Value::Entity`].
    Entity,
    /// [`Value::Entity`], or [`Value::None`] for nobody.
    EntityOrNone,
    /// Any value; the field's meaning says which.
    Any,
}

/// Text as the map's author wrote it. It often stands for a number or a colour, but nothing has
/// checked that it does.
#[derive(Debug, Clone, PartialEq)]
pub struct MapText(Value);

impl MapText {
    /// The text itself.
    pub fn as_str(&self) -> &str {
        self.0.as_text().unwrap_or_default()
    }

    /// The text as the engine reads a float. `None` if it is empty, or the number is not finite.
    pub fn as_float(&self) -> Option<f32> {
        if self.0.as_text() == Some("") {
            return None;
        }
        self.0.as_float().filter(|number| number.is_finite())
    }
}

impl From<&str> for MapText {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// A Rust type that a field can be declared with.
pub(super) trait FieldValue: Sized {
    const TYPE: FieldType;

    fn into_value(self) -> Value;

    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! field_values {
    ($($rust:ty: $field_type:ident, $write:expr, $read:expr;)*) => {$(
        impl FieldValue for $rust {
            const TYPE: FieldType = FieldType::$field_type;

            fn into_value(self) -> Value {
                let write: fn(Self) -> Value = $write;
                write(self)
            }

            fn from_value(value: &Value) -> Option<Self> {
                let read: fn(&Value) -> Option<Self> = $read;
                read(value)
            }
        }
    )*};
}

field_values! {
    bool: Bool, Value::Bool, Value::as_bool;
    i32: Int, Value::Int, Value::as_int;
    f32: Float, Value::Float, Value::as_float;
    String: Text, |text| Value::Text(text.into()), |value| value.as_text().map(str::to_owned);
    MapText: MapText, |text| text.0, |value| Some(MapText(value.clone()));
    Vec3: Vector, Value::Vector, Value::as_vector;
    [u8; 4]: Colour, Value::Colour, Value::as_colour;
    EntityId: Entity, Value::Entity, entity;
    Option<EntityId>: EntityOrNone,
        |id| id.map_or(Value::None, Value::Entity), |value| Some(entity(value));
    Value: Any, |value| value, |value| Some(value.clone());
}

fn entity(value: &Value) -> Option<EntityId> {
    match value {
        Value::Entity(id) => Some(*id),
        _ => None,
    }
}

/// The declaration of a field, from the name of its Rust field, which may be raw like `r#type`.
pub(super) const fn declared<T: FieldValue>(
    identifier: &'static str,
    meaning: &'static str,
    is_optional: bool,
) -> Field {
    Field {
        name: name_of(identifier),
        value_type: T::TYPE,
        meaning,
        is_optional,
    }
}

const fn name_of(identifier: &str) -> &str {
    match identifier.as_bytes() {
        [b'r', b'#', ..] => identifier.split_at(2).1,
        _ => identifier,
    }
}

/// Adds a value to the list, unless it is `None`.
pub(super) fn write<T: FieldValue>(
    values: &mut Vec<(String, Value)>,
    identifier: &str,
    value: Option<T>,
) {
    if let Some(value) = value {
        values.push((name_of(identifier).to_owned(), value.into_value()));
    }
}

pub(super) fn optional<T: FieldValue>(values: &[(String, Value)], identifier: &str) -> Option<T> {
    T::from_value(find(values, identifier)?)
}

/// One that is missing is read as [`Value::None`].
pub(super) fn required<T: FieldValue>(values: &[(String, Value)], identifier: &str) -> Option<T> {
    T::from_value(find(values, identifier).unwrap_or(&Value::None))
}

/// The values whose names are not among `fields`.
pub(super) fn others<T: FieldValue>(
    values: &[(String, Value)],
    fields: &[Field],
) -> Vec<(String, T)> {
    values
        .iter()
        .filter(|(name, _)| fields.iter().all(|field| field.name != name))
        .filter_map(|(name, value)| Some((name.clone(), T::from_value(value)?)))
        .collect()
}

fn find<'a>(values: &'a [(String, Value)], identifier: &str) -> Option<&'a Value> {
    let (_, value) = values
        .iter()
        .find(|(name, _)| name == name_of(identifier))?;
    Some(value)
}
