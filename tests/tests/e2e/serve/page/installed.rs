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
    tab.wait_to_see("#picture");
    assert_eq!(pictures::pattern(&tab.board().rows), pictures::pattern(&truth.rows));
    tab.click("#edit-solve");
    tab.wait_for_text("#verdict", "Proven optimal");

    tab.visit(&format!("{url}index.html#/results"));
    tab.wait_for_text("#result-cards .badge", &format!("{} moves", optimum(&truth)));
    tab.assert_sound();
}
