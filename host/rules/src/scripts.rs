//! The scripts in a map, and the snippets that stand for a known operation.
//! Nothing is ever run: a snippet is compared, word for word, with `rules/scripts.tsv`.

use dotbsp_formats::entities::{Entity, Link};
use dotbsp_formats::tsv::{self, Row};
use dotbsp_manifest::{Language, Script, UnhandledScript};
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The engine's own speed limit. No template takes a larger number.
const LARGEST: f32 = 3500.0;
/// The inputs whose parameter is script text. The first two take code, and the others a name.
const SCRIPT_INPUTS: [(&str, Language); 4] = [
    ("RunPassedCode", Language::Lua),
    ("RunScriptCode", Language::Vscript),
    ("RunScriptFile", Language::Vscript),
    ("CallScriptFunction", Language::Vscript),
];

/// The operation that an entity's snippet stands for, if it matches a template whole.
pub fn recognise(entity: &Entity) -> Option<Script> {
    matching(Language::Lua, snippet(entity)?)
}

/// Those of the snippets that its links send which match a template whole.
pub fn recognise_sent(entity: &Entity) -> Vec<Script> {
    entity
        .links()
        .filter_map(|link| matching_sent(&link))
        .collect()
}

fn matching_sent(link: &Link) -> Option<Script> {
    let mut with_code = SCRIPT_INPUTS[..2].iter();
    let (_, language) = with_code.find(|(input, _)| input.eq_ignore_ascii_case(link.input))?;
    matching(*language, link.param)
}

fn matching(language: Language, text: &str) -> Option<Script> {
    static TEMPLATES: LazyLock<Vec<Row>> = LazyLock::new(|| {
        tsv::read(
            include_bytes!("../../../rules/scripts.tsv"),
            &["template", "operation", "who", "language"],
        )
        .expect("the table is tested")
    });
    let found = words(text);
    let found = without_guard(&found);
    let is_vscript = |row: &Row| row.get("language") == Some("vscript");
    let mut templates = TEMPLATES
        .iter()
        .filter(|row| is_vscript(row) == (language == Language::Vscript));
    templates.find_map(|row| {
        Some(Script {
            numbers: numbers(&words(row.get("template")?), found)?,
            text: text.to_owned(),
            operation: row.get("operation")?.to_owned(),
            activator_only: row.get("who")? == "activator",
        })
    })
}

/// What stands in `if IsValid(ACTIVATOR) then … end` and its like. No operation acts on an activator who has gone.
fn without_guard<'a, 'w>(words: &'a [&'w str]) -> &'a [&'w str] {
    const OF_A_GUARD: [&str; 8] = [
        "(",
        ")",
        ":",
        "and",
        "ACTIVATOR",
        "IsValid",
        "ValidEntity",
        "IsPlayer",
    ];
    if let ["if", rest @ .., "end"] = words
        && let Some(then) = rest.iter().position(|word| !OF_A_GUARD.contains(word))
        && rest[then] == "then"
        && rest[..then].contains(&"ACTIVATOR")
    {
        return &rest[then + 1..];
    }
    words
}

/// Every script that an entity holds, names or sends, apart from a recognised one.
pub fn unhandled(index: u32, entity: &Entity) -> Vec<UnhandledScript> {
    let own = match snippet(entity) {
        Some(text) if recognise(entity).is_none() => Some((Language::Lua, text)),
        _ => None,
    };
    let files = entity
        .filled("vscripts")
        .map(|names| (Language::Vscript, names));
    let unknown = entity.links().filter(|link| matching_sent(link).is_none());
    let sent = unknown.filter_map(|link| {
        let (_, language) = SCRIPT_INPUTS
            .iter()
            .find(|(input, _)| input.eq_ignore_ascii_case(link.input))?;
        Some((*language, link.param))
    });
    let all = own.into_iter().chain(files).chain(sent);
    all.map(|(language, text)| UnhandledScript {
        entity: index,
        language,
        text: text.to_owned(),
    })
    .collect()
}

fn snippet<'a>(entity: &'a Entity) -> Option<&'a str> {
    if !entity.class().eq_ignore_ascii_case("lua_run") {
        return None;
    }
    entity.filled("Code")
}

fn words(text: &str) -> Vec<&str> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"<[a-z_]+>|-?[0-9][0-9A-Za-z_.]*|\$?[0-9A-Za-z_]+|[^\s;]")
            .expect("the pattern is fixed")
    });
    let plain = |word| match word {
        "ipairs" => "pairs",
        "TRIGGER_PLAYER" => "ACTIVATOR",
        other => other,
    };
    WORD.find_iter(text)
        .map(|word| plain(word.as_str()))
        .collect()
}

/// Matches a snippet's words against a template's, and returns the number found for each `<name>`.
/// A `$name` stands for any variable. `None` unless every word matches.
fn numbers(template: &[&str], found: &[&str]) -> Option<BTreeMap<String, f32>> {
    if template.len() != found.len() {
        return None;
    }
    let mut numbers = BTreeMap::new();
    let mut variables = BTreeMap::new();
    for (&wanted, &word) in template.iter().zip(found) {
        let agrees = if let Some(name) = wanted
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'))
        {
            let number: f32 = word.parse().ok()?;
            let is_an_axis = ["x", "y", "z"].contains(&name);
            let digits = word
                .strip_prefix('-')
                .filter(|_| is_an_axis)
                .unwrap_or(word);
            if !digits.starts_with(|c: char| c.is_ascii_digit()) || number.abs() > LARGEST {
                return None;
            }
            numbers.insert(name.to_owned(), number).is_none()
        } else if wanted.starts_with('$') {
            word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && *variables.entry(wanted).or_insert(word) == word
        } else {
            wanted == word
        };
        if !agrees {
            return None;
        }
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn operation(code: &str) -> Option<String> {
        let text = format!("{{ classname lua_run Code \"{code}\" }}");
        let script = recognise(&dotbsp_formats::entities::parse(text.as_bytes()).unwrap()[0])?;
        Some(format!(
            "{} {} {:?}",
            script.operation, script.activator_only, script.numbers
        ))
    }

    #[test]
    fn a_snippet_matches_whole_or_not_at_all() {
        assert_eq!(
            operation("for _,p in ipairs( player.GetAll() ) do p:Kill(); end").unwrap(),
            "kill_players false {}"
        );
        assert_eq!(
            operation("TRIGGER_PLAYER:SetRunSpeed(420.5)").unwrap(),
            r#"set_player_speed true {"run": 420.5}"#
        );
        assert_eq!(
            operation("if(ValidEntity(ACTIVATOR)) then ACTIVATOR:Ignite( 10,0 ); end").unwrap(),
            r#"ignite true {"radius": 0.0, "seconds": 10.0}"#
        );
        for near_miss in [
            "if not IsValid(ACTIVATOR) then ACTIVATOR:Kill() end",
            "game.CleanUpMap() os.exit()",
            "-- game.CleanUpMap()",
            "game.CleanUpMap(",
            "for _,p in pairs(player.GetAll()) do q:Kill() end",
            "ACTIVATOR:SetRunSpeed(9e9)",
            "ACTIVATOR:SetRunSpeed(-1)",
            "ACTIVATOR:SetRunSpeed(nan)",
            "ACTIVATOR:SetRunSpeed(<run>)",
        ] {
            assert_eq!(operation(near_miss), None, "{near_miss}");
        }
    }
}
