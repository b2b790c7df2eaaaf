"""What an author can do nothing about is left out."""

from tests.support import findings_of

PDF = "Merges PDF files and fills in PDF forms. Use when asked to merge or fill a PDF."
QUERIES = [
    {"query": "merge these PDF files", "should_trigger": True},
    {"query": "plan my holiday", "should_trigger": False},
]


def test_estimated_trick_queries_stay_in_the_json_alone(repo):
    repo.skill("pdf", PDF)
    assert "Edge cases" not in repo.run("triggers", "--format", "markdown").stdout
    repo.write("skills/pdf/evals/triggers.json", QUERIES)
    page = repo.run("triggers", "--format", "html").stdout
    assert "Edge cases" in page
    assert "adversarial" not in page.lower()
    cases = repo.report("triggers")["skills"][0]["edge_cases"]
    assert "adversarial" in {case["category"] for case in cases}


def test_measured_trick_queries_are_shown(repo):
    repo.skill("pdf", PDF, extra="metadata:\n  triggers: merge pdf")
    repo.write("skills/pdf/evals/triggers.json", QUERIES)
    assert "Adversarial" in repo.run("triggers", "--format", "html").stdout


def test_a_manual_skills_misses_are_not_put_down_to_another(repo):
    repo.skill("manual", PDF, extra="disable-model-invocation: true")
    repo.skill("pdf", PDF)
    repo.write("skills/manual/evals/triggers.json", QUERIES)
    section = repo.report("triggers")["skills"][0]["triggers"]
    assert (section["manual_only"], section["fn"]) == (True, 1)
    assert not any("taken_by" in query for query in section["queries"])
    assert "No model may choose it" in repo.run("triggers", "--format", "html").stdout


def test_a_dropped_use_is_a_whole_phrase(repo):
    more = ' Signs visa papers. Also on: the user saying "stamp passports" in chat is the switch.'
    repo.skill("pdf", PDF + more)
    repo.commit()
    repo.skill("pdf", PDF)
    lost = repo.report("triggers", "--base", "main")["skills"][0]["triggers"]["lost_uses"]
    assert [use["phrase"] for use in lost] == ["Signs visa papers", "stamp passports"]


def test_swapping_a_passed_query_for_another_is_info(repo):
    def level(queries):
        repo.write("skills/pdf/evals/triggers.json", queries)
        report = repo.report("triggers", "--base", "main")
        return findings_of(report, "queries-removed")[0]["severity"]

    repo.skill("pdf", PDF)
    repo.write("skills/pdf/evals/triggers.json", QUERIES)
    repo.commit()
    swapped = [QUERIES[0], {"query": "bake a cake", "should_trigger": False}]
    assert (level(swapped), level(QUERIES[:1])) == ("info", "warning")


def test_a_review_question_quotes_a_sentence_and_not_a_label(repo):
    repo.skill("pdf", f"Framework (OSS). {PDF}")
    assert (
        "`Merges PDF files and fills in PDF forms`?" in repo.run("check", "--format", "json").stdout
    )


def test_trimming_one_use_of_many_is_info(repo):
    kept = "Merges PDF files, rotates scanned pages, fills tax forms, redacts bank statements"
    repo.skill("pdf", f"{kept}, stamps visa papers.")
    repo.commit()
    repo.skill("pdf", f"{kept}.")
    [finding] = findings_of(repo.report("triggers", "--base", "main"), "uses-dropped")
    assert finding["severity"] == "info"
