import pytest
from shop.catalog import Catalog


def stocked() -> Catalog:
    catalog = Catalog()
    catalog.add("tea", 300, "drinks")
    catalog.add("scone", 250, "baked")
    return catalog


@pytest.fixture
def catalog():
    return stocked()


@pytest.fixture(scope="session")
def shared_catalog():
    return stocked()
