"""MobileGym on a twin, as its whole phone. Only resetting and judging reach into the page."""

import logging
import sys
import time

# Their data cannot be had.
WITHOUT_DATA = {"bilibili", "ebay", "map", "railway12306", "redbook", "reddit", "x"}
_READY = "() => Boolean(window.__OS__ && window.__SIM__)"


class Gym:
    """`checkers` is the folder that holds MobileGym's `bench_env`."""

    def __init__(self, twin, url, checkers):
        sys.path.insert(0, str(checkers))
        from bench_env.env.mobile_gym import MobileGymEnv
        from bench_env.task.registry import TaskRegistry

        logging.getLogger("bench_env").setLevel(logging.ERROR)
        twin.open(url)
        self._browser, self._checkers, self._registry = twin.browser, checkers, TaskRegistry()
        self._env = MobileGymEnv(url=url, verbose=False)
        self._env._page = self._browser.tab.page
        self.evaluate = self._browser.evaluate
        self._wait(self._env.page.wait_for_function(_READY))
        time.sleep(2)  # for the launcher to be drawn

    def _wait(self, work):
        return self._browser.wait_for(work, "ask MobileGym")

    def reset(self):
        self._wait(
            self._env.reset(["notes"])
        )  # with none named, it loads the data that cannot be had
        time.sleep(1)

    def tasks(self, split):
        """Those that can run, each with its apps."""
        names = (
            (self._checkers / "bench_env" / "splits" / f"{split}.txt").read_text("utf-8").split()
        )
        apps = {name: self._registry.get_by_id(name).apps for name in names}
        return {name: used for name, used in apps.items() if not WITHOUT_DATA & set(used)}

    def start(self, name, seed):
        self._task = self._registry.create_task(name, _seed=seed)
        self._first = self._wait(self._task.setup(self._env))
        time.sleep(1)  # for the picture of it
        self._running = {"task": name, "seed": seed, "goal": self._task.description}
        return self._running

    def end(self, summary):
        """By its own checkers, in their text mode: the summary is the answer."""
        from bench_env.task.judge import JudgeInput

        last = self._wait(self._env.get_observation())
        verdict = self._task.evaluate(JudgeInput(self._first, last, answer=summary))
        self._task.teardown(self._env)
        found = [verdict.judge_error, *verdict.issues, *verdict.warnings]
        return self._running | {
            "success": verdict.success,
            "side_effect": not verdict.clean,
            "checks": [str(each)[:400] for each in found if each],
        }
