//! All that a plugin says of itself, in a form that can leave the process that asked it.

use crate::tables::GameTables;
use abi_stable::std_types::{RString, RVec};
use dotbsp_abi::{components, describe};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub level: u32,
    pub version: String,
    /// `None` for a plugin that any game may list.
    pub game: Option<String>,
    /// As in a `game.toml`.
    pub settings: String,
    /// Each table's name and file.
    pub tables: Vec<(String, Vec<u8>)>,
    pub roles: Vec<(String, Need)>,
    pub components: Vec<Declared>,
    pub inspects: bool,
    /// The roles whose lack makes it infer.
    pub infers: Vec<String>,
    pub has_hooks: bool,
    pub gives_callables: bool,
    /// Those of the four that it has not left at their default.
    pub callables: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Spawn,
    Required,
    Optional,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub wraps: Option<String>,
    pub keys: Vec<String>,
    /// Each name, why it is ignored, and whether it acts on some links only.
    pub inputs: Vec<(String, Option<String>, bool)>,
    pub outputs: Vec<String>,
}

impl Summary {
    pub(crate) fn new(
        name: String,
        level: u32,
        description: describe::Description,
        components: RVec<components::Declaration>,
        game: Option<&dyn GameTables>,
        inspects: bool,
    ) -> Self {
        let roles = description.roles.into_iter().map(|role| {
            let need = match role.need {
                describe::Need::Spawn => Need::Spawn,
                describe::Need::Required => Need::Required,
                describe::Need::Optional => Need::Optional,
            };
            (role.name.to_lowercase(), need)
        });
        let texts = |texts: RVec<RString>| texts.into_iter().map(String::from).collect();
        let components = components.into_iter().map(|declared| Declared {
            name: declared.name.into(),
            wraps: declared.wraps.into_option().map(String::from),
            keys: texts(declared.keys),
            inputs: Vec::from_iter(declared.inputs.into_iter().map(|input| {
                (
                    input.name.into(),
                    input.ignored.into_option().map(String::from),
                    input.is_conditional,
                )
            })),
            outputs: texts(declared.outputs),
        });
        Self {
            name,
            level,
            version: description.version.into(),
            game: description
                .game
                .into_option()
                .map(|game| game.to_lowercase()),
            settings: description.settings.into(),
            tables: Vec::from_iter(
                description
                    .tables
                    .into_iter()
                    .map(|table| (table.name.into(), table.bytes.into())),
            ),
            roles: roles.collect(),
            components: components.collect(),
            inspects,
            infers: Vec::new(),
            has_hooks: game.is_some(),
            gives_callables: game.is_some_and(|game| game.gives_callables()),
            callables: game.map_or(Vec::new(), crate::callables::implemented),
        }
    }
}
