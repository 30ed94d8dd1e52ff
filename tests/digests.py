"""Shows that a change to the code leaves every run as it was.

python -m tests.digests save FOLDER [LESSON ...]     before the change
python -m tests.digests check FOLDER [LESSON ...]    after it, on the same machine, since last digits vary
"""

import gzip
import sys
from argparse import ArgumentParser
from hashlib import sha256
from pathlib import Path

import orjson

from dm_viz.export.results import result_table
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording
from dm_viz.recording.solution import solution_json
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from dm_viz.spec.spelling import spell
from dm_viz.text.words import LANGUAGES, InputError
from tests.lessons.variations import AWKWARD, MARKUP, other_values


def requests(name):
    """Every example, scene and size of exercise; then each setting's ends, and awkward data."""
    lesson = catalog.page(name).lesson
    for lang in LANGUAGES:
        for example in lesson.examples:
            yield f"{example.name} {lang}", RunSpec(name, example.name, {}, lang)
        for seed, size in enumerate(["exercise-small", "exercise-large"] * 2):
            yield f"{size} {seed} {lang}", RunSpec(name, size, {"seed": str(seed)}, lang)
    for scene in lesson.tries:
        yield f"try {scene.name}", RunSpec(name, scene.example, scene.settings)
    job = load_job(RunSpec(name))
    for setting in lesson.settings:
        for text in map(spell, other_values(setting, job)):
            yield f"{setting.name}={text}", RunSpec(name, "", {setting.name: text})
    for kind in lesson.takes.kinds:
        for title, data in {**AWKWARD[kind], "markup": MARKUP[kind]}.items():
            yield f"{kind}: {title}", RunSpec(name, data)


def outputs(spec):
    try:
        run = solve(load_job(spec))
    except InputError as error:
        return {"refusal": error.message.key}
    return {
        "recording": recording(run),
        "solution": solution_json(run),
        "statement": run.statement().text,
        "handles": run.handles(),
        "download": result_table(spec),
    }


def first_difference(old, new, path=""):
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not isinstance(old, dict) or not isinstance(new, dict):
        return f"{path}\n    was {str(old)[:400]}\n    now {str(new)[:400]}"
    for key in old | new:
        if key not in old or key not in new or encode(old[key]) != encode(new[key]):
            return first_difference(old.get(key), new.get(key), f"{path}/{key}")
    return f"{path}\n    was in the order {list(old)}\n    now {list(new)}"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["save", "check"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("lessons", nargs="*")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    runs = changed = 0
    for name in args.lessons or catalog.names():
        for title, spec in requests(name):
            now = encode(outputs(spec))
            path = args.folder / f"{name}-{sha256(title.encode()).hexdigest()[:12]}.gz"
            runs += 1
            if args.action == "save":
                path.write_bytes(gzip.compress(now, 1))
            elif (before := gzip.decompress(path.read_bytes())) != now:
                changed += 1
                print(f"{name}, {title}: {first_difference(orjson.loads(before), orjson.loads(now))}")
    print(f"{runs} runs, {changed} changed")
    sys.exit(bool(changed))


if __name__ == "__main__":
    main()
