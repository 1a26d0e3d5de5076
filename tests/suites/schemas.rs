//! The JSON Schemas, and the shell completions.

use dotbsp_tests::{Ran, Sandbox, checkout, files_under};
use std::process::Command;

const ENDINGS: [(&str, &str); 3] = [
    ("manifest", ".manifest.json"),
    ("coverage", ".coverage.json"),
    ("doc", "/doc.json"),
];

#[test]
fn the_committed_schemas_are_those_of_the_code() {
    for (name, _) in ENDINGS {
        let path = format!("docs/schemas/{name}.json");
        let printed = Sandbox::default().run(&format!("schema {name}")).succeeds();
        assert!(
            std::fs::read_to_string(checkout().join(&path)).unwrap() == printed.stdout,
            "run `dotbsp schema {name} > {path}`"
        );
    }
}

#[test]
#[ignore = "needs the shared real maps, and `npm ci --prefix tests/validators`"]
fn what_is_written_for_the_real_maps_follows_the_schemas() {
    let sandbox = crate::real_maps::converted();
    let all = files_under(&sandbox.path(""));
    for (name, ending) in ENDINGS {
        let validate = |files: &[&str]| {
            let mut node = Command::new("node");
            node.arg(checkout().join("tests/validators/schema.mjs"))
                .arg(checkout().join(format!("docs/schemas/{name}.json")))
                .args(files)
                .current_dir(sandbox.path(""));
            Ran::of(node)
        };
        let files = all.keys().filter(|path| path.ends_with(ending));
        let files = Vec::from_iter(files.map(String::as_str));
        validate(&files).succeeds().prints("51 files, 0 errors");

        let text = sandbox.text(files[0]);
        let wrong = text.replace("\"links\"", "\"lynx\"");
        sandbox.write("wrong.json", wrong.replace("\"pairs\"", "\"pears\""));
        validate(&["wrong.json"]).exits(1, "must have required property");
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = Sandbox::default().run("completions bash").succeeds().stdout;
    let ask = "COMP_WORDS=(dotbsp fleet --pi); COMP_CWORD=2; _dotbsp dotbsp --pi fleet; echo ${COMPREPLY[@]}";
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("{script}\n{ask}")]);
    assert_eq!(Ran::of(bash).succeeds().stdout, "--pictures\n");
}
