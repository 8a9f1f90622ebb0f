#!/bin/sh
# Trains and scores both papers' experiments on the model-labelled Arabic corpus; see docs/papers.md.
#
#     COREF_DATA=DATA sh tools/recipes/arabic/run.sh OUTPUT_DIRECTORY
set -eu
recipes=$(dirname "$0")
sh "$recipes/../run-experiments.sh" "${1:?Expected an output directory}" "$recipes/table-2.json" "$recipes/table-4.json" "$recipes/min.json"
