"""Products and their tags."""


class Catalog:
    def __init__(self) -> None:
        self.prices: dict[str, int] = {}
        self.tags: set[str] = set()

    def add(self, name: str, price: int, tag: str) -> None:
        self.prices[name] = price
        self.tags.add(tag)

    def names(self) -> list[str]:
        return list(self.prices)

    def tag_line(self) -> str:
        return ", ".join(self.tags)
