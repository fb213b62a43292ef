"""`score`, which answers each record of a pipe as it comes."""

import codecs
import math
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, compress, islice
from typing import Any

from ..._util.checks import real_number
from ..._util.files import StandardInput
from ...corpus import Source
from ...corpus.records import Records, record_batches
from ...io.loading import load_model
from ...lblm import SemRegLBLM
from ..reports import Report, Stream
from .inputs import as_model, refuse

Scoring = Callable[[Source], Iterator[Any]]


def score(args: Namespace) -> Report:
    is_filter = args.max_perplexity is not None or args.max_unknown is not None
    if is_filter:
        refuse(args, ["perplexity", "documents", "show_text", "json"], "with a threshold")
    if args.perplexity:
        refuse(args, ["documents", "show_text"], "with --perplexity")
    if is_filter or args.perplexity or args.documents:
        refuse(args, ["no_bos", "no_eos"], "on a perplexity")
    model, normalize = as_model(args, load_model(args.model)), not args.fast
    source = _source(args, model)
    if args.perplexity:
        lines = (batch.texts for batch in record_batches(source))
        texts: Any = source if model.prose else _texts(source, lines)  # prose may be wrapped
        return {"perplexity": model.perplexity(texts, normalize=normalize)}
    documents: Any = partial(model.score_documents, normalize=normalize)
    if is_filter:
        _pass_good_records(args, _scored(source, documents), source.encoding)
        return {}

    def sentences(texts: Any) -> Iterator[tuple[float]]:
        bos, eos = not args.no_bos, not args.no_eos
        return zip(model.iter_scores(texts, normalize=normalize, bos=bos, eos=eos))

    columns = ("perplexity", "tokens", "unknown_share") if args.documents else ("score",)
    scored = _scored(source, documents if args.documents else sentences)
    if not args.show_text:
        return Stream(columns, (rows for _, rows in scored))
    shown = ([(*r, t) for r, t in zip(rows, batch.texts, strict=True)] for batch, rows in scored)
    return Stream((*columns, "text"), shown)


def _source(args: Namespace, model: SemRegLBLM) -> Source:
    column = model.column if args.column is None else args.column
    paths = [StandardInput() if path == "-" else path for path in args.text]
    return Source.of(paths, None, model.encoding, column, args.column is not None)


def _texts(source: Source, batches: Iterator[list[str]]) -> Source:
    return replace(source, paths=(), lines=chain.from_iterable(batches))


def _scored(source: Source, scoring: Scoring) -> Iterator[tuple[Records, list[Any]]]:
    """Scoring reads ahead, so it is started anew wherever the input pauses or is malformed."""
    batches, waiting, errors = record_batches(source), deque[Records](), list[ValueError]()

    def burst(first: Records) -> Iterator[list[str]]:
        try:
            for batch in chain([first], batches):
                if batch.texts:
                    waiting.append(batch)
                    yield batch.texts
                if batch.ends_a_burst:
                    return
        except ValueError as error:
            errors.append(error)

    for first_batch in batches:
        results = scoring(_texts(source, burst(first_batch)))
        for result in results:
            batch = waiting.popleft()
            yield batch, [result, *islice(results, len(batch.texts) - 1)]
        if errors:
            raise errors[0]


def _pass_good_records(
    args: Namespace, scored: Iterator[tuple[Records, list[Any]]], encoding: str
) -> None:
    highest, most_unknown = math.inf, 1.0
    if args.max_perplexity is not None:
        highest = real_number("max_perplexity", args.max_perplexity, 0, sys.float_info.max)
    if args.max_unknown is not None:
        most_unknown = real_number("max_unknown", args.max_unknown, 0, 1)
    encode = codecs.getincrementalencoder(encoding)().encode
    kept, seen, heading, line_end = 0, 0, "", ""
    for batch, scores in scored:
        are_good = [p <= highest and n > 0 and u <= most_unknown for p, n, u in scores]
        text = "".join(compress(batch.originals, are_good))
        if batch.heading not in ("", heading):  # several files share one header
            heading, text = batch.heading, batch.heading + text
        if text:
            sys.stdout.buffer.write(encode(line_end + text))
            sys.stdout.buffer.flush()
            line_end = "" if text.endswith(("\n", "\r")) else "\n"  # a file's last line has none
        kept, seen = kept + sum(are_good), seen + len(scores)
    print(f"kept {kept:,} of {seen:,} records", file=sys.stderr)
