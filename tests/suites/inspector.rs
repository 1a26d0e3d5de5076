//! A designer's search, log and panel in the page, across restarts and among namesakes.

use crate::browser::drive;
use dotbsp_tests::{Sandbox, Served, room_with};

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn a_designer_finds_follows_and_keeps_the_right_entity() {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(
        "entities = [
  { class = 'info_player_start', at = [0, 0, 1] },
  { class = 'logic_timer', at = [11, 0, 50], RefireTime = 999 },
  { class = 'logic_timer', at = [22, 0, 50], RefireTime = 0.1, OnTimer = 'trap10_boom,Trigger,,0,-1' },
  { class = 'logic_relay', name = 'trap10_boom', at = [200, 200, 200], spawnflags = 2 },
  { class = 'logic_auto', OnMapSpawn = ['old_name,AddOutput,targetname fresh_name,0,-1', 'console,Command,say hello,0.5,-1', 'hurt,Hurt,,1,-1'] },
  { class = 'info_target', name = 'old_name' },
  { class = 'point_servercommand', name = 'console' },
  { class = 'point_hurt', name = 'hurt', DamageTarget = '!player', Damage = 999 },
  { class = 'point_template', Template01 = 'later_crate' },
  { class = 'info_target', name = 'later_crate', at = [-200, -200, 100] },
]",
    ));
    let served = Served::start(&sandbox, &map.path(), "");
    drive("search.js", &[served.address()]);
}
