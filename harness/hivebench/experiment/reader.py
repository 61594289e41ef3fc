"""Reads an experiment file, and says where and why when it cannot."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from hivebench.errors import InputError
from hivebench.experiment.model import Experiment, Section
from hivebench.paths import WORKLOADS

MAX_BYTES = 100_000
MAX_VALUES = 20_000
MAX_EXECUTIONS = 100_000


class _Loader(yaml.SafeLoader):
    """Leaves scalars as typed, for the model to convert: YAML would make 010 eight and a variant `on` true."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def shipped_experiments() -> dict[str, Path]:
    return {path.stem: path for path in sorted(WORKLOADS.glob("*.yaml"))}


def read_experiment(name: str, flags: Mapping[str, object] | None = None) -> Experiment:
    """`name` is a path or a shipped experiment. Flags that are not None override the file."""
    path = Path(name) if Path(name).is_file() else shipped_experiments().get(name)
    if path is None:
        raise InputError(f"{name} is neither a file nor a shipped experiment ({', '.join(shipped_experiments())})")
    given = {key: value for key, value in (flags or {}).items() if value is not None}
    root, content = _parse(path)
    try:
        experiment = Experiment.model_validate({"name": path.stem, **content, **given})
    except ValidationError as error:
        problems = [
            f"--{problem['loc'][0]}: {_reason(problem)}" if problem["loc"][0] in given else _locate(problem, path, root)
            for problem in error.errors()[:10]
        ]
        raise InputError("\n".join(problems)) from None
    if experiment.executions > MAX_EXECUTIONS:
        raise InputError(f"{path} asks for {experiment.executions:,} executions; the limit is {MAX_EXECUTIONS:,}")
    return experiment


def _parse(path: Path) -> tuple[yaml.Node, dict[str, Any]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for an experiment file")
        # Text pasted from a web page has no-break spaces, which YAML takes for letters.
        loader = _Loader(path.read_bytes().replace("\N{NO-BREAK SPACE}".encode(), b" "))
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path}: an experiment is a set of `key: value` lines, such as `queries: [1, 6]`")
        _check_nodes(path, root)
        return root, loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not UTF-8 text: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _check_nodes(path: Path, root: yaml.Node) -> None:
    """Refuses a repeated key, of which YAML would keep the last, and anchors that multiply without end."""
    nodes = [root]
    for node in nodes:
        if isinstance(node, yaml.SequenceNode):
            nodes += node.value
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                where = f"{path}:{key.start_mark.line + 1}"
                if not isinstance(key, yaml.ScalarNode):
                    raise InputError(f"{where}: a key must be plain text")
                if key.value in seen:
                    raise InputError(f"{where}: {key.value!r} is given twice")
                seen.add(key.value)
                nodes.append(value)
        if len(nodes) > MAX_VALUES:
            raise InputError(f"{path} holds more than {MAX_VALUES:,} values once its anchors are expanded")


def _locate(problem: ErrorDetails, path: Path, node: yaml.Node) -> str:
    steps = [step for step in problem["loc"] if isinstance(step, str) and step != "[key]"]
    line = node.start_mark.line
    for step in steps:
        for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
            if key.value == step:
                line, node = key.start_mark.line, value
    return f"{path}:{line + 1}: {'.'.join(steps)}: {_reason(problem)}"


def _reason(problem: ErrorDetails) -> str:
    if problem["type"] == "extra_forbidden":
        known = {key for section in Section.__subclasses__() for key in section.model_fields}
        key = str(problem["loc"][-1])
        if key in known:
            return "this key belongs in another section"
        nearest = difflib.get_close_matches(key.lower(), known, n=1)
        return "unknown key" + (f"; did you mean {nearest[0]!r}?" if nearest else "")
    if problem["input"] is None:
        return "has no value: give it one, or remove the line"
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    expected = (
        "Input should be `key: value` pairs" if problem["type"] in ("model_type", "dict_type") else problem["msg"]
    )
    return f"{expected.removeprefix('Input ')}, not {problem['input']!r:.60}"
