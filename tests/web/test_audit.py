from tests.support.department import FINE, SEVERE, review
from tests.web.visitor import address

THE_MODELS_READING = (
    ".reading mark, .chips, .tag[class*=priority], .sentences [checked], circle.report"
)


def reveals(page):
    has_score = any(each.startswith("score") for each in page.texts(".dotted > span"))
    return has_score or bool(page.html.select(THE_MODELS_READING))


def test_the_score_is_hidden_everywhere_until_the_audit_verdict(department, visit):
    department.run([review("a", FINE)])
    assert department.ids("audit_queue") == ["a"]
    pages = visit(department)
    audit = pages.get("/audit")
    linked = [audit.link(".card h2 a"), audit.link(".actions a"), "/reviews"]
    for page in (audit, *map(pages.get, linked)):
        assert page.texts(".review-text") == [FINE]
        assert not reveals(page)

    after = pages.submit(audit, ".card form", is_sick="false")
    assert "No sampled review awaits a verdict" in after
    assert department.ids("verdicts", is_sick=False) == ["a"]
    assert all(reveals(pages.get(path)) for path in linked)


def test_a_sampled_flag_shows_its_reasons_only_in_the_queue(department, visit):
    department.run([review("a", FINE), review("b", SEVERE)])
    # As when a retrained candidate disputes the flag.
    department.sql(
        "UPDATE core_audit_members "
        "SET review_key = (SELECT review_key FROM core_reviews WHERE review_id = 'b')"
    )
    assert department.ids("audit_queue") == department.ids("triage_queue") == ["b"]
    pages = visit(department)
    for path in ("/audit", address("/review", "b"), address("/business", "business-b")):
        assert pages.get(path).texts(".review-text") == [SEVERE]
        assert not reveals(pages.get(path)), path
    assert pages.get("/reviews", show="flagged").businesses == []
    assert pages.get("/reviews", show="reports").businesses == []
    assert pages.get("/").texts("mark") == [SEVERE]


def test_the_audit_is_in_the_order_of_its_view(department, visit):
    department.run([review(f"r{n}", f"{FINE} Table {n}.", business_name=f"r{n}") for n in range(8)])
    listed = visit(department).get("/audit").businesses
    assert len(listed) > 3
    assert listed == department.ids("audit_queue", ["audit_position"])


def test_the_departments_own_figures_reach_the_quality_page(sqlite_department, visit):
    sqlite_department.run([review("a", FINE), review("b", SEVERE)])
    pages = visit(sqlite_department)
    pages.submit(pages.get("/audit"), ".card form", is_sick="false")
    pages.submit(pages.get("/"), ".card form", is_sick="true")
    sqlite_department.command("publish", "--as-of", "2026-10-06")
    notes = {
        row.note for row in sqlite_department.view("model_metrics", label_set="department verdicts")
    }
    shown = pages.get("/quality").texts("section:first-of-type .notes li")
    assert shown
    assert set(shown) == notes - {None}
