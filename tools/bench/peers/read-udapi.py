"""Udapi's side of read.ts: load CorefUD files with their coreference, and count."""
import gc
import json
import sys

from udapi.core.document import Document

gc.disable()  # As Udapi's own command line does, for speed.
words = mentions = 0
for path in sys.argv[1:]:
    document = Document(path)
    words += sum(len(tree.descendants) for tree in document.trees)
    mentions += sum(len(entity.mentions) for entity in document.coref_entities)
print(json.dumps({"words": words, "mentions": mentions}))
