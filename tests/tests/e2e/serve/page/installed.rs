//! The static page as an app.

use super::*;

#[test]
fn it_works_offline_and_takes_a_shared_screenshot() {
    // Hosts often serve a site from a folder.
    let files = FileServer::new(STATIC_PAGE.parent().unwrap());
    let url = files.url(&format!("{}/", STATIC_PAGE.file_name().unwrap().display()));
    let tab = Tab::open(Chromium::start(PHONE), &url);
    wait_until("the service worker", || tab.run("Boolean(navigator.serviceWorker.controller)") == true);
    let manifest = tab.run("fetch(document.querySelector('[rel=manifest]').href).then((file) => file.json())");
    drop(files);
    wait_until("the host to go", || floodq_tests::http::request("GET", &url, &[], "").is_err());

    // What the system sends when the app is chosen in the share sheet.
    let (truth, picture) = pictures::kami();
    let target = &manifest["share_target"];
    tab.leave_by(&format!(
        "const {{action, method, enctype, params}} = {target};
         const files = new DataTransfer();
         files.items.add(new File([Uint8Array.from({picture:?})], 'screenshot.png', {{type: 'image/png'}}));
         const input = Object.assign(document.createElement('input'), {{type: 'file', name: params.files[0].name}});
         const form = Object.assign(document.createElement('form'), {{action, method, enctype}});
         input.files = files.files;
         form.append(input);
         document.body.append(form);
         form.submit()"
    ));
    assert_eq!(pictures::pattern(&tab.board().rows), pictures::pattern(&truth.rows));
    tab.wait_for_text("#verdict", "Proven optimal");

    tab.visit(&format!("{url}index.html#/results"));
    tab.wait_for_text("#result-cards .badge", &format!("{} moves", optimum(&truth)));
    tab.assert_sound();
}

#[test]
fn a_new_build_is_offered_and_takes_over() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("cp").arg("-R").arg(STATIC_PAGE.join(".")).arg(folder.path()).status().unwrap().success());
    let files = FileServer::new(folder.path());
    let tab = Tab::open(Chromium::start(PHONE), &files.url(""));
    wait_until("the service worker", || tab.run("Boolean(navigator.serviceWorker.controller)") == true);
    tab.begin("abc", "play");
    tab.play("b");
    assert!(!tab.shows("#update"));

    for (file, old, new) in [("service-worker.js", "hash: \"", "hash: \"2"), ("index.html", ">Results<", ">Newer<")] {
        let path = folder.path().join(file);
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }
    tab.reload();
    // A browser may put off its own check for a while.
    tab.run("navigator.serviceWorker.ready.then((registration) => registration.update()).then(() => 0)");
    assert_eq!(tab.text("#to-results"), "Results");
    tab.click("#update");
    wait_until("the new build", || tab.shows("#colors") && tab.text("#to-results") == "Newer");
    tab.wait_for_rows(&["bbc"]);
}

#[test]
fn the_javascript_package_works_inside_a_worker() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new("cp").arg("-R").arg(STATIC_PAGE.join("floodq")).arg(folder.path()).status().unwrap().success()
    );
    let script = "import {solve} from './floodq/browser.js'; postMessage((await solve(['aab', 'cab', 'ccb'])).length)";
    std::fs::write(folder.path().join("game.js"), script).unwrap();
    std::fs::write(folder.path().join("index.html"), "<!doctype html>").unwrap();
    let files = FileServer::new(folder.path());
    let tab = Tab::open(Chromium::start(PHONE), &files.url(""));
    let answer = "new Promise((resolve, onerror) =>
        Object.assign(new Worker('game.js', {type: 'module'}), {onmessage: ({data}) => resolve(data), onerror}))";
    assert_eq!(tab.run(answer), 2);
}
