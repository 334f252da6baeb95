"""Tokens in what a model is shown over the twenty scripted tasks, against the first release.

Counted with GPT-2's tokenizer, from huggingface.co: install tokenizers 1.0 first.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

from tokenizers import Tokenizer

from benchmarks.release import FIRST, printed_by
from physiclaw.listing.wording import HEADER

_TASKS = """
import json, sys
from benchmarks import tasks
heard, send = [], tasks.Scripted.send
def noting(self, answers, *more):
    heard.extend(answer.text for answer in answers)
    return send(self, answers, *more)
tasks.Scripted.send = noting
right = [tasks.case(True, number)["right"] for number in range(int(sys.argv[1]))]
print(json.dumps([sum(right), heard]))
"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20, help="tasks")
    count, tokenizer = (
        parser.parse_args().count,
        Tokenizer.from_pretrained("openai-community/gpt2").compile(),
    )
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda c: printed_by(_TASKS, count, commit=c), (FIRST, None)))
    means = []
    for name, (right, heard) in zip((FIRST, "this tree"), runs, strict=True):
        whole = [text for text in heard if HEADER in text]
        listings = [text[text.index(HEADER) :] for text in whole]
        means.append(
            [
                sum(len(tokenizer.encode(t).ids) for t in each) / len(each)
                for each in (listings, whole)
            ]
        )
        print(f"Twin, {name}: {right} of {count} tasks right, {len(whole)} listings;", end=" ")
        print("{:.0f} tokens in a listing, {:.0f} with its report".format(*means[-1]))
    print("Ratios:", *(f"{now / then:.2f}" for then, now in zip(*means, strict=True)))
