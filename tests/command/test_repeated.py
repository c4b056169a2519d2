import pytest

from demo.commands import WEBCRAWL, run
from demo.server import NOT_FOUND


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("crawl lists -a curl=a.txt -a curl=b.txt", "'curl' is given 2 times"),
        ("schedule lists --node {node} -o f.jsonl -a since=1 -a since=2", "'since' is given 2 times"),
        ("extract a.html --types record --types table", "--types: it is given twice"),
    ],
)
def test_an_argument_that_is_given_twice_is_refused(command, message, served):
    outcome = run([*WEBCRAWL, *command.format(node=served(lambda request: NOT_FOUND).url).split()])
    assert (outcome.exit, message in outcome.stderr) == (2, True)
