//! The row that would answer for a missing name: whole if coverage knows one that helps, and otherwise with a choice left.

use crate::say::is_terminal_control;
use dotbsp_manifest::coverage::Kind;
use dotbsp_rules::Tables;
use dotbsp_rules::library::Library;
use serde::Serialize;
use std::collections::BTreeMap;

/// By column.
pub type Cells = BTreeMap<String, String>;

/// One way to fill a row, as the cells after its `match`.
#[derive(Serialize)]
pub struct Choice {
    pub label: String,
    pub cells: Vec<(&'static str, String)>,
}

/// The rule table that answers for a kind.
pub fn table_for(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Textures => Some("textures"),
        Kind::Models => Some("models"),
        Kind::Sounds => Some("sounds"),
        Kind::Classes => Some("classes"),
        Kind::GlassOpaque => Some("materials"),
        _ => None,
    }
}

/// What the user may choose from. The first stand-in of each library is the fallback, and is left out.
pub fn choices(kind: Kind) -> Vec<Choice> {
    let library = Library::get();
    let stand_in = |id: &String| Choice {
        label: id.clone(),
        cells: vec![("stand_in", id.clone())],
    };
    let shape = |shape: &String| {
        let size = Tables::usual_size_of(shape)?;
        let size = format!("{} {} {}", size.x, size.y, size.z);
        Some(Choice {
            label: shape.clone(),
            cells: vec![("shape", shape.clone()), ("size", size)],
        })
    };
    match kind {
        Kind::Textures => library.textures[1..]
            .iter()
            .map(|it| stand_in(&it.id))
            .collect(),
        Kind::Sounds => library.sounds[1..]
            .iter()
            .map(|it| stand_in(&it.id))
            .collect(),
        Kind::Models => library
            .shapes
            .keys()
            .filter(|&it| it != "box")
            .filter_map(shape)
            .collect(),
        _ => Vec::new(),
    }
}

/// A suggestion's cells in the order of its table's usual columns.
pub fn suggested(table: &str, cells: &Cells) -> Choice {
    let columns = dotbsp_rules::usual_columns(table).iter();
    Choice {
        label: String::new(),
        cells: columns
            .filter_map(|&it| Some((it, cells.get(it)?.clone())))
            .collect(),
    }
}

/// A `match` cell for this name. A character that is special to a table, a spreadsheet or a quoted
/// word of a shell becomes the wildcard `?`, so the cell still matches the name.
pub fn pattern(name: &str) -> String {
    let last = name.chars().count().saturating_sub(1);
    let plain = name.chars().enumerate().map(|(at, c)| {
        let is_special = is_terminal_control(c)
            || matches!(c, '*' | '|' | '"' | '\'' | '\\' | '\u{2018}'..='\u{201e}')
            || (at == 0 && matches!(c, '#' | '=' | '+' | '-' | '@'))
            || ((at == 0 || at == last) && c.is_whitespace());
        if is_special { '?' } else { c }
    });
    plain.collect()
}
