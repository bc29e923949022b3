from argparse import Namespace

from chaingrade.grading.grader import Settings
from chaingrade.worker.limits import Limits


def settings_from(options: Namespace, workers: int) -> Settings:
    limits = {name: getattr(options, name) for name in Limits._fields}
    return Settings.choose(options.lang, options.unconfined, workers, **limits)
