def test_a_wrong_host_is_logged_in_one_line_that_names_the_variable(db, client, settings, caplog):
    settings.ALLOWED_HOSTS = ["manuals.shop.test"]
    assert client.get("/sign-in/", headers={"Host": "else.test"}).status_code == 400
    (line,) = caplog.text.splitlines()
    assert line.endswith("Refused a request for the host 'else.test', which is not in BAYBOOK_HOSTS.")
