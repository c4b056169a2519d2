"""The errors that we raise on purpose. Each message names the input, the cause and the way out."""


class InputError(ValueError):
    """An argument or a file that the user gave cannot be used."""


class PageError(ValueError):
    """One page cannot be read. It is reported, and the run goes on."""
