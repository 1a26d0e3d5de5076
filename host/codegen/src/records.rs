//! The page's types for replication packets, traced from the way that serde reads the Rust types.

use crate::typescript::header;
use anyhow::{Result, anyhow};
use dotbsp_plugin::component::{Appearance, HudItem, Posture, Reading, Trajectory};
use dotbsp_world::replicate::{Packet, Record};
use dotbsp_world::{RenderMode, Solidity, Value};
use serde_reflection::{
    ContainerFormat, Format, Named, Registry, Tracer, TracerConfig, VariantFormat,
};

pub fn types() -> Result<String> {
    let registry = trace().map_err(|error| {
        anyhow!("{error}; every enum in a packet must be listed in host/codegen/src/records.rs")
    })?;
    let mut text = header(
        "Replication packets in MessagePack: a struct is a list, and a variant is its name, or an\n\
         // object whose one key is its name.",
    );
    for (name, container) in &registry {
        text += &format!("\nexport type {name} ={};\n", definition(container));
    }
    Ok(text)
}

/// The tracer sees all the variants only of an enum that it is given by itself.
fn trace() -> serde_reflection::Result<Registry> {
    let mut tracer = Tracer::new(TracerConfig::default());
    tracer.trace_simple_type::<RenderMode>()?;
    tracer.trace_simple_type::<Solidity>()?;
    tracer.trace_simple_type::<Trajectory>()?;
    tracer.trace_simple_type::<Value>()?;
    tracer.trace_simple_type::<Posture>()?;
    tracer.trace_simple_type::<Appearance>()?;
    tracer.trace_simple_type::<Reading>()?;
    tracer.trace_simple_type::<HudItem>()?;
    tracer.trace_simple_type::<Record>()?;
    tracer.trace_simple_type::<Packet>()?;
    tracer.registry()
}

fn definition(container: &ContainerFormat) -> String {
    match container {
        ContainerFormat::UnitStruct => " []".to_owned(),
        ContainerFormat::NewTypeStruct(inner) => format!(" {}", type_of(inner)),
        ContainerFormat::TupleStruct(parts) => format!(" {}", tuple(parts)),
        ContainerFormat::Struct(fields) => format!(" {}", labelled_tuple(fields)),
        ContainerFormat::Enum(variants) => {
            String::from_iter(variants.values().map(|it| format!("\n  | {}", variant(it))))
        }
    }
}

fn variant(Named { name, value }: &Named<VariantFormat>) -> String {
    let content = match value {
        VariantFormat::Unit => return format!("\"{name}\""),
        VariantFormat::NewType(inner) => type_of(inner),
        VariantFormat::Tuple(parts) => tuple(parts),
        VariantFormat::Struct(fields) => labelled_tuple(fields),
        VariantFormat::Variable(_) => unreachable!("a finished registry has no unknown formats"),
    };
    format!("{{ {name}: {content} }}")
}

fn type_of(format: &Format) -> String {
    match format {
        Format::TypeName(name) => name.clone(),
        Format::Unit => "null".to_owned(),
        Format::Bool => "boolean".to_owned(),
        Format::I8 | Format::I16 | Format::I32 | Format::I64 => "number".to_owned(),
        Format::U8 | Format::U16 | Format::U32 | Format::U64 => "number".to_owned(),
        Format::F32 | Format::F64 => "number".to_owned(),
        Format::Char | Format::Str => "string".to_owned(),
        Format::Option(inner) => format!("{} | null", type_of(inner)),
        Format::Seq(item) => format!("Array<{}>", type_of(item)),
        Format::Tuple(parts) => tuple(parts),
        Format::TupleArray { content, size } => tuple(&vec![(**content).clone(); *size]),
        other => panic!("add {other:?} to host/codegen/src/records.rs"),
    }
}

fn tuple(parts: &[Format]) -> String {
    format!("[{}]", Vec::from_iter(parts.iter().map(type_of)).join(", "))
}

fn labelled_tuple(fields: &[Named<Format>]) -> String {
    let fields = fields
        .iter()
        .map(|field| format!("{}: {}", field.name, type_of(&field.value)));
    format!("[{}]", Vec::from_iter(fields).join(", "))
}
