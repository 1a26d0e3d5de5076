//! Rust's types, as C declares them.

use anyhow::{Context, Result, bail};
use syn::{FnArg, GenericArgument, Ident, Lit, Pat, PathArguments, PathSegment, ReturnType, Type};

/// Declares `name`, which may already be a pointer, an array or a function, to be of a type.
pub fn declare(kind: &Type, name: &str) -> Result<String> {
    match kind {
        Type::Ptr(pointer) => pointer_to(&pointer.elem, pointer.mutability.is_none(), name),
        Type::Array(array) => {
            let Some(Lit::Int(length)) = super::literal(&array.len) else {
                bail!("the length of {name} must be a plain number");
            };
            declare(&array.elem, &format!("{name}[{length}]"))
        }
        Type::BareFn(function) => {
            let mut inputs = Vec::new();
            for input in &function.inputs {
                let (input_name, _) = input.name.as_ref().context("name each parameter")?;
                inputs.push(declare(&input.ty, &input_name.to_string())?);
            }
            returning(
                &function.output,
                &format!("(*{name})({})", inputs.join(", ")),
            )
        }
        Type::Path(path) => {
            let last = path.path.segments.last().context("an empty path")?;
            match last.ident.to_string().as_str() {
                "In" => pointer_to(inner_type(last)?, true, name),
                "Out" => pointer_to(inner_type(last)?, false, name),
                "Text" => Ok(format!("const char *{name}")),
                "Option" if matches!(inner_type(last)?, Type::BareFn(_)) => {
                    declare(inner_type(last)?, name)
                }
                _ => Ok(format!("{} {name}", c_name(&last.ident)?)),
            }
        }
        _ => bail!("the type of {name} has no form in C"),
    }
}

/// Declares a function, given its name and parameters.
pub fn returning(output: &ReturnType, function: &str) -> Result<String> {
    match output {
        ReturnType::Default => Ok(format!("void {function}")),
        ReturnType::Type(_, kind) => declare(kind, function),
    }
}

pub fn parameters<'a>(inputs: impl IntoIterator<Item = &'a FnArg>) -> Result<String> {
    let mut declared = Vec::new();
    for input in inputs {
        if let FnArg::Typed(input) = input
            && let Pat::Ident(name) = &*input.pat
        {
            declared.push(declare(&input.ty, &name.ident.to_string())?);
        } else {
            bail!("each parameter must be a plain name");
        }
    }
    if declared.is_empty() {
        return Ok("void".into());
    }
    Ok(declared.join(", "))
}

/// `DotbspEntityState` is `dotbsp_entity_state`.
pub fn c_name(rust_name: &Ident) -> Result<String> {
    let name = rust_name.to_string();
    let known = match name.as_str() {
        "c_char" => "char",
        "c_void" => "void",
        "f32" => "float",
        "f64" => "double",
        "i32" => "int32_t",
        "u8" => "uint8_t",
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "usize" => "size_t",
        _ if name.starts_with("Dotbsp") => return Ok(snake_case(&name)),
        _ => bail!("{name} has no form in C"),
    };
    Ok(known.into())
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

fn pointer_to(target: &Type, is_const: bool, name: &str) -> Result<String> {
    let qualifier = if is_const { "const " } else { "" };
    Ok(qualifier.to_owned() + &declare(target, &format!("*{name}"))?)
}

/// The `T` of `In<T>`.
fn inner_type(segment: &PathSegment) -> Result<&Type> {
    if let PathArguments::AngleBracketed(list) = &segment.arguments
        && let Some(GenericArgument::Type(inner)) = list.args.first()
    {
        return Ok(inner);
    }
    bail!("{} needs a type", segment.ident)
}
