import os
import unittest

from shop import pricing


class PriceTest(unittest.TestCase):
    def test_list_price(self):
        self.assertEqual(pricing.price_of("tea", 300), 300)

    def test_sale(self):
        pricing.add_discount("tea", 10)
        self.assertEqual(pricing.price_of("tea", 300), 270)


def test_label():
    assert pricing.label(3) == "3 EUR"


def test_label_in_pounds(monkeypatch):
    monkeypatch.setenv("SHOP_CURRENCY", "GBP")
    assert pricing.label(3) == "3 GBP"


def test_label_in_dollars():
    os.environ["SHOP_CURRENCY"] = "USD"
    assert pricing.label(3) == "3 USD"
