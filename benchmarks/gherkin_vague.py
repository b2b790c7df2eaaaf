"""How many faulty Gherkin steps get a finding. Do not tune the rules to these.

Usage: python benchmarks/gherkin_vague.py
"""

from skillguard.features.criteria.read.gherkin import parse_feature
from skillguard.features.criteria.rules.quality import check_feature

SOUND = {"Given": "a guest in room 12", "When": "she opens her bill", "Then": 'she sees "80 EUR"'}
FAULTY = """\
Given the user is good to go
Given the application has been set up appropriately
Given all the usual conditions apply
Given a working system
Given the database has some data
Given the setup is complete
Given the user meets the criteria
Given everything needed exists
When the pilot files a flight plan and requests a clearance
When I open the album, pick a photo and delete it
When he creates a playlist | And he shares it with a friend
When the teacher grades the essay and then notifies the parents
When I log in | And I update my profile | And I log out
When she pays the fee and downloads the receipt
When I join the course and post a question
When the driver accepts the ride | And the driver picks up the rider | And the driver ends the trip
Then the sync should work fine
Then the operation completes successfully
Then the user gets the desired result
Then the records are updated properly
Then the app remains usable
Then the behaviour is correct
Then it should be secure
Then the system handles the situation well
When the user inputs valid information
When he sends a request with invalid data
When she picks an option
When I upload some file
When the user takes the appropriate action
When I fill in the fields with proper values
Then an appropriate notification is sent
Then some message is displayed
"""


def is_caught(row: str) -> bool:
    keyword, _, text = row.partition(" ")
    steps = {**SOUND, keyword: text.replace(" | ", "\n")}
    source = "Feature: A\nScenario: B\n" + "".join(f"{k} {v}\n" for k, v in steps.items())
    return any(check_feature(parse_feature(source, "a.feature"), False, 0))


if __name__ == "__main__":
    rows = FAULTY.splitlines()
    missed = [row for row in rows if not is_caught(row)]
    print(f"{len(rows) - len(missed)} of {len(rows)} caught", *missed, sep="\n  ")
