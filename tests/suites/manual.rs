//! The manual: its links lead somewhere, and the tutorial works as it is written.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, Served, checkout, compile, files_under, in_shell};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut pages = vec![checkout().join("README.md")];
    for name in files_under(&checkout().join("docs")).into_keys() {
        if name.ends_with(".md") {
            pages.push(checkout().join("docs").join(name));
        }
    }
    assert!(pages.len() > 10, "{pages:?}");
    for page in pages {
        let broken = broken_links(&page);
        assert!(broken.is_empty(), "{}: {broken:?}", page.display());
    }
}

#[test]
fn a_missing_file_or_heading_is_noticed() {
    let sandbox = Sandbox::default();
    sandbox.write("b.md", "# A map's `own` rules\n```sh\n# comment\n```\n");
    sandbox.write(
        "a.md",
        "# Top\n[1](b.md#a-maps-own-rules) [2](#top) [3](https://example.org/x)\n\n\
         | a |\n|---|\n| [4](b.md#comment) ![5](c.png) [6](#bottom) |\n",
    );
    assert_eq!(
        broken_links(&sandbox.path("a.md")),
        ["b.md#comment", "c.png", "#bottom"]
    );
}

/// A `console` block holds commands and their output. A `tsv` or `toml` block is a file to save,
/// named in its first line. The `sh` blocks build dotbsp and the sample map, which is done here.
#[test]
fn the_tutorial_prints_what_it_shows() {
    const SAMPLE: &str = "games/deathrun/samples/crusher_hall.toml";
    let tutorial = fs::read_to_string(checkout().join("docs/tutorial.md")).unwrap();
    assert!(tutorial.contains(&format!("CLONE/{SAMPLE} downloads/my_map.bsp")));
    let sandbox = Sandbox::default();
    sandbox.install(&["deathrun"]);
    let sample = compile(&fs::read_to_string(checkout().join(SAMPLE)).unwrap());
    sandbox.write("downloads/my_map.bsp", sample.to_bytes());

    for (language, text) in code_blocks(&tutorial) {
        match language.as_str() {
            "sh" => {}
            "tsv" | "toml" => {
                let path = text.lines().next().unwrap().strip_prefix("# ").unwrap();
                sandbox.write(path, &text);
            }
            "console" => {
                for step in format!("\n{text}").split("\n$ ").skip(1) {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    check_command(&sandbox, command, shown.trim_end());
                }
            }
            other => panic!("the tutorial has a block of {other:?}, which nothing checks"),
        }
    }

    assert!(sandbox.read("spawn.png").starts_with(b"\x89PNG"));
    assert!(
        sandbox
            .text("games/deathrun/routes/my_map.golden.json")
            .contains("won")
    );
    let mut coverage = sandbox.output("deathrun/my_map").coverage;
    // Those are the game's, and no row changes them.
    assert_eq!(coverage.counts.remove(&Kind::Callables), Some(2));
    assert_eq!(coverage.counts.values().sum::<usize>(), 0, "{coverage:?}");
}

/// A last line of `...` in the shown output stands for the rest of it.
fn check_command(sandbox: &Sandbox, command: &str, shown: &str) {
    if let Some(manifest) = command.strip_prefix("dotbsp serve ") {
        let served = Served::start(sandbox, Path::new(manifest), "");
        let (address, _port) = served.host.split_once(':').unwrap();
        assert!(
            shown.ends_with(&format!("http://{address}:PORT/")),
            "{shown}"
        );
        served.join();
        return;
    }
    let script = format!("program=$1; dotbsp() {{ \"$program\" \"$@\"; }}; {command}");
    let ran = Ran::of(in_shell(&sandbox.command(&[]), "sh", &script)).succeeds();
    assert_eq!(ran.stderr, "", "{command}");
    match shown.strip_suffix("...") {
        Some(start) => assert!(ran.stdout.starts_with(start), "{command}: {ran:#?}"),
        None => assert_eq!(ran.stdout.trim_end(), shown, "{command}"),
    }
}

/// The language and the text of each fenced block.
fn code_blocks(markdown: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(markdown);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event {
            blocks.push((language.to_string(), text_until_end(&mut events)));
        }
    }
    blocks
}

fn broken_links(page: &Path) -> Vec<String> {
    let markdown = fs::read_to_string(page).unwrap();
    let mut broken = Vec::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains("://")
            && !resolves(page, &dest_url)
        {
            broken.push(dest_url.to_string());
        }
    }
    broken
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.to_owned()
    } else {
        page.with_file_name(file)
    };
    target.exists() && (anchor.is_empty() || anchors(&target).contains(anchor))
}

/// The anchors that GitHub gives a page's headings: lower case, no punctuation, `-` for a space.
fn anchors(page: &Path) -> BTreeSet<String> {
    let markdown = fs::read_to_string(page).unwrap();
    let mut anchors = BTreeSet::new();
    let mut events = Parser::new(&markdown);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::Heading { .. }) = event {
            let mut anchor = text_until_end(&mut events).to_lowercase().replace(' ', "-");
            anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
            anchors.insert(anchor);
        }
    }
    anchors
}

/// The text of the heading or code block that has just started.
fn text_until_end(events: &mut Parser) -> String {
    let mut text = String::new();
    for event in events {
        match event {
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock) => break,
            _ => {}
        }
    }
    text
}
