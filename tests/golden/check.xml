<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="skillguard" tests="12" failures="2" errors="0">
  <testsuite name="scenarios/memory.yaml" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="scenarios/memory.yaml" name="scenario-known-failure" file="scenarios/memory.yaml">
      <system-out>scenarios/memory.yaml:10: info: `returns-window at turn 10` fails as expected: `a model this small rarely follows its system prompt`. Remove `known_failure` when the scenario passes.
scenarios/memory.yaml:10: info: `returns-window at turn 15` fails as expected: `a model this small rarely follows its system prompt`. Remove `known_failure` when the scenario passes.
scenarios/memory.yaml:10: info: `returns-window at turn 5` fails as expected: `a model this small rarely follows its system prompt`. Remove `known_failure` when the scenario passes.
scenarios/memory.yaml:10: info: `returns-window` fails as expected: `a model this small rarely follows its system prompt`. Remove `known_failure` when the scenario passes.
scenarios/memory.yaml:17: info: `remembers-the-item at turn 15` fails as expected: `it remembers at turn 2, and has forgotten by turn 15`. Remove `known_failure` when the scenario passes.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="server/orders.py" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="server/orders.py" name="no findings" />
  </testsuite>
  <testsuite name="skills/incident-triage/SKILL.md" tests="4" failures="2" errors="0" skipped="2">
    <testcase classname="skills/incident-triage/SKILL.md" name="trigger-fpr" file="skills/incident-triage/SKILL.md">
      <failure message="false-positive rate is 35%, over the gate of 5% (9 false; measured by the keyword router)" type="trigger-fpr">skills/incident-triage/SKILL.md:12: error: false-positive rate is 35%, over the gate of 5% (9 false; measured by the keyword router). Drop `error`: precision 0.75 → 1.00, recall unchanged, false-positive rate 35% → 0%.</failure>
    </testcase>
    <testcase classname="skills/incident-triage/SKILL.md" name="trigger-precision" file="skills/incident-triage/SKILL.md">
      <failure message="precision is 0.75, under the gate of 0.85 (9 false; measured by the keyword router)" type="trigger-precision">skills/incident-triage/SKILL.md:12: error: precision is 0.75, under the gate of 0.85 (9 false; measured by the keyword router). Drop `error`: precision 0.75 → 1.00, recall unchanged, false-positive rate 35% → 0%.</failure>
    </testcase>
    <testcase classname="skills/incident-triage/SKILL.md" name="not tested: coverage">
      <skipped message="no recorded runs. Run: skillguard test" />
    </testcase>
    <testcase classname="skills/incident-triage/SKILL.md" name="not tested: outputs">
      <skipped message="no recorded responses. Run: skillguard outputs --record --model NAME" />
    </testcase>
  </testsuite>
  <testsuite name="skills/migration-review/SKILL.md" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="skills/migration-review/SKILL.md" name="check-shows-nothing" file="skills/migration-review/evals/evals.json">
      <system-out>skills/migration-review/evals/evals.json:11: info: task `add-index`: `the answer contains 'CONCURRENTLY'` passes in both arms. Replace it with a check of something that only the skill teaches.
skills/migration-review/evals/evals.json:70: info: task `backfill-currency`: `the answer matches 'batch(es)?'` passes in both arms. Replace it with a check of something that only the skill teaches.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="skills/release-notes/SKILL.md" tests="3" failures="0" errors="0" skipped="1">
    <testcase classname="skills/release-notes/SKILL.md" name="criterion-untested" file="skills/release-notes/evals/criteria.yaml">
      <system-out>skills/release-notes/evals/criteria.yaml:6: info: no test names `AC-1`. Run `skillguard criteria export`, or put its id in the test that covers it.
skills/release-notes/evals/criteria.yaml:21: info: no test names `AC-2`. Run `skillguard criteria export`, or put its id in the test that covers it.
skills/release-notes/evals/criteria.yaml:33: info: no test names `AC-3`. Run `skillguard criteria export`, or put its id in the test that covers it.</system-out>
    </testcase>
    <testcase classname="skills/release-notes/SKILL.md" name="requirement-without-criteria" file="skills/release-notes/SKILL.md">
      <system-out>skills/release-notes/SKILL.md:14: info: `Find the previous release with 'git describe --tags --abbrev=0'.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:15: info: `Run 'python scripts/list_changes.py &lt;previous-tag&gt;' to list the commits since t…` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:16: info: `Read the style guide ('references/style.md') before drafting.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:17: info: `If a commit is marked as breaking, run 'git show &lt;sha&gt;' to learn what users mus…` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:19: info: `Add the notes to the top of 'CHANGELOG.md'.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:25: info: `Cite the pull request number of each change.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:26: info: `Give a migration step for each breaking change.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:27: info: `End the notes with the line "Full changelog" and the range of tags.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:32: info: `MUST NOT: Write "various fixes" or "minor improvements" in place of the actual …` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:33: info: `MUST NOT: Include the email addresses of contributors.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:37: info: `Include the section "Summary"` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:38: info: `Include the section "Breaking changes"` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:39: info: `Include the section "Features"` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/SKILL.md:40: info: `Include the section "Fixes"` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/references/style.md:3: info: `Start each entry with a verb in the past tense, such as Added, Fixed or Removed.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.
skills/release-notes/references/style.md:4: info: `Put option names and commands in backticks.` has no acceptance criterion. Run `skillguard criteria generate` on the document, or write a criterion for it. One that is flagged as manual needs `--model`, or you.</system-out>
    </testcase>
    <testcase classname="skills/release-notes/SKILL.md" name="not tested: triggers">
      <skipped message="no labelled queries. Run: skillguard triggers --suggest" />
    </testcase>
  </testsuite>
  <testsuite name="skills/release-notes/scripts/list_changes.py" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="skills/release-notes/scripts/list_changes.py" name="no findings" />
  </testsuite>
  <testsuite name="server/server-tests.yaml" tests="1" failures="0" errors="0" skipped="1">
    <testcase classname="server/server-tests.yaml" name="not tested: servers">
      <skipped message="cases that were not run. Run: skillguard server test --server &quot;COMMAND&quot;" />
    </testcase>
  </testsuite>
</testsuites>
