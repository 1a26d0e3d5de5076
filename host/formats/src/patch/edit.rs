//! Carries out Stripper's blocks on a map's entities.

use super::stripper::{Block, Condition, Mode};
use crate::entities::Entity;
use crate::{Result, limits};

type Pairs<'a> = Vec<(&'a str, &'a str)>;

/// Each pair of a block may be compared with each key of the map.
const MAX_COMPARISONS: usize = 1 << 30;

/// Returns the new entity text, and what was done.
pub(super) fn run(blocks: &[Block], source: &[Entity]) -> Result<(Vec<u8>, String)> {
    let mut entities = Vec::from_iter(
        source
            .iter()
            .map(|entity| Pairs::from_iter(entity.pairs.iter().map(|it| (&*it.key, &*it.value)))),
    );
    let [mut removed, mut added, mut modified] = [0; 3];
    let mut pair_count = entities.iter().map(Vec::len).sum();
    let mut comparisons = 0;
    let mut unread = String::new();
    for block in blocks.iter().filter(|block| !block.parts[0].is_empty()) {
        let [first, replace, delete, insert] = &block.parts;
        if block.mode == Mode::Add {
            entities.push(borrowed(first).collect());
            pair_count += first.len();
            added += 1;
            continue;
        }
        comparisons += pair_count * (first.len() + replace.len() + delete.len());
        limits::within(
            comparisons,
            MAX_COMPARISONS,
            "or more comparisons of keys to make",
        )?;
        let Some((wanted, delete)) = Condition::all_of(first).zip(Condition::all_of(delete)) else {
            unread += &format!(
                "; the block on line {} was passed over, as its expression cannot be read",
                block.line
            );
            continue;
        };
        let matches = |entity: &Pairs| {
            let has = |it: &Condition| entity.iter().any(|(key, value)| it.holds_for(key, value));
            wanted.iter().all(has)
        };
        if block.mode == Mode::Remove {
            // The world comes first, and no map runs without it.
            let others = 1.min(entities.len())..;
            removed += entities.extract_if(others, |it| matches(it)).count();
            continue;
        }
        for entity in entities.iter_mut().filter(|it| matches(it)) {
            for (key, value) in entity.iter_mut() {
                let new = borrowed(replace).rfind(|(named, _)| named.eq_ignore_ascii_case(key));
                *value = new.map_or(*value, |(_, new)| new);
            }
            entity.retain(|(key, value)| !delete.iter().any(|it| it.holds_for(key, value)));
            entity.extend(borrowed(insert));
            pair_count += insert.len();
            limits::within(pair_count, limits::PAIRS, "or more keys")?;
            modified += 1;
        }
    }
    let note = format!("entities: {removed} removed, {added} added, {modified} modified{unread}");
    Ok((write(&entities)?, note))
}

fn borrowed(pairs: &[(String, String)]) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    pairs
        .iter()
        .map(|(key, value)| (key.as_str(), value.as_str()))
}

fn write(entities: &[Pairs]) -> Result<Vec<u8>> {
    let mut text = String::new();
    for entity in entities {
        text += "{\n";
        for (key, value) in entity {
            text += &format!("\"{key}\" \"{value}\"\n");
            limits::within(text.len(), limits::LUMP, "or more bytes of entity text")?;
        }
        text += "}\n";
    }
    Ok(text.into_bytes())
}
