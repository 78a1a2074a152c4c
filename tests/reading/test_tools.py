"""The manual's command for each tool, on samples in the shape that the tool's source writes.

The shapes are those of lm-eval 0.4.13, human-eval 1.0.3, evalplus 0.3.1, swebench 5.0.2 and
lerobot 0.7.1.
"""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.reading.reads import lines, offered

MANUAL = (Path(__file__).parents[2] / "docs" / "report.md").read_text("utf-8")
OUTCOMES = {"large": [True] * 5 + [False], "small": [True] + [False] * 5}


def lm_eval(model, outcomes):
    def sample(doc_id, kind, is_right):
        return {
            "doc_id": doc_id,
            "doc": {"question": f"What is {doc_id} + 1?", "answer": f"#### {doc_id + 1}"},
            "target": f"#### {doc_id + 1}",
            "arguments": {"gen_args_0": {"arg_0": "Question:", "arg_1": {"until": ["\n"]}}},
            "resps": [["It is 3"]],
            "filtered_resps": ["3"],
            "filter": kind,
            "metrics": ["exact_match"],
            **dict.fromkeys(["doc_hash", "prompt_hash", "target_hash"], f"f{doc_id}"),
            "exact_match": float(is_right),
        }

    strict = [sample(i, "strict-match", outcome) for i, outcome in enumerate(outcomes)]
    loose = [sample(i, "flexible-extract", True) for i in range(len(outcomes))]
    date = f"2026-03-01T10-11-12.{ord(model[0])}"
    summary = {"results": {"gsm8k": {"exact_match,strict-match": 0.5}}, "model_name": model}
    return {
        f"out/{model}/samples_gsm8k_{date}.jsonl": lines(strict + loose),
        f"out/{model}/results_{date}.json": json.dumps(summary, indent=2),
    }


def human_eval(model, outcomes):
    samples = (
        {"task_id": f"HumanEval/{i // 2}", "completion": f"  return {i % 2}"}
        | {"result": "passed" if outcome else "failed: ", "passed": outcome}
        for i, outcome in enumerate(outcomes)
    )
    return {f"{model}.jsonl_results.jsonl": lines(samples)}


def evalplus(model, outcomes):
    def sample(i, outcome):
        base, plus = ("pass", "pass") if outcome else [("timeout", "pass"), ("pass", "fail")][i % 2]
        return {
            "task_id": f"HumanEval/{i}",
            "solution": "def f(): ...",
            "base_status": base,
            "plus_status": plus,
            "base_fail_tests": [],
            "plus_fail_tests": [] if outcome else [[1, [2]]],
        }

    tasks = {f"HumanEval/{i}": [sample(i, outcome)] for i, outcome in enumerate(outcomes)}
    whole = {"date": "2026-03-01 10:11", "hash": "fe58", "eval": tasks}
    return {f"{model}_eval_results.json": json.dumps(whole)}


def swe_bench(model, outcomes):
    ids, solved = [f"org__repo-{i}" for i in range(len(outcomes))], sum(outcomes)
    report = {
        "total_instances": 7,
        "submitted_instances": 6,
        "resolved_instances": solved,
        "completed_ids": ids[:-1],
        "incomplete_ids": ["org__repo-99"],
        "empty_patch_ids": ids[-1:],
        "submitted_ids": ids,
        "resolved_ids": ids[:solved],
        "unresolved_ids": ids[solved:-1],
        "infra_failure_ids": [],
        "failure_reasons": {},
        "error_ids": [],
        "schema_version": 2,
    }
    return {f"{model}.run1.json": json.dumps(report, indent=4)}


def lerobot(model, outcomes):
    episodes = [{"episode_ix": i, "success": x, "seed": 1000 + i} for i, x in enumerate(outcomes)]
    metrics = {"sum_rewards": [0.5] * 6, "successes": outcomes, "video_paths": ["0.mp4"]}
    summary = {"n_episodes": 6, "n_success": sum(outcomes), "pc_success_ci95": [1.0, 99.0]}
    groups = "libero_goal", "libero_object"
    tasks = [
        {"task_group": group, "task_id": 0, "metrics": metrics | {"per_episode": episodes}}
        | summary
        for group in groups
    ]
    whole = {"per_task": tasks, "per_group": dict.fromkeys(groups, summary), "overall": summary}
    return {f"eval/{model}/eval_info.json": json.dumps(whole, indent=2)}


TOOLS = {
    "lm-evaluation-harness": lm_eval,
    "HumanEval": human_eval,
    "EvalPlus": evalplus,
    "SWE-bench": swe_bench,
    "LeRobot": lerobot,
}


@pytest.fixture
def written(saved, tmp_path, monkeypatch):
    def written(tool):
        monkeypatch.chdir(tmp_path)
        for model, outcomes in OUTCOMES.items():
            for name, content in TOOLS[tool](model, outcomes).items():
                saved(content, name)

    return written


def assert_right(ran):
    rows = [line.split(",") for line in ran.out.splitlines()[1:]]
    found = {(row[1][:5], row[2][:5], *row[3:7]) for row in rows}
    assert found == {("large", "small", "5", "6", "1", "6")}, ran.err


@pytest.mark.parametrize("tool", TOOLS)
def test_the_manuals_command(run, written, tool):
    written(tool)
    (command,) = re.findall(rf"^# {tool}\b.*\n(tablegen .*)", MANUAL, re.MULTILINE)
    assert_right(run(*shlex.split(command)[1:], "--format", "csv"))


@pytest.mark.parametrize("tool", ["lm-evaluation-harness", "LeRobot"])
def test_the_bare_folder_leads_there_too(run, written, tool):
    written(tool)
    stop = run("report", ".", "--format", "csv")
    assert_right(run(*shlex.split(offered(stop.err)[0])[1:]))
