"""Resolves JSON Lines on Apache Spark, by piping each partition through one `coref resolve`."""

import argparse
import subprocess

from pyspark import SparkContext

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--partitions", type=int, help="cut the input into about so many parts")
parser.add_argument("input", help='JSON Lines of {"id", "text"}: a file, a directory or a pattern')
parser.add_argument("output", help="a new directory; its part files, in order, follow the input")
parser.add_argument("command", nargs="+", help="after --: coref resolve and its options, as the executors find it")
args = parser.parse_args()


def resolve_partition(partition):
    """Not RDD.pipe, which empties the environment and cannot tell a bad line's exit status from a crash's."""
    lines = [line + b"\n" for line in partition if line.strip()]
    if not lines:
        return []  # To coref, no input is one empty text.
    done = subprocess.run(args.command, input=b"".join(lines), stdout=subprocess.PIPE)
    records = done.stdout.split(b"\n")[:-1]
    if len(records) != len(lines):
        raise RuntimeError(f"{len(lines)} lines gave {len(records)} records, and exit status {done.returncode}")
    return records


with SparkContext(appName="coref resolve") as spark:
    spark.textFile(args.input, args.partitions, use_unicode=False).mapPartitions(resolve_partition).saveAsTextFile(args.output)
