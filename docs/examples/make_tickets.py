"""Generates tickets.csv: invented support tickets on four topics, from phrases drawn with a fixed seed."""

import csv
import random
from pathlib import Path

OPENINGS = ["", "", "Hello. ", "Please help. ", "Hi there. ", "Urgent: "]
TOPICS = [
    (
        ["My parcel", "The package", "Our delivery", "The shipment", "The box"],
        ["has not arrived", "came late", "went to another address", "is lost in the post", "never shipped"],
        ["The courier is silent", "The tracking is stuck", "When will it be delivered", "No driver came"],
    ),
    (
        ["My password", "The login", "My username", "The sign-in code", "My account"],
        ["is rejected", "cannot be reset", "is locked", "has expired", "is not recognised"],
        ["I cannot log in", "Send a new password", "I need account access", "The login page fails"],
    ),
    (
        ["The invoice", "My bill", "The monthly fee", "My payment", "The subscription"],
        ["was charged twice", "is too high", "has the wrong tax", "cost extra", "was billed early"],
        ["I want a refund", "Pay the money back", "Credit my card", "Please refund the charge"],
    ),
    (
        ["The jacket", "My shirt", "The dress", "The sweater", "The coat"],
        ["is too small", "is too large", "does not fit", "is tight in the sleeves", "shrank in the wash"],
        ["I need another size", "Can I exchange it", "I usually wear a medium", "Your size chart is off"],
    ),
]

draw = random.Random(0).choice
with Path(__file__).with_name("tickets.csv").open("w", newline="") as file:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["Ticket", "Message"])
    for number in range(1, 201):
        thing, fault, request = map(draw, draw(TOPICS))
        writer.writerow([f"T{number:03}", f"{draw(OPENINGS)}{thing} {fault}. {request}."])
