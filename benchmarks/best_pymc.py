"""BEST by PyMC and nutpie, for an interpreter that has them. Nothing here imports tablegen.

    python benchmarks/best_pymc.py values > tests/data/best_pymc.json
    python benchmarks/best_pymc.py seconds FILE

`values` samples the awkward cases that the tests keep. `seconds` times 4 × 1000 draws, without
compilation, for a CSV file with the columns `group` and `y`.
"""

import json
import sys
import time

import numpy as np
import nutpie
import pandas as pd
import pymc as pm

CASES = {
    "groups of 2": ([1.0, 2.2], [3.1, 5.0]),
    "groups of 3": ([4.1, 5.3, 4.7], [2.0, 3.9, 3.1]),
    "groups of 5": ([9.8, 10.4, 11.1, 10.0, 10.9], [8.1, 9.9, 9.0, 10.3, 7.7]),
    "heavy ties": ([2] * 3 + [3] * 11 + [4] * 5 + [5], [1] * 2 + [2] * 9 + [3] * 7 + [4] * 2),
    "ties at the bound": ([5] * 16 + [3, 4, 4, 6], [2, 3, 3, 4, 4, 4, 5, 5, 6, 7]),
    "an outlier": ([5.1, 4.8, 5.6, 5.0, 4.4, 5.3, 4.9, 60.0], [4.1, 4.6, 3.8, 4.4, 4.9, 4.0, 4.3]),
    "two humps": (
        [-5.2, -5.1, -5.0, -4.9, -4.7, -4.8, 4.8, 4.9, 5.0, 5.1, 5.3, 5.2],
        [0.9, 1.1, 1.0, 1.2, 0.8, 1.0, 7.0, 7.1, 6.9, 7.2],
    ),
}
BATCHES = 20


def compiled(groups, funnel):
    """With `funnel`, μ is sampled as median + σ·z: the same posterior, without its narrow neck."""
    pooled = np.concatenate(groups)
    m, s = pooled.mean(), pooled.std()
    with pm.Model() as model:
        nu = pm.Deterministic("nu", 1 + pm.Exponential("nu_less_1", 1 / 29))
        for i, values in enumerate(groups, 1):
            sigma = pm.Uniform(f"sigma{i}", s / 1000, 1000 * s, initval=s)
            if funnel:
                mu = pm.Deterministic(f"mu{i}", np.median(values) + sigma * pm.Flat(f"z{i}"))
                pm.Potential(f"prior{i}", pm.logp(pm.Normal.dist(m, 1000 * s), mu) + np.log(sigma))
            else:
                mu = pm.Normal(f"mu{i}", m, 1000 * s)
            pm.StudentT(f"y{i}", nu=nu, mu=mu, sigma=sigma, observed=values)
    return nutpie.compile_pymc_model(model)


def sample(model, draws, **options):
    return nutpie.sample(
        model, draws=draws, chains=4, cores=1, seed=1, progress_bar=False, **options
    )


def summary(draws):
    ordered = np.sort(draws)
    inside = int(0.95 * len(ordered))
    first = np.argmin(ordered[inside:] - ordered[:-inside])
    return [ordered.mean(), ordered[first], ordered[first + inside]]


def estimates(statistic, draws):
    """Each figure with its standard error, from its spread over consecutive batches."""
    batches = [statistic(batch) for batch in draws.reshape(BATCHES, -1)]
    errors = np.std(batches, axis=0, ddof=1) / np.sqrt(BATCHES)
    return [
        [float(f"{v:.6g}"), float(f"{e:.2g}")]
        for v, e in zip(statistic(draws), errors, strict=True)
    ]


def values(x, y):
    model = compiled([np.array(x, float), np.array(y, float)], funnel=True)
    posterior = sample(model, 25_000, tune=1500, target_accept=0.95).posterior
    d = {name: posterior[name].values.ravel() for name in ("mu1", "mu2", "sigma1", "sigma2", "nu")}
    d["difference"] = d["mu1"] - d["mu2"]
    d["effect_size"] = d["difference"] / np.sqrt((d["sigma1"] ** 2 + d["sigma2"] ** 2) / 2)
    return {
        "x": x,
        "y": y,
        "mean_low_high": {name: estimates(summary, draws) for name, draws in d.items()},
        "p_greater": estimates(lambda draws: [np.mean(draws > 0)], d["difference"])[0],
    }


def seconds(path):
    groups = [rows.y.to_numpy(float) for _, rows in pd.read_csv(path).groupby("group", sort=False)]
    model = compiled(groups, funnel=False)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        sample(model, 1000, return_raw_trace=True)
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    if sys.argv[1] == "seconds":
        print(seconds(sys.argv[2]))
    else:
        lines = (f'"{name}": {json.dumps(values(*groups))}' for name, groups in CASES.items())
        print("{", ",\n".join(lines), "}", sep="\n")
