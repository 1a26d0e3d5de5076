//! The manual's reference page of effects and events.

use crate::{NOTICE, type_names};
use dotbsp_world::kinds::{Field, Kind, effects, events};

pub fn page() -> String {
    let mut page = format!("<!-- {NOTICE} -->\n\n{}", include_str!("introduction.md"));
    for (title, family, kinds) in [
        ("Effects", "Effect", effects::ALL),
        ("Events", "Event", events::ALL),
    ] {
        let links = kinds.iter().map(|kind| {
            let anchor = format!("{family}-{}", kind.name)
                .to_lowercase()
                .replace('.', "");
            format!("[`{}`](#{anchor})", kind.name)
        });
        page += &format!("\n## {title}\n\n{}\n", Vec::from_iter(links).join(", "));
        for kind in kinds {
            page += &section(family, kind);
        }
    }
    page
}

fn section(family: &str, kind: &Kind) -> String {
    let mut section = format!("\n### {family} `{}`\n\n{}\n", kind.name, kind.description);
    if kind.fields.is_empty() && kind.other_fields.is_none() {
        return section;
    }
    section += "\n| Field | Type | Meaning |\n|---|---|---|\n";
    for field in kind.fields {
        section += &row(&format!("`{}`", field.name), field);
    }
    if let Some(field) = &kind.other_fields {
        section += &row("any name", field);
    }
    section
}

fn row(label: &str, field: &Field) -> String {
    let value_type = type_names(field.value_type).manual;
    let optional = if field.is_optional { ", optional" } else { "" };
    format!("| {label} | {value_type}{optional} | {} |\n", field.meaning)
}
