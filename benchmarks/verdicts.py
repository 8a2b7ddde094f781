"""Whether "settled" is right: what five times as many sweeps add to held-out perplexity."""

import argparse
from dataclasses import replace

from benchmarks.common import print_table
from engine.analysis.checks.traces import settled_chains
from engine.analysis.samples import SAMPLES, Sample
from engine.corpus.columns import Columns
from engine.corpus.dataset import build_dataset
from engine.corpus.reading import Source, read
from engine.corpus.recipe import Recipe
from engine.fitting import lda, medlda
from engine.fitting.kinds import KINDS
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.train import labels_of
from engine.fitting.validation import hold_out

TIMES = 5


def measure(sample: Sample) -> list[object]:
    """The default fit, without the held-out documents; then its shown chain, taken further."""
    columns = Columns(("text",), label=sample.label, source=sample.source)
    recipe = Recipe(for_prediction=sample.model == "medlda")
    dataset = build_dataset(read([Source(sample.file, sample.path)]), columns, recipe)
    holdout = hold_out(dataset.corpus, dataset.document_groups)
    corpus, labels = (
        dataset.corpus.take(holdout.training),
        labels_of(dataset).take(holdout.training),
    )
    settings = Settings(model=sample.model, refine=False)
    if sample.model == "lda":
        model = lda.train_lda(corpus, settings, Run())
    else:
        model = medlda.train_medlda(corpus, labels, settings, Run())
    sweeps = int(model.traces[0].steps[-1])
    shown, more = (
        replace(model, traces=model.traces[:1], states=model.states[:1]),
        (TIMES - 1) * sweeps,
    )
    if sample.model == "lda":
        longer = lda.keep_sampling(shown, corpus, settings, more, Run())
    else:
        longer = medlda.keep_sampling_medlda(shown, corpus, labels, settings, more, Run())
    before, after = holdout.perplexity(model), holdout.perplexity(longer)
    verdict = "settled" if all(settled_chains(model)) else "not yet"
    figures = [f"{before:,.0f}", f"{after:,.0f}", f"{1 - after / before:.1%}"]
    return [sample.title, KINDS[model.kind].name, sweeps, verdict, *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not needed: this one uses the samples")
    parser.parse_args()
    header = ["Sample", "Model", "Sweeps", "Verdict", "Perplexity", f"After {TIMES} ×", "Gain"]
    print_table(header, map(measure, SAMPLES.values()))


if __name__ == "__main__":
    main()
