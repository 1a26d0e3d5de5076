//! Entity class definitions, from the editor's FGD files and from a server's
//! datamap dump. Only names, types and defaults are kept.

pub mod datamap;
pub mod fgd;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClassDef {
    pub name: String,
    /// Only there to be inherited from.
    pub is_base: bool,
    pub bases: Vec<String>,
    pub keys: Vec<KeyDef>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The type of the value that an output carries, by its name. A datamap dump has none.
    pub output_types: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct KeyDef {
    pub name: String,
    /// In lower case. A datamap dump has no types.
    pub kind: Option<String>,
    pub default: Option<String>,
    /// For a `flags` key: each bit, and whether it starts on.
    pub bits: Vec<(u32, bool)>,
}
