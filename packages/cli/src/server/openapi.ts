import { implicitKinds } from '@coref/core';
import { inputSchemas, recordOptionsSchema } from '@coref/resolver/internal';
import { z } from 'zod';
import manifest from '../../package.json' with { type: 'json' };

const idSchema = z.union([z.string(), z.number()]);
const spanSchema = z.object({ start: z.int(), end: z.int().describe('Exclusive') });

const mentionSchema = spanSchema.extend({
  text: z.string(),
  kind: z.enum(implicitKinds).optional().describe('Marks a dropped subject or an attached pronoun on its host word'),
  confidence: z.number(),
  linkConfidence: z.number().optional(),
  words: spanSchema.optional().describe('Word indices, for an input with `words`'),
  turn: spanSchema.extend({ index: z.int() }).optional().describe('Offsets into a turn, for an input with `turns`'),
});

const clusterSchema = z.looseObject({
  id: z.int().describe('The index in `clusters`'),
  name: z.string(),
  entity: idSchema.optional().describe('The `entity` of a given mention'),
  speaker: z.string().optional(),
  mentions: z.array(mentionSchema),
});

const rewrittenSchema = z.object({
  text: z.string(),
  mode: z.string(),
  lang: z.string(),
  edits: z.array(z.object({ original: spanSchema, rewritten: spanSchema, cluster: z.int() })),
  skipped: z.array(z.object({ original: spanSchema, cluster: z.int(), reason: z.string() })),
  length: z.int().optional(),
});

const resultSchema = z
  .looseObject({
    id: idSchema.optional(),
    text: z.string().describe('The text that the offsets index'),
    clusters: z.array(clusterSchema),
    rewritten: rewrittenSchema.optional(),
  })
  .describe('The clusters of one input, with its other fields');

function toJsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined };
}

function createReference(name: string): { $ref: string } {
  return { $ref: `#/components/schemas/${name}` };
}

function createJsonContent(schema: object): object {
  return { content: { 'application/json': { schema } } };
}

function createErrorResponse(description: string): object {
  return { description, ...createJsonContent(createReference('Error')) };
}

/** Creates the OpenAPI 3.1 description. Its inputs and options are generated from the schemas that validate them. */
export function createOpenApiDocument(): object {
  const [input, result, error] = ['Input', 'Result', 'Error'].map(createReference);
  const commonFields = { id: idSchema.optional(), options: recordOptionsSchema.optional() };
  const objectInputs = Object.values(inputSchemas).map((schema: z.ZodObject) => schema.extend(commonFields));
  const resolveOperation = {
    operationId: 'resolve',
    summary: 'Resolve one document, or an array of documents',
    description: "An input's `options` override the query parameters, which override the server's flags.",
    parameters: Object.entries(recordOptionsSchema.shape).map(([name, schema]) => ({
      name,
      in: 'query',
      schema: toJsonSchema(schema),
    })),
    requestBody: { required: true, ...createJsonContent({ anyOf: [input, { type: 'array', items: input }] }) },
    responses: {
      200: {
        description: 'The result. For an array, a result or an error for each element, in order',
        ...createJsonContent({ anyOf: [result, { type: 'array', items: { anyOf: [result, error] } }] }),
      },
      400: createErrorResponse('The JSON, the input or an option is invalid'),
      403: createErrorResponse('The Host or Origin header is not allowed'),
      413: createErrorResponse('The body exceeds --max-body-bytes, or the array exceeds --max-queue'),
      415: createErrorResponse('The Content-Type is not application/json'),
      500: createErrorResponse('The model failed'),
      503: createErrorResponse('The queue is full or the server is shutting down; see Retry-After'),
    },
  };
  const healthOperation = {
    operationId: 'getHealth',
    summary: 'Report whether the server accepts requests',
    responses: {
      200: { description: 'The server accepts requests', ...createJsonContent(createReference('Health')) },
      503: createErrorResponse('The server is shutting down'),
    },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'coref', version: manifest.version, description: 'Multilingual coreference resolution' },
    paths: { '/resolve': { post: resolveOperation }, '/health': { get: healthOperation } },
    components: {
      schemas: {
        Input: toJsonSchema(z.union([z.string(), ...objectInputs])),
        Result: toJsonSchema(resultSchema),
        Error: toJsonSchema(z.looseObject({ error: z.string() })),
        Health: toJsonSchema(z.object({ status: z.literal('ok'), pending: z.int().describe('Unanswered documents') })),
      },
    },
  };
}
