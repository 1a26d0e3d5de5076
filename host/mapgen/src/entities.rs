//! The entity text.

use crate::description::Description;
use crate::light::Lamps;
use glam::Vec3;
use toml::Value;

/// `placed` has each described entity's origin and brush model.
pub(crate) fn text(
    map: &Description,
    placed: &[(Option<Vec3>, Option<usize>)],
    lamps: &Lamps,
) -> Result<Vec<u8>, String> {
    let mut text = block([
        ("classname", Some("worldspawn".into())),
        ("skyname", map.sky.clone()),
    ])?;
    for (index, (entity, (origin, model))) in map.entities.iter().zip(placed).enumerate() {
        let own = [
            ("classname", Some(entity.class.clone())),
            ("targetname", entity.name.clone()),
            (
                "origin",
                origin.map(|at| format!("{} {} {}", at.x, at.y, at.z)),
            ),
            ("model", model.map(|model| format!("*{model}"))),
            (
                "style",
                lamps.style_of(index).map(|style| style.to_string()),
            ),
        ];
        let keys = entity.keys.iter().flat_map(|(key, value)| {
            let values = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            values
                .iter()
                .map(move |value| (key.as_str(), Some(plain(value))))
        });
        text += &block(own.into_iter().chain(keys))?;
    }
    Ok((text + "\0").into_bytes())
}

fn block<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Result<String, String> {
    let mut block = "{\n".to_owned();
    for (key, value) in pairs
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
    {
        if key.contains('"') || value.contains('"') {
            return Err(format!(
                "entity text cannot hold a quotation mark, and {key} has one"
            ));
        }
        block += &format!("\"{key}\" \"{value}\"\n");
    }
    Ok(block + "}\n")
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Boolean(on) => u8::from(*on).to_string(),
        other => other.to_string(),
    }
}
