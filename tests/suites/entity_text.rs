//! `dotbsp classes` on entity text, and the share of real maps' links that run.

use dotbsp_formats::bsp::Lump;
use dotbsp_tests::{Ran, Sandbox, room_with, shared};
use serde_json::json;
use std::collections::BTreeMap;

#[test]
fn text_is_counted_as_its_map_is_and_what_is_missing_is_ranked() {
    let mut map = room_with(
        "entities = [{ class = 'team_round_timer', name = 'clock', OnFinished = 'relay,Trigger,,0,-1' },
         { class = 'logic_relay', name = 'relay', OnTrigger = ['clock,Pause,,0,-1', 'clock,Pause,,1,-1', 'relay,Disable,,0,-1', 'relay,Opne,,0,-1', 'x,Kill,,0,-1'] }]",
    );
    let sandbox = Sandbox::default();
    let links = json!(sandbox.convert(&map).coverage.links);
    assert_eq!(
        links,
        json!({ "total": 6, "resolved": 4, "implemented": 1, "mistakes": 1 })
    );
    assert_eq!(
        sandbox.run("classes --json").succeeds().json()["links"],
        links
    );

    let text = String::from_utf8(map.lump(Lump::Entities).clone())
        .unwrap()
        .replace("Opne", "Open");
    sandbox.write(
        "texts/a.ent",
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
    );
    assert_eq!(
        sandbox.run("classes texts --json").succeeds().json()["links"],
        links
    );
    sandbox.write("texts/b.ent", text.replace("Pause", "Kill"));
    let ran = sandbox.run("classes texts --missing").succeeds();
    let names = ran
        .stdout
        .lines()
        .filter_map(|it| it.strip_prefix("team_round_timer.")?.split(' ').next());
    assert_eq!(
        Vec::from_iter(names),
        ["onfinished", "pause", "onfinished", "pause"]
    );

    sandbox.adopt("objectives");
    assert_eq!(
        sandbox
            .run("classes texts/a.ent --game objectives --json")
            .json()["links"]["implemented"],
        4
    );
    sandbox.write("bad.ent", "{ a }");
    sandbox
        .run("classes bad.ent")
        .exits(1, "bad.ent: damaged: entity 0, on line 1");
}

fn game_of(name: &str, text: &str) -> &'static str {
    let by_name = [
        ("deathrun", "deathrun_ dr_"),
        ("g2gfast", "surf_ bhop_ kz_ jump_"),
        ("zombie-zone", "zm_ ze_ zs_ zo_ zf"),
        ("murder-mystery", "ttt_ mu_"),
        ("prop-hunt", "ph_"),
        ("hide-n-seek", "hns_"),
        ("wipeout", "mg_"),
        ("playground", "gm_ sb_"),
    ];
    let has_objectives = ["team_control_point", "item_teamflag", "tf_gamerules"]
        .iter()
        .any(|it| text.contains(&format!("\"{it}\"")));
    let named = by_name
        .iter()
        .find(|(_, starts)| starts.split(' ').any(|it| name.starts_with(it)));
    named.map_or(
        if has_objectives {
            "objectives"
        } else {
            "default"
        },
        |it| it.0,
    )
}

/// Every fifth file, in the order of their names, was set aside while the components were written.
#[test]
#[ignore = "needs the shared entity text, and tar"]
fn the_links_of_real_maps_run() {
    let sandbox = Sandbox::default();
    let archive = shared("maps/entities.tar.xz");
    assert_eq!(
        Ran::of(sandbox.command(&["classes", &archive, "--json"]))
            .succeeds()
            .json()["maps"],
        331
    );
    let mut tar = std::process::Command::new("tar");
    tar.args(["-xf", &archive]).current_dir(sandbox.path(""));
    Ran::of(tar).succeeds();
    let names = dotbsp_tests::files_under(&sandbox.path("entities")).into_keys();
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for (at, name) in names.filter(|it| it.ends_with(".ent")).enumerate() {
        let path = format!("entities/{name}");
        let text = String::from_utf8_lossy(&sandbox.read(&path)).to_lowercase();
        groups
            .entry((at % 5 == 4, game_of(&name.to_lowercase(), &text)))
            .or_default()
            .push(path);
    }
    let mut sums = [[0; 2]; 2];
    for ((is_set_aside, game), paths) in groups {
        if game != "default" {
            sandbox.adopt(game);
        }
        let mut command = sandbox.command(&["classes", "--json", "--game", game]);
        command.args(paths);
        let links = &Ran::of(command).succeeds().json()["links"];
        for (sum, count) in sums[usize::from(is_set_aside)]
            .iter_mut()
            .zip(["implemented", "resolved"])
        {
            *sum += links[count].as_u64().unwrap();
        }
    }
    assert_eq!(
        sums,
        [[4618, 4989], [2137, 2244]],
        "docs/coverage.md has these figures"
    );
}
