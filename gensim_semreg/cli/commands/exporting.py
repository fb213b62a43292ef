"""`export` and `plot`."""

from argparse import Namespace
from collections.abc import Callable

from ...io.exports import export_format, export_vectors
from ...io.loading import Vectors
from ...io.search_synonyms import export_solr
from .. import options
from ..errors import naming
from ..options import given
from ..reports import Report
from .inputs import as_model, needed, open_thesaurus, open_vectors, refuse

THESAURUS_OPTIONS = ["thesaurus", "synonyms", "antonyms"]


def export(args: Namespace) -> Report:
    if args.output_format != "solr":
        refuse(args, [*options.SOLR, *THESAURUS_OPTIONS], "without --output-format solr")
        return vector_writer(args)(open_vectors(args, args.vectors))
    refuse(args, ["replace_spaces"], "on a Solr file")
    vectors, thesaurus = open_vectors(args, args.vectors), open_thesaurus(args)
    rules = export_solr(vectors, args.output, thesaurus, **given(args, *options.SOLR))
    return {"output": args.output, "format": "solr", "rules": rules}


def vector_writer(args: Namespace) -> Callable[[Vectors], Report]:
    """Settles the format now, before the vectors are read or made."""
    with naming(format="output_format"):
        format = export_format(args.output, args.output_format)

    def write(vectors: Vectors) -> Report:
        words = export_vectors(vectors, args.output, format, replace_spaces=args.replace_spaces)
        return {"output": args.output, "format": format, "words": words}

    return write


def plot(args: Namespace) -> Report:
    from ... import plots

    plots.picture_format(args.output)
    _check_plot_options(args)
    titled = {str(path): open_vectors(args, path) for path in args.vectors}
    first = titled[args.vectors[0]]
    if args.kind == "training":
        figure = plots.plot_training(as_model(args, first))
    elif args.kind == "axis":
        left, right = args.between
        figure = plots.plot_axis(first, left, right, **given(args, "words", "topn"))
    else:
        known = [open_thesaurus(args), *(getattr(v, "thesaurus", None) for v in titled.values())]
        figure = plots.plot_cosines(titled, needed(next(filter(None, known), None)))
    plots.save_figure(figure, args.output)
    return {"output": args.output}


def _check_plot_options(args: Namespace) -> None:
    if args.kind != "axis":
        refuse(args, ["between", "words", "topn"], f"on plot {args.kind}")
    elif not args.between:
        raise ValueError("plot axis needs its two ends, as in --between cold hot")
    if args.kind != "cosines":
        refuse(args, THESAURUS_OPTIONS, f"on plot {args.kind}")
        if len(args.vectors) > 1:
            raise ValueError(f"plot {args.kind} takes one file, not {len(args.vectors)}")
