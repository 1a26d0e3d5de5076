//! `dotbsp serve` beside clients that stall, and a plugin that is built again while it runs.

use dotbsp_tests::{Converted, Sandbox, Served, room_with};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

/// More than the system's buffers take of one connection.
const LARGE_FILE: usize = 24 << 20;
const SPAWN: &str = "entities = [{ class = 'info_player_start', at = [0, 0, 1] }]";

/// Its coverage file is large.
fn serve(flags: &str) -> (Sandbox, Converted, Served) {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(SPAWN));
    sandbox.write("out/default/m/m.coverage.json", vec![b' '; LARGE_FILE]);
    let served = Served::start(&sandbox, &map.path(), flags);
    (sandbox, map, served)
}

fn send(served: &Served, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(&served.host).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(120)))
        .unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

/// Asks for the large file, and reads one byte of the answer.
fn begin_download(served: &Served) -> TcpStream {
    let request = "GET /map/coverage HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    let mut stream = send(served, request);
    stream.read_exact(&mut [0]).unwrap();
    stream
}

/// All that comes until the server closes the connection.
fn rest_of(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
    }
    bytes
}

#[test]
#[cfg(target_os = "linux")]
fn stalled_downloads_share_one_copy_of_the_file() {
    let (sandbox, _, served) = serve("--paused");
    let resident_bytes = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", served.process.id()));
        let status = status.unwrap();
        let mut words = status.split_whitespace().skip_while(|&it| it != "RssAnon:");
        words.nth(1).unwrap().parse::<usize>().unwrap() << 10
    };
    let before = resident_bytes();
    let mut stalled = Vec::from_iter((0..20).map(|_| begin_download(&served)));
    let growth = resident_bytes().saturating_sub(before);
    assert!(growth < 3 * LARGE_FILE, "{growth}");

    // A file that is regenerated meanwhile is served anew, and the stalled downloads stay whole.
    sandbox.write("out/default/m/m.coverage.json", "new");
    assert!(rest_of(begin_download(&served)).ends_with(b"\r\n\r\nnew"));
    assert!(rest_of(stalled.pop().unwrap()).ends_with(&vec![b' '; LARGE_FILE]));
}

#[test]
fn a_connection_that_reads_nothing_is_closed_and_one_that_reads_is_kept() {
    let (_sandbox, _, mut served) = serve("--paused --idle-timeout 4");
    let download = begin_download(&served);
    let half_a_request = send(&served, "GET / HTTP/1.1\r\nHost: loc");
    let kept_open = send(&served, "GET /mode HTTP/1.1\r\nHost: localhost\r\n\r\n");
    let mut reader = served.join();
    // One that talks and never reads, and so can only guess at what a ping holds.
    let mut talker = served.connect();
    let players = |client: &dotbsp_tests::Client| {
        let things = client.replica.things().values();
        things.filter(|it| it.body.is_some()).count()
    };
    reader.until_it(|it| players(it) == 2);
    let mut heartbeats = 0;
    while players(&reader) == 2 {
        _ = talker
            .socket
            .send(tungstenite::Message::Pong(vec![0; 8].into()));
        reader.until("alive");
        reader.step();
        heartbeats += 1;
        assert!(
            heartbeats < 120,
            "the client that never reads keeps its seat"
        );
    }
    // The reader has now outlasted the limit, and does so once more.
    for _ in 0..5 {
        reader.until("alive");
    }
    reader.step();

    assert!(rest_of(half_a_request).is_empty());
    assert!(rest_of(kept_open).ends_with(b"\"design\""));
    assert!(rest_of(download).len() < LARGE_FILE);
    served.process.kill().unwrap();
    let stderr = served.ended().stderr;
    assert_eq!(
        stderr.matches("it read nothing for 4 s").count(),
        1,
        "{stderr}"
    );
}

#[test]
#[cfg(unix)]
fn writing_over_an_open_plugin_does_not_end_the_server() {
    let sandbox = Sandbox::default();
    let map = sandbox.convert_with("physics", "info_player_start | at 0 0 1");
    let served = Served::start(&sandbox, &map.path(), "--paused");
    let mut client = served.join();
    client.step();
    let library = dotbsp_loader::file_name("physics");
    sandbox.write(&format!("plugins/{library}"), "half written");
    client.ask("\"restart\"");
    for _ in 0..20 {
        client.step();
    }
    assert_eq!(client.clock, 21);
}
