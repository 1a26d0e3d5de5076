//! What the store syncs and when, and how it clears up after a run that was cut short.

use dotbsp_store::sources::{self, Wanted};
use dotbsp_store::{Import, Store, Syncer};
use dotbsp_tests::{Sandbox, files_under, room_with};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

const STORE: &str = "mapsrc/store";

fn write_map(sandbox: &Sandbox, path: &str, sky: &str) {
    sandbox.write(path, room_with(&format!("sky = '{sky}'")).to_bytes());
}

fn import(sandbox: &Sandbox, store: &Store, folder: &str) -> dotbsp_store::Result<()> {
    let inputs = sources::find(&sandbox.path(folder), store.root(), Wanted::MapsAndPatches)?;
    let import = Import {
        replace: true,
        ..Import::default()
    };
    store.import(&inputs, &import, || {}, drop)
}

/// The names of the store's entries.
fn entries(sandbox: &Sandbox) -> Vec<String> {
    let files = files_under(&sandbox.path(STORE)).into_keys();
    Vec::from_iter(files.filter_map(|path| Some(path.strip_suffix("/source.bsp")?.to_owned())))
}

#[test]
fn what_cannot_be_derived_is_synced_once_and_before_the_index_names_it() {
    let sandbox = Sandbox::default();
    for number in 0..5 {
        write_map(&sandbox, &format!("new/m{number}.bsp"), &number.to_string());
    }
    sandbox.write("new/m0.cfg", "add:\n{\n\"classname\" \"info_target\"\n}\n");
    // Each path, and whether the index had been written by then.
    let synced = Arc::new(Mutex::new(Vec::<(PathBuf, bool)>::new()));
    let (log, spare) = (
        synced.clone(),
        sandbox.path(STORE).join(".index.json.spare"),
    );
    let store = Store::at(sandbox.path(STORE)).with_syncer(Syncer::new(move |path| {
        log.lock().unwrap().push((path.into(), spare.exists()));
        Ok(())
    }));
    import(&sandbox, &store, "new").unwrap();

    let synced = synced.lock().unwrap();
    let files = files_under(store.root()).into_keys();
    let in_entries = Vec::from_iter(files.filter(|path| path.contains('/')));
    for file in in_entries.iter().chain(&entries(&sandbox)) {
        let is_derived = ["/doc.", "/mesh.", "/census.", "/pak."]
            .iter()
            .any(|it| file.contains(it));
        let syncs = synced
            .iter()
            .filter(|(path, _)| *path == store.root().join(file));
        let were_late = Vec::from_iter(syncs.map(|&(_, was_late)| was_late));
        assert_eq!(were_late, vec![false; usize::from(!is_derived)], "{file}");
    }
    // Four paths for each map and four for the patch. The journal, the index, its spare and the
    // store's folder take six more, however many maps there are.
    assert_eq!(synced.len(), 5 * 4 + 4 + 6);
    assert_eq!(synced.last(), Some(&(store.root().into(), true)));
}

/// The run is cut short at each of its syncs in turn.
#[test]
fn the_next_run_finishes_or_undoes_a_takedown_or_a_replacement() {
    type Change = fn(&Sandbox, &Store) -> dotbsp_store::Result<()>;
    let remove: Change = |_, store| store.remove(&"default/m".parse().unwrap());
    let replace: Change = |sandbox, store| import(sandbox, store, "other");
    for (change, next_run) in [(remove, "store --list"), (replace, "fleet --out out")] {
        let mut outcomes = Vec::new();
        for last_sync in 0.. {
            let sandbox = Sandbox::default();
            sandbox.store("default/m", &room_with("sky = 'old'"));
            write_map(&sandbox, "other/m.bsp", "new");
            let (old, syncs) = (entries(&sandbox), AtomicUsize::new(0));
            let store = Store::at(sandbox.path(STORE)).with_syncer(Syncer::new(move |_| {
                if syncs.fetch_add(1, Ordering::Relaxed) >= last_sync {
                    return Err(std::io::ErrorKind::Interrupted.into());
                }
                Ok(())
            }));
            if change(&sandbox, &store).is_ok() {
                break;
            }
            let was_old_there = entries(&sandbox).contains(&old[0]);
            sandbox.run(next_run).succeeds();
            let named = Vec::from_iter(store.maps().unwrap().values().map(ToString::to_string));
            assert_eq!(entries(&sandbox), named, "{next_run} {last_sync}");
            let linked = sandbox.path("mapsrc/default/raw/m/source.bsp");
            assert_eq!(linked.exists(), !named.is_empty());
            sandbox.run("store --check").succeeds();
            assert!(was_old_there, "it was deleted before the index was synced");
            outcomes.push(named == old);
        }
        outcomes.dedup();
        assert_eq!(outcomes, [true, false], "{next_run}");
    }
}

#[test]
fn an_entry_that_has_lost_its_name_is_reported_and_never_deleted() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    let entry = sandbox.entry("default/m", "source.bsp");
    for index in ["index.json", ".index.json.spare"] {
        std::fs::remove_file(sandbox.path(STORE).join(index)).unwrap();
    }
    for line in ["store --check", "store --repair"] {
        sandbox
            .run(line)
            .exits(1, "the index has no name for this entry");
    }
    assert!(sandbox.path(&entry).exists());
    sandbox.run("store m.bsp").succeeds();
    sandbox.run("store --check").succeeds();
}
