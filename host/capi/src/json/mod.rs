//! The JSON for records that are too rich for a C struct, and that grow. A field that has been
//! released keeps its name and its meaning.

pub(crate) mod replica;
pub(crate) mod world;

use dotbsp_world::Value;
use dotbsp_world::component::remove_address;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::ffi::CString;

/// Named values, as an object.
#[derive(Serialize)]
pub(crate) struct Fields(BTreeMap<String, PlainValue>);

/// A value without the name of its type, such as `3` or `[0.0, 0.0, 1.0]`.
struct PlainValue(Value);

pub(crate) fn text(record: &impl Serialize) -> CString {
    let bytes = serde_json::to_vec(record).expect("every key is text");
    CString::new(bytes).expect("JSON escapes a zero byte")
}

impl Fields {
    /// The fields of an effect or an event, without those that only say where it is sent.
    pub fn of_call(data: &[(String, Value)]) -> Self {
        let mut data = data.to_vec();
        remove_address(&mut data);
        Self::new(data)
    }

    fn new<N: Into<String>>(values: impl IntoIterator<Item = (N, Value)>) -> Self {
        let values = values.into_iter();
        Self(BTreeMap::from_iter(
            values.map(|(name, value)| (name.into(), PlainValue(value))),
        ))
    }
}

impl Serialize for PlainValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Value::None => serializer.serialize_none(),
            Value::Bool(on) => on.serialize(serializer),
            Value::Int(number) => number.serialize(serializer),
            Value::Float(number) => number.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Vector(vector) => vector.serialize(serializer),
            Value::Colour(colour) => colour.serialize(serializer),
            Value::Entity(entity) => entity.serialize(serializer),
        }
    }
}
