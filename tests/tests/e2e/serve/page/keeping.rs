//! What earlier releases stored, backups, and a page whose files do not all arrive.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::{StatusCode, Uri, header};
use axum::response::IntoResponse;

use super::tab::Driver;
use super::*;

/// Fills the storage as the page of 0adb07b left it, from a document that runs none of the page's scripts.
fn restore_0adb07b(tab: &Tab<Chromium>) {
    let stored = std::fs::read_to_string(repository("tests/stored/0adb07b/page.json")).unwrap();
    tab.visit(&format!("{}page/css/base.css", tab.home));
    tab.run(&format!(
        "new Promise((resolve, reject) => {{
            const stored = {stored};
            Object.assign(localStorage, stored.local_storage);
            stored.inputs = stored.inputs.map(({{id, content, base64}}) =>
                ({{id, content: content ?? Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer}}));
            indexedDB.deleteDatabase('floodq');
            const request = indexedDB.open('floodq', 1);
            request.onupgradeneeded = () => {{
                for (const [name, indexes] of [['boards', ['origin', 'listed']], ['inputs', []], ['jobs', ['queued']]]) {{
                    const store = request.result.createObjectStore(name, {{keyPath: 'id'}});
                    for (const index of indexes) store.createIndex(index, index);
                    for (const record of stored[name]) store.put(record);
                }}
            }};
            request.onsuccess = () => resolve(request.result.close());
            request.onerror = reject;
        }})"
    ));
    tab.visit(&tab.home);
}

fn assert_holds_0adb07b(tab: &Tab<Chromium>, is_static: bool) {
    wait_until("three boards", || tab.count("#own-boards li") == 3);
    tab.click("#own-boards li:nth-child(2) a");
    tab.click("#undo");
    tab.wait_for_rows(&["bbcd", "bbcd"]);
    tab.click("#to-start");
    tab.click("#own-boards li:nth-child(3) a");
    tab.wait_to_see("#blocked");
    tab.click_button("#doubts", "It is right");
    tab.wait_for_text("#verdict", "if read right");
    assert!(tab.text("#doubts").contains("This assumes"));
    tab.click("#tab-edit");
    tab.wait_to_see("#blend");
    let edited = tab.board();
    tab.click("#edit-undo");
    tab.click("#edit-undo");
    assert_ne!(tab.board().rows, edited.rows);
    if is_static {
        tab.click("#to-results");
        tab.wait_for_text("#batches", "2 proven");
        assert_eq!(tab.saved_by("#batches [name=csv]").matches(",optimal,").count(), 2);
    }
    tab.click("#to-start");
}

#[test]
fn what_0adb07b_stored_opens_and_moves_to_another_browser() {
    on_both_pages(DESKTOP, |tab, server| {
        restore_0adb07b(tab);
        tab.wait_to_see("[data-theme=dark] #symbols[aria-pressed=true]");
        tab.wait_to_see("#own-boards canvas");
        let backup = tab.saved_by("#export-all");
        tab.run("navigator.storage.persist = async () => (window.isAsked = true), 0");
        assert_holds_0adb07b(tab, server.is_none());
        assert_eq!(tab.run("window.isAsked"), true, "the page asks for persistent storage");

        let folder = tempfile::tempdir().unwrap();
        let import = |tab: &Tab<Chromium>, text: &str, news: &str| {
            tab.wait_to_see("#examples canvas");
            let path = folder.path().join(format!("{}.json", text.len()));
            std::fs::write(&path, text).unwrap();
            tab.driver.choose_file("#backup-file", &path);
            tab.wait_for_text("#notice", news);
        };
        let other = Tab::open(Chromium::start(DESKTOP), &tab.home);
        import(&other, &backup.replace("\"doubtful\"", "\"x\""), "nothing was imported");
        import(&other, &backup, "Added 3 boards");
        import(&other, &backup, "Added 0 boards");
        assert_holds_0adb07b(&other, server.is_none());
        // Two boards have been played on since, and an import replaces neither.
        import(&other, &backup, "Added 2 boards");
    });
}

#[test]
fn a_board_in_local_storage_opens() {
    let server = Server::start(&[]);
    let tab = Tab::open(Chromium::start(PHONE), &format!("{}/", server.url));
    // As fcb668f wrote them.
    let stored = r##"{"rows":["abc","cab"],"rules":"fixed","start":[1,2],"palette":{"a":{"rgb":"#43b8b0"}}}"##;
    tab.wait_to_see("#examples canvas");
    tab.run(&format!("Object.assign(localStorage, {{'floodq.board': {stored:?}, 'floodq.theme': 'dark'}}), 0"));
    for _ in 0..2 {
        tab.visit(&tab.home);
        tab.click("#own-boards a");
        assert_eq!((tab.board().start_cell(), tab.count("#own-boards li")), (Some([1, 2].into()), 1));
        assert!(tab.shows("[data-theme=dark]"));
    }
}

#[test]
fn a_script_that_fails_is_loaded_again_and_then_reported() {
    let failures = Arc::new(AtomicUsize::new(1));
    let left = Arc::clone(&failures);
    let respond = async move |uri: Uri| {
        let path = Some(&uri.path()[1..]).filter(|path| !path.is_empty()).unwrap_or("index.html");
        let fails = || left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)).is_ok();
        let kind = match path.rsplit('.').next() {
            _ if path == "service-worker.js" || (path.ends_with("replay.js") && fails()) => {
                return StatusCode::SERVICE_UNAVAILABLE.into_response();
            }
            Some("js") => "text/javascript",
            Some("css") => "text/css",
            _ => "text/html",
        };
        ([(header::CONTENT_TYPE, kind)], std::fs::read(STATIC_PAGE.join(path)).unwrap_or_default()).into_response()
    };
    LazyLock::force(&STATIC_PAGE);
    let files = FileServer::with_router(axum::Router::new().fallback(respond));
    let tab = Tab::open(Chromium::start(PHONE), &files.url("#/example/0"));
    tab.wait_to_see("#colors");
    assert_eq!((failures.load(Ordering::SeqCst), tab.shows("#loading")), (0, false));

    failures.store(3, Ordering::SeqCst);
    tab.reload();
    tab.click("#loading.failed a");
    tab.wait_for_text("#board-name", "Warm-up");
}
