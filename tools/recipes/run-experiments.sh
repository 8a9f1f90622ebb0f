#!/bin/sh
# Runs experiment recipes into one directory, so that their shared stages are trained once, and saves each one's results
# as NAME.json and NAME.html. The same command resumes an interrupted run.
#
#     sh tools/recipes/run-experiments.sh OUTPUT_DIRECTORY RECIPE...
set -eu
out=${1:?Expected an output directory}
shift
for recipe in "$@"; do
  name=$(basename "$recipe" .json)
  node "$(dirname "$0")/../../packages/cli/dist/main.js" train "$recipe" --out "$out" --cache "$out/frozen"
  mv "$out/results.json" "$out/$name.json"
  mv "$out/report.html" "$out/$name.html"
done
rm -rf "$out/frozen"
