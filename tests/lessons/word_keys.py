"""Finds the keys of the words that a source file asks for. A part that only a run can tell is written *."""

import ast
import importlib
from itertools import product
from typing import get_args

from dm_core.steps import Step
from dm_viz.paths import ROOT
from dm_viz.spec.settings import Choice

ANY = ["*"]
PREFIXES = {"say": "", "words": "", "raw": "", "Phrase": "", "Bound": "bound."}
"""The functions whose first argument is a key, and what they put before it."""
INTAKE_PREFIXES = {"refusal": "intake.", "doubt": "intake.doubt.", "note": "intake.note."}


def keys_in(path, kinds):
    """Each (line, key) of a file, whose lessons have steps of these kinds."""
    parts = path.relative_to(ROOT).with_suffix("").parts
    source = path.read_text(encoding="utf-8")
    # The host's modules do their work when they are imported.
    is_safe = parts[1] not in ("web", "__main__")
    constants = vars(importlib.import_module(".".join(parts).removesuffix(".__init__"))) if is_safe else {}
    return KeyFinder(source, constants, kinds, PREFIXES | INTAKE_PREFIXES if parts[1] == "intake" else PREFIXES).found()


def last_name(node):
    """Of `say` and of `self.say` alike."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


class KeyFinder:
    def __init__(self, source, constants, kinds, prefixes=PREFIXES):
        self.tree, self.constants, self.kinds, self.prefixes = ast.parse(source), constants, kinds, prefixes
        self.has_usual_headings = "def heading(" not in source
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def found(self):
        return [(node.lineno, key) for node in ast.walk(self.tree) for key in self.keys_of(node) if key != "*"]

    def keys_of(self, node):
        match node:
            case ast.Call(func, [first, *_]) if last_name(func) in self.prefixes:
                return [self.prefixes[last_name(func)] + text for text in self.texts(first)]
            case ast.Call(ast.Attribute(ast.Name("self"), "heading"), [ast.Name("step"), *_]) if (
                self.has_usual_headings
            ):
                return [f"heading.{kind}" for kind in self.kinds_at(node)]
            case ast.Call(ast.Name("heads"), [_, *names]):
                return [f"result.{text}" for name in names for text in self.texts(name)]
            case ast.Call(ast.Name("figures"), _, keywords):
                return [f"result.{keyword.arg or '*'}" for keyword in keywords]
            case ast.Dict(names, [first, *_]) if self.holds_slips(node) and not isinstance(first, ast.Dict):
                return [f"slip.{text}" for name in names for text in self.texts(name)]
            case ast.Subscript(ast.Name("slips"), name, ast.Store()):
                return [f"slip.{text}" for text in self.texts(name)]
        return []

    def holds_slips(self, node):
        match self.parents[node]:
            case ast.keyword(name):
                return name == "slips"
            case ast.Assign([target]) | ast.AugAssign(target) | ast.AnnAssign(target):
                return last_name(target).endswith("slips")
            case ast.IfExp() | ast.BinOp() as parent:
                return self.holds_slips(parent)
        return False

    def texts(self, node):
        """All that an expression can be."""
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.IfExp(_, one, other):
                return self.texts(one) + self.texts(other)
            case ast.JoinedStr(parts):
                return ["".join(pieces) for pieces in product(*map(self.texts, parts))]
            case ast.FormattedValue(value):
                return self.texts(value)
            case ast.Subscript(job, ast.Name(name)) if last_name(job) == "job":
                setting = self.constants.get(name)
                return list(setting.options) if isinstance(setting, Choice) else ANY
            case ast.Attribute(ast.Name("step"), "kind"):
                return self.kinds_at(node)
            case ast.Name(name):
                return self.held_by(name, node)
        return ANY

    def kinds_at(self, node):
        """The kinds of step that come to the method around a node, as they have no nearer method in its class."""
        while node and not is_for_step(node):
            node = self.parents.get(node)
        if not node or Step in self.annotated(node):
            return ANY
        methods = [method for method in self.parents[node].body if is_for_step(method)]
        owners = {kind: method for method in methods for kind in self.annotated(method)}

        def nearest(kind):
            return next(owners[base] for base in kind.__mro__ if base in owners)

        below = {kind for named in self.annotated(node) for kind in with_subclasses(named)}
        return sorted({kind.kind for kind in below if nearest(kind) is node} & self.kinds)

    def annotated(self, method):
        kinds = eval(ast.unparse(method.args.args[1].annotation), dict(self.constants))
        return get_args(kinds) or [kinds]

    def held_by(self, name, use):
        """The texts that the nearest loop over a name, or else its last assignment, can give it."""
        node = use
        while node := self.parents.get(node):
            for loop in getattr(node, "generators", [node] if isinstance(node, ast.For) else []):
                if is_name(loop.target, name):
                    return ANY if getattr(loop, "ifs", None) else self.members(loop.iter)
            if isinstance(node, ast.FunctionDef):
                earlier = [value for value in assigned(name, node) if value.end_lineno < use.lineno]
                return self.copied(max(earlier, key=lambda value: value.lineno, default=None))
        return ANY

    def copied(self, node):
        """A setting is copied to a name in order to be tested, so not all its values need come to the key."""
        texts = ANY if isinstance(node, ast.Subscript) else self.texts(node)
        return ANY if "*" in texts else texts

    def members(self, node):
        if isinstance(node, ast.Tuple | ast.List):
            return [text for member in node.elts for text in self.texts(member)]
        members = self.constants.get(last_name(node))
        if isinstance(members, tuple | list | dict) and all(isinstance(member, str) for member in members):
            return list(members)
        return ANY


def is_for_step(node):
    return any(is_name(decorator, "for_step") for decorator in getattr(node, "decorator_list", ()))


def with_subclasses(kind):
    return [kind, *(below for child in kind.__subclasses__() for below in with_subclasses(child))]


def assigned(name, function):
    """The expressions that are assigned to a name, alone or as one of a tuple."""
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                yield from (value for target, value in zip(targets, values, strict=False) if is_name(target, name))
            case ast.Assign([target], value) if is_name(target, name):
                yield value


def is_name(node, name):
    return isinstance(node, ast.Name) and node.id == name
