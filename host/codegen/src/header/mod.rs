//! The C header, from the `pub` items of `host/capi` and their comments.

mod declaration;

use crate::{NOTICE, in_checkout};
use anyhow::{Context, Result, bail, ensure};
use declaration::{c_name, declare, parameters};
use syn::{Attribute, Expr, Item, ItemStruct, Lit, Meta, Visibility};

const SOURCES: &str = "host/capi/src";

/// The modules that have a part in the header, each after those whose types it uses.
const MODULES: [&str; 12] = [
    "status",
    "ids",
    "geometry",
    "buttons",
    "calls",
    "callables",
    "world",
    "players",
    "bodies",
    "entities",
    "peers",
    "replica",
];

const WIDTH: usize = 100;

pub fn text() -> Result<String> {
    let mut sections = String::new();
    for module in MODULES {
        let path = format!("{SOURCES}/{module}.rs");
        let source = std::fs::read_to_string(in_checkout(&path)).context(path.clone())?;
        sections += &section(&source).context(path)?;
    }
    let frame = include_str!("frame.h").replace("NOTICE", NOTICE);
    Ok(frame.replace("SECTIONS\n", &sections))
}

fn section(source: &str) -> Result<String> {
    let file = syn::parse_file(source)?;
    let rule = format!("/* {} */\n", "-".repeat(WIDTH - 6));
    let mut text = rule + &comment(&file.attrs, "");
    let mut last_family = None;
    for item in &file.items {
        let Some(declared) = declaration_of(item)? else {
            continue;
        };
        let family = family_of(item);
        if family.is_none() || family != last_family {
            text += "\n";
        }
        text += &declared;
        last_family = family;
    }
    Ok(text + "\n")
}

/// For a constant, the word after `DOTBSP_`. No blank line parts the constants of one family.
fn family_of(item: &Item) -> Option<String> {
    let Item::Const(constant) = item else {
        return None;
    };
    Some(constant.ident.to_string().split('_').nth(1)?.to_owned())
}

/// `None` for an item that is no part of the header.
fn declaration_of(item: &Item) -> Result<Option<String>> {
    let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));
    let (attributes, declared) = match item {
        Item::Const(item) if is_public(&item.vis) => {
            let Some(Lit::Int(value)) = literal(&item.expr) else {
                bail!("{} must be a plain whole number", item.ident);
            };
            (&item.attrs, format!("#define {} {value}", item.ident))
        }
        Item::Enum(item) if is_public(&item.vis) => {
            ensure!(item.variants.is_empty(), "{} must be opaque", item.ident);
            let name = c_name(&item.ident)?;
            (&item.attrs, format!("typedef struct {name} {name};"))
        }
        Item::Type(item) if is_public(&item.vis) => {
            let declared = declare(&item.ty, &c_name(&item.ident)?)?;
            (&item.attrs, wrapped(&format!("typedef {declared};")))
        }
        Item::Struct(item) if is_public(&item.vis) => (&item.attrs, structure(item)?),
        Item::Fn(item) if is_public(&item.vis) => {
            let (name, inputs) = (&item.sig.ident, parameters(&item.sig.inputs)?);
            let declared = declaration::returning(&item.sig.output, &format!("{name}({inputs})"))?;
            (&item.attrs, wrapped(&format!("{declared};")))
        }
        _ => return Ok(None),
    };
    Ok(Some(format!("{}{declared}\n", comment(attributes, ""))))
}

fn structure(item: &ItemStruct) -> Result<String> {
    let has_layout = item.attrs.iter().any(|it| it.path().is_ident("repr"));
    ensure!(has_layout, "{} must be repr(C)", item.ident);
    let name = c_name(&item.ident)?;
    let mut text = format!("typedef struct {name} {{\n");
    for field in &item.fields {
        let field_name = field.ident.as_ref().context("a field must have a name")?;
        text += &comment(&field.attrs, "    ");
        text += &format!("    {};\n", declare(&field.ty, &field_name.to_string())?);
    }
    Ok(format!("{text}}} {name};"))
}

/// A declaration that is too long for a line has its parameters on the next, or one on each.
fn wrapped(declared: &str) -> String {
    match declared.rsplit_once('(') {
        Some((head, list)) if declared.len() > WIDTH => {
            let line = format!("    {list}");
            if line.len() <= WIDTH {
                format!("{head}(\n{line}")
            } else {
                format!("{head}(\n{}", line.replace(", ", ",\n    "))
            }
        }
        _ => declared.to_owned(),
    }
}

fn comment(attributes: &[Attribute], indent: &str) -> String {
    let mut text = String::new();
    for attribute in attributes {
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Some(Lit::Str(line)) = literal(&pair.value)
        {
            text += &format!("{indent}//{}\n", line.value());
        }
    }
    text
}

fn literal(expression: &Expr) -> Option<&Lit> {
    match expression {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_that_exports_a_function_is_in_the_header() {
        for entry in std::fs::read_dir(in_checkout(SOURCES)).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file()
                && std::fs::read_to_string(&path)
                    .unwrap()
                    .contains("no_mangle")
            {
                let module = path.file_stem().unwrap().to_str().unwrap();
                assert!(MODULES.contains(&module), "add {module} to MODULES");
            }
        }
    }

    #[test]
    fn what_c_cannot_share_is_refused() {
        for (source, cause) in [
            ("pub struct DotbspA { pub a: u32 }", "must be repr(C)"),
            ("#[repr(C)] pub struct DotbspA { a: bool }", "bool has no"),
            ("pub extern \"C\" fn a(text: &str) {}", "has no form in C"),
        ] {
            let error = section(source).unwrap_err().to_string();
            assert!(error.contains(cause), "{source}: {error}");
        }
    }
}
