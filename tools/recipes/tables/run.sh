#!/bin/sh
# Trains and scores the tables of docs/papers.md. The same command resumes an interrupted run.
#
#     COREF_DATA=DATA sh tools/recipes/tables/run.sh OUTPUT_DIRECTORY
set -eu
recipes=$(dirname "$0")
out=${1:?Expected an output directory}
coref() { node "$recipes/../../../packages/cli/dist/main.js" "$@"; }

mkdir -p "$out/wiki"
WIKI=$(cd "$out/wiki" && pwd)
export WIKI
for dump in nlwiki-2014-sample eswiki-2010-head eswiki-assembled; do
  coref wiki "$COREF_DATA/wiki/$dump.xml.gz" --enrich --out "$WIKI/$dump.conllu.gz"
done

sh "$recipes/../run-experiments.sh" "$out" "$recipes/table-2.json" "$recipes/table-4.json" "$recipes/min.json"
