from functools import cache

from handprop.assignments.catalog import Catalog
from handprop.generator.dealing import Dealer


@cache
def sheets(assignment_name, count, accommodations=frozenset(), **options):
    """Real sheets of an assignment, or of a predictor alone. The same on every run."""
    dealer = Dealer(Catalog().assignment(assignment_name), "a secret for tests", **options)
    return tuple(dealer.deal([accommodations] * count))
