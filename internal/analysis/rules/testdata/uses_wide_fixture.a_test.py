import unittest

import pytest
from app import Client


@pytest.fixture(scope="module")
def shared():
    return Client()


@pytest.fixture
def own():
    return Client()


class ClientTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.shared = Client()

    def setUp(self):
        self.own = Client()

    def test_of_the_class(self):
        self.shared.get("/")  # want

    def test_of_the_test(self):
        self.own.get("/")


def test_of_the_module(shared):  # want
    shared.get("/")


def test_of_the_function(own):
    own.get("/")
