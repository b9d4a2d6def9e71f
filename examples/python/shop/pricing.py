"""Prices as customers see them."""

import os

discounts: dict[str, int] = {}


def add_discount(name: str, percent: int) -> None:
    discounts[name] = percent


def price_of(name: str, list_price: int) -> int:
    return list_price * (100 - discounts.get(name, 0)) // 100


def label(price: int) -> str:
    return f"{price} {os.environ.get('SHOP_CURRENCY', 'EUR')}"
