//! The page's types for the values of each kind, and the tables by which it reads them.

use crate::{NOTICE, type_names};
use dotbsp_world::kinds::{Kind, effects, events};
use std::collections::BTreeSet;

pub fn header(about: &str) -> String {
    format!("// biome-ignore-all format: {NOTICE}\n// {about}\n")
}

pub fn kinds() -> String {
    let all = effects::ALL.iter().chain(events::ALL);
    let fields = all.flat_map(|kind| kind.fields);
    let types = BTreeSet::from_iter(fields.map(|field| type_names(field.value_type).manual));
    let types = Vec::from_iter(types.iter().map(|name| format!("\"{name}\""))).join(" | ");
    [
        header(
            "The values of each kind of effect and event, as plugin-api/src/kinds declares them.",
        ),
        "import type { EntityId, Value, Vec3 } from \"./records\";\n".into(),
        "export type Colour = [red: number, green: number, blue: number, alpha: number];".into(),
        format!("export type FieldType = {types};"),
        "export type Field = [name: string, type: FieldType, isOptional: boolean];\n".into(),
        interface("EffectValues", effects::ALL),
        interface("EventValues", events::ALL),
        table("EFFECT_FIELDS", "EffectValues", effects::ALL),
        table("EVENT_FIELDS", "EventValues", events::ALL),
    ]
    .join("\n")
}

/// A kind's other fields are left out: an index signature would let any misspelt name through.
fn interface(name: &str, kinds: &[Kind]) -> String {
    let mut text = format!("export interface {name} {{\n");
    for kind in kinds {
        text += &format!("  /** {} */\n", kind.description);
        if kind.fields.is_empty() {
            text += &format!("  \"{}\": Record<never, never>;\n", kind.name);
            continue;
        }
        text += &format!("  \"{}\": {{\n", kind.name);
        for field in kind.fields {
            let mark = if field.is_optional { "?" } else { "" };
            let value_type = type_names(field.value_type).typescript;
            text += &format!("    /** {} */\n", field.meaning);
            text += &format!("    {}{mark}: {value_type};\n", field.name);
        }
        text += "  };\n";
    }
    text + "}\n"
}

fn table(name: &str, interface: &str, kinds: &[Kind]) -> String {
    let mut text = format!("export const {name}: Record<keyof {interface}, Field[]> = {{\n");
    for kind in kinds {
        let fields = kind.fields.iter().map(|field| {
            let value_type = type_names(field.value_type).manual;
            format!(
                "[\"{}\", \"{value_type}\", {}]",
                field.name, field.is_optional
            )
        });
        text += &format!(
            "  \"{}\": [{}],\n",
            kind.name,
            Vec::from_iter(fields).join(", ")
        );
    }
    text + "};\n"
}
