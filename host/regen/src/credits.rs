//! `CREDITS.md`: who made the map, and any files that the game's rows brought in.

use crate::stand_ins::StandIns;
use crate::{Error, Job, Result};
use dotbsp_formats::text::verbatim;
use dotbsp_manifest::Credit;
use dotbsp_store::Terms;

/// Nothing ships without an author and a page.
pub(crate) fn required(terms: &Terms) -> Result<Credit> {
    match (terms.author.clone(), terms.page.clone()) {
        (Some(author), Some(page)) => Ok(Credit {
            author,
            page,
            licence: terms.licence.clone(),
        }),
        (None, None) => Err(Error::NoCredit("author and no page")),
        (None, _) => Err(Error::NoCredit("author")),
        (_, None) => Err(Error::NoCredit("page")),
    }
}

pub(crate) fn page(job: &Job, stand_ins: &StandIns) -> String {
    let terms = job.terms;
    let facts = [
        ("Author", terms.author.as_deref()),
        ("Page", terms.page.as_deref()),
        ("Licence", terms.licence.as_deref()),
        ("To ask for its removal", terms.removal_contact.as_deref()),
        ("SHA-256 of the source", Some(job.hash.as_str())),
    ];
    let mut lines = vec![
        "<!-- format: dot-bsp-credits, version: 1 -->".to_owned(),
        format!("# {}\n", verbatim(job.id.as_str())),
    ];
    lines.extend(
        facts
            .iter()
            .filter_map(|(label, text)| Some(format!("- {label}: {}", verbatim((*text)?)))),
    );
    lines.push("\nThe layout, logic and lighting are the author's. None of the original textures, models or sounds is included.".into());
    if !stand_ins.credits.is_empty() {
        lines.push("\n## Files that stand in for them\n".into());
    }
    for [name, author, licence] in &stand_ins.credits {
        lines.push(format!(
            "- {} by {}, licence {}",
            verbatim(name),
            verbatim(author),
            verbatim(licence)
        ));
    }
    lines.join("\n") + "\n"
}
