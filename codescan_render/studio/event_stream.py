"""Server-sent events: any thread publishes the latest value of a topic, and every open page is sent it."""

import asyncio
import json
from collections.abc import AsyncIterator

POLL_SECONDS = 0.01


class EventStream:
    """Only the latest value of each topic is kept, so a slow page skips ahead and holds no memory."""

    def __init__(self) -> None:
        self._latest: dict[str, str] = {}

    def publish(self, topic: str, value: object) -> None:
        self._latest[topic] = json.dumps(value, separators=(",", ":"))

    async def events(self) -> AsyncIterator[str]:
        """Yields each topic as it stands, and then each change, as the text of an event."""
        sent: dict[str, str] = {}
        while True:
            for topic, value in self._latest.copy().items():
                if sent.get(topic) != value:
                    sent[topic] = value
                    yield f"event: {topic}\ndata: {value}\n\n"
            await asyncio.sleep(POLL_SECONDS)
