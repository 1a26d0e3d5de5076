//! The Godot addon's constants: one for each kind, and one for each of its fields.

use crate::{NOTICE, type_names};
use dotbsp_world::kinds::Kind;

/// What gdlint allows.
const LINE_LENGTH: usize = 100;

pub fn constants(class: &str, callable: &str, kinds: &[Kind]) -> String {
    let mut script = format!("# {NOTICE}\nclass_name {class}\nextends RefCounted\n");
    script += &comment(&format!(
        "The values of `kind` that `DotMapWorld.{callable}` gets, each followed by the keys of its `data`."
    ));
    for kind in kinds {
        let prefix = kind.name.replace('.', "_").to_uppercase();
        script += "\n";
        script += &comment(kind.description);
        if let Some(field) = &kind.other_fields {
            let value_type = type_names(field.value_type).gdscript;
            script += &comment(&format!("Any key: {value_type}. {}", field.meaning));
        }
        script += &format!("const {prefix}: String = \"{}\"\n", kind.name);
        for field in kind.fields {
            let value_type = type_names(field.value_type).gdscript;
            let optional = if field.is_optional { ", optional" } else { "" };
            let suffix = field.name.trim_start_matches('_').to_uppercase();
            script += &comment(&format!("{value_type}{optional}. {}", field.meaning));
            script += &format!("const {prefix}_{suffix}: String = \"{}\"\n", field.name);
        }
    }
    script
}

/// A documentation comment, wrapped to the line length.
fn comment(text: &str) -> String {
    let mut lines = String::new();
    let mut line = "##".to_owned();
    for word in text.split_whitespace() {
        if line.len() + 1 + word.len() > LINE_LENGTH {
            lines += &format!("{line}\n");
            line = "##".to_owned();
        }
        line += &format!(" {word}");
    }
    format!("{lines}{line}\n")
}
