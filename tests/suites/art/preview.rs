//! The base game's files, from the defs folder or from Steam, for comparing with the original.

use dotbsp_tests::art::{middle_hue, plain_image, vtf};
use dotbsp_tests::{Sandbox, room_with};

const WALL: &str = "--camera 0,0,64,0,0";

fn write_wall(sandbox: &Sandbox, folder: &str, colour: [u8; 3]) {
    let record = "LightmappedGeneric { $basetexture brick/wall }";
    sandbox.write(&format!("{folder}/materials/brick/wall.vmt"), record);
    let texture = vtf(&[plain_image(colour)]);
    sandbox.write(&format!("{folder}/materials/brick/wall.vtf"), texture);
}

#[test]
fn only_a_preview_takes_the_base_games_files_and_it_says_so_everywhere() {
    let sandbox = Sandbox::default();
    write_wall(&sandbox, "defs", [0, 0, 250]);
    sandbox.store_with_permission(&room_with(""));
    for (art, is_preview) in [("preview", true), ("author", false)] {
        let ran = sandbox
            .run(&format!("fleet --out out --art {art}"))
            .succeeds();
        let map = sandbox.output("default/m");
        let look = map.material("brick/wall").look.as_ref().unwrap();
        let says_so = |text: String| text.to_lowercase().contains("not for shipping");
        let marks = [
            look.stand_in == "original",
            map.manifest.art.as_ref().unwrap().not_for_shipping,
            says_so(ran.stderr),
            says_so(sandbox.text("out/report.html")),
            says_so(sandbox.text("out/_report/default/m.html")),
            says_so(sandbox.text("out/default/m/CREDITS.md")),
        ];
        assert_eq!(marks, [is_preview; 6], "{art}");
    }
}

#[test]
fn a_preview_follows_a_change_of_the_base_games_pixels() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    for (colour, hue) in [([0, 0, 250], 'b'), ([0, 250, 0], 'g')] {
        write_wall(&sandbox, "defs", colour);
        sandbox.run("fleet --out out --art preview").succeeds();
        assert_eq!(middle_hue(&sandbox.shot(WALL)), hue);
    }
}

#[test]
fn installed_games_are_found_through_steams_libraries_when_asked_for() {
    let sandbox = Sandbox::default();
    let library = sandbox.path("drive").display().to_string();
    let libraries = format!(
        "\"libraryfolders\" {{ \"0\" {{ \"path\" \"/no/such/drive\" }} \"1\" {{ \"path\" \"{library}\" }} }}"
    );
    sandbox.write("steam/steamapps/libraryfolders.vdf", libraries);
    for (folder, title, colour) in [
        ("steam/steamapps/common/One", "First Game", [0, 0, 250]),
        ("drive/steamapps/common/Two", "Second Game", [0, 250, 0]),
    ] {
        let info = format!(
            "GameInfo {{ game \"{title}\" FileSystem {{ SearchPaths {{\ngame+mod |gameinfo_path|.\ngame |all_source_engine_paths|base\n}} }} }}"
        );
        sandbox.write(&format!("{folder}/mod/gameinfo.txt"), info);
        write_wall(&sandbox, &format!("{folder}/base"), colour);
    }
    let found = sandbox.run("defs find --steam-dir steam").succeeds();
    found.prints("First Game").prints("Second Game");

    sandbox.store("default/m", &room_with(""));
    let preview = "regen default/m --out out --art preview --steam-dir steam";
    for (flag, hue) in [("--steam", 'b'), ("--steam=second", 'g')] {
        sandbox.run(&format!("{preview} {flag}")).succeeds();
        assert_eq!(middle_hue(&sandbox.shot(WALL)), hue, "{flag}");
    }
    sandbox.run(preview).succeeds();
    let map = sandbox.output("default/m");
    assert_eq!(
        map.material("brick/wall").look.as_ref().unwrap().stand_in,
        "brick"
    );
    let unknown = sandbox.run(&format!("{preview} --steam=third"));
    unknown.exits(
        1,
        "no game is called \"third\"; Steam has First Game, Second Game",
    );
}
