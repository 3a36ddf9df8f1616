"""The retrieval ablation: each index alone, then fusion, scope and the reranker added in turn."""

import argparse
from pathlib import Path

from stackroom import evaluate

METRICS = {"financebench": "recall@5", "mmlongbench": "recall@5", "scifact": "ndcg@10"}
STAGES = {
    "Lexical alone": {"mode": "lexical"},
    "Dense alone": {"mode": "dense"},
    "Fused": {"scope": False, "rerank": False},
    "+ scope": {"rerank": False},
    "+ rerank (the default)": {},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the question sets.")
    parser.add_argument("work", type=Path, help="Keeps libraries and model calls between runs.")
    arguments = parser.parse_args()
    print("| Stage |", *(f"{name} {metric}: all (a, b) |" for name, metric in METRICS.items()))
    print("|---" * (len(METRICS) + 1) + "|")
    for stage, options in STAGES.items():
        cells = []
        for name, metric in METRICS.items():
            run = evaluate(
                arguments.data / name, work_dir=arguments.work, profile="compact", **options
            )
            whole, a, b = (100 * scores[metric] for scores in (run.metrics, *run.by_half.values()))
            cells.append(f"{whole:.1f} ({a:.1f}, {b:.1f}) |")
        print(f"| {stage} |", *cells, flush=True)


if __name__ == "__main__":
    main()
