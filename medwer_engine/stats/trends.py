"""How each rate moves over systems that are in order, such as checkpoints."""

from dataclasses import dataclass

from medwer_engine.stats.significance import Comparison, Significance


@dataclass(frozen=True)
class Trend:
    """One metric, from the first system to the last."""

    metric: str
    values: list[float | None]
    """By system. None where it was not measured."""
    change: Comparison
    """The last minus the first, under the same test as every other gap."""


def trends(significance: Significance) -> list[Trend]:
    """Of each metric that any system has. A single system has no trend."""
    systems = range(len(significance.evaluation.names))
    return [
        Trend(
            metric.key,
            [significance.ranked_by(system, metric)[0].value for system in systems],
            significance.compare(systems[-1], 0, metric),
        )
        for metric in significance.metrics
        if len(systems) > 1 and significance.ranked(metric)
    ]
