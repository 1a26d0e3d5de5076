//! Compares an effect or an event with the declaration of its kind.

use dotbsp_plugin::kinds::{Field, FieldType, Kind, effects, events};
use dotbsp_world::{Call, Value};

/// Says how a call departs from its declaration. Calls to `damage` and `move_body` have none.
pub fn check(call: &Call) -> Result<(), String> {
    match call {
        Call::Effect(effect) => check_values(effects::ALL, &effect.kind, &effect.data)
            .map_err(|fault| format!("the effect {} {fault}", effect.kind)),
        Call::Event(event) => check_values(events::ALL, &event.kind, &event.data)
            .map_err(|fault| format!("the event {} {fault}", event.kind)),
        Call::Damage(_) | Call::MoveBody(..) => Ok(()),
    }
}

fn check_values(kinds: &[Kind], name: &str, values: &[(String, Value)]) -> Result<(), String> {
    let Some(kind) = kinds.iter().find(|kind| kind.name == name) else {
        return Err("is not declared".into());
    };
    let mut last_place = None;
    for (name, value) in values {
        let place = kind.fields.iter().position(|field| field.name == name);
        let Some(field) = place.map(|place| kind.fields[place]).or(kind.other_fields) else {
            return Err(format!("has no field {name}"));
        };
        if !holds(&field, value) {
            return Err(format!("has {value:?} for {name}"));
        }
        if place.is_some() && place <= last_place {
            return Err(format!("has {name} out of order"));
        }
        last_place = place.or(last_place);
    }
    for field in kind.fields {
        if !field.is_optional && values.iter().all(|(name, _)| name != field.name) {
            return Err(format!("lacks {}", field.name));
        }
    }
    Ok(())
}

fn holds(field: &Field, value: &Value) -> bool {
    matches!(
        (field.value_type, value),
        (FieldType::Bool, Value::Bool(_))
            | (FieldType::Int, Value::Int(_))
            | (FieldType::Float, Value::Float(_))
            | (FieldType::Text | FieldType::MapText, Value::Text(_))
            | (FieldType::Vector, Value::Vector(_))
            | (FieldType::Colour, Value::Colour(_))
            | (FieldType::Entity, Value::Entity(_))
            | (FieldType::EntityOrNone, Value::Entity(_) | Value::None)
            | (FieldType::Any, _)
    )
}
