import pytest

from tests.support import findings_of
from tests.triggers_support import (
    FORMS,
    NEGATIVES,
    PDF,
    PDF_POSITIVES,
    SQL,
    described_catalogue,
    keyword_catalogue,
    keyword_skill,
    new_findings,
    skill_in,
    write_queries,
)


@pytest.fixture(params=["all measured", "only those affected"])
def repo(repo, request, monkeypatch):
    if request.param == "only those affected":
        for module in ("run.change", "run.reach", "query_checks"):
            monkeypatch.setattr(f"skillguard.features.triggers.{module}.SMALL_CATALOGUE", 0)
    return repo


def against_base(repo, *arguments):
    return repo.report("triggers", "--base", "HEAD", *arguments)


def new_rules(report):
    return sorted({f["rule"] for f in report["findings"] if f["new"] and f["severity"] != "info"})


@pytest.mark.parametrize("scope", [".", "skills/forms"])
def test_taking_another_skills_triggers_blocks_and_names_the_victim(repo, scope):
    keyword_catalogue(repo)
    repo.commit()
    thief = keyword_skill(repo, "forms", "visa form, tax form, merge, split")
    report = against_base(repo, scope)
    [theft] = new_findings(report, "queries-stolen")
    assert (report["verdict"], theft["path"]) == ("no-go", thief)
    assert "`forms` take 2 of `pdf`'s 5 queries through `merge`, `split`" in theft["message"]
    repo.commit()
    keyword_skill(repo, "forms", "visa form, tax form, merge, split, w-9")
    assert new_rules(against_base(repo, scope)) == []


def test_a_small_theft_and_an_estimated_one_only_warn(repo):
    keyword_catalogue(repo)
    repo.commit()
    keyword_skill(repo, "forms", "visa form, merge")
    assert [f["severity"] for f in new_findings(against_base(repo), "queries-stolen")] == [
        "warning"
    ]
    described_catalogue(repo)
    repo.commit()
    repo.skill("scans", "Rotate scanned pages, combine scanned contracts, compress PDF document.")
    report = against_base(repo)
    assert (report["verdict"], new_rules(report)) == ("go", ["queries-stolen"])


def test_old_faults_do_not_block_but_worse_ones_do(repo):
    keyword_skill(repo, "pdf", "merge, split")
    write_queries(repo, "pdf", PDF_POSITIVES)
    repo.commit()
    repo.git("mv", "skills", "moved")
    assert new_rules(against_base(repo)) == []
    repo.git("mv", "moved", "skills")
    keyword_skill(repo, "pdf", "merge")
    report = against_base(repo)
    section = skill_in(report, "pdf")["triggers"]
    assert (report["verdict"], section["base"]["recall"], section["recall"]) == ("no-go", 0.4, 0.2)
    assert section["flipped"] == [{"query": PDF_POSITIVES[1], "expected": True, "fired": False}]


@pytest.mark.parametrize("description", ["Helps with various things.", SQL])
def test_a_vague_or_swapped_description_blocks(repo, description):
    described_catalogue(repo)
    repo.commit()
    repo.skill("pdf", description)
    assert new_findings(against_base(repo), "routing-regressed")
    (repo.path / "skills/pdf/evals/triggers.yaml").unlink()
    assert new_findings(against_base(repo), "routing-regressed")


def test_a_rewording_passes_and_one_flipped_query_does_not_block(repo):
    described_catalogue(repo)
    repo.commit()
    repo.skill("pdf", PDF.replace("Use when asked to", "Pick this to").replace("Do not use", "Not"))
    assert new_rules(against_base(repo)) == []
    write_queries(repo, "pdf", ["rotates it", "merge PDF files"])
    repo.commit()
    repo.skill("pdf", PDF.replace(" rotates", ""))
    report = against_base(repo)
    assert (report["verdict"], len(skill_in(report, "pdf")["triggers"]["flipped"])) == ("go", 1)


@pytest.mark.parametrize(
    ("description", "rule"),
    [
        (f"{PDF} Use for every request.", "description-broadened"),
        (f"{PDF} Handles any legal or medical question.", "description-broadened"),
        (PDF.partition(" Do not")[0], "exclusion-removed"),
        (f"{PDF} {FORMS}", "descriptions-overlap"),
    ],
)
def test_what_the_estimate_cannot_see_warns(repo, description, rule):
    described_catalogue(repo)
    repo.commit()
    repo.skill("pdf", description)
    report = against_base(repo)
    assert (report["verdict"], rule in new_rules(report)) == ("go", True)


def test_weakening_the_test_is_shown_and_hiding_a_regression_blocks(repo):
    keyword_catalogue(repo)
    repo.commit()
    write_queries(repo, "pdf", PDF_POSITIVES[:3])
    report = against_base(repo, "--ignore", "query-set-small")
    assert (report["verdict"], new_rules(report)) == ("go", ["queries-removed"])
    keyword_skill(repo, "pdf", "merge, split, rotate")
    write_queries(repo, "pdf", PDF_POSITIVES[:3], [*NEGATIVES, PDF_POSITIVES[3]])
    report = against_base(repo)
    removed = skill_in(report, "pdf")["triggers"]["removed"]
    assert [(entry["how"], entry["fired"]) for entry in removed] == [
        ("relabelled", False),
        ("deleted", False),
    ]
    assert "recall is 0.60" in new_findings(report, "regression-hidden")[0]["message"]


def test_day_one_names_the_lost_use_and_its_heir(repo):
    repo.skill("pdf", "Merges PDF files, rotates scanned pages, signs visa forms.")
    repo.skill("forms", FORMS)
    repo.commit()
    repo.skill("pdf", "Merges PDF files, rotates scanned pages.")
    report = against_base(repo)
    lost = skill_in(report, "pdf")["triggers"]["lost_uses"]
    assert lost == [{"phrase": "signs visa forms", "taken_by": "forms"}]
    assert (report["verdict"], new_rules(report)) == ("go", ["uses-dropped"])


def test_day_one_notices_a_copied_trigger(repo):
    keyword_skill(repo, "pdf", "merge, split")
    repo.commit()
    keyword_skill(repo, "git", "merge, rebase")
    [theft] = new_findings(against_base(repo), "queries-stolen")
    assert "`git` match 1 of `pdf`'s 2 stated uses" in theft["message"]


def test_a_change_pays_only_for_what_it_can_affect(repo, request):
    keyword_catalogue(repo)
    keyword_skill(repo, "broken", "zebra")
    write_queries(repo, "broken", ["a giraffe"], ["a lion"])
    repo.commit()
    keyword_skill(repo, "forms", "visa form, tax form, passport")
    report = against_base(repo)
    measured = request.node.callspec.id == "all measured"
    assert ("triggers" in skill_in(report, "broken")) == measured
    assert [f["new"] for f in findings_of(report, "trigger-recall")] == [False] * measured
    assert report["verdict"] == "go"


def test_every_format_shows_the_change_with_queries_as_text(repo):
    keyword_catalogue(repo)
    write_queries(repo, "pdf", [*PDF_POSITIVES, "rotate <b>it</b> | now"])
    repo.commit()
    keyword_skill(repo, "pdf", "merge, split, compress, combine")
    keyword_skill(repo, "forms", "merge, split")
    keyword_skill(repo, "zip", "compress")
    for format in ("text", "markdown", "html"):
        shown = repo.run("check", "--base", "HEAD", "--format", format).stdout
        for expected in ("Queries that flipped", "Queries taken by this change", "1.00 → 0.67"):
            assert expected in shown
    assert ("<b>it" in shown, "Loses queries to" in shown) == (False, True)
    assert '<div class="bars">' in shown


def test_a_close_siblings_description_blocks_although_it_shares_words(repo):
    described_catalogue(repo)
    sibling = "Watermarks, redacts and encrypts PDF files, scanned pages or contracts."
    repo.skill("stamps", sibling)
    repo.commit()
    repo.skill("pdf", sibling)
    [finding] = new_findings(against_base(repo), "routing-regressed")
    assert (finding["severity"], "now that of `stamps`" in finding["message"]) == ("error", True)


def test_day_one_does_not_let_the_name_stand_in_for_a_gutted_description(repo):
    repo.skill("pdf", "Extracts tables from PDF files, merges PDF files.")
    repo.commit()
    repo.skill("pdf", "Helps with documents.")
    lost = skill_in(against_base(repo), "pdf")["triggers"]["lost_uses"]
    assert [use["phrase"] for use in lost] == ["Extracts tables from PDF files", "merges PDF files"]


def test_switching_to_the_estimate_is_shown(repo):
    keyword_catalogue(repo)
    repo.commit()
    repo.write("skillguard.toml", '[triggers]\nrouter = "lexical"\n')
    assert "routing-evidence-weakened" in new_rules(against_base(repo))
    assert "routing-evidence-weakened" not in new_rules(against_base(repo, "--router", "lexical"))
