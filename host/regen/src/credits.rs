//! `CREDITS.md`: who made the map, which originals it holds, and the files that rows and packs brought in.

use crate::originals::{Originals, Owner};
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

pub(crate) fn page(job: &Job, originals: &Originals, stand_ins: &StandIns) -> String {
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
    lines.extend(of_originals(originals));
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

fn of_originals(originals: &Originals) -> Vec<String> {
    const LAYOUT: &str = "\nThe layout, logic and lighting are the author's.";
    let Some(art) = &originals.art else {
        return vec![format!(
            "{LAYOUT} None of the original textures, models or sounds is included."
        )];
    };
    let mut lines = vec![LAYOUT.to_owned()];
    if art.not_for_shipping {
        lines.push(
            "\n**This is a preview, and not for shipping:** it may hold files of the base game."
                .into(),
        );
    }
    if let Some(permission) = &art.permission {
        lines.push(format!(
            "\nThe art that the map packs is used by permission: {}",
            verbatim(permission)
        ));
    }
    let used = originals.log().used;
    for (owner, title) in [
        (Owner::Author, "the map"),
        (Owner::BaseGame, "the base game"),
    ] {
        let mut paths = used.iter().filter(|(_, own)| **own == owner).peekable();
        if paths.peek().is_some() {
            lines.push(format!("\n## Files of {title}\n"));
        }
        lines.extend(paths.map(|(path, _)| format!("- {}", verbatim(path))));
    }
    lines
}
