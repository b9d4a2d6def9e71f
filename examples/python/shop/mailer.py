"""Receipts, which are sent in the background."""

import threading
import time


class Mailer:
    def __init__(self) -> None:
        self.sent: list[str] = []

    def send(self, address: str) -> threading.Thread:
        worker = threading.Thread(target=self.deliver, args=(address,))
        worker.start()
        return worker

    def deliver(self, address: str) -> None:
        time.sleep(0.02)
        self.sent.append(address)
