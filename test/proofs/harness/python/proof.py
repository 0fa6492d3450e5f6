"""What a Python example leaves out: its place, and collaborators that the proof plays."""

import asyncio
import json
import logging
import os
import sys

place = json.loads(os.environ["PROOF"])
SERVERS, TOPIC, GROUP = place["broker"], place["prefix"] + "orders", place["prefix"] + "billing"
CLIENT = place["instance"] + "-0"


def emit(kind, **details):
    print("@proof", json.dumps({**details, "kind": kind}), flush=True)


def handle(value):
    details = {"name": "handle", "value": value.decode()}
    emit("call", id="1", **details)
    answer = sys.stdin.readline()
    if not answer:
        os._exit(1)
    if "\t" in answer:
        raise RuntimeError(answer.split("\t")[1])
    emit("handled", **details)


async def handle_async(value):
    await asyncio.to_thread(handle, value)


logging.basicConfig(level=logging.WARNING)
sys.excepthook = lambda _, error, __: emit("failed", error=repr(error))
