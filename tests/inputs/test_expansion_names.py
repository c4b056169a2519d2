"""The `expansion` argument takes the names that the methods have."""

import subprocess
import sys

import pytest

from webcrawl.errors import InputError
from webcrawl.expansion import METHODS
from webcrawl.inputs.arguments import Arguments


@pytest.mark.parametrize("name", METHODS)
def test_each_method_is_taken(name):
    assert Arguments.read({"expansion": name.upper()}, ["expansion"]).expansion == name


def test_a_misspelt_method_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'static-cosine'"):
        Arguments.read({"expansion": "static-cosin"}, ["expansion"])


def test_the_default_loads_no_numpy():
    code = (
        "import sys; from webcrawl.inputs.arguments import Arguments;"
        "Arguments.read({'expansion': 'voting'}, ['expansion']); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
