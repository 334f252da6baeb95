"""MiniWoB++ episodes on a twin, and their score."""

import time
from contextlib import contextmanager

from benchmarks.web.packages import package
from benchmarks.web.site import site

# A task is 160 × 210 CSS pixels. In a frame it keeps its own coordinates, lies below the status
# bar, and hides its score board.
_FRAME = """<!doctype html><meta name="viewport" content="width=170,user-scalable=no">
<body style="margin:0;background:#fff"><iframe id="task" scrolling="no"
style="display:block;border:0;margin:28px 5px 0;width:160px;height:320px"></iframe>
<script>task.src = `/miniwob/html/miniwob/${location.search.slice(1)}.html`</script>"""
_START = """([seed, seconds]) => {
  const page = task.contentWindow;
  page.document.body.style.background = "#fff";
  page.document.getElementById("reward-display").style.display = "none";
  page.Math.seedrandom(seed);
  page.core.EPISODE_MAX_TIME = seconds * 1000;
  page.core.startEpisodeReal();
  page.core.startEpisodeReal = () => {};  // a stray tap must not begin another
  page.scrollTo(0, 0);  // a dialog that takes the focus can scroll the frame
  const goal = page.core.getUtterance();
  return goal.utterance ?? goal;
}"""
_RESULT = "[task.contentWindow.WOB_DONE_GLOBAL, task.contentWindow.WOB_RAW_REWARD_GLOBAL]"
# The usual 10 s is meant for agents that move no arm.
EPISODE_S = 600


def tasks():
    return sorted(path.stem for path in (package("miniwob") / "html" / "miniwob").glob("*.html"))


class Episodes:
    def __init__(self, twin, url):
        self._twin, self._url, self._running = twin, url, None

    def start(self, task, seed):
        """Returns the goal in words, which the page shows too."""
        self._twin.open(f"{self._url}/?{task}")
        goal = self._twin.browser.evaluate(_START, [str(seed), EPISODE_S])
        time.sleep(0.5)  # for the first picture of it
        self._running = {"task": task, "seed": seed, "goal": goal}
        return self._running

    def end(self, summary=""):
        """The episode, with its score. Partial credit is no success."""
        done, reward = self._twin.browser.evaluate(_RESULT)
        return self._running | {"done": done, "reward": reward, "success": done and reward == 1}


@contextmanager
def episodes(twin):
    with site({"": _FRAME}, ["miniwob"]) as url:
        yield Episodes(twin, url)
