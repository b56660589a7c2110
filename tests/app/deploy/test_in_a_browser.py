from contextlib import closing

from evostudy.app.remote import RemoteStudy
from tests.hub.people import Person


def test_the_last_answer_outlives_a_wiped_disk_and_the_code_waits_for_it(hub, space, visit):
    with closing(RemoteStudy(space.url)) as remote:
        person = Person(remote.send)
        while person.browser.view["kind"] != "questions":
            person.step()
        while person.browser.reply["durable"] < person.browser.reply["number"]:
            hub.resume.wait(0.2)
            person.browser.open()
    tab = visit(f"{space.url}#resume={person.browser.token}")
    hub.fault = lambda call: 400 if call == "batch" else None

    tab.page.locator("#study textarea").fill("Keep this 🎨")
    with tab.page.expect_response(
        lambda reply: "component_server" in reply.url and "unavailable" in reply.text()
    ):
        tab.button("Continue").click()
    assert tab.kind == "questions"
    space.kill_and_wipe()
    hub.fault = lambda call: None
    space.start()
    shown = tab.ready("end").page.inner_text("#study")
    space.kill_and_wipe()

    export = space.export()
    assert export["recruitment"][0]["completion_code"] in shown
    assert [row["answer"] for row in export["responses"]] == ["Keep this 🎨"]
