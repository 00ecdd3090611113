from pathlib import Path


def test_opposite_rulings_at_one_address_are_named(cli):
    Path("rulings.csv").write_text(
        "url,statement,ruling\n"
        "https://www.politifact.com/a/,Fares rose.,True\n"
        "https://politifact.com/a,Fares rose.,False\n"
        + "https://politifact.com/b,Rents fell.,True\n"
        * 2
    )
    status, _, err = cli("import", "factchecks", "rulings.csv")
    assert status == 0 and err.count("Rows give different") == 1
    assert 'politifact.com/a. The last is kept, "false: Fares rose.", and not "true: ' in err
    assert "PolitiFact rated this False" in cli("check", "Fares rose.").out


def test_one_handle_with_two_names_is_named(cli):
    Path("accounts.csv").write_text("name,handle\nAnn Lee,Mayor\nBob Ray,@mayor\n")
    status, _, err = cli("import", "accounts", "accounts.csv")
    assert status == 0 and 'kept, "Bob Ray", and not "Ann Lee"' in err
