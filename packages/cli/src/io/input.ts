import { readDocuments, type OutputStatus, type ReadOptions } from '@coref/conll-io';
import { CorefError, type Document, type InputError } from '@coref/core';
import { offsetConventions } from '@coref/core/internal';
import { Option, type Command } from 'commander';
import { printWarning } from './output.js';

export type CorpusFlags = Pick<ReadOptions, 'offsets' | 'textColumn' | 'predicted'>;

export function createOffsetsOption(): Option {
  return new Option('--offsets <unit>', "what the input's character offsets count").choices(offsetConventions);
}

export function createTextColumnOption(): Option {
  return new Option('--text-column <name>', 'the column of a CSV or TSV file that has the text (default: text)');
}

/** Adds the options of a command that reads documents with or without annotations. */
export function addCorpusOptions(command: Command): Command {
  return command.addOption(createOffsetsOption()).addOption(createTextColumnOption());
}

/** Reports the inputs of one run that fail, so that the run can continue and still exit with status 1. */
export class FailureLog {
  #count = 0;

  reportError(error: InputError): void {
    this.#count++;
    printWarning(error.message);
  }

  /** Returns `failedStatus` if any input has failed, and otherwise `complete`. */
  getStatus(failedStatus: OutputStatus): OutputStatus {
    return this.#count > 0 ? failedStatus : 'complete';
  }

  throwIfAny(): void {
    if (this.#count > 0) throw new CorefError(`${this.#count} of the inputs could not be read`);
  }

  /** Yields the readable documents of `path` and reports the others. */
  readDocuments(path: string, { offsets, textColumn, predicted }: CorpusFlags): AsyncGenerator<Document> {
    return readDocuments(path, {
      offsets,
      textColumn,
      predicted,
      onError: (error) => this.reportError(error),
      onWarning: printWarning,
    });
  }

  /** Like `readDocuments`, but throws if `path` has failures and no readable document. */
  async *readCorpusDocuments(path: string, flags: CorpusFlags): AsyncGenerator<Document> {
    const countBefore = this.#count;
    let isEmpty = true;
    for await (const document of this.readDocuments(path, flags)) {
      isEmpty = false;
      yield document;
    }
    if (isEmpty && this.#count > countBefore) throw new CorefError(`no document of ${path} could be read`);
  }

  async readCorpus(path: string, flags: CorpusFlags): Promise<Document[]> {
    const documents: Document[] = [];
    for await (const document of this.readCorpusDocuments(path, flags)) documents.push(document);
    return documents;
  }
}
