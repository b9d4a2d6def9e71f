import time

from shop.mailer import Mailer


def test_receipt_after_a_pause():
    mailer = Mailer()
    mailer.send("ada@example.com")
    time.sleep(0.05)
    assert mailer.sent == ["ada@example.com"]


def test_receipt_after_the_work():
    mailer = Mailer()
    mailer.send("ada@example.com").join()
    assert mailer.sent == ["ada@example.com"]
