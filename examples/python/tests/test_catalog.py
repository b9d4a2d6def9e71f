def test_names_keep_their_order(catalog):
    assert catalog.names() == ["tea", "scone"]


def test_tag_line(catalog):
    assert catalog.tag_line() == "baked, drinks"


def test_tags(catalog):
    assert sorted(catalog.tags) == ["baked", "drinks"]


def test_stock(shared_catalog):
    assert len(shared_catalog.prices) == 2


def test_new_product(shared_catalog):
    shared_catalog.add("jam", 400, "spreads")
    assert shared_catalog.prices["jam"] == 400
