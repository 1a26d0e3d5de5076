//! The class catalogue: every entity class that the definition files know, with
//! the names, types and defaults of its keys, and its input and output names.

use crate::{Error, Result};
use dotbsp_formats::catalogue::fgd::{self, Item};
use dotbsp_formats::catalogue::{ClassDef, KeyDef, datamap};
use dotbsp_formats::tsv;
use dotbsp_manifest::document::{self, Document};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use wildmatch::WildMatch;

/// Classes and keys are in lower case. Where games differ, a class has what any of them gives it.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub classes: BTreeMap<String, Class>,
}

impl Document for Catalogue {
    const FORMAT: &str = "dot-bsp-entity-defs";
    const VERSION: u32 = 1;
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub keys: BTreeMap<String, Key>,
    pub inputs: BTreeSet<String>,
    pub outputs: BTreeSet<String>,
    /// The type of each output's value, such as `void` or `float`, by its name in lower case.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub output_types: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

/// A catalogue fresh from a defs folder.
#[derive(Default)]
pub struct Built {
    pub catalogue: Catalogue,
    pub fgd_files: usize,
    pub datamap_dumps: usize,
    pub warnings: BTreeSet<String>,
}

impl Catalogue {
    /// The one that is compiled into the host.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Catalogue> = LazyLock::new(|| {
            document::parse(include_bytes!("../../../rules/entity_defs.json"))
                .expect("the committed catalogue is tested")
        });
        &BUILT_IN
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.get(&name.to_lowercase())
    }

    /// Reads every FGD file and datamap dump under `folder`.
    pub fn build(folder: &Path) -> Result<Built> {
        let mut built = Built::default();
        let mut fgds = BTreeMap::new();
        let mut dumped = Vec::new();
        for path in crate::base_game::files_under(folder)? {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            if name.ends_with(".fgd") {
                let items = fgd::parse(&crate::read(&path)?)
                    .map_err(|error| Error::within(path.display(), error))?;
                fgds.insert(path, items);
            } else if name.ends_with(".txt") {
                let classes = datamap::parse(&String::from_utf8_lossy(&crate::read(&path)?));
                built.datamap_dumps += usize::from(!classes.is_empty());
                dumped.extend(classes);
            }
        }
        built.fgd_files = fgds.len();
        // Each file is read with its own includes, as two games may give one name to different bases.
        for path in fgds.keys() {
            let mut scope = Scope {
                fgds: &fgds,
                classes: BTreeMap::new(),
                opened: BTreeSet::new(),
                built: &mut built,
            };
            scope.open(path);
        }
        for class in &dumped {
            built.catalogue.merge(class);
        }
        Ok(built)
    }

    /// JSON with one class on each line, so that a change reads well in a diff.
    pub fn to_json(&self) -> String {
        let line =
            |(name, class)| format!("{}:{}", serde_json::json!(name), serde_json::json!(class));
        let lines: Vec<String> = self.classes.iter().map(line).collect();
        format!(
            "{{\"format\":\"{}\",\"version\":{},\"classes\":{{\n{}\n}}}}\n",
            Self::FORMAT,
            Self::VERSION,
            lines.join(",\n")
        )
    }

    /// Adds a definition to its class. A key that the class already has is left as it is.
    fn merge(&mut self, definition: &ClassDef) {
        let class = self
            .classes
            .entry(definition.name.to_lowercase())
            .or_default();
        for key in &definition.keys {
            let flags = key
                .bits
                .iter()
                .filter(|(_, on)| *on)
                .fold(0, |flags, (bit, _)| flags | bit);
            class
                .keys
                .entry(key.name.to_lowercase())
                .or_insert_with(|| Key {
                    kind: key.kind.clone(),
                    default: if key.bits.is_empty() {
                        key.default.clone()
                    } else {
                        Some(flags.to_string())
                    },
                });
        }
        for (name, kind) in &definition.output_types {
            let known = class.output_types.entry(name.to_lowercase()).or_default();
            if matches!(known.as_str(), "" | "void") {
                known.clone_from(kind);
            }
        }
        for (known, names) in [
            (&mut class.inputs, &definition.inputs),
            (&mut class.outputs, &definition.outputs),
        ] {
            for name in names {
                if !has_name(known, name) {
                    known.insert(name.clone());
                }
            }
        }
    }
}

impl Class {
    pub fn has_key(&self, key: &str) -> bool {
        self.keys.contains_key(&key.to_lowercase())
    }

    pub fn has_input(&self, input: &str) -> bool {
        has_name(&self.inputs, input)
    }

    pub fn has_output(&self, output: &str) -> bool {
        has_name(&self.outputs, output)
    }
}

/// Whether a key, in lower case, is one of those in `quiet_keys.tsv`, which change nothing for a player.
pub fn is_quiet_key(key: &str) -> bool {
    static PATTERNS: LazyLock<Vec<WildMatch>> = LazyLock::new(|| {
        let table = include_bytes!("../../../rules/quiet_keys.tsv");
        let rows = tsv::read(table, &["keys", "note"]).expect("the table is tested");
        let keys = rows.iter().filter_map(|row| row.get("keys"));
        keys.flat_map(str::split_whitespace)
            .map(WildMatch::new)
            .collect()
    });
    PATTERNS.iter().any(|pattern| pattern.matches(key))
}

fn has_name(names: &BTreeSet<String>, name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// What one FGD file sees: its own classes and those of its includes.
struct Scope<'a> {
    fgds: &'a BTreeMap<PathBuf, Vec<Item>>,
    /// By lower-case name, with their bases merged in.
    classes: BTreeMap<String, ClassDef>,
    opened: BTreeSet<&'a Path>,
    built: &'a mut Built,
}

impl<'a> Scope<'a> {
    fn open(&mut self, path: &'a Path) {
        if !self.opened.insert(path) {
            return;
        }
        let mut has_all_includes = true;
        for item in &self.fgds[path] {
            match item {
                Item::Include(name) => match self.find_include(path, name) {
                    Some(included) => self.open(included),
                    None => {
                        has_all_includes = false;
                        self.built.warnings.insert(format!(
                            "{}: includes {name}, which is not here",
                            path.display()
                        ));
                    }
                },
                Item::Class(class) => self.define(class, path, has_all_includes),
            }
        }
    }

    /// The file beside the one that includes it, or else one of that name anywhere.
    fn find_include(&self, from: &Path, name: &str) -> Option<&'a Path> {
        let name = name.rsplit(['/', '\\']).next()?;
        let named = self.fgds.keys().filter(|path| {
            path.file_name()
                .is_some_and(|file| file.eq_ignore_ascii_case(name))
        });
        named
            .min_by_key(|path| path.parent() != from.parent())
            .map(PathBuf::as_path)
    }

    /// Warns of an unknown base class, unless a missing include already explains it.
    fn define(&mut self, class: &ClassDef, path: &Path, has_all_includes: bool) {
        let mut merged = ClassDef {
            name: class.name.clone(),
            ..ClassDef::default()
        };
        for base in &class.bases {
            if let Some(base) = self.classes.get(&base.to_lowercase()) {
                inherit(&mut merged, base);
            } else if has_all_includes {
                self.built.warnings.insert(format!(
                    "{}: the base class {base} is not defined",
                    path.display()
                ));
            }
        }
        inherit(&mut merged, class);
        if !class.is_base {
            self.built.catalogue.merge(&merged);
        }
        self.classes.insert(class.name.to_lowercase(), merged);
    }
}

/// Later keys override earlier ones, but flags merge bit by bit.
fn inherit(into: &mut ClassDef, from: &ClassDef) {
    into.output_types.extend(from.output_types.iter().cloned());
    for key in &from.keys {
        let Some(earlier) = into
            .keys
            .iter_mut()
            .find(|earlier| earlier.name.eq_ignore_ascii_case(&key.name))
        else {
            into.keys.push(key.clone());
            continue;
        };
        let kept = earlier
            .bits
            .iter()
            .filter(|(bit, _)| key.bits.iter().all(|(own, _)| own != bit));
        *earlier = KeyDef {
            bits: kept.chain(&key.bits).copied().collect(),
            ..key.clone()
        };
    }
    for (names, more) in [
        (&mut into.inputs, &from.inputs),
        (&mut into.outputs, &from.outputs),
    ] {
        names.extend(more.iter().cloned());
        names.sort();
        names.dedup();
    }
}
