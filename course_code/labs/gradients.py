"""`autograd`, which only the labs need."""

try:
    import autograd.numpy as anp
    from autograd import grad
    from autograd.tracer import getval
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The labs train their models with autograd, which is in the package's `labs` extra. "
        "Install it with: python -m pip install autograd",
        name=error.name,
    ) from None

__all__ = ["anp", "getval", "grad"]
